"""Training and audits, which run in child processes."""

import asyncio
import os
import signal
import subprocess
import sys

import pytest
from pygls.exceptions import JsonRpcException

from tests.ide.corpora import TRAVEL

ON = {"suggestions": True}
# So many passes that it is still training when the test acts.
ENDLESS = {"a.nlu": TRAVEL, "slotwise.toml": "[model]\nepochs = 1000000\n"}
WHOLE = {"start": {"line": 0, "character": 0}, "end": {"line": 1000, "character": 0}}
needs_ps = pytest.mark.skipif(sys.platform == "win32", reason="looks for processes with `ps`")


async def state(editor, *wanted):
    await editor.until(lambda: editor.statuses and editor.statuses[-1].model.state in wanted)
    return editor.statuses[-1].model.message


def processes():
    """The parent of each process that is running."""
    lines = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid=,stat="], text=True).splitlines()
    return {int(pid): int(parent) for pid, parent, stat in map(str.split, lines) if not stat.startswith("Z")}


async def worker_of(editor):
    editor.open("a.nlu")
    await editor.until(lambda: editor.statuses and editor.statuses[-1].model.state == "training")
    async with asyncio.timeout(30):
        while not (children := [pid for pid, parent in processes().items() if parent == editor.client._server.pid]):
            await asyncio.sleep(0.05)
    return children[0]


async def test_a_suggestion_appears_is_accepted_and_comes_from_the_cache_next_time(start, folder):
    # Nothing is imported from the folder, and a model that needs a download is not used unasked.
    hazards = {"json.py": "raise SystemExit(3)", "slotwise.toml": '[model]\nkind = "transformer"\n'}
    editor = await start({"a.nlu": TRAVEL + "fly to oslo\n"} | hazards, settings=ON)
    editor.open("a.nlu")
    assert await state(editor, "ready", "failed") == "Trained on 128 samples."
    assert "workspace/inlayHint/refresh" in editor.refreshed
    hints = await editor.request("textDocument/inlayHint", "a.nlu", range=WHOLE)
    assert [hint["label"] for hint in hints] == ["{ CITY ", " }", " -> book"]
    await editor.command("acceptSuggestions", uri=editor.uri("a.nlu"))
    assert editor.texts["a.nlu"] == TRAVEL + "fly to { CITY oslo } -> book\n"

    again = await start({}, settings=ON)
    assert (await again.command("try", text="weather in rome"))["line"] == "weather in { CITY rome } -> forecast"
    assert "training" not in [status.model.state for status in again.statuses]


async def test_a_corpus_that_is_too_small_is_trained_on_once_it_has_grown(start):
    editor = await start({"a.nlu": "hi -> greet\n"}, settings=ON)
    editor.open("a.nlu")
    assert "at least 10" in await state(editor, "too-small")
    with pytest.raises(JsonRpcException, match=r"no model yet\. Training needs"):
        await editor.command("try", text="hello")
    editor.append("a.nlu", TRAVEL)
    assert await state(editor, "ready") == "Trained on 129 samples."


@needs_ps
async def test_a_dead_worker_is_a_plain_message_and_the_rest_goes_on(start):
    editor = await start(ENDLESS, settings=ON)
    os.kill(await worker_of(editor), signal.SIGKILL)
    assert "The training stopped unexpectedly" in await state(editor, "failed")
    assert (await editor.command("query", query="*"))["total"] == 128


@needs_ps
@pytest.mark.parametrize("ending", ["shutdown", "killed", "turned off"])
async def test_no_worker_is_left_behind(start, ending):
    editor = await start(ENDLESS, settings=ON)
    worker = await worker_of(editor)
    if ending == "turned off":
        editor.notify("workspace/didChangeConfiguration", settings={"slotwise": {"suggestions": False}})
        await state(editor, "off")
    elif ending == "killed":
        editor.client._server.kill()
        await editor.client._server.wait()
    else:
        await editor.client.shutdown_session()
        assert editor.client._server.returncode == 0
    async with asyncio.timeout(30):
        while worker in processes():
            await asyncio.sleep(0.05)


async def test_an_audit_fills_a_queue_from_unsaved_text(start, folder):
    editor = await start({"a.nlu": TRAVEL})
    editor.open("a.nlu")
    editor.append("a.nlu", "weather in { CITY bern } today -> book\na ticket to { DAY lima } now -> book\n")
    await editor.command("audit")
    await editor.until(lambda: editor.statuses and editor.statuses[-1].audit.state in ("done", "failed"))
    editor.replace("a.nlu", 0, 0, "# 😀\n")
    suspects = {suspect["line"].split()[0]: suspect for suspect in (await editor.command("review"))["suspects"]}
    assert set(suspects) == {"weather", "a"}
    assert editor.text_at("a.nlu", suspects["a"]["location"]["range"]) == suspects["a"]["line"]

    assert "a.nlu:131" in (await editor.command("report"))["html"]

    await editor.command("review", id=suspects["weather"]["id"], verdict="accept")
    assert "weather in { CITY bern } today -> forecast\n" in editor.texts["a.nlu"]
    assert len((await editor.command("review", verdict="skip"))["suspects"]) == 1
    assert (await editor.command("review", verdict="keep"))["suspects"] == []
    assert '"rule": "audit"' in (folder / "slotwise-accepted.jsonl").read_text()


async def test_an_audit_is_cancelled_from_its_progress(start):
    editor = await start(ENDLESS, "visual-studio-code")
    await editor.command("audit")
    reports = editor.client.progress_reports
    (token,) = await editor.until(lambda: [t for t in reports if reports[t] and "Auditing" in reports[t][0].title])
    editor.notify("window/workDoneProgress/cancel", token=token)
    await editor.until(lambda: editor.statuses[-1].audit.message == "The audit was cancelled.")
    assert reports[token][-1].kind == "end"
