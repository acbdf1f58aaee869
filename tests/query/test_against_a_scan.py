"""Generated queries, each with a plain scan that says which samples it should find."""

import operator
import random
import re

import pytest

from slotwise.corpus.index import Index
from slotwise.corpus.sample import Sample
from slotwise.corpus.tokens import sample_tokens
from slotwise.query.fields import field_names
from slotwise.query.search import search
from tests.support import MEMORY, in_memory

WORDS, LABELS, INTENTS = "abc", "XY", "pq"
COMPARISONS = {"<": operator.lt, "<=": operator.le, "=": operator.eq, "!=": operator.ne, ">": operator.gt}


def random_line(generator):
    def words():
        return " ".join(generator.choices(WORDS, k=generator.randint(1, 3)))

    parts = [generator.choice([words(), f"{{ {generator.choice(LABELS)} {words()} }}"]) for _ in range(4)]
    intents = ", ".join(generator.sample(INTENTS, generator.randint(0, 2)))
    return " ".join(parts[: generator.randint(0, 4)]) + (f" -> {intents}" if intents else "")


def view(sample):
    """Tokens, and each slot's label and end by the token at which it starts."""
    tokens = sample_tokens(sample)
    slots = {}
    for slot in sample.slots:
        inside = [at for at, token in enumerate(tokens) if slot.start <= token.start < slot.end]
        slots[inside[0]] = (slot.label, inside[-1] + 1)
    return [token.text for token in tokens], slots


def ends(elements, tokens, slots, at):
    """Every place at which the elements can end, if they start at `at`."""
    if not elements:
        return {at}
    first, *rest = elements
    if first == "*":
        after = range(at, len(tokens) + 1)
    elif isinstance(first, str):
        after = [at + 1] if tokens[at : at + 1] == [first] else []
    else:
        label, end = slots.get(at, (None, None))
        after = [end] if label and first(label, tokens[at:end]) else []
    return {end for place in after for end in ends(rest, tokens, slots, place)}


def boolean(generator, leaf, depth=2):
    kind = generator.choice(["leaf", "leaf", "not", "and", "or"]) if depth else "leaf"
    if kind == "leaf":
        return leaf(generator)
    text, holds = boolean(generator, leaf, depth - 1)
    if kind == "not":
        return f"not ({text})", lambda subject: not holds(subject)
    other_text, other = boolean(generator, leaf, depth - 1)
    combine = all if kind == "and" else any
    return f"({text}) {kind} ({other_text})", lambda subject: combine([holds(subject), other(subject)])


def value(generator):
    if generator.random() < 0.2:
        pattern = generator.choice(["a.*", "[ab]( c)?", "b|c c"])
        return f"r'{pattern}'", lambda tokens: bool(re.fullmatch(pattern, " ".join(tokens)))
    elements = generator.choices([*WORDS, "*", "*"], k=generator.randint(1, 4))
    return f'"{" ".join(elements)}"', lambda tokens: len(tokens) in ends(elements, tokens, {}, 0)


def slot(generator):
    wanted = generator.choice([*LABELS, "*"])
    text, fits = boolean(generator, value, 1)
    return f"{{ {wanted} {text} }}", lambda label, tokens: wanted in ("*", label) and fits(tokens)


def pattern(generator):
    """A pattern's text, and a function that counts its matches."""
    if generator.random() < 0.3:
        text, fits = slot(generator)
        return text, lambda tokens, slots: sum(fits(label, tokens[at:end]) for at, (label, end) in slots.items())
    parts = [
        slot(generator) if generator.random() < 0.25 else (generator.choice([*WORDS, "*"]),) * 2
        for _ in range(generator.randint(0, 4))
    ]
    at_start, at_end = generator.random() < 0.2, generator.random() < 0.2
    text = " ".join(["^"] * at_start + [text for text, _ in parts] + ["$"] * at_end)
    elements = [element for _, element in parts]

    def count(tokens, slots):
        if all(element == "*" for element in elements):
            return int(bool(elements) or not (at_start and at_end and tokens))
        found = at = 0
        while at <= len(tokens):
            reached = [end for end in ends(elements, tokens, slots, at) if not at_end or end == len(tokens)]
            if reached and not (at_start and at and elements[0] != "*"):
                found += 1
                at = min(ends(elements[:-1], tokens, slots, at) if at_end and elements[-1] == "*" else reached)
            else:
                at += 1
        return found

    return f'"{text}"', count


def condition(generator):
    text, count = pattern(generator)
    if generator.random() < 0.6:
        return text, lambda sample: count(*view(sample)) > 0
    sign, number = generator.choice(list(COMPARISONS)), generator.randint(0, 2)
    return f"{text} {sign} {number}", lambda sample: COMPARISONS[sign](count(*view(sample)), number)


def intent(generator):
    name = generator.choice(INTENTS)
    return name.upper(), lambda sample: name in sample.intents


@pytest.mark.parametrize("seed", range(8))
def test_generated_queries_agree_with_a_scan(seed):
    generator = random.Random(seed)
    dataset = in_memory("\n".join(random_line(generator) for _ in range(40)))
    for _ in range(100):
        line = generator.randrange(40)
        where = dataset.file(MEMORY / "a.nlu").line_range(line)
        dataset.edit(*where, random_line(generator))
        (text, holds), (intents, has_intents) = boolean(generator, condition), boolean(generator, intent, 1)
        if generator.random() < 0.3:
            text += f" -> {intents}"
        expected = [s for s in dataset.index.samples() if holds(s) and ("->" not in text or has_intents(s))]
        assert list(dataset.index.samples(search(dataset.index, text).rows)) == expected, text


VALUES = ["a", "A", "ab", "b c", "2", 2, 2.0, 10, -1.5, True, None, ""]


def with_details(generator):
    def values():
        return generator.choices(VALUES, k=generator.randint(0, 2))

    meta = {"one": generator.choice(VALUES), "Many": values(), "deep": [{"key": each} for each in values()]}
    kept = dict(generator.sample(list(meta.items()), generator.randint(0, 3)))
    return Sample(generator.choice(WORDS), id=generator.choice(["a", 2, None]), meta=kept)


FIELDS = {
    "id": lambda sample: [sample.id],
    "one": lambda sample: [sample.meta.get("one")],
    "meta.many": lambda sample: sample.meta.get("Many", []),
    "DEEP.key": lambda sample: [each["key"] for each in sample.meta.get("deep", [])],
    "missing": lambda sample: [],
}


def field_filter(generator):
    name, sign = generator.choice(list(FIELDS)), generator.choice(list(COMPARISONS))
    compare = COMPARISONS["=" if sign == "!=" else sign]
    forms = {
        "": lambda text: True,
        "= a*": lambda text: text.startswith("a"),
        "= r'[ab].?'": lambda text: text in ("a", "ab"),
        f"{sign} AB": lambda text: compare(text, "ab"),
        f'{sign} "2"': lambda text: compare(text, "2"),
        f"{sign} 2": lambda text: text[-1].isdigit() and compare(float(text), 2),
    }
    form = generator.choice(list(forms))

    def holds(sample):
        texts = [str(each).lower() for each in FIELDS[name](sample) if each not in (None, "")]
        return any(map(forms[form], texts)) != form.startswith("!=")

    return f"@{name} {form}", holds


@pytest.mark.parametrize("seed", range(4))
def test_field_filters_agree_with_a_scan(seed):
    generator = random.Random(seed)
    samples = [with_details(generator) for _ in range(40)]
    index = Index.of(samples)
    for step in range(150):
        line = generator.randrange(40)
        samples[line] = with_details(generator)
        index.replace(index.rows()[line : line + 1], [samples[line]])
        if step == 75:
            field_names(index)  # From here on, an unknown field is answered from the names.
        text, holds = boolean(generator, lambda each: each.choice([field_filter, field_filter, condition])(each))
        expected = [line for line, sample in enumerate(samples) if holds(sample)]
        assert list(map(index.line_of, search(index, text).rows)) == expected, text
