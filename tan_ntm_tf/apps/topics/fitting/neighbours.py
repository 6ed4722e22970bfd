"""Where documents lie, by their meaning and by their words, and which lie next to each other."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from tan_ntm_tf.corpus import Corpus
from tan_ntm_tf.embeddings.pieces import Vectors

LSA_WIDTH = 64  # or twice the topics
WIDTH = 128  # of the joined vectors
WHITENING = 0.25  # the power of its spread that an axis loses, so that the strongest does not rule
NEIGHBOURS = 10
CANDIDATES = 3  # for each neighbour
HUB_PENALTY = 0.5  # a vague document is near to all, and would link every subject
CHUNK = 500  # documents whose similarities are dense at one time
SHORT = 60  # known words, in the median document


class Weights(NamedTuple):
    """The first three are shares of a document's vector, and add up to 1.

    `words` is the weight of the tf-idf cosine, which is added to that of the vectors.
    """

    sentences: float
    pieces: float
    lsa: float
    words: float


# WordLlama's pieces know English best, and LSA needs documents that share words.
SENTENCES_ALONE = Weights(1, 0, 0, 0)
ENGLISH, OTHER_LANGUAGES = Weights(0.7, 0.15, 0.15, 0.4), Weights(0.6, 0.1, 0.3, 0.4)
BUILTIN_SHORT_ENGLISH, BUILTIN_OTHER = Weights(0, 0.85, 0.15, 1), Weights(0, 0.5, 0.5, 1)


def builtin_weights(corpus: Corpus, is_english: bool) -> Weights:
    is_short = np.median(corpus.lengths) < SHORT
    return BUILTIN_SHORT_ENGLISH if is_english and is_short else BUILTIN_OTHER


@dataclass(frozen=True, eq=False)
class Neighbours:
    """`graph` links each document to its `count` nearest, and those back to it."""

    vectors: Vectors
    graph: Any
    count: int


def find_neighbours(
    corpus: Corpus, pieces: Vectors, sentences: Vectors | None, weights: Weights, topics: int = 0
) -> Neighbours:
    """`pieces` and `sentences` are two kinds of vector for each document of the corpus."""
    counts = corpus.sparse_counts().astype(np.float32).log1p()
    tf_idf = csr_array(TfidfTransformer().fit_transform(counts))
    axes = randomized_svd(tf_idf, max(LSA_WIDTH, 2 * topics), n_iter=4, random_state=0)[2]
    kinds = zip((sentences, pieces, tf_idf @ axes.T), weights[:3], strict=True)
    joined = np.hstack([weight**0.5 * centred(kind) for kind, weight in kinds if weight])
    vectors = _principal_components(joined)

    # In a small corpus, ten would reach into other topics.
    count = max(1, min(NEIGHBOURS, round(math.sqrt(len(corpus)) / 3)))
    nearest, cosines = _candidates(vectors, weights.words**0.5 * tf_idf, CANDIDATES * count)
    crowding = np.sort(cosines, axis=1)[:, -count:].mean(axis=1)
    best = np.argsort(HUB_PENALTY * crowding[nearest] - cosines, axis=1)[:, :count]
    linked = np.take_along_axis(nearest, best, axis=1).ravel()
    strengths = np.maximum(np.take_along_axis(cosines, best, axis=1), 0).ravel()
    starts = np.arange(len(corpus) + 1) * count
    links = csr_array((strengths, linked, starts), (len(corpus), len(corpus)))
    return Neighbours(vectors, links + links.T, count)


def centred(vectors: Any) -> Vectors:
    """At unit length, after what all of them have in common is taken out."""
    vectors = normalize(vectors)
    return np.asarray(normalize(vectors - vectors.mean(axis=0)), np.float32)


def _principal_components(vectors: Vectors) -> Vectors:
    variances, axes = np.linalg.eigh(vectors.T @ vectors)  # the largest is last
    spreads = np.sqrt(np.maximum(variances[-WIDTH:], 1e-6))
    return np.asarray(normalize(vectors @ axes[:, -WIDTH:] / spreads**WHITENING))


def _candidates(vectors: Vectors, bags: Any, count: int) -> tuple[NDArray[np.int64], Vectors]:
    """Each document's `count` nearest by the sum of the two products, and those sums."""
    count, by_word = min(count, len(vectors) - 1), bags.T.tocsr()
    nearest = np.empty((len(vectors), count), np.int64)
    sums = np.empty(nearest.shape, np.float32)
    for start in range(0, len(vectors), CHUNK):
        rows = slice(start, start + CHUNK)
        products = vectors[rows] @ vectors.T + (bags[rows] @ by_word).toarray()
        np.fill_diagonal(products[:, rows], -2)  # a document is not its own neighbour
        nearest[rows] = np.argpartition(products, -count)[:, -count:]
        sums[rows] = np.take_along_axis(products, nearest[rows], axis=1)
    return nearest, sums
