"""Input far outside real use gets a quick refusal or a right answer, under a cap on memory and time."""

import gzip
import os
import random
import subprocess
import sys

import pytest

from slotwise.formats.registry import all_formats
from slotwise.operations.checking import linter_for
from slotwise.operations.convert import export
from slotwise.text.file import TextFile
from tests.support import MEMORY, in_memory, write

HUGE = 100_000_000
CAPPED = """
import resource
resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
from slotwise.cli.main import main
main()
"""
BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))
RASA = "nlu:\n- intent: a\n  examples: |\n    - hi\n"
FILES = {
    "binary.nlu": lambda: random.Random(0).randbytes(100_000),
    "line.nlu": lambda: "fine -> a\n" + "{ A x } " * (HUGE // 8),
    "line.jsonl": lambda: '{"text": "fine", "intent": "a"}\n{"text": "' + "x " * (HUGE // 2) + '"}',
    "line.csv": lambda: "text,intent\nfine,a\n" + "x " * (HUGE // 2) + ",a",
    "line.bio": lambda: "fine B-a\n\n" + "x " * (HUGE // 2) + "O",
    "line.yml": lambda: RASA + "    - " + "[x](a) " * (HUGE // 7),
    "braces.nlu": lambda: "{ A " * 200_000,
    "deep.jsonl": lambda: '{"text": "fine", "intent": "a"}\n' + "[" * 1_000_000,
    "deep.json": lambda: '[{"text": "fine", "intent": "a", "x": ' + "[" * 1_000_000,
    "deep.yml": lambda: RASA + "  metadata: " + "[" * 1_000_000,
    "aliases.yml": lambda: BOMB + "nlu:\n- intent: a\n  examples: *a59\n",
    "packed.nlu.gz": lambda: gzip.compress(b"\n" * (1 << 24)) * 4,
}


@pytest.mark.skipif(os.name != "posix", reason="needs resource limits")
@pytest.mark.parametrize("name", FILES)
def test_it_is_refused_with_its_name(folder, name):
    write(folder, {name: FILES[name]()})
    run = subprocess.run([sys.executable, "-c", CAPPED, "check", name], capture_output=True, text=True)
    (folder / name).unlink()
    assert run.returncode in (1, 2), run.stderr[-500:]
    assert "Traceback" not in run.stderr
    assert name in run.stdout + run.stderr.splitlines()[-1]
    assert len(run.stdout + run.stderr) < 5000


@pytest.mark.parametrize("name", [name for name, format in all_formats().items() if format.writer])
def test_mangled_files_never_raise(name):
    lines = ["to { A(role=r) Oslo } now -> go", "é 😀 { B x y } -> stay", "plain -> go"] * 2
    path = MEMORY / ("a" + all_formats()[name].suffixes[0])
    source = in_memory("\n".join(lines))
    written = export(source, {path: source.index.rows()}, name, lossy=True).contents
    texts = {path.relative_to(MEMORY): TextFile.decode(path, data).text for path, data in written.items()}
    generator = random.Random(name)
    for _ in range(60):
        mangled = dict(texts)
        victim = generator.choice(list(mangled))
        for _ in range(generator.randint(1, 4)):
            text, at = mangled[victim], generator.randrange(len(mangled[victim]) + 1)
            junk = generator.choice(
                [*'{}[]()",:-\\#&*|\t\r\n \ud800', "null", "-1", "1e99", "I-", text[at // 2 : at], ""]
            )
            mangled[victim] = text[:at] + junk + text[at + generator.choice([0, 1, 5]) :]
        dataset = in_memory(mangled, name)
        assert all(found.slots_are_flat() for found in dataset.index.samples())
        assert all(finding.range.path in dataset.by_path for finding in linter_for(dataset).run().all())
