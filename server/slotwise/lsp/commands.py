"""The `slotwise.*` commands. docs/language-server.md is their contract."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import chain, starmap

from slotwise.corpus.sample import LabelKind
from slotwise.ide import labelling, queries, suggestions
from slotwise.ide.code_actions import accept_findings
from slotwise.ide.hover import statistics
from slotwise.ide.live import LiveCorpus
from slotwise.ide.rename import corpus_to_rename, rename
from slotwise.lint.finding import Severity
from slotwise.lsp.client import SHOW_QUERY
from slotwise.lsp.conversion import ColumnUnits, Json, RangeEncoder
from slotwise.lsp.edits import PendingChange
from slotwise.lsp.handlers import CorpusArgument, Count, SelectionArgument, command, corpus_in, selection_in
from slotwise.lsp.scheduler import in_background
from slotwise.lsp.session import Session
from slotwise.operations.checking import findings_on
from slotwise.syntax.printer import intent_query, print_line, slot_query

_FIRST_MODEL_SECONDS = 60


class _Query(CorpusArgument):
    query: str
    limit: Count = 1000
    previews: bool | None = None


class _Stats(CorpusArgument):
    slot: str | None = None
    intent: str | None = None


class _Rename(CorpusArgument):
    kind: LabelKind
    old: str
    new: str


class _Try(CorpusArgument):
    text: str


class _Label(SelectionArgument):
    kind: LabelKind = "slot"
    label: str | None = None
    everywhere: bool = False


class _Accept(SelectionArgument):
    rule: str | None = None


@command("query", _Query)
async def query(session: Session, asked: _Query) -> Json:
    await session.loader.catch_up()
    workspace, encoder = session.workspace, session.converter.encoder()
    corpora = (
        [await corpus_in(session, asked)] if asked.corpus else workspace.searched(session.converter.path(asked.uri))
    )
    found = queries.answer(corpora, asked.query)
    result: Json = {"total": found.total, "truncated": found.total > asked.limit}
    result |= {"warnings": [remark.message for remark in found.warnings()]}
    if not (SHOW_QUERY in session.client.commands if asked.previews is None else asked.previews):
        lines = chain.from_iterable(starmap(encoder.whole_lines, found.lines(asked.limit)))
        return result | {"matches": await session.gather(lines)}
    described = await session.gather(
        _described(encoder, session.converter.units, m) for m in found.previews(asked.limit)
    )
    return result | {"matches": [match for match, _ in described], "previews": [preview for _, preview in described]}


@command("overview", CorpusArgument)
async def overview(session: Session, _: CorpusArgument) -> Json:
    await session.loader.wait_if_brief()
    return {"corpora": [_overview_of(session, corpus) for corpus in session.workspace.corpora]}


@command("stats", _Stats)
async def stats(session: Session, asked: _Stats) -> Json:
    corpus = await corpus_in(session, asked)
    measure = partial(statistics, corpus.index.snapshot(), corpus.name, slot=asked.slot, intent=asked.intent)
    async with session.client.progress(f"Computing statistics for {corpus.name}"):
        return {"title": asked.slot or asked.intent or corpus.name, "markdown": await in_background(measure)}


@command("report", CorpusArgument)
async def report(session: Session, asked: CorpusArgument) -> Json:
    from slotwise.operations.reporting import finding_groups
    from slotwise.stats.report.page import report_page

    corpus, review = await corpus_in(session, asked), session.workspace.review
    audit = review.for_report(corpus) if review and review.corpus_id == corpus.id else None
    async with session.client.progress(f"Computing statistics for {corpus.name}"):
        findings = finding_groups(findings_on(corpus.dataset, corpus.linter, corpus.index.rows(), Severity.WARNING))
        page = partial(report_page, corpus.index.snapshot(), title=corpus.name, findings=findings, audit=audit)
        html = await in_background(page)
    return {"title": corpus.name, "html": html}


@command("labels", _Label)
async def labels(session: Session, asked: _Label) -> Json:
    text, choices = labelling.choices_for(session.workspace, await selection_in(session, asked), asked.kind)
    return {"text": text, "labels": [{"label": label, "detail": detail} for label, detail in choices]}


@command("label", _Label)
async def label(session: Session, asked: _Label) -> Json:
    workspace, selection, name = session.workspace, await selection_in(session, asked), (asked.label or "").strip()
    if asked.kind == "intent":
        pending = PendingChange(lambda: [labelling.set_intent(workspace, selection, name)], selection.path)
    elif asked.everywhere and name:
        pending = PendingChange(
            partial(labelling.label_everywhere, workspace, selection, name), selection.path, spans_files=True
        )
    else:
        pending = PendingChange(lambda: [labelling.set_label(workspace, selection, name)], selection.path)
    return await session.edits.command(pending, f"Labelled as `{name}`." if name else f"Removed the {asked.kind}.")


@command("rename", _Rename)
async def rename_label(session: Session, asked: _Rename) -> Json:
    corpus = await corpus_in(session, asked)
    if not asked.corpus:
        corpus = corpus_to_rename(session.workspace, session.converter.path(asked.uri), asked.kind, asked.old) or corpus
    kind, old, new = asked.kind, asked.old, asked.new.strip()
    pending = PendingChange(partial(rename, session.workspace, corpus.id, kind, old, new), spans_files=True)
    return await session.edits.command(pending, f"Renamed the {kind} `{old}` to `{new}`.")


@command("accept", _Accept)
async def accept(session: Session, asked: _Accept) -> Json:
    selection = await selection_in(session, asked)
    await session.edits.catch_up(selection.path)
    answer = await session.edits.record(accept_findings(session.workspace, selection, asked.rule))
    session.publisher.edited(selection.path)
    return answer


@command("acceptSuggestions", SelectionArgument)
async def accept_suggestions(session: Session, asked: SelectionArgument) -> Json:
    selection = await selection_in(session, asked)
    pending = PendingChange(partial(suggestions.accepting, session.workspace, selection), selection.path)
    return await session.edits.command(pending, "Accepted the suggestions.")


@command("train", CorpusArgument)
async def train(session: Session, asked: CorpusArgument) -> Json:
    return {"message": session.trainer.request(await corpus_in(session, asked))}


@command("try", _Try)
async def try_utterance(session: Session, asked: _Try) -> Json:
    corpus = await corpus_in(session, asked)
    with suppress(TimeoutError):
        async with asyncio.timeout(_FIRST_MODEL_SECONDS):
            await session.trainer.first_model(corpus)
    guess, markdown = suggestions.tried(corpus, asked.text)
    return {
        "line": print_line(guess.sample),
        "sample": guess.to_json(),
        "confidence": guess.confidence,
        "oov": [word.text for word in guess.oov],
        "ood": [pattern.text for pattern in guess.ood],
        "markdown": markdown,
    }


@command("status", CorpusArgument)
async def status(session: Session, _: CorpusArgument) -> Json:
    return session.status()


def _overview_of(session: Session, corpus: LiveCorpus) -> Json:
    def entries(kind: LabelKind, query_for: Callable[[str], str]) -> list[Json]:
        return [{"name": name, "count": count, "query": query_for(name)} for name, count in corpus.counts(kind).items()]

    return {
        "id": corpus.id,
        "name": corpus.name,
        "samples": len(corpus.index),
        "files": list(map(session.converter.uri, corpus.dataset.by_path)),
        "intents": entries("intent", intent_query),
        "slots": entries("slot", slot_query),
    }


def _described(encoder: RangeEncoder, units: ColumnUnits, match: queries.Preview) -> tuple[Json, Json]:
    highlights = [[units.count(match.text[:edge]) for edge in edges] for edges in match.highlights]
    return encoder.location(match.range), {"text": match.text, "highlights": highlights}
