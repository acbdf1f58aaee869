import gzip
import hashlib
import re
import socket
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from benchmarks.table2 import MEASURES, PAPER, shown
from slotwise import Corpus, SlotwiseError
from slotwise.catalogue import listing as catalogue
from slotwise.catalogue.listing import ListedFile, Listing, look_up
from tests.support import write

FILES = {"train": b"to { CITY Oslo } -> book\nhello -> greet\n", "test": b"hi -> greet\n"}


@pytest.fixture
def server(folder, monkeypatch):
    """A loopback server that is the upstream of the catalogue's only corpus, `toy`."""
    requested = []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            requested.append(self.path)

        def log_error(self, *_):
            pass

    write(folder / "www/up", {f"{split}.txt": content for split, content in FILES.items()})
    with HTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder / "www")) as http:
        http.requested, http.address = requested, f"http://127.0.0.1:{http.server_port}"
        files = [ListedFile(f"{s}.nlu", hashlib.sha256(FILES[s]).hexdigest(), f"{s}.txt", s) for s in FILES]
        toy = Listing("toy", "Toy", "A toy", "Us", "CC0", f"{http.address}/up/", "toy", tuple(FILES), tuple(files))
        for module in ("cli.tools", "catalogue.listing"):
            monkeypatch.setattr(f"slotwise.{module}.catalogue", lambda: (toy,))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("SLOTWISE_MIRROR")
        threading.Thread(target=http.serve_forever, args=[0.01]).start()
        yield http
        http.shutdown()


def cached(folder):
    return sorted(path.name for path in (folder / "cache").rglob("*") if path.is_file())


def test_only_what_is_asked_for_is_downloaded_and_only_once(server, slotwise, folder):
    result = slotwise("fetch", "toy-test")
    assert result.stdout == f"{folder / 'cache/corpora/toy/test.nlu'}\n"
    assert "Us" in result.stderr
    assert "CC0" in result.stderr
    assert [sample.split for sample in Corpus("TOY")] == ["train", "train", "test"]
    assert slotwise("query", "*", "toy_train", "--count").stdout == "2\n"
    assert server.requested == ["/up/test.txt", "/up/train.txt"]


def test_a_damaged_cache_is_mended(server, folder):
    Corpus("toy")
    write(folder, {"cache/corpora/toy/test.nlu": "other\n"})
    assert Corpus("toy-test")[0].text == "hi"


def test_other_bytes_are_not_kept(server, slotwise, folder):
    write(folder, {"www/up/train.txt": "other\n"})
    result = slotwise("fetch", "toy")
    assert (result.exit_code, cached(folder)) == (2, [])
    assert "checksum" in result.stderr


@pytest.mark.parametrize("remote", [True, False])
def test_a_mirror_replaces_upstream_and_may_hold_gzip(server, folder, monkeypatch, remote):
    write(folder / "www/copy/toy", {"train.nlu.gz": gzip.compress(FILES["train"]), "test.nlu": FILES["test"]})
    monkeypatch.setenv("SLOTWISE_MIRROR", f"{server.address}/copy/" if remote else "www/copy")
    assert len(Corpus("toy")) == 3
    assert not any(path.startswith("/up") for path in server.requested)


def test_a_mirror_in_the_settings_is_relative_to_them(server, folder, monkeypatch):
    write(folder, {"slotwise.toml": "catalogue.mirror = 'copy'", "copy/toy/test.nlu": FILES["test"], "sub/x": ""})
    monkeypatch.chdir(folder / "sub")
    assert (len(Corpus("toy-test")), server.requested) == (1, [])


def test_failures_name_the_cause_and_no_password(server, slotwise, folder, monkeypatch):
    write(folder, {"broken/toy/train.nlu.gz": b"not gzip"})
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for mirror, cause in {
            f"http://me:secret@127.0.0.1:{deaf.getsockname()[1]}": "cannot be reached",
            f"{server.address}/nothing": "no such file",
            "nothing": "no such file",
            "broken": "damaged",
        }.items():
            monkeypatch.setenv("SLOTWISE_MIRROR", mirror)
            result = slotwise("fetch", "toy")
            assert (result.exit_code, cached(folder)) == (2, [])
            assert cause in result.stderr
            assert "secret" not in result.stderr


def test_the_cache_is_never_edited(server):
    corpus = Corpus("toy")
    corpus.rename("intent", "greet", "hello")
    with pytest.raises(SlotwiseError, match="read-only"):
        corpus.save()


def test_a_path_wins_over_a_name(folder):
    write(folder, {"atis/a.nlu": "mine\n"})
    assert Corpus("atis")[0].text == "mine"


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("snps", "snps: no such file or folder. Did you mean `snips`?"),
        ("./atis", "./atis: no such file or folder."),
        ("data/trian.nlu", "Did you mean `data/train.nlu`?"),
        ("mit-movie-dev", "has no dev split. Its splits are train, test."),
    ],
)
def test_unknown_names(folder, name, message):
    write(folder, {"data/train.nlu": ""})
    with pytest.raises(SlotwiseError, match=re.escape(message) + "$"):
        Corpus(name)


def test_names_as_the_paper_spells_them():
    names = ["MIT_Movie", "AskUbuntu", "atis-train", "Larson et al. (2019)", "snips_valid"]
    assert [(choice.listing.name, choice.split) for choice in map(look_up, names)] == [
        ("mit-movie", None),
        ("askubuntu", None),
        ("atis", "train"),
        ("clinc150", None),
        ("snips", "dev"),
    ]


def test_every_corpus_is_listed_with_its_credit_and_pinned(slotwise):
    listed = slotwise("fetch").stdout
    assert [each.name for each in catalogue.catalogue()] == list(PAPER)
    for each in catalogue.catalogue():
        assert each.credit in listed
        assert each.licence in listed
        assert re.match(r"https://.*/[0-9a-f]{40}/", each.upstream)


@pytest.mark.parametrize(
    ("name", "exact"),
    [
        ("atis", "samples intents slots vocabulary ttr coverage"),
        ("mit-movie", "samples slots vocabulary ttr coverage"),
        ("mit-restaurant", "samples slots vocabulary ttr diversity coverage"),
        ("snips", "samples intents slots"),
        ("askubuntu", "samples intents slots"),
        ("webapplications", "samples intents slots"),
        ("chatbot", "samples intents slots"),
        ("hwu", "samples intents"),
        ("clinc150", "samples vocabulary ttr coverage"),
    ],
)
def test_table_2(public, name, exact):
    summary, paper = Corpus(name).stats(), dict(zip(MEASURES, PAPER[name], strict=True))
    assert [shown(getattr(summary, each)) for each in exact.split()] == [shown(paper[each]) for each in exact.split()]
    assert (tuple(summary.splits), summary.estimated) == (look_up(name).listing.splits, [])


def test_a_split_of_one_file(public):
    assert [len(Corpus(f"clinc150-{split}")) for split in ("train", "dev", "test")] == [15_100, 3_100, 5_500]
