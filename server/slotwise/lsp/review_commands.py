"""The commands that run an audit and work through its queue."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from slotwise.errors import SlotwiseError
from slotwise.formats.base import Part
from slotwise.ide.code_actions import keep_as_intended
from slotwise.ide.live import LiveCorpus
from slotwise.ide.proposal import Proposal
from slotwise.lsp.conversion import Json
from slotwise.lsp.edits import PendingChange
from slotwise.lsp.handlers import CorpusArgument, command, corpus_in
from slotwise.lsp.session import Session
from slotwise.stats.audit_result import ScoredSample
from slotwise.syntax.printer import print_line


class _Audit(CorpusArgument):
    top: Annotated[int, Meta(ge=1)] = 1000


class _Decision(Struct):
    id: int | None = None
    verdict: Literal["accept", "keep", "skip"] | None = None


@command("audit", _Audit)
async def audit(session: Session, asked: _Audit) -> Json:
    session.auditor.start(await corpus_in(session, asked), asked.top)
    return {"message": session.auditor.message}


@command("cancelAudit", CorpusArgument)
async def cancel_audit(session: Session, _: CorpusArgument) -> Json:
    was_running = session.auditor.state == "running"
    session.auditor.cancel()
    return {"message": "The audit was cancelled." if was_running else "The review queue is cleared."}


@command("review", _Decision)
async def review(session: Session, asked: _Decision) -> Json:
    answer = await _decide(session, asked) if asked.verdict else {"message": session.auditor.message}
    corpus, encoder = session.workspace.reviewed(), session.converter.encoder()
    suspects = [
        {
            "id": suspect_id,
            "location": encoder.location(corpus.dataset.locate(suspect.row, Part())),
            "score": round(suspect.score, 4),
            "reason": suspect.reason,
            "line": print_line(suspect.sample),
            "suggestion": suspect.suggestion and print_line(suspect.suggestion),
        }
        for suspect_id, suspect in session.workspace.waiting().items()
        if corpus
    ]
    return {"suspects": suspects, "message": answer["message"] or "No audit has been run."}


async def _decide(session: Session, asked: _Decision) -> Json:
    if asked.verdict == "accept":
        pending = PendingChange(lambda: [_accepting(session, asked)], spans_files=True)
        return await session.edits.command(pending, "Accepted the suggestion.")
    await session.edits.catch_up(on_disk=True)
    corpus, suspect_id, suspect = _asked_about(session, asked)
    if asked.verdict == "keep":
        answer = await session.edits.record(keep_as_intended(session.workspace, corpus, suspect))
    else:
        assert session.workspace.review
        session.workspace.review.skip(suspect_id)
        answer = {"message": "Skipped."}
    session.refresh()
    return answer


def _asked_about(session: Session, asked: _Decision) -> tuple[LiveCorpus, int, ScoredSample]:
    """Without an id, the first suspect."""
    corpus = session.workspace.reviewed()
    for suspect_id, suspect in session.workspace.waiting().items():
        if corpus and asked.id in (None, suspect_id):
            return corpus, suspect_id, suspect
    raise SlotwiseError("That sample is no longer in the review queue.")


def _accepting(session: Session, asked: _Decision) -> Proposal:
    corpus, _, suspect = _asked_about(session, asked)
    if suspect.suggestion is None:
        raise SlotwiseError("There is no suggestion for this sample. Edit it, keep it or skip it.")
    return Proposal(corpus, {suspect.row: suspect.suggestion})
