"""Which lines differ between two files, and unified diffs. Both take linear time, and little memory."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

from rapidfuzz.distance import Levenshtein

from slotwise.text.file import TextFile
from slotwise.text.ranges import TextEdit, shown_path

Block = tuple[int, int, int, int]  # Old lines from, to; new lines from, to.

_CONTEXT = 1
_GAP = 8  # Fewer lines may agree by chance, and are read sooner than a reader can be asked again.
_WINDOW, _MAX_WINDOW = 1 << 12, 1 << 16


@dataclass(frozen=True)
class EndedLines:
    """Slices of a file's lines as `diff` counts them: with their ends, and with no empty one last."""

    file: TextFile

    def __len__(self) -> int:
        return self.file.line_count

    def __getitem__(self, lines: slice) -> list[str]:
        return self.file.ended_lines(lines.start, min(lines.stop, len(self)))


_Lines: TypeAlias = list[str] | EndedLines


def changed_blocks(old: _Lines, new: _Lines) -> Iterator[Block]:
    """The runs of lines that differ. `difflib` takes minutes on files of many similar lines.

    A window is aligned at a time. It starts where the two last agreed for some lines, and grows until they do again.
    """
    start, new_start, size = 0, 0, _WINDOW
    while start < len(old) or new_start < len(new):
        left, right = old[start : start + size], new[new_start : new_start + size]
        steps = _aligned(left, right)
        if start + size < len(old) or new_start + size < len(new):
            steps = _up_to_agreement(steps) or (steps if size >= _MAX_WINDOW else [])
        for is_equal, (first, last, new_first, new_last) in steps:
            if not is_equal:
                yield start + first, start + last, new_start + new_first, new_start + new_last
        if steps:
            _, last, _, new_last = steps[-1][1]
            start, new_start = start + last, new_start + new_last
        size = _WINDOW if steps else 4 * size


def blocks_to_reread(old: list[str], new: list[str]) -> list[Block]:
    """Changed blocks, with near ones joined, and none that is empty on either side."""
    return [_widened(_spanning(blocks)) for blocks in _near(changed_blocks(old, new), _GAP - 1)]


def unified_diff(old_file: TextFile, new_file: TextFile) -> str:
    old, new, name = EndedLines(old_file), EndedLines(new_file), shown_path(old_file.path)
    output = []
    for hunk in _near(changed_blocks(old, new), 2 * _CONTEXT):
        start, end, new_start, new_end = _spanning(hunk)
        before, after = min(_CONTEXT, start), min(_CONTEXT, len(old) - end)
        done = start - before
        output.append(f"@@ -{_span(done, end + after)} +{_span(new_start - before, new_end + after)} @@\n")
        for first, last, new_first, new_last in hunk:
            output += [
                _shown(" ", old, done, first),
                _shown("-", old, first, last),
                _shown("+", new, new_first, new_last),
            ]
            done = last
        output.append(_shown(" ", old, done, end + after))
    return "".join([f"--- {name}\n+++ {name}\n", *output]) if output else ""


def _aligned(old: list[str], new: list[str]) -> list[tuple[bool, Block]]:
    """Consecutive blocks, and whether each is the same on both sides."""
    if old == new:
        return [(True, (0, len(old), 0, len(new)))]
    ids: dict[str, int] = {}
    old_ids, new_ids = ([ids.setdefault(line, len(ids)) for line in lines] for lines in (old, new))
    steps = Levenshtein.opcodes(old_ids, new_ids, score_hint=64)
    return [(step.tag == "equal", (step.src_start, step.src_end, step.dest_start, step.dest_end)) for step in steps]


def _up_to_agreement(steps: list[tuple[bool, Block]]) -> list[tuple[bool, Block]]:
    agreed = (at for at, (is_equal, (start, end, _, _)) in enumerate(steps, 1) if is_equal and end - start >= _GAP)
    return steps[: max(agreed, default=0)]


def _near(blocks: Iterator[Block], most_apart: int) -> Iterator[list[Block]]:
    run: list[Block] = []
    for block in blocks:
        if run and block[0] - run[-1][1] > most_apart:
            yield run
            run = []
        run.append(block)
    if run:
        yield run


def _spanning(blocks: list[Block]) -> Block:
    return blocks[0][0], blocks[-1][1], blocks[0][2], blocks[-1][3]


def _widened(block: Block) -> Block:
    start, end, new_start, new_end = block
    if start < end and new_start < new_end:
        return block
    return (start - 1, end, new_start - 1, new_end) if start else (start, end + 1, new_start, new_end + 1)


def _shown(sign: str, lines: EndedLines, start: int, end: int) -> str:
    if start == end:
        return ""
    text = sign + "\ufeff" * (lines.file.has_bom and not start) + sign.join(lines[start:end])
    return text if text.endswith(("\n", "\r")) else f"{text}\n\\ No newline at end of file\n"


def _span(start: int, end: int) -> str:
    return f"{start + (end > start)},{end - start}"


def edits_between(old: TextFile, new: TextFile) -> list[TextEdit]:
    """Each replaces whole lines."""
    return [
        TextEdit(old.whole_lines(start, end), "".join(new.ended_lines(new_start, new_end)))
        for start, end, new_start, new_end in changed_blocks(EndedLines(old), EndedLines(new))
    ]
