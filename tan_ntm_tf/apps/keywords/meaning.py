"""What a word means, by ready vectors. The longer its vector, the more a word says."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from tan_ntm_tf.embeddings.pieces import Vectors, wordllama


@lru_cache(1 << 15)
def word_vector(word: str) -> Vectors:
    pieces = wordllama()
    return np.asarray(pieces.vectors[[*pieces.split(word.lower())]].sum(axis=0, dtype=np.float32))


def direction(words: Iterable[str]) -> Vectors:
    return unit(np.sum([*map(word_vector, words)], axis=0))


def unit(vector: Vectors) -> Vectors:
    return vector / max(float(np.linalg.norm(vector)), 1e-9)
