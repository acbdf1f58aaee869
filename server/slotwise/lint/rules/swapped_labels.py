from slotwise.lint.evidence.positions import row_at
from slotwise.lint.evidence.unusual_slots import Swap, swaps
from slotwise.lint.phrasing import beside, compare, quoted, share, surroundings
from slotwise.lint.reports import severity_by_score
from slotwise.lint.rule import Findings, Fix, Index, Part, Related, Report, RuleContext, Severity, rule


@rule("swapped-labels", "slots", Severity.WARNING)
def swapped_labels(context: RuleContext) -> Findings:
    """Two slots of one sample each have the label that the other usually has.

    Two unusual labels together are a strong sign, so this rule needs less evidence than `wrong-label`. It also
    works for labels that share their values, such as an origin and a destination. For values that occur nowhere
    else, it looks at the words before the slots.

    Flagged:

    ```nlu
    move it from { SRC checking } to { DST savings } -> transfer
    send it from { SRC checking } to { DST savings } -> transfer
    pay from { SRC checking } to { DST savings } now -> transfer
    wire from { DST checking } to { SRC savings } -> transfer
    ```

    Preferred:

    ```nlu
    wire from { SRC checking } to { DST savings } -> transfer
    ```
    """
    by_values, by_words_before = swaps(context)
    yield by_values.flag(severity_by_score, _describe_values)
    yield by_words_before.flag(severity_by_score, _describe_words_before)


def _describe_values(index: Index, swap: Swap) -> Report:
    where = surroundings(index, swap.start, swap.end, swap.level)
    return _report(index, swap, f"in {share(swap.votes, swap.others)}{where}")


def _describe_words_before(index: Index, swap: Swap) -> Report:
    where = beside(index, swap.start - 1, "after", "at the start")
    return _report(index, swap, f"for {share(swap.votes, swap.others, 'other slot')}{where}")


def _report(index: Index, swap: Swap, elsewhere: str) -> Report:
    sample, example_row = index.sample(swap.row), row_at(index, swap.example)
    one, other = sample.slots[swap.slot], sample.slots[swap.partner]
    swapped = {one: one._replace(label=other.label), other: other._replace(label=one.label)}
    fixed = sample.with_slots(swapped.get(slot, slot) for slot in sample.slots)
    return Report(
        f"The labels of {quoted(sample.slot_text(one))} and {quoted(sample.slot_text(other))} look swapped:"
        f" the first is `{other.label}` {elsewhere}.{compare(index, example_row, swap.example)}",
        Part("slot", swap.slot),
        (Related(example_row, "the usual annotation"),),
        Fix(f"Swap `{one.label}` and `{other.label}`", fixed),
        pattern=(one.label, other.label),
    )
