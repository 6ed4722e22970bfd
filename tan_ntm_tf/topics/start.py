"""Where training starts: word vectors, idf, and topics from NMF."""

import math
import random
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from sklearn.decomposition import NMF
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize

from tan_ntm_tf.config import TanPlusConfig
from tan_ntm_tf.corpus import Corpus
from tan_ntm_tf.corpus.vectors import WordVectors, learn_vectors, read_vectors
from tan_ntm_tf.models import TanPlus

SAMPLE = 50_000  # documents enough for a start
NMF_WEIGHT = 0.3


def starting_vectors(corpus: Corpus, path: Path | None) -> WordVectors:
    if path is None:
        return learn_vectors(_sample(corpus), TanPlusConfig.embedding_width)
    # Files have no phrases, so a phrase gets the mean of its first and last word.
    ends = [word.split()[end] for end in (0, -1) for word in corpus.vocabulary]
    found = read_vectors(path, ends)
    return WordVectors(found.name, found.matrix.reshape(2, -1, found.width).mean(axis=0))


def starting_network(corpus: Corpus, topics: int, vectors: WordVectors, seed: int) -> TanPlus:
    length = TanPlusConfig.vector_length
    config = TanPlusConfig(
        topics=topics,
        embedding_width=vectors.width,
        embedding_range=length * math.sqrt(3 / vectors.width),  # as long as the others
    )
    norms = np.linalg.norm(vectors.matrix, axis=1, keepdims=True)
    word_vectors = length * vectors.matrix / np.where(norms > 0, norms, np.nan)

    with seeded(seed):
        network = TanPlus(len(corpus.vocabulary), config, word_vectors)

    tfidf = TfidfTransformer(sublinear_tf=True).fit(corpus.sparse_counts())
    network.idf.assign(tfidf.idf_)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        factors = NMF(topics, init="nndsvda", tol=1e-3, random_state=seed)
        factors.fit(tfidf.transform(_sample(corpus).sparse_counts()))
    # Unit columns: under batch norm, only a word's direction among the topics matters.
    network.decoder.kernel.assign_add(NMF_WEIGHT * normalize(factors.components_, axis=0))
    return network


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Keras draws its seeds from `random`. Its `set_random_seed` would reseed the caller's too."""
    callers_state = random.getstate()
    random.seed(int(seed))
    try:
        yield
    finally:
        random.setstate(callers_state)


def _sample(corpus: Corpus) -> Corpus:
    if len(corpus) <= SAMPLE:
        return corpus
    return corpus.select(np.random.default_rng(0).choice(len(corpus), SAMPLE, replace=False))
