"""What a topic model asks of its network, and the default one, which is a table of word scores."""

import io
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Protocol, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from tan_ntm_tf.apps.topics.model.results import Floats
from tan_ntm_tf.attention.word_attention import WordAttention
from tan_ntm_tf.corpus import Corpus


class Network(Protocol):
    """Of K topics."""

    def parts(self) -> dict[str, bytes]:
        """The content of its file, by its name in `saved.SUFFIXES`."""

    def word_distributions(self) -> Floats:
        """A row for each topic and a column for each word, without padding."""

    def proportions(self, documents: Corpus) -> Floats:
        """(B, K). They are equal for a document without a word."""

    def alignments(self, documents: Corpus) -> list[Floats]:
        """For one batch of `like_lengths`, each word's weight for each topic, (K, L)."""

    def reordered(self, order: NDArray[np.int64]) -> Self:
        """Topic `order[k]` becomes topic k."""


@dataclass(frozen=True, eq=False)
class AttentionNetwork:
    """Its arrays are single precision, as they are saved, and it computes in double."""

    scores: NDArray[np.float32]
    rarity: NDArray[np.float32]
    bias: NDArray[np.float32]
    sharpness: float
    words: NDArray[np.float32]  # in proportion to each topic's distribution
    archive: bytes = b""  # the file that it came from, which another system would zip otherwise

    @classmethod
    def of(cls, attention: WordAttention, words: Floats) -> Self:
        arrays = attention.scores, attention.rarity, attention.bias
        scores, rarity, bias = (array.astype(np.float32) for array in arrays)
        return cls(scores, rarity, bias, attention.sharpness, words.astype(np.float32))

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(io.BytesIO(archive := path.read_bytes())) as arrays:
            return cls(**{**arrays, "sharpness": float(arrays["sharpness"])}, archive=archive)

    @cached_property
    def attention(self) -> WordAttention:
        scores, rarity, bias = (own.astype(float) for own in (self.scores, self.rarity, self.bias))
        return WordAttention(scores, rarity, bias, self.sharpness)

    def parts(self) -> dict[str, bytes]:
        if self.archive:
            return {"attention": self.archive}
        names = "scores", "rarity", "bias", "sharpness", "words"
        arrays = {name: getattr(self, name) for name in names}
        np.savez(buffer := io.BytesIO(), allow_pickle=False, **arrays)
        return {"attention": buffer.getvalue()}

    def word_distributions(self) -> Floats:
        words = self.words.astype(float)
        return np.asarray(words / words.sum(axis=1, keepdims=True))

    def proportions(self, documents: Corpus) -> Floats:
        counts = documents.sparse_counts(len(self.scores))
        return np.asarray(softmax(self.attention.logits(counts), axis=1))

    def alignments(self, documents: Corpus) -> list[Floats]:
        """A word's share of what speaks for a topic. If nothing does, all words are alike."""
        alignments = []
        for ids in map(documents.document, range(len(documents))):
            is_own = ids < len(self.scores)  # an accepted topic brings other words
            support = np.full((len(self.bias), len(ids)), 1e-9)
            support[:, is_own] += np.maximum(self.attention.terms(ids[is_own]).T, 0)
            alignments.append(support / support.sum(axis=1, keepdims=True))
        return alignments

    def reordered(self, order: NDArray[np.int64]) -> Self:
        scores = np.ascontiguousarray(self.scores[:, order])
        return type(self)(scores, self.rarity, self.bias[order], self.sharpness, self.words[order])
