"""Train a tagger for each corpus that has an open file: one at a time, in a child process, and again lazily."""

import asyncio
import json
import sys
from collections.abc import Callable
from dataclasses import dataclass
from time import monotonic
from weakref import WeakKeyDictionary

from lsprotocol import types
from msgspec import structs

from slotwise.errors import SlotwiseError
from slotwise.ide.buffer import is_untitled
from slotwise.ide.live import LiveCorpus
from slotwise.ide.model_state import ModelState, Stage
from slotwise.ide.training_job import Job, cached_tagger, load_tagger, model_folder, prepare_to_load
from slotwise.ide.workspace import Workspace
from slotwise.lsp.client import Client
from slotwise.lsp.pace import in_background, wait_at_most
from slotwise.model.options import ModelOptions
from slotwise.text.wording import counted

# With `-P`, no module can be imported from the working folder, which is the user's project.
_WORKER = (sys.executable, "-P", "-m", "slotwise.ide.training_worker")
_QUIET_SECONDS = 2.0
_REST = 4  # Times as long as the training took.
_CHANGED_SHARE = 0.01


@dataclass
class _Round:
    """The state of a corpus when it was last trained on."""

    rows: int
    size: int
    digest: bytes = b""
    rests_until: float = 0.0


class Trainer:
    def __init__(self, workspace: Workspace, client: Client, on_change: Callable[[], None]) -> None:
        self._workspace, self._client, self._on_change = workspace, client, on_change
        self._rounds: WeakKeyDictionary[LiveCorpus, _Round] = WeakKeyDictionary()
        self._ordered: list[LiveCorpus] = []
        self._wake = asyncio.Event()
        self._child: asyncio.subprocess.Process | None = None
        self._detail = ""
        self._news = asyncio.Event()
        self._wanted: list[LiveCorpus] = []  # Corpora that need a model though none of their files is open.

    @property
    def is_on(self) -> bool:
        return self._workspace.preferences.suggestions is not False

    def look(self) -> None:
        """Corpora, open files or preferences have changed."""
        if not self.is_on:
            self._rounds.clear()
            self.stop()
            for corpus in self._workspace.corpora:
                self._set(corpus, ModelState())
        self._wake.set()

    def order(self, corpus: LiveCorpus) -> str:
        """Train because the user said so. Only this uses a tagger that may need a download."""
        if not self.is_on:
            raise SlotwiseError("Suggestions are turned off in the editor's settings.")
        self._ordered = [corpus]
        self._set(corpus, ModelState("training", "Training is about to start.", corpus.model.tagger))
        self._wake.set()
        return f"Training the {self._options(corpus, ordered=True).kind} tagger on {corpus.name}."

    async def first_model(self, corpus: LiveCorpus) -> None:
        """Wait until a corpus has a tagger, or it is clear that it will not."""
        self._wanted = [corpus]
        self._wake.set()
        while self.is_on and corpus.model.tagger is None and corpus.model.stage in ("off", "training"):
            self._news.clear()
            await self._news.wait()

    def stop(self) -> None:
        if self._child and self._child.stdin:
            self._child.stdin.close()  # It ends when its input does.

    async def step(self) -> None:
        revision = self._workspace.revision
        await wait_at_most(self._wake, _QUIET_SECONDS)
        is_quiet = not self._wake.is_set() and revision == self._workspace.revision
        self._wake.clear()
        in_use = [*filter(None, map(self._workspace.by_path.get, self._workspace.buffers)), *self._wanted]
        due = [corpus for corpus in in_use if corpus not in self._rounds or (is_quiet and self._is_stale(corpus))]
        ordered, self._ordered, self._wanted = self._ordered, [], [c for c in self._wanted if c in due]
        if self.is_on and (corpus := next(iter(ordered or due), None)):
            self._wake.set()  # Another may be due.
            try:
                await self._train(corpus, self._options(corpus, ordered=bool(ordered)), ordered=bool(ordered))
            except (SlotwiseError, OSError) as error:
                self._set(corpus, ModelState("failed", str(error), corpus.model.tagger))

    def _options(self, corpus: LiveCorpus, *, ordered: bool) -> ModelOptions:
        options = corpus.settings.model
        return options if ordered and self._client.trusts_workspace else structs.replace(options, kind="fast")

    def _is_stale(self, corpus: LiveCorpus) -> bool:
        last, index, tagger = self._rounds[corpus], corpus.index, corpus.model.tagger
        added = int(index.alive[last.rows :].sum())
        changed = max(added, last.size + added - len(index))
        is_ours_to_redo = tagger is None or tagger.options.kind == "fast"
        return is_ours_to_redo and changed > _CHANGED_SHARE * last.size and monotonic() > last.rests_until

    async def _train(self, corpus: LiveCorpus, options: ModelOptions, *, ordered: bool) -> None:
        started, last = monotonic(), self._rounds.get(corpus)
        self._rounds[corpus] = this = _Round(len(corpus.index.texts), len(corpus.index))
        if not ordered and not last and await self._take_transformer(corpus):
            return
        job = await in_background(Job.of, corpus.id, corpus.snapshot(), options)
        this.digest = job.digest
        if not ordered and last and last.digest == job.digest:
            return
        trained = f"Trained on {counted(job.samples, 'sample')}."
        tagger = corpus.model.tagger
        if job.is_done or not (tagger or is_untitled(corpus.sources[0].path)):
            tagger = await in_background(cached_tagger, job.folder)
            if tagger and job.is_done:
                self._set(corpus, ModelState("ready", trained, tagger))
                return
        training = f"Training on {counted(job.samples, 'sample')}."
        self._set(corpus, ModelState("ready" if tagger and not ordered else "training", training, tagger))
        async with self._client.progress(f"Training a tagger on {corpus.name}", lambda: self._detail):
            stage, message = await self._run(job)
        this.rests_until = monotonic() + _REST * (monotonic() - started)
        if stage == "ready":
            job.mark_done()
            tagger, message = await in_background(load_tagger, job.folder), trained
        self._set(corpus, ModelState(stage, message, None if stage == "too-small" else tagger))
        if ordered and stage != "ready" and self.is_on:
            self._client.show(f"Slotwise: {message}", types.MessageType.Warning)

    async def _take_transformer(self, corpus: LiveCorpus) -> bool:
        """Use the one that the user had trained earlier, if the settings still ask for it."""
        if self._options(corpus, ordered=True).kind != "transformer":
            return False
        if tagger := await in_background(cached_tagger, model_folder(corpus.id, "transformer")):
            self._set(corpus, ModelState("ready", "Using the transformer from the last training.", tagger))
        return tagger is not None

    async def _run(self, job: Job) -> tuple[Stage, str]:
        pipe, self._detail = asyncio.subprocess.PIPE, ""
        self._child = child = await asyncio.create_subprocess_exec(*_WORKER, stdin=pipe, stdout=pipe)
        assert child.stdin and child.stdout
        try:
            child.stdin.write(job.request)
            await in_background(prepare_to_load)
            async for line in child.stdout:
                reply = json.loads(line)
                if reply["stage"] != "training":
                    return reply["stage"], reply.get("message", "")
                step, done, total = reply["step"]
                self._detail = f"{step}: {done:,} of {total:,}"
            return "failed", f"Training stopped unexpectedly (exit status {await child.wait()}). Train again to retry."
        finally:
            if child.returncode is None:
                child.kill()
            await child.wait()

    def _set(self, corpus: LiveCorpus, state: ModelState) -> None:
        """Also for the corpus that may have taken this one's place meanwhile."""
        old = corpus.model.tagger
        for each in (corpus, *(other for other in self._workspace.corpora if other.id == corpus.id)):
            each.model = state if self.is_on else ModelState()
        if corpus.model.tagger is not old:
            self._client.refresh(types.WORKSPACE_INLAY_HINT_REFRESH, "inlay_hint")
        self._news.set()
        self._on_change()
