"""Made-up corpora with the sizes of Table 1, for timing where a whole benchmark is not at hand."""

from dataclasses import dataclass

import numpy as np

from tan_ntm_tf.corpus import Corpus
from tan_ntm_tf.corpus.corpus import PADDING

ZIPF_OFFSET = 20  # flattens the commonest ranks, as the removal of stop words does


@dataclass(frozen=True)
class Shape:
    """The first three are the paper's. `spread` is that of the logarithm of the lengths."""

    documents: int
    vocabulary: int
    mean_length: float
    spread: float


SHAPES = {"agnews": Shape(96_000, 27_881, 22.72, 0.3), "yelp": Shape(447_873, 20_001, 54.46, 0.85)}


def generated_corpus(name: str, documents: int) -> Corpus:
    """Log-normal lengths, and words drawn independently by Zipf's law. It has no topics."""
    shape, random = SHAPES[name], np.random.default_rng(0)
    centre = np.log(shape.mean_length) - shape.spread**2 / 2
    lengths = random.lognormal(centre, shape.spread, documents).round().clip(1).astype(np.int64)
    weights = 1 / (np.arange(1, shape.vocabulary) + ZIPF_OFFSET)
    tokens = 1 + random.choice(len(weights), lengths.sum(), p=weights / weights.sum())
    return Corpus(
        tokens=tokens.astype(np.int32),
        offsets=np.concatenate([[0], lengths.cumsum()]),
        vocabulary=(PADDING, *(f"w{number}" for number in range(1, shape.vocabulary))),
        ids=np.arange(documents),
    )
