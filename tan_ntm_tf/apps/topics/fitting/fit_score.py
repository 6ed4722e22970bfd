"""Learning the fit score: where the training documents lie, and how near a text usually comes."""

import numpy as np
from numpy.typing import NDArray
from sklearn.preprocessing import normalize

from tan_ntm_tf.apps.topics.fitting.groups import k_means
from tan_ntm_tf.apps.topics.model.fit_score import DOUBLINGS, FitScorer, known_share
from tan_ntm_tf.corpus import Corpus
from tan_ntm_tf.embeddings.pieces import Meanings, Pieces, Vectors
from tan_ntm_tf.text.lexicon import Lexicon

WIDTH = 128  # of the pieces' vectors, which every saved model has a copy of
SAMPLE = 5_000
CENTRES, CENTRE_SIZE = 40, 25  # about this many, where each can have this many documents
FEWEST = 3  # documents behind a centre, so that it reveals none of them
STRAYS = 0.035  # at most this share of the training documents fit nothing
ALWAYS_FITS = 0.7  # of the usual nearness, so that a corpus without strays loses no document


def calibrate(
    pieces: Pieces, lexicon: Lexicon, forms: Corpus, topics: NDArray[np.int64]
) -> FitScorer:
    """From the training documents that have a known word, and each one's top topic."""
    pieces = Pieces(pieces.names, pieces.vectors[:, :WIDTH])
    spread = lexicon.encode_forms(forms).sparse_counts().sign().sum(axis=0)
    is_sure = spread > spread[spread > 0].min()  # to be known without any one document
    is_sure |= not is_sure.any()
    rows = np.random.default_rng(0).permutation(len(forms))[:SAMPLE]
    forms, topics = forms.select(rows), topics[rows]
    meanings = Meanings(pieces, forms)
    vectors = meanings.of(forms)
    members = _divide(vectors, topics)
    sums = members.T @ vectors

    usual, least = np.zeros((2, DOUBLINGS))
    rows, own = np.nonzero(members)
    without_itself = normalize(sums[own] - vectors[rows])  # as a new text would meet it
    for doubling in range(DOUBLINGS):
        cut = forms.cut(2**doubling)
        starts, known = meanings.of(cut), lexicon.encode_forms(cut).sparse_counts() @ is_sure
        cosines = starts @ normalize(sums).T
        cosines[rows, own] = np.sum(starts[rows] * without_itself, axis=1)
        nearness = cosines.max(axis=1) * known_share(known, cut.lengths)
        stray, median = np.quantile(nearness, [STRAYS, 0.5])
        usual[doubling] = max(median, 0.01)
        least[doubling] = min(stray, ALWAYS_FITS * usual[doubling])
    return FitScorer(pieces, normalize(sums), usual, least)


def _divide(vectors: Vectors, topics: NDArray[np.int64]) -> Vectors:
    """1 where a document belongs to a centre. Each topic has its own, so that a small one fits."""
    groups = np.zeros(len(topics), np.int64)
    for topic in np.unique(topics):
        rows = np.flatnonzero(topics == topic)
        count = max(1, min(CENTRES * len(rows) // len(topics), len(rows) // CENTRE_SIZE))
        groups[rows] = groups.max() + 1 + k_means(vectors[rows], count, starts=1, seed=0)
    return np.asarray(groups[:, None] == np.flatnonzero(np.bincount(groups) >= FEWEST), np.float32)
