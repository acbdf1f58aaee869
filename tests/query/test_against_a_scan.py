"""Generated queries, each with a plain scan that says which samples it should find."""

import operator
import random
import re

import pytest

from slotwise.corpus.tokens import sample_tokens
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
