"""Groups of samples that are copies or near copies of each other."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from slotwise.corpus.arrays import Ints, in_batches
from slotwise.corpus.index import Index
from slotwise.lint.evidence.words import TextKeys


def copy_groups(index: Index, rows: Ints) -> Ints:
    """A number for each row, shared by rows that the `leak` rule would pair, directly or through others."""
    words, batches = TextKeys(index), in_batches(np.arange(len(rows)))
    keys = np.concatenate([words.keys(rows[batch]) for batch in batches])
    known, firsts, same = np.unique(keys, return_index=True, return_inverse=True)
    links = [(np.arange(len(rows)), firsts[same])]
    for batch in batches:
        longer, shortened = words.keys_less_one_word(rows[batch])
        places = np.minimum(known.searchsorted(shortened), len(known) - 1)
        found = known[places] == shortened
        links.append((batch[longer[found]], firsts[places[found]]))
    ends = np.concatenate([one for one, _ in links]), np.concatenate([other for _, other in links])
    graph = coo_array((np.ones(len(ends[0]), bool), ends), shape=(len(rows), len(rows)))
    return connected_components(graph, directed=False)[1]
