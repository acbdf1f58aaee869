"""Show how far long work has come."""

from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm

from slotwise.model.scorer import OnProgress, Progress


@contextmanager
def progress_bar() -> Iterator[OnProgress]:
    with tqdm(leave=False, disable=None, bar_format="{l_bar}{bar}| {elapsed}<{remaining}") as bar:

        def report(progress: Progress) -> None:
            if progress.done <= 1:
                bar.set_description_str(progress.stage, refresh=False)
                bar.reset(progress.total)
            bar.update(progress.done - bar.n)

        yield report
