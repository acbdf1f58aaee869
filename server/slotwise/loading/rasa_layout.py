"""Where a Rasa project keeps its domain and its training data."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

from slotwise.formats.rasa.domain import domain_files
from slotwise.loading.source import Source
from slotwise.text.file import read_head

_DOMAIN_FILES = ("domain.yml", "domain.yaml")
_DOMAIN_FOLDERS = ("domain", "domains")
_DOMAIN_ELSEWHERE = ("config/domain.yml", "config/domain.yaml")
_DOMAIN_KEY = re.compile(r"""^["']?(?:intents|entities|slots|responses|actions|forms|session_config)["']? *:""", re.M)
_RESULTS = "results"  # Where `rasa test` writes.


def domain_path(folder: Path) -> Path | None:
    """The domain of a project at this folder. It is a file, or a folder of files."""
    for name in (*_DOMAIN_FILES, *_DOMAIN_FOLDERS, *_DOMAIN_ELSEWHERE):
        path = folder / name
        if path.is_file() if path.suffix else path.is_dir() and _holds_domain(path):
            return path
    return None


def project_of(path: Path, domain_in: Callable[[Path], Path | None] = domain_path) -> Path | None:
    """The nearest folder above a path that has a domain. The domain's own folder does not count."""
    for folder in path.parents:
        if (domain := domain_in(folder)) and domain_in(folder.parent) not in (folder, domain):
            return folder
    return None


def data_folders(sources: Iterable[Source]) -> dict[Path, Path]:
    """For each project of some sources, the folder that Rasa trains on: `data/` if it has examples, or else all."""
    paths: dict[Path, list[Path]] = defaultdict(list)
    for source in sources:
        if source.rasa_project:
            paths[source.rasa_project].append(source.path)
    return {
        project: project / "data" if any(path.is_relative_to(project / "data") for path in its_paths) else project
        for project, its_paths in paths.items()
    }


def is_test(path: Path, project: Path) -> bool:
    return path.is_relative_to(project / "tests")


def is_output(path: Path, project: Path) -> bool:
    return path.is_relative_to(project / _RESULTS)


def _holds_domain(folder: Path) -> bool:
    return any(_DOMAIN_KEY.search(read_head(file)) for file in domain_files(folder) if file.is_file())
