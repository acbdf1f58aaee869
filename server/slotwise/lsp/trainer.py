"""Train a tagger for each corpus that has an open file: one at a time, in a child process, and again lazily."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from time import monotonic
from weakref import WeakKeyDictionary

from lsprotocol import types
from msgspec import structs

from slotwise.corpus.arrays import Ints
from slotwise.corpus.index import Index, Version
from slotwise.corpus.sample import Sample
from slotwise.errors import SlotwiseError
from slotwise.ide.live import LiveCorpus, ModelState
from slotwise.ide.training_job import (
    TrainingJob,
    TrainingRequest,
    cached_tagger,
    load_tagger,
    model_folder,
    rows_to_learn,
)
from slotwise.ide.workspace import Workspace, is_untitled
from slotwise.lsp.child import Child
from slotwise.lsp.client import Client
from slotwise.lsp.scheduler import Scheduler, in_background, wait_at_most
from slotwise.lsp.transport import encoded
from slotwise.model.options import ModelOptions
from slotwise.model.selection import annotated
from slotwise.text.wording import counted

_QUIET_SECONDS = 2.0
_REST = 4  # Times as long as the training took.
_CHANGED_SHARE = 0.01


@dataclass
class _Round:
    """The state of a corpus when it was last trained on."""

    version: Version
    size: int
    digest: bytes = b""
    rests_until: float = 0.0


class Trainer:
    def __init__(
        self, workspace: Workspace, client: Client, scheduler: Scheduler, on_change: Callable[[], None]
    ) -> None:
        self._workspace, self._client, self._scheduler, self._on_change = workspace, client, scheduler, on_change
        self._rounds: WeakKeyDictionary[LiveCorpus, _Round] = WeakKeyDictionary()
        self._requested: list[LiveCorpus] = []
        self._wake = asyncio.Event()
        self._child = Child(client, "training")
        self._state_changed = asyncio.Event()
        self._wanted: list[LiveCorpus] = []  # Corpora that need a model though none of their files is open.

    @property
    def is_on(self) -> bool:
        return self._workspace.preferences.suggestions is not False

    def wake(self) -> None:
        """Corpora, open files or preferences have changed."""
        if not self.is_on:
            self._rounds.clear()
            self._child.stop()
            for corpus in self._workspace.corpora:
                self._set(corpus, ModelState())
        self._wake.set()

    def request(self, corpus: LiveCorpus) -> str:
        """Train because the user said so. Only this uses a tagger that may need a download."""
        if not self.is_on:
            raise SlotwiseError("Suggestions are turned off. Turn on `slotwise.suggestions` in the editor's settings.")
        self._requested = [corpus]
        self._set(corpus, ModelState("training", "Training is about to start.", corpus.model.tagger))
        self._wake.set()
        return f"Training the {self._options(corpus, requested=True).kind} tagger on {corpus.name}."

    async def first_model(self, corpus: LiveCorpus) -> None:
        """Wait until a corpus has a tagger, or it is clear that it will not."""
        self._wanted = [corpus]
        self._wake.set()
        while self.is_on and corpus.model.tagger is None and corpus.model.stage in ("off", "training"):
            self._state_changed.clear()
            await self._state_changed.wait()

    async def step(self) -> None:
        revision = self._workspace.revision
        await wait_at_most(self._wake, _QUIET_SECONDS)
        is_quiet = not self._wake.is_set() and revision == self._workspace.revision
        self._wake.clear()
        in_use = [*filter(None, map(self._workspace.by_path.get, self._workspace.buffers)), *self._wanted]
        due = [corpus for corpus in in_use if corpus not in self._rounds or (is_quiet and self._is_stale(corpus))]
        requested, self._requested, self._wanted = self._requested, [], [c for c in self._wanted if c in due]
        if self.is_on and (corpus := next(iter(requested or due), None)):
            self._wake.set()  # Another may be due.
            try:
                await self._train(corpus, self._options(corpus, requested=bool(requested)), requested=bool(requested))
            except SlotwiseError as error:
                self._set(corpus, ModelState("failed", str(error), corpus.model.tagger))
            if requested and corpus.model.stage in ("failed", "too-small"):
                self._client.show(f"Slotwise: {corpus.model.message}", types.MessageType.Warning)

    def _options(self, corpus: LiveCorpus, *, requested: bool) -> ModelOptions:
        options = corpus.settings.model
        return options if requested and self._client.trusts_workspace else structs.replace(options, kind="fast")

    def _is_stale(self, corpus: LiveCorpus) -> bool:
        last, index, tagger = self._rounds[corpus], corpus.index, corpus.model.tagger
        added = int(index.are_alive(index.changes_since(last.version)[0]).sum())
        changed = max(added, last.size + added - len(index))
        is_ours_to_redo = tagger is None or tagger.options.kind == "fast"
        return is_ours_to_redo and changed > _CHANGED_SHARE * last.size and monotonic() > last.rests_until

    async def _train(self, corpus: LiveCorpus, options: ModelOptions, *, requested: bool) -> None:
        started, last = monotonic(), self._rounds.get(corpus)
        self._rounds[corpus] = this = _Round(corpus.index.version, len(corpus.index))
        if not requested and not last and await self._take_transformer(corpus):
            return
        samples, dev = [await self._annotated(corpus.index, rows) for rows in rows_to_learn(corpus.index)]
        request = encoded(TrainingRequest(corpus.id, options, samples, dev))
        job = TrainingJob(model_folder(corpus.id, options.kind), bytes(request))
        this.digest = job.digest
        if not requested and last and last.digest == job.digest:
            return
        size = counted(len(samples), "sample")
        tagger = corpus.model.tagger
        if job.is_done or not (tagger or is_untitled(corpus.sources[0].path)):
            tagger = await in_background(cached_tagger, job.folder)
            if tagger and job.is_done:
                self._set(corpus, ModelState("ready", f"Trained on {size}.", tagger))
                return
        self._set(
            corpus, ModelState("ready" if tagger and not requested else "training", f"Training on {size}.", tagger)
        )
        too_small = await self._child.run(f"Training a tagger on {corpus.name}", job.request)
        this.rests_until = monotonic() + _REST * (monotonic() - started)
        if too_small:
            self._set(corpus, ModelState("too-small", too_small))
        else:
            job.mark_done()
            self._set(corpus, ModelState("ready", f"Trained on {size}.", await in_background(load_tagger, job.folder)))

    async def _annotated(self, index: Index, rows: Ints) -> list[Sample]:
        """In short turns, as a thread would hold up keystrokes. An edit meanwhile changes no row."""
        without_details = (Sample(each.text, each.intents, each.slots) for each in index.samples(rows))
        return annotated(await self._scheduler.gather(without_details))

    async def _take_transformer(self, corpus: LiveCorpus) -> bool:
        """Use the one that the user had trained earlier, if the settings still ask for it."""
        if self._options(corpus, requested=True).kind != "transformer":
            return False
        if tagger := await in_background(cached_tagger, model_folder(corpus.id, "transformer")):
            self._set(corpus, ModelState("ready", "Using the transformer from the last training.", tagger))
        return tagger is not None

    def _set(self, corpus: LiveCorpus, state: ModelState) -> None:
        """Also for the corpus that may have taken this one's place meanwhile."""
        old = corpus.model.tagger
        for each in (corpus, *(other for other in self._workspace.corpora if other.id == corpus.id)):
            each.model = state if self.is_on else ModelState()
        if corpus.model.tagger is not old:
            self._client.refresh(types.WORKSPACE_INLAY_HINT_REFRESH, "inlay_hint")
        self._state_changed.set()
        self._on_change()
