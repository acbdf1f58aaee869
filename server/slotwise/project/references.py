"""Follow a rename through every file that mentions the label."""

from slotwise.corpus.names import name_in
from slotwise.project.dataset import Dataset
from slotwise.project.mentions.accepted import follow_in_accepted_findings
from slotwise.project.mentions.context import Context, References
from slotwise.project.mentions.queries import follow_in_queries
from slotwise.project.mentions.rasa_project import follow_in_rasa_projects
from slotwise.project.mentions.settings import follow_in_settings
from slotwise.project.mentions.unread import note_unread_lines
from slotwise.project.renaming import Rename
from slotwise.project.source import ReadFile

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
            name_in(dataset.index, change.kind, name)
    for step in _STEPS if context.renamed_sources else ():
        step(context)
    return context.found
