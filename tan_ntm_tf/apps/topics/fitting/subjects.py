"""Whether a corpus's texts each raise several subjects, so that topics are better found in clauses.

The clauses of a news story are alike. Those of a hotel's review are no more alike than any two,
either in meaning or by the words that occur together in the other reviews.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import eigvalsh
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.utils.extmath import randomized_svd

from tan_ntm_tf.apps.topics.fitting.neighbours import centred
from tan_ntm_tf.corpus import Corpus
from tan_ntm_tf.embeddings.pieces import Meanings, Pieces, Vectors
from tan_ntm_tf.text.clauses import in_clauses
from tan_ntm_tf.text.lexicon import Lexicon

TEXTS, FEWEST = 600, 40  # that are looked at, and that must have two clauses
OTHER_TEXTS, AXES = 3_000, 8  # from which latent semantic analysis learns which words go together
LONG = 1_000  # characters in the median text, beyond which a text is no review or answer
STOCK = 0.1  # of the texts. A clause that so many have is a formula, and has no subject.
SEVERAL = 0.8  # of the texts, that must have two clauses
SURELY, PERHAPS = 0.17, 0.55  # the most `_likeness` for each verdict
CORRELATED = 0.5  # a `_correlation` above which whole texts have subjects

Verdict = Literal["surely", "perhaps", "no"]
Rows = NDArray[np.int64]


def has_several_subjects(
    texts: Sequence[str], documents: Corpus, lexicon: Lexicon, pieces: Pieces
) -> Verdict:
    """`documents` are the texts' words."""
    worded = np.random.default_rng(0).permutation(np.flatnonzero(documents.lengths))
    rows, others = np.split(worded, [min(TEXTS, len(worded) // 2)])
    if len(rows) < FEWEST or np.median([len(texts[row]) for row in rows]) > LONG:
        return "no"
    clauses = in_clauses([texts[row][: 2 * LONG] for row in rows])
    uses = Counter(clauses.texts)
    corpus = lexicon.encode(own if uses[own] < STOCK * len(rows) else "" for own in clauses.texts)
    corpus = corpus.without_empty()
    owners = clauses.owners[corpus.ids]
    several = np.sum(np.bincount(owners) > 1)
    if several < max(FEWEST, SEVERAL * len(rows)):
        return "no"

    if _correlation(_latent(corpus, documents.select(others[:OTHER_TEXTS])), owners) > CORRELATED:
        return "no"
    likeness = _likeness(centred(Meanings(pieces, corpus).of(corpus)), owners)
    return "surely" if likeness < SURELY else "perhaps" if likeness < PERHAPS else "no"


def _latent(clauses: Corpus, others: Corpus) -> Vectors:
    weighting = TfidfTransformer(sublinear_tf=True).fit(others.sparse_counts())
    axes = randomized_svd(weighting.transform(others.sparse_counts()), AXES, random_state=0)[2]
    return centred(weighting.transform(clauses.sparse_counts()) @ axes.T)


def _likeness(vectors: Vectors, owners: Rows) -> float:
    """The mean cosine of a text's clauses, in standard deviations of that of any two clauses."""
    own, others = _with_the_rest(vectors, owners)
    spread = np.linalg.norm(vectors.T @ vectors) / len(vectors)
    return float(np.sum(own * others) / len(own) / (spread + 1e-9))


def _correlation(vectors: Vectors, owners: Rows) -> float:
    """Of a text's clauses, in the direction where it is highest. A small subject shows in this."""
    own, others = _with_the_rest(vectors - vectors.mean(axis=0), owners)
    within = (own.T @ others + others.T @ own) / 2
    total = own.T @ own + 1e-3 * len(own) * np.eye(own.shape[1])
    return float(eigvalsh(within, total)[-1])


def _with_the_rest(vectors: Vectors, owners: Rows) -> tuple[Vectors, Vectors]:
    """Each clause that is not alone, and the mean of its text's other clauses."""
    _, firsts, sizes = np.unique(owners, return_index=True, return_counts=True)
    sums, counts = (
        np.repeat(np.add.reduceat(vectors, firsts), sizes, axis=0),
        np.repeat(sizes, sizes),
    )
    rows = counts > 1
    return vectors[rows], (sums - vectors)[rows] / (counts[rows, None] - 1)
