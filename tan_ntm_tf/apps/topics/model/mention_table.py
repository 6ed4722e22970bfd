"""The part of a model that says which topics a text mentions."""

import io
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from tan_ntm_tf.apps.topics.model.results import FITS, Chances, Floats
from tan_ntm_tf.attention.word_attention import WordAttention
from tan_ntm_tf.corpus import Corpus

TOP_CHANCE = 0.5  # the least that a text's top topic gets
SURE = 0.8


@dataclass(frozen=True, eq=False)
class MentionTable:
    """`scores` has a row for each word id, and a column for each of the network's topics.

    Where a topic `follows_top`, it is mentioned by every text whose top topic it is, and by a text
    that fits no topic only if that is `SURE`. The others were taught by rows with several codes.
    """

    scores: NDArray[np.float32]
    bias: NDArray[np.float32]
    sharpness: float
    follows_top: NDArray[np.bool_]

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as arrays:
            return cls(**{**arrays, "sharpness": float(arrays["sharpness"])})

    def parts(self) -> dict[str, bytes]:
        arrays = {n: getattr(self, n) for n in ("scores", "bias", "sharpness", "follows_top")}
        np.savez(buffer := io.BytesIO(), allow_pickle=False, **arrays)
        return {"mentions": buffer.getvalue()}

    @cached_property
    def attention(self) -> WordAttention:
        scores, bias = self.scores.astype(float), self.bias.astype(float)
        return WordAttention(scores, np.ones(len(scores)), bias, self.sharpness)

    def by_words(self, texts: Corpus) -> Floats:
        """The chances, from the attention alone."""
        return np.asarray(self.attention.chances(texts.sparse_counts(len(self.scores))), float)

    def chances(self, texts: Corpus, proportions: Floats, fit_scores: Floats) -> Chances:
        found, fits = self.by_words(texts), fit_scores >= FITS
        found[~fits[:, None] & self.follows_top & (found < SURE)] = 0
        tops = proportions.argmax(axis=1)
        rows = np.flatnonzero(fits & self.follows_top[tops])
        found[rows, tops[rows]] = np.maximum(found[rows, tops[rows]], TOP_CHANCE)
        return found.astype(np.float32)

    def reordered(self, order: NDArray[np.int64]) -> Self:
        scores = np.ascontiguousarray(self.scores[:, order])
        return replace(
            self, scores=scores, bias=self.bias[order], follows_top=self.follows_top[order]
        )
