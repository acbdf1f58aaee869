"""Work out a rename or a rewrite. The command line, the library and the editors all start here."""

from collections import defaultdict
from dataclasses import dataclass, field, replace

import numpy as np

from slotwise.changing.mentions.accepted import follow_in_accepted_findings
from slotwise.changing.mentions.queries import follow_in_queries
from slotwise.changing.mentions.rasa_project import follow_in_rasa_projects
from slotwise.changing.mentions.search import MentionSearch
from slotwise.changing.mentions.settings import follow_in_settings
from slotwise.changing.mentions.unread import unread_lines, unread_mentions, unread_note
from slotwise.changing.renaming import Rename
from slotwise.corpus.arrays import Ints
from slotwise.corpus.sample import LabelKind, Sample
from slotwise.loading.dataset import Dataset
from slotwise.loading.source import ReadFile
from slotwise.query.rewrite import Replacement, literals, rewrite
from slotwise.query.search import Matches
from slotwise.text.ranges import TextEdit
from slotwise.text.wording import counted, listed

# Rasa is first, as it renames samples in more files, which the others must know of.
_MENTIONS = (follow_in_rasa_projects, follow_in_settings, follow_in_accepted_findings, follow_in_queries)


@dataclass(frozen=True)
class ChangePlan:
    """Nothing is changed until a `Draft` is given its samples and edits."""

    samples: dict[int, Sample]  # The new sample of each row.
    sample_count: int  # With those in which only a second label changes.
    edits: list[TextEdit] = field(default_factory=list)  # To all else that mentions a renamed label.
    merges: dict[str, str] = field(default_factory=dict)  # The renames to a name that is in use.
    notes: list[str] = field(default_factory=list)  # What is left for the user to do.
    is_complete: bool = True  # False if a line that could not be read may have been meant too.


def plan_rename(
    dataset: Dataset, kind: LabelKind, old: str, new: str, read: ReadFile, rows: Ints | None = None
) -> ChangePlan:
    """Rename a label in some rows, or in all, and wherever else it is mentioned. `read` gives any file's text."""
    change = Rename.of(dataset.index, kind, old, new)
    if rows is not None:
        change = replace(change, rows=rows[np.isin(rows, change.rows)])
    search = MentionSearch(dataset, change, read)
    if not (len(change.rows) or search.further_labels):
        for name in change.names:
            dataset.index.spelling_of(kind, name)  # It refuses an unknown name.
    for follow in _MENTIONS if search.renamed_sources else ():
        follow(search)
    if unread := unread_mentions(search):
        search.notes.append(unread_note(unread, "the old name", "rename"))
    only_further = search.further_labels.difference(map(dataset.place, change.rows.tolist()))
    count = len(change.rows) + sum(path in dataset.by_path for path, _ in only_further)
    known = dataset.index.name_counts(kind)
    merges = {before: after for before, after in change.names.items() if after in known}
    return ChangePlan(change.changes(), count, search.edits, merges, search.notes, not unread)


def plan_rewrite(dataset: Dataset, matches: Matches, replacement: Replacement) -> ChangePlan:
    result, places = rewrite(matches, replacement), defaultdict(list)
    for row, reason in result.skipped.items():
        places[reason].append(dataset.shown_place(row))
    notes = [
        f"Left {counted(len(where), 'sample')} alone because {reason}: {listed(where, 3)}"
        for reason, where in places.items()
    ]
    if unread := unread_lines(dataset, literals(matches.query)):
        notes.append(unread_note(unread, "a match", "rewrite"))
    return ChangePlan(result.changes, len(result.changes), notes=notes, is_complete=not unread)
