"""How well any two common words go together in the training documents."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from tan_ntm_tf.corpus import Corpus

WINDOW, STRIDE = 20, 4  # every fourth window gives nearly the NPMI of all of them
MAX_WORDS = 5_000  # the table then takes 100 MB
MAX_TOKENS = 3_000_000
DOUBT = 5  # a pair that is in this many documents gets half of its NPMI


class WordPairs:
    """`table[slots[a], slots[b]]` is the NPMI of the ids a and b, shrunk where it is rarely seen.

    It is 0 for a word and itself, and for the rare words, which all share the last slot.
    """

    def __init__(self, corpus: Corpus) -> None:
        corpus = corpus.select(np.arange(0, len(corpus), 1 + len(corpus.tokens) // MAX_TOKENS))
        has_word = corpus.sparse_counts().sign().astype(np.float32)
        common = np.argsort(-has_word.sum(axis=0), kind="stable")[:MAX_WORDS]
        self.slots = np.full(len(corpus.vocabulary), len(common), np.int32)
        self.slots[common] = np.arange(len(common))

        windows = _windows(corpus)[:, common]
        together = (windows.T @ windows).tocoo()
        chances = together.diagonal() / windows.shape[0]
        first, second = together.coords
        joint = together.data / windows.shape[0]
        npmi = np.log(joint / (chances[first] * chances[second])) / -np.log(joint)
        documents = (has_word[:, common].T @ has_word[:, common]).toarray()[first, second]

        self.table = np.zeros((len(common) + 1, len(common) + 1), np.float32)
        self.table[first, second] = npmi * documents / (documents + DOUBT)
        np.fill_diagonal(self.table, 0)

    def mean(self, ids: NDArray[np.int64]) -> float:
        """Over the pairs of different words."""
        slots = self.slots[ids]
        return float(self.table[np.ix_(slots, slots)].sum()) / (len(ids) * (len(ids) - 1))


def _windows(corpus: Corpus) -> csr_array:
    """1 where a window has a word. As in the metric, windows overhang a document's ends."""
    document, _ = corpus.locations()
    first = (np.arange(len(document)) + document * (WINDOW - 1)) // STRIDE
    rows = (first[:, None] + np.arange(WINDOW // STRIDE)).ravel()
    places = (rows, np.repeat(corpus.tokens, WINDOW // STRIDE))
    shape = (rows.max() + 2, len(corpus.vocabulary))  # an empty one keeps every chance below 1
    return csr_array((np.ones(len(rows), np.float32), places), shape).sign()
