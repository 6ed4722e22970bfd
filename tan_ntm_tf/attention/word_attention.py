"""The paper's topic attention (section 4.1), with word vectors in place of the LSTM's states.

    s_jk = q_k · h_j + d_jk                  how much word j speaks for topic k
    A_jk = softmax over j of (β s_jk + log r_j)    topic k's attention, where r is a word's rarity
    e_k  = Σ_j A_jk s_jk                     the text's evidence for topic k

In the paper, every topic's query comes to ask the same question. Here the query q_k also scores
the words, so it cannot. A score depends on the word alone, so the model is a table.

Shapes: B texts, V word ids, K topics, and L known words in one text.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

Floats = NDArray[np.floating[Any]]

# A text with more different words is surer of its topics. Saved models depend on these.
CONFIDENCE, CONFIDENCE_POWER = 4.0, 0.25


@dataclass(frozen=True, eq=False)
class WordAttention:
    """Its methods take `counts`, a sparse array of how often each text has each word, (B, V)."""

    scores: Floats  # s, (V, K)
    rarity: Floats  # r, (V,)
    bias: Floats  # (K,)
    sharpness: float  # β

    @cached_property
    def weights(self) -> Floats:
        """The attention on a word, before it is divided by the sum over a text, (V, K)."""
        return np.asarray(self.rarity[:, None] * np.exp(self.sharpness * self.scores))

    def totals(self, counts: Any) -> Floats:
        """That sum, (B, K)."""
        return np.asarray(np.maximum(counts @ self.weights, 1e-12))

    def evidence(self, counts: Any) -> Floats:
        """e, (B, K)."""
        return np.asarray(counts @ (self.weights * self.scores) / self.totals(counts))

    def logits(self, counts: Any) -> Floats:
        """Of the proportions, (B, K). They are 0 for a text without a word."""
        sureness = confidence(np.diff(counts.indptr))[:, None]
        return np.asarray(sureness * self.evidence(counts) + (sureness > 0) * self.bias)

    def chances(self, counts: Any) -> Floats:
        """That each text mentions each topic, (B, K), for a model from mentions.py.

        A word counts once in a text, and a text without a word mentions nothing.
        """
        has_word = np.diff(counts.indptr)[:, None] > 0
        return np.asarray(expit(self.evidence(counts.sign()) + self.bias) * has_word)

    def gradient(self, counts: Any, evidence: Floats, errors: Floats) -> Floats:
        """Of a loss by the scores, (V, K). `errors` is its gradient by the `evidence`, (B, K).

        ∂e_k / ∂s_jk = A_jk (1 + β (s_jk - e_k)), and each sum over the texts is a sparse product.
        """
        pulls = errors / self.totals(counts)
        direct = (1 + self.sharpness * self.scores) * (counts.T @ pulls)
        return np.asarray(
            self.weights * (direct - self.sharpness * (counts.T @ (pulls * evidence)))
        )

    def terms(self, word_ids: NDArray[np.int32]) -> Floats:
        """A_jk s_jk for one text, (L, K). Their sum over its words is its evidence."""
        attention = self.weights[word_ids] / self.weights[word_ids].sum(axis=0)
        return np.asarray(attention * self.scores[word_ids])


def confidence(different_words: Any) -> Any:
    return CONFIDENCE * different_words**CONFIDENCE_POWER
