import pytest

from slotwise.ide import live
from slotwise.ide.diagnostics import diagnostics
from slotwise.ide.loading import Reload, needs_loading
from slotwise.ide.watching import changed_between, stamps_in_use, stamps_under
from slotwise.ide.workspace import UNTITLED, Buffer, Preferences, Workspace
from slotwise.text.file import TextFile
from slotwise.text.ranges import Position
from tests.ide.corpora import MOVIES
from tests.support import rereads_of, write

WRONG = "get a { GENRE horror movie } -> find\n"
TWO_FILES = f"=== a.nlu\n{WRONG}=== b.nlu\n{MOVIES}"
FLAGGED = [(1, "slot-boundary")]
START = Position(0, 0)


def after(workspace, change):
    """Make a change on disk and load it. Returns the problems."""

    def stamps():
        return stamps_in_use(workspace) | dict(stamps_under(workspace.folders))

    before = stamps()
    change()
    changed = changed_between(workspace, before, stamps())
    assert changed
    reload = Reload(workspace, changed)
    reload.run()
    return reload.problems


def files(workspace):
    return [[path.name for path in corpus.dataset.by_path] for corpus in workspace.corpora]


@pytest.mark.parametrize(
    "change",
    [
        {"b.nlu": "hello -> greet\n"},
        {"slotwise.toml": '[lint]\nignore = ["slots"]\n'},
        {".gitignore": "b.nlu\n"},
        {"slotwise-accepted.jsonl": f'{{"rule": "slot-boundary", "sample": "{WRONG.strip()}"}}\n'},
    ],
)
def test_changes_on_disk_take_effect(scene, folder, change):
    shown = scene(TWO_FILES)
    assert shown.findings() == FLAGGED
    assert after(shown.workspace, lambda: write(folder, change)) == []
    assert shown.findings() == []


@pytest.mark.parametrize(("added", "is_kept"), [(2, True), (40_000, False)])
def test_a_large_file_is_loaded_again_only_if_much_of_it_changed(scene, folder, added, is_kept):
    lines = "".join(f"this is the sample with the number {n} -> count\n" for n in range(12_000))
    workspace = scene(f"=== a.nlu\none -> count\n=== b.nlu\n{lines}").workspace
    (corpus,) = workspace.corpora
    after(workspace, lambda: write(folder, {"b.nlu": "first -> count\n" + lines + "last -> count\n" * (added - 1)}))
    assert len(workspace.corpora[0].index) == 12_001 + added
    assert (workspace.corpora == [corpus]) == is_kept


def test_an_edit_that_spans_the_file_reads_only_what_differs(scene, folder, monkeypatch):
    lines = "".join(f"sample {n} -> count\n" for n in range(2000))
    workspace = scene(f"=== a.nlu\n{lines}").workspace
    dataset = workspace.corpora[0].dataset
    read = rereads_of(dataset, monkeypatch)
    workspace.edit(folder / "a.nlu", START, Position(2000, 0), f"first -> count\n{lines}last -> count\n")
    assert [sample.text for sample in dataset.index.samples()][::2001] == ["first", "last"]
    assert sum(len(each.entries) for each in read) < 10


def test_a_changed_domain_takes_effect_without_loading_again(scene, folder):
    shown = scene("=== data/nlu.yml\nnlu:\n- intent: go\n  examples: |\n    - go‸\n=== domain.yml\nintents: [stop]\n")
    corpus, before = shown.corpus, shown.findings()
    assert after(shown.workspace, lambda: write(folder, {"domain.yml": "intents: [go]\n"})) == []
    assert shown.corpus is corpus
    assert set(shown.findings()) < set(before)
    after(shown.workspace, lambda: write(folder, {"domain.yml": "intents: [stop]\n"}))
    assert shown.findings() == before


def test_renamed_and_deleted_files(scene, folder):
    workspace = scene(TWO_FILES).workspace
    after(workspace, lambda: (folder / "b.nlu").rename(folder / "c.nlu"))
    assert files(workspace) == [["a.nlu", "c.nlu"]]
    after(workspace, (folder / "c.nlu").unlink)
    assert files(workspace) == [["a.nlu"]]


def test_an_open_buffer_wins_over_the_disk_until_it_is_closed(scene, folder):
    shown = scene(TWO_FILES)
    after(shown.workspace, lambda: write(folder, {"a.nlu": "# nothing\n"}))
    assert shown.findings() == FLAGGED
    shown.workspace.close(folder / "a.nlu")
    assert shown.findings() == []


def test_edits_made_while_a_corpus_loads_are_kept(folder):
    write(folder, {"a.nlu": "one\n"})
    workspace = Workspace([folder])
    workspace.open(Buffer(TextFile.read(folder / "a.nlu"), "nlu"))
    reload = Reload(workspace)
    corpus = reload.build(*reload.plan())
    workspace.edit(folder / "a.nlu", START, START, "zero\n")
    reload.install(corpus)
    assert [sample.text for sample in corpus.index.samples()] == ["zero", "one"]


@pytest.mark.parametrize(
    ("broken", "problem"),
    [
        ({"slotwise.toml": "[lint\n"}, "slotwise.toml:1: This is not valid TOML"),
        ({"slotwise-accepted.jsonl": "oops\n"}, "slotwise-accepted.jsonl:1: expected"),
        ({"c.nlu": b"caf\xe9\n"}, "c.nlu:1: byte 0xE9"),
    ],
)
def test_a_broken_file_is_named_and_the_rest_goes_on(scene, folder, broken, problem):
    shown = scene(TWO_FILES)
    assert after(shown.workspace, lambda: write(folder, broken))[0].startswith(problem)
    assert shown.findings() == FLAGGED


def test_unrelated_data_sets_do_not_lint_each_other(scene):
    assert scene(f"=== x/a.nlu\n{WRONG}=== y/b.nlu\n{MOVIES}").findings() == []


def test_a_new_file_joins_its_folder_and_an_untitled_one_stands_alone(scene, folder):
    shown = scene(MOVIES)
    for path in (folder / "new.nlu", UNTITLED / "one"):
        shown.workspace.open(Buffer(TextFile.of(path, WRONG + "{"), "nlu"))
        assert needs_loading(shown.workspace, path)
    Reload(shown.workspace).run()
    assert shown.findings("new.nlu") == [*FLAGGED, (2, "syntax-error")]
    assert shown.findings(UNTITLED / "one") == [(2, "syntax-error")]


def test_with_no_folder_a_file_brings_only_its_declared_corpus(folder):
    write(folder, {"p/slotwise.toml": '[[corpus]]\ninclude = ["*.nlu"]\n', "p/a.nlu": "a", "p/b.nlu": "b"})
    write(folder, {"q/c.nlu": "c", "q/d.nlu": "d"})
    workspace = Workspace()
    for name in ("p/a.nlu", "q/c.nlu"):
        workspace.open(Buffer(TextFile.read(folder / name), "nlu"))
    Reload(workspace).run()
    assert files(workspace) == [["a.nlu", "b.nlu"], ["c.nlu"]]


def test_a_file_that_is_no_corpus_is_left_alone(scene):
    shown = scene("=== compose.yml\nservices:\n  web: {‸\n")
    assert not (shown.workspace.corpora or needs_loading(*shown.cursor[:2]) or shown.findings() or shown.actions())


def test_capped_findings_say_so_and_include_those_near_the_latest_edit(scene):
    shown = scene("".join(f"line {number} }}\n" for number in range(300)))
    workspace, path, _ = shown.cursor
    workspace.preferences = Preferences(max_diagnostics=10)
    *found, notice = diagnostics(workspace, path).shown
    assert (len(found), notice.rule) == (10, "capped")
    assert notice.message.startswith("290 of 300 findings are not shown.")
    workspace.edit(path, Position(250, 0), Position(250, 0), "x")
    assert (251, "syntax-error") in shown.findings()


def test_a_corpus_is_rebuilt_when_dead_rows_pile_up(scene, monkeypatch):
    monkeypatch.setattr(live, "_TOLERATED_RETIRED", 5)
    shown = scene("a\n")
    for _ in range(10):
        shown.workspace.edit(shown.selection.path, START, START, "b")
    Reload(shown.workspace).run()
    assert list(shown.corpus.index.texts) == ["b" * 10 + "a"]


def test_a_file_that_looks_like_data_and_is_not_read_has_a_finding(folder):
    write(folder, {"a.nlu": "hi -> greet\n", "test.nlu": "hey -> greet\n", ".gitignore": "test.nlu\n"})
    workspace = Workspace([folder])
    Reload(workspace).run()
    assert [finding.rule for finding in diagnostics(workspace, folder / "test.nlu").shown] == ["unread-file"]
    write(folder, {".gitignore": ""})
    Reload(workspace).run()
    assert diagnostics(workspace, folder / "test.nlu").shown == []
