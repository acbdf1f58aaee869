"""Unified diffs that stay fast on large files."""

from collections.abc import Iterator

from rapidfuzz.distance import Levenshtein

from slotwise.text.file import TextFile
from slotwise.text.ranges import shown_path

Block = tuple[int, int, int, int]  # Old lines from, to; new lines from, to.

_CONTEXT = 1


def changed_blocks(old: list[str], new: list[str]) -> Iterator[Block]:
    """The runs of lines that differ. `difflib` takes minutes on files of many similar lines."""
    ids: dict[str, int] = {}
    old_ids, new_ids = ([ids.setdefault(line, len(ids)) for line in lines] for lines in (old, new))
    for block in Levenshtein.opcodes(old_ids, new_ids, score_hint=64):
        if block.tag != "equal":
            yield block.src_start, block.src_end, block.dest_start, block.dest_end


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
    ends = (end or "\n\\ No newline at end of file\n" for end in file.line_ends)
    lines = [line + end for line, end in zip(file.lines, ends, strict=True)]
    lines[0] = "\ufeff" * file.has_bom + lines[0]
    return lines if file.lines[-1] else lines[:-1]


def _span(start: int, end: int) -> str:
    return f"{start + (end > start)},{end - start}"
