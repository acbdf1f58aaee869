from tests.formats.export_support import problems, read, samples_of, sizes
from tests.support import sample


def sentence(start, stop, training):
    entity = {"entity": "version", "start": start, "stop": stop, "text": "12.04"}
    return {"text": "get 12.04 now", "intent": "Make Update", "entities": [entity], "training": training}


def test_token_numbers_and_splits(folder):
    content = {"name": "x", "sentences": [sentence(1, 3, True), sentence(2, 3, False), sentence(9, 9, True)]}
    dataset = read(folder, "a.json", content, "braun")
    assert samples_of(dataset) == [sample("get { version 12.04 } now -> Make Update")] * 2
    assert [dataset.index.split_of(row) for row in (0, 1)] == ["train", "test"]
    assert problems(dataset) == [(18, "offset-mismatch"), (30, "syntax-error")]


def test_real_files(data):
    assert list(sizes(data / "braun2017").values()) == [162, 206, 89]
