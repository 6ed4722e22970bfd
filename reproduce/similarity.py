"""A measure of coherence that needs no reference corpus, and that `tan-plus` never sees."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np

from tan_ntm_tf.corpus.vectors import WordVectors


def mean_cosine(
    topics: Sequence[Sequence[str]], vocabulary: Sequence[str], vectors: WordVectors
) -> float | None:
    """Over each topic's pairs of words that have vectors, then over the topics."""
    ids = {word: number for number, word in enumerate(vocabulary)}
    means = []
    for topic in topics:
        rows = vectors.matrix[[ids[word] for word in topic]]
        rows = rows[np.linalg.norm(rows, axis=1) > 0]  # not NaN
        rows /= np.linalg.norm(rows, axis=1, keepdims=True)
        if len(rows) > 1:
            means.append(float((rows @ rows.T)[np.triu_indices(len(rows), 1)].mean()))
    return fmean(means) if means else None
