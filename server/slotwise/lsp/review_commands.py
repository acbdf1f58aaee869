"""The commands that run an audit and work through its queue."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from slotwise.errors import SlotwiseError
from slotwise.formats.base import Part
from slotwise.ide.acceptances import keep_as_intended
from slotwise.ide.live import LiveCorpus
from slotwise.ide.proposal import Proposal
from slotwise.ide.review import Waiting
from slotwise.lsp.conversion import Json
from slotwise.lsp.edits import PendingChange
from slotwise.lsp.handlers import CorpusArgument, command, corpus_in
from slotwise.lsp.session import Session
from slotwise.syntax.printer import print_line


class _Audit(CorpusArgument):
    top: Annotated[int, Meta(ge=1)] = 1000


class _Verdict(Struct):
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


@command("review", _Verdict)
async def review(session: Session, asked: _Verdict) -> Json:
    answer = await _decide(session, asked) if asked.verdict else {"message": session.auditor.message}
    corpus, encoder = session.workspace.reviewed(), session.converter.encoder()
    suspects = [
        {
            "id": number,
            "location": encoder.location(corpus.dataset.locate(row, Part())),
            "score": round(suspect.score, 4),
            "reason": suspect.reason,
            "line": print_line(suspect.sample),
            "suggestion": suspect.suggestion and print_line(suspect.suggestion),
        }
        for row, suspect, number in session.workspace.waiting()
        if corpus
    ]
    return {"suspects": suspects, "message": answer["message"] or "No audit has been run."}


async def _decide(session: Session, asked: _Verdict) -> Json:
    if asked.verdict == "accept":
        pending = PendingChange(lambda: [_accepting(*_asked_about(session, asked))], spans_files=True)
        return await session.edits.command(pending, "Accepted the suggestion.")
    await session.edits.catch_up(on_disk=True)
    corpus, waiting = _asked_about(session, asked)
    if asked.verdict == "keep":
        answer = await session.edits.record(keep_as_intended(session.workspace, corpus, waiting))
    else:
        assert session.workspace.review
        session.workspace.review.skip(waiting)
        answer = {"message": "Skipped."}
    session.refresh()
    return answer


def _asked_about(session: Session, asked: _Verdict) -> tuple[LiveCorpus, Waiting]:
    corpus = session.workspace.reviewed()
    waiting = next((each for each in session.workspace.waiting() if asked.id in (None, each.id)), None)
    if not (waiting and corpus):
        raise SlotwiseError("That sample is no longer in the review queue.")
    return corpus, waiting


def _accepting(corpus: LiveCorpus, waiting: Waiting) -> Proposal:
    if waiting.suspect.suggestion is None:
        raise SlotwiseError("There is no suggestion for this sample. Edit it, keep it or skip it.")
    return Proposal(corpus, {waiting.row: waiting.suspect.suggestion})
