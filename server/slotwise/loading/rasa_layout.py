"""Where a Rasa project keeps its domain and its training data."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path

from slotwise.formats.rasa.domain import domain_files
from slotwise.loading.skipped import Importance, Skipped
from slotwise.loading.source import Inputs, Source
from slotwise.text.file import read_head

_USUAL_DOMAINS = ("domain.yml", "domain.yaml", "domain", "config/domain.yml", "config/domain.yaml")
_CONFIG_KEY = re.compile(r"^(?:recipe|pipeline|policies|language|assistant_id) *:", re.MULTILINE)
_DOMAIN_KEY = re.compile(r"""^["']?(?:intents|entities|slots|responses|actions|forms|session_config)["']? *:""", re.M)
_RESULTS = "results"  # Where `rasa test` writes.


def domain_path(folder: Path) -> Path | None:
    """The domain of a project at this folder: a file, or a folder of files. Of several with unusual names, none."""
    for path in (folder / name for name in _USUAL_DOMAINS):
        if path.is_file() if path.suffix else _holds_domain(path):
            return path
    others = [path for path in folder.glob("*domain*") if _holds_domain(path)] if (folder / "data").is_dir() else []
    return others[0] if len(others) == 1 else None


class ProjectFinder:
    """It looks at each folder once, so use one finder for one search."""

    def __init__(self) -> None:
        self._domain_path, self._has_config = cache(domain_path), cache(_has_config)

    def project_of(self, path: Path) -> Path | None:
        """The nearest folder above a path that has a domain, or Rasa's `config.yml` and `data/`."""
        for folder in path.parents:
            domain = self._domain_path(folder)
            # The folder that holds the domain may lie inside the project.
            if (domain and self._domain_path(folder.parent) not in (folder, domain)) or self._has_config(folder):
                return folder
        return None

    def as_rasa_reads(self, inputs: Inputs, folder: Path) -> Inputs:
        """Of each project in a folder, keep what Rasa trains on, its test data, and Slotwise's own files."""
        loose = [source for source in inputs.sources if not source.table]
        data = {project: data for project, data in data_folders(loose).items() if data.is_relative_to(folder)}
        if not data:
            return inputs
        # Test data that stands beside other training data was split from ours, as by `rasa data split nlu`.
        homes_with_training = {source.home for source in loose if source.named_split == "train"}
        result = Inputs()
        for source in inputs.sources:
            project = self.project_of(source.path)
            is_test_data = source.is_held_out and source.home not in homes_with_training
            if project not in data or source.table or source.format.name == "nlu":
                result.sources.append(source)
            elif is_output(source.path, project):
                result.skipped.append(Skipped(source.path, Importance.NONE, "It is a result of `rasa test`."))
            elif is_test_data or (source.rasa_project and source.path.is_relative_to(data[project])):
                result.sources.append(replace(source, rasa_project=project))
            else:
                reason = "Rasa does not train on it. To read it, give its path or name it in the settings."
                result.skipped.append(Skipped(source.location, Importance.NOTE, reason))
        for skipped in inputs.skipped:
            path, project = skipped.path, self.project_of(skipped.path)
            is_outside = project in data and (is_output(path, project) or not path.is_relative_to(data[project]))
            is_unrelated = is_outside and skipped.importance < Importance.UNREADABLE
            result.skipped.append(skipped._replace(importance=Importance.NONE) if is_unrelated else skipped)
        return result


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


def _holds_domain(path: Path) -> bool:
    files = (file for file in domain_files(path) if file.suffix in (".yml", ".yaml") and file.is_file())
    return any(_DOMAIN_KEY.search(read_head(file)) for file in files)


def _has_config(folder: Path) -> bool:
    config = folder / "config.yml"
    return config.is_file() and (folder / "data").is_dir() and bool(_CONFIG_KEY.search(read_head(config)))
