"""The words that describe a group of texts."""

from typing import Any

import numpy as np

from tan_ntm_tf.apps.topics.model.results import Floats

OWNNESS = 0.5  # the power of the second of those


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
