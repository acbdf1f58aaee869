"""The commands that run an audit and work through its queue."""

import asyncio
from typing import Annotated, Literal

from msgspec import Meta, Struct

from slotwise.errors import SlotwiseError
from slotwise.formats.base import Part
from slotwise.ide.fixes import keep_as_intended
from slotwise.ide.live import LiveCorpus
from slotwise.ide.review import Waiting
from slotwise.lsp.arguments import Scope, corpus_in
from slotwise.lsp.handlers import command
from slotwise.lsp.session import Session
from slotwise.lsp.wire import Json
from slotwise.syntax.printer import print_line

_ECHO_SECONDS = 0.02
_ECHO_TRIES = 25


class _Audit(Scope):
    top: Annotated[int, Meta(ge=1)] = 1000


class _Verdict(Struct):
    id: int | None = None
    verdict: Literal["accept", "keep", "skip"] | None = None


@command("audit", _Audit)
async def audit(session: Session, asked: _Audit) -> Json:
    session.auditor.start(await corpus_in(session, asked), asked.top)
    return {"message": session.auditor.message}


@command("cancelAudit", Scope)
async def cancel_audit(session: Session, _: Scope) -> Json:
    was_running = session.auditor.state == "running"
    session.auditor.cancel()
    return {"message": "The audit was cancelled." if was_running else "The review queue is cleared."}


@command("review", _Verdict)
async def review(session: Session, asked: _Verdict) -> Json:
    message = await _decide(session, asked) if asked.verdict else session.auditor.message
    corpus, places = session.workspace.reviewed(), session.wire.places()
    suspects = [
        {
            "id": row,
            "location": places.location(corpus.dataset.locate(row, Part())),
            "score": round(suspect.score, 4),
            "reason": suspect.reason,
            "line": print_line(suspect.sample),
            "suggestion": suspect.suggestion and print_line(suspect.suggestion),
        }
        for row, suspect in session.workspace.waiting()
        if corpus
    ]
    return {"suspects": suspects, "message": message or "No audit has been run."}


async def _decide(session: Session, asked: _Verdict) -> str:
    workspace, corpus = session.workspace, session.workspace.reviewed()
    waiting = next((each for each in workspace.waiting() if asked.id in (None, each.row)), None)
    if not (waiting and corpus and workspace.review):
        raise SlotwiseError("That sample is no longer in the review queue.")
    if asked.verdict == "accept":
        return await _accept(session, corpus, waiting)
    if asked.verdict == "keep":
        message = keep_as_intended(corpus, waiting)
    else:
        workspace.review.skip(waiting.suspect)
        message = "Skipped."
    session.refresh()
    return message


async def _accept(session: Session, corpus: LiveCorpus, waiting: Waiting) -> str:
    row, suggestion = waiting.row, waiting.suspect.suggestion
    if suggestion is None:
        raise SlotwiseError("There is no suggestion for this sample. Edit it, keep it or skip it.")
    await session.apply(
        "Accept the audit's suggestion", await session.edits(lambda: [corpus.edits_for({row: suggestion})])
    )
    # Some editors report the change a moment after they confirm it, and the queue must be told as it then is.
    for _ in range(_ECHO_TRIES):
        if corpus.index.alive[row]:
            await asyncio.sleep(_ECHO_SECONDS)
    return "Accepted the suggestion."
