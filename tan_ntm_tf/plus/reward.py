"""A reward for topics whose top words go together, and the table of pairs that it reads."""

from typing import Any

import numpy as np
from keras import ops
from numpy.typing import NDArray
from scipy.sparse import csr_array

from tan_ntm_tf.corpus import Corpus
from tan_ntm_tf.layers.common import Tensor

WINDOW, STRIDE = 20, 4  # every fourth window gives nearly the NPMI of all of them
MAX_WORDS = 5_000  # the table then takes 100 MB
MAX_TOKENS = 3_000_000
BLOCK = 1_000  # words whose pairs are counted at a time
DOUBT = 5  # a pair that is in this many documents gets half of its NPMI

TOP, CANDIDATES = 10, 15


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

        windows, has_word = _windows(corpus)[:, common].tocsc(), has_word[:, common].tocsc()
        chances = windows.sum(axis=0) / windows.shape[0]
        self.table = np.zeros((len(common) + 1, len(common) + 1), np.float32)
        for start in range(0, len(common), BLOCK):
            block = slice(start, start + BLOCK)
            together = (windows.T @ windows[:, block]).tocoo()
            first, second = together.coords
            joint = together.data / windows.shape[0]
            npmi = np.log(joint / (chances[first] * chances[start + second])) / -np.log(joint)
            documents = (has_word.T @ has_word[:, block]).toarray()[first, second]
            self.table[first, start + second] = npmi * documents / (documents + DOUBT)
        np.fill_diagonal(self.table, 0)


def _windows(corpus: Corpus) -> csr_array:
    """1 where a window has a word. As in the metric, windows overhang a document's ends."""
    document, _ = corpus.locations()
    first = (np.arange(len(document)) + document * (WINDOW - 1)) // STRIDE
    rows = (first[:, None] + np.arange(WINDOW // STRIDE)).ravel()
    places = (rows, np.repeat(corpus.tokens, WINDOW // STRIDE))
    shape = (rows.max() + 2, len(corpus.vocabulary))  # an empty one keeps every chance below 1
    return csr_array((np.ones(len(rows), np.float32), places), shape).sign()


class CoherenceReward:
    """Of the topics' word weights, (K, V). Its gradient on a candidate word is that word's gain.

    `aptness`, (K, V), is what a word gains for describing the topic's documents.
    """

    def __init__(self, pairs: WordPairs, sharing_penalty: float, aptness: NDArray[Any]) -> None:
        self.aptness = ops.convert_to_tensor(aptness[:, 1:], "float32")
        self.slots = ops.convert_to_tensor(pairs.slots)
        self.table = ops.convert_to_tensor(pairs.table.ravel())
        self.width = len(pairs.table)
        self.sharing_penalty = sharing_penalty

    def __call__(self, weights: Tensor) -> Tensor:
        words = weights.shape[1] - 1  # without padding
        count, top = min(CANDIDATES, words), min(TOP, words)
        values, columns = ops.top_k(weights[:, 1:], count)  # (K, C), the largest first

        # A candidate's fit is its mean NPMI with the other words of the top ten.
        slots = ops.take(self.slots, columns + 1)
        npmi = ops.take(self.table, slots[:, :, None] * self.width + slots[:, None, :top])
        fit = ops.sum(npmi, axis=-1) / ops.where(ops.arange(count) < top, top - 1.0, float(top))
        fit += ops.take_along_axis(self.aptness, columns, axis=1)

        # Of the topics that list a word, the one that it fits best keeps it.
        listed = ops.reshape(fit[:, :top], (-1,)), ops.reshape(columns[:, :top], (-1,))
        is_taken = ops.take(ops.segment_max(*listed, num_segments=words), columns) > fit
        gains = fit - self.sharing_penalty * ops.cast(is_taken, fit.dtype)
        gains -= ops.mean(gains, axis=-1, keepdims=True)  # so that it reorders, and lifts no topic
        return ops.sum(ops.stop_gradient(gains) * values)
