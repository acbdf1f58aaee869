"""Read a source that is given as text, and put the result in a form that is quick to compare."""

from slotwise.changing.draft import Draft
from slotwise.formats.base import Fields
from slotwise.syntax.printer import print_line
from tests.support import in_memory, sample


def opened(format, files, **fields):
    return in_memory(files if isinstance(files, dict) else {"a": files}, format, Fields(**fields))


def lines(dataset):
    """The samples as `.nlu` lines."""
    return [print_line(dataset.index.sample(row)) for document in dataset.documents for row in document.rows.tolist()]


def faults(dataset):
    """Each problem's rule, line from 1, and the text that it marks."""
    places = ((problem.rule, problem.range) for problem in dataset.problems())
    return [(rule, at.start.line + 1, dataset.file(at.path).slice(at.start, at.end)) for rule, at in places]


def texts(dataset):
    found = [dataset.file(path).text for path in dataset.by_path]
    return found if len(found) > 1 else found[0]


def fixed(dataset):
    """The text after every fix, which must leave no problem."""
    Draft(dataset).apply([edit for problem in dataset.problems() for edit in problem.fix.edits])
    assert dataset.problems() == []
    return texts(dataset)


def changed(dataset, line, number=0):
    """The text after one sample has become a `.nlu` line."""
    Draft(dataset).change({dataset.documents[0].rows.item(number): line and sample(line)})
    return texts(dataset)
