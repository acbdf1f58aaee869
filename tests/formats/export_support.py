"""Reading one file of a read-only format, whose format is found with no help."""

import json

from tests.support import load, write


def read(folder, name, content, format):
    """`content` is the file's text, or a value to write as indented JSON."""
    write(folder, {name: content if isinstance(content, str | bytes) else json.dumps(content, indent=1)})
    dataset = load(folder)
    assert [document.source.format.name for document in dataset.documents] == [format]
    return dataset


def written(dataset, where):
    return dataset.file(where.path).slice(where.start, where.end)


def problems(dataset):
    """Each problem's line, counted from 1, and its rule."""
    return [(problem.range.start.line + 1, problem.rule) for problem in dataset.problems()]


def sizes(folder):
    return {document.source.path.name: len(document.rows) for document in load(folder).documents}


def samples_of(dataset):
    return [dataset.index.sample(row) for document in dataset.documents for row in document.rows.tolist()]
