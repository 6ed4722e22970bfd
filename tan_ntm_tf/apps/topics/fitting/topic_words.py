"""The words that describe a group of texts."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from tan_ntm_tf.apps.topics.model.results import Floats
from tan_ntm_tf.metrics import Coherence, top_words

OWNNESS = 0.5  # how much it counts that the other groups lack a word


def describing_words(with_word: Floats, sizes: Floats, spread: Any) -> Floats:
    """A weight for each group and word id, (K, V).

    `with_word` counts a group's texts that have a word, `sizes` all its texts, and `spread` all
    texts that have a word. The weight grows with the F1 by which the word picks out the group's
    texts, and with how much more often they have it than the other groups' texts do.
    """
    sizes = np.maximum(sizes, 1)[:, None]
    rates = with_word / sizes
    f_scores = 2 * with_word / (sizes + spread)
    return np.asarray((f_scores * (rates / (rates.sum(axis=0) + 1e-12)) ** OWNNESS) ** 2)


def listed_words(distributions: Floats, words: Sequence[str]) -> list[list[str]]:
    """Each topic's top ten, without those that have next to no weight, as its texts lack them."""
    counts = np.sum(distributions > 1e-6 * distributions.max(axis=1, keepdims=True), axis=1)
    ranked = top_words(np.pad(distributions, [(0, 0), (1, 0)]), ["", *words])  # by id
    return [own[:count] for own, count in zip(ranked, counts, strict=True)]


def npmi_of(words: Sequence[str], scorer: Coherence) -> float | None:
    return scorer.mean([words]) if len(words) > 1 else None
