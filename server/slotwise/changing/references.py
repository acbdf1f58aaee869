"""Follow a rename through every file that mentions the label."""

from slotwise.changing.mentions.accepted import follow_in_accepted_findings
from slotwise.changing.mentions.context import Context, References
from slotwise.changing.mentions.queries import follow_in_queries
from slotwise.changing.mentions.rasa_project import follow_in_rasa_projects
from slotwise.changing.mentions.settings import follow_in_settings
from slotwise.changing.mentions.unread import note_unread_lines
from slotwise.changing.renaming import Rename
from slotwise.loading.dataset import Dataset
from slotwise.loading.source import ReadFile

__all__ = ["References", "references"]

# Rasa is first, as it renames samples in more files, which the others must know of.
_STEPS = (
    follow_in_rasa_projects,
    follow_in_settings,
    follow_in_accepted_findings,
    follow_in_queries,
    note_unread_lines,
)


def references(dataset: Dataset, change: Rename, read: ReadFile) -> References:
    """For a dataset in which the samples are not yet renamed. Raises if the dataset does not have the old name."""
    context = Context(dataset, change, read)
    if not (len(change.rows) or context.found.further_labels):
        for name in change.names:
            dataset.index.spelling_of(change.kind, name)
    for step in _STEPS if context.renamed_sources else ():
        step(context)
    return context.found
