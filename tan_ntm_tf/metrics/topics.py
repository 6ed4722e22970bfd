"""A topic's top words, and how far topics repeat each other."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray


def top_words(
    topic_word_weights: NDArray[Any], vocabulary: Sequence[str], count: int = 10
) -> list[list[str]]:
    """Each topic's heaviest words, from a (K, V) matrix. Id 0 is padding and is never one."""
    ranking = np.argsort(-topic_word_weights[:, 1:], axis=1, kind="stable")[:, :count] + 1
    return [[vocabulary[word] for word in topic] for topic in ranking]


def diversity(topics: Sequence[Sequence[str]]) -> float:
    """The share of the listed words that are distinct. NPMI cannot see a repeated topic."""
    words = [word for topic in topics for word in topic]
    return len(set(words)) / len(words)
