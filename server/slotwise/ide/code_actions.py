"""Gather all that can be done at a selection."""

from collections.abc import Collection, Iterator

from slotwise.ide.action import Action, ActionKind, ShowQuery
from slotwise.ide.cursor import sample_at
from slotwise.ide.fixes import fix_actions, fix_all_action
from slotwise.ide.labelling import label_actions
from slotwise.ide.suggestions import suggestion_actions
from slotwise.ide.workspace import Workspace
from slotwise.stats.similar import similar_query
from slotwise.text.ranges import Range


def code_actions(workspace: Workspace, selection: Range, only: Collection[ActionKind] | None = None) -> list[Action]:
    if selection.path not in workspace.by_path:
        return []
    return [action for action in _actions(workspace, selection, only) if only is None or action.kind in only]


def _actions(workspace: Workspace, selection: Range, only: Collection[ActionKind] | None) -> Iterator[Action]:
    def wanted(*kinds: ActionKind) -> bool:
        return only is None or any(kind in only for kind in kinds)

    fixes = list(fix_actions(workspace, selection)) if wanted("fix") else []
    yield from fixes
    if workspace.by_path[selection.path].dataset.by_path[selection.path].source.is_editable:
        if wanted("suggestion"):
            yield from suggestion_actions(workspace, selection)
        if wanted("label", "grow", "shrink"):
            fixed = [action.effect for action in fixes]
            yield from (action for action in label_actions(workspace, selection) if action.effect not in fixed)
        # Unasked, it would be in every menu, so then it comes only beside a safe fix.
        if only or any(action.finding and action.finding.fix and action.finding.fix.safe for action in fixes):
            yield fix_all_action(workspace, selection.path)
    placed = sample_at(workspace, selection.path, selection.start) if wanted("similar") else None
    if query := placed and similar_query(placed.corpus.index, placed.row):
        yield Action("Find samples like this one", "similar", ShowQuery(query))
