from hypothesis import given
from hypothesis import strategies as st

from slotwise.corpus.texts import Texts

BATCHES = st.lists(st.lists(st.text(st.characters(), max_size=5), max_size=4), max_size=4)


@given(BATCHES, st.integers(0, 20), st.integers(0, 20))
def test_it_reads_like_a_list_and_a_frozen_copy_stays(batches, start, stop):
    texts, plain, copies = Texts(), [], []
    for batch in batches:
        copies.append((texts.frozen(), plain.copy()))
        texts.extend(batch)
        plain += batch
    assert (list(texts), texts[start:stop], texts[start:]) == (plain, plain[start:stop], plain[start:])
    assert all(list(frozen) == then for frozen, then in copies)
