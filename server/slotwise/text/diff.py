"""Which lines differ between two files, and unified diffs. Both stay fast on large files."""

from collections.abc import Iterator
from itertools import compress, count
from operator import ne

from rapidfuzz.distance import Levenshtein

from slotwise.text.file import TextFile
from slotwise.text.ranges import shown_path

Block = tuple[int, int, int, int]  # Old lines from, to; new lines from, to.

_CONTEXT = 1
_GAP = 8  # Fewer lines are read sooner than a reader can be asked again.
_WINDOW, _MAX_WINDOW = 1 << 12, 1 << 16


def changed_blocks(old: list[str], new: list[str]) -> Iterator[Block]:
    """The runs of lines that differ. `difflib` takes minutes on files of many similar lines."""
    ids: dict[str, int] = {}
    old_ids, new_ids = ([ids.setdefault(line, len(ids)) for line in lines] for lines in (old, new))
    for block in Levenshtein.opcodes(old_ids, new_ids, score_hint=64):
        if block.tag != "equal":
            yield block.src_start, block.src_end, block.dest_start, block.dest_end


def blocks_to_reread(old: list[str], new: list[str]) -> list[Block]:
    """Like `changed_blocks`, but coarser, in linear time and little memory. No block is empty on either side."""
    in_place = len(old) == len(new) and 2 * sum(map(ne, old, new)) <= len(old)
    differing = ((line, line + 1, line, line + 1) for line in compress(count(), map(ne, old, new)))
    blocks: list[Block] = []
    for start, end, new_start, new_end in differing if in_place else _blocks_by_window(old, new):
        if blocks and start - blocks[-1][1] < _GAP:
            start, _, new_start, _ = blocks.pop()
        blocks.append((start, end, new_start, new_end))
    return list(map(_widened, blocks))


def _blocks_by_window(old: list[str], new: list[str]) -> Iterator[Block]:
    """Each window starts where the two last agreed for some lines, and grows until they do so again."""
    start, new_start, size = 0, 0, _WINDOW
    while size <= _MAX_WINDOW and start < len(old) and new_start < len(new):
        steps = Levenshtein.opcodes(old[start : start + size], new[new_start : new_start + size], score_hint=64)
        agreed = [step for step in steps if step.tag == "equal" and step.src_end - step.src_start >= _GAP]
        size = _WINDOW if agreed else 4 * size
        origin, new_origin = start, new_start
        for step in agreed:
            if (start, new_start) != (origin + step.src_start, new_origin + step.dest_start):
                yield start, origin + step.src_start, new_start, new_origin + step.dest_start
            start, new_start = origin + step.src_end, new_origin + step.dest_end
    if (start, new_start) != (len(old), len(new)):
        yield start, len(old), new_start, len(new)


def _widened(block: Block) -> Block:
    start, end, new_start, new_end = block
    if start < end and new_start < new_end:
        return block
    return (start - 1, end, new_start - 1, new_end) if start else (start, end + 1, new_start, new_end + 1)


def unified_diff(old_file: TextFile, new_file: TextFile) -> str:
    old, new = _lines(old_file), _lines(new_file)
    hunks: list[list[Block]] = []
    for block in changed_blocks(old, new):
        if hunks and block[0] - hunks[-1][-1][1] <= 2 * _CONTEXT:
            hunks[-1].append(block)
        else:
            hunks.append([block])
    name = shown_path(old_file.path)
    output = [f"--- {name}\n+++ {name}\n"] if hunks else []
    for hunk in hunks:
        before, after = min(_CONTEXT, hunk[0][0]), min(_CONTEXT, len(old) - hunk[-1][1])
        done, end = hunk[0][0] - before, hunk[-1][1] + after
        output.append(f"@@ -{_span(done, end)} +{_span(hunk[0][2] - before, hunk[-1][3] + after)} @@\n")
        for old_start, old_end, new_start, new_end in hunk:
            output += [" " + line for line in old[done:old_start]]
            output += ["-" + line for line in old[old_start:old_end]]
            output += ["+" + line for line in new[new_start:new_end]]
            done = old_end
        output += [" " + line for line in old[done:end]]
    return "".join(output)


def _lines(file: TextFile) -> list[str]:
    lines = file.ended_lines()
    lines[-1] += "\n\\ No newline at end of file\n"
    lines[0] = "\ufeff" * file.has_bom + lines[0]
    return lines if file.lines[-1] else lines[:-1]


def _span(start: int, end: int) -> str:
    return f"{start + (end > start)},{end - start}"
