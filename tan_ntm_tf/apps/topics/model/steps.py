"""What one edit does to texts' proportions, top topics and chances.

`ops` is NumPy, or `keras.ops` inside an exported graph.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from tan_ntm_tf.apps.topics.model.mention_table import SURE
from tan_ntm_tf.apps.topics.model.results import FITS, MENTIONED, Chances, Floats, NetworkOutput
from tan_ntm_tf.attention.word_attention import WordAttention
from tan_ntm_tf.corpus import Corpus

NEXT_FITS = 0.2  # of a dropped topic's proportion in a text, which its next topic must have
OTHER_HALF = 0.01  # of a chance. Some is kept, so that a text's clauses can still be ranked.


@dataclass(frozen=True, eq=False)
class Split:
    """A text leans to the second half by its bag of words times `weights`, plus `weights[0]`."""

    weights: Floats  # by word id
    words: Floats  # the distribution of each half


class State(NamedTuple):
    """Each passage's proportions and chances, and each document's top topic, one-hot or zero."""

    proportions: Any
    chosen: Any
    chances: Any  # which are None in a graph


class Texts(Protocol):
    """What a step may ask of the passages."""

    @property
    def proportions(self) -> Any:
        """The network's."""

    def joined(self, rows: Any) -> Any:
        """From a row for each passage to one for each document."""

    def leaning(self, split: Split) -> Any: ...

    def evidence(self, attention: WordAttention) -> Any:
        """In which a word counts once."""


@dataclass(frozen=True, eq=False)
class Words:
    """Texts of which only the words are known. A rule reads those that there were at its time."""

    corpus: Corpus

    def leaning(self, split: Split) -> Any:
        bags = unit_bags(self.corpus.sparse_counts(len(split.weights)))
        return split.weights[0] + bags @ split.weights

    def evidence(self, attention: WordAttention) -> Any:
        return attention.evidence(self.corpus.sparse_counts(len(attention.scores)).sign())


@dataclass(frozen=True, eq=False)
class ReadTexts(Words):
    output: NetworkOutput
    by_passage: bool

    @property
    def proportions(self) -> Floats:
        return self.output.proportions

    def joined(self, rows: Floats) -> Floats:
        return rows if self.by_passage else self.output.joined(rows)


@dataclass(frozen=True, eq=False)
class Move:
    """`moves[a, b]` is 1 if topic a's proportion goes to topic b: to none, to one, or to two.

    A topic that gets none is new, and a `Lesson` follows.
    """

    moves: Any
    split: Split | None = None

    def apply(self, ops: Any, before: State, texts: Any) -> State:
        after = self.proportions(ops, before.proportions, texts)
        chosen = self.choices(ops, before.chosen, before.proportions, after, texts)
        chances = None if before.chances is None else self.chances(before.chances, texts)
        return State(after, chosen, chances)

    def proportions(self, ops: Any, before: Any, texts: Texts) -> Any:
        after = before @ self.moves
        if self.split:
            first, second = np.eye(len(self._halves), dtype="f4")[self.is_half]
            tilt = ops.tanh(texts.leaning(self.split) / 2)[:, None]  # ½ + ½ tilt is the logistic
            return after * (1 - self._halves / 2 + tilt * (second - first) / 2)
        return _as_shares(ops, after) if self._drops else after

    def choices(self, ops: Any, chosen: Any, before: Any, after: Any, texts: Texts) -> Any:
        """One-hot, or zero for no topic. Only the texts of a split or dropped topic choose anew."""
        before, after = texts.joined(before), texts.joined(after)
        keeps = self.moves.sum(axis=1, keepdims=True) == 1
        leaving = chosen @ np.float32(~keeps)
        if self._drops:
            following = ops.max(before @ self.moves, axis=1, keepdims=True)
            own = ops.sum(before * chosen, axis=1, keepdims=True)
            leaving = ops.where(following >= NEXT_FITS * own, leaving, 0.0)
        heirs = after * self._halves if self.split else after
        return chosen @ (self.moves * keeps) + leaving * one_hot(ops, heirs)

    def highest(self, before: NDArray[Any], blank: float = 0) -> NDArray[Any]:
        """Each topic's is the highest of its parts', and a new one's is `blank`."""
        after = np.full((len(before), self.moves.shape[1]), blank, before.dtype)
        for column in np.flatnonzero(self.moves.any(axis=0)):
            after[:, column] = before[:, self.moves[:, column] > 0].max(axis=1)
        return after

    def chances(self, before: NDArray[Any], texts: Words) -> NDArray[Any]:
        """A half has those that lean its way."""
        after = self.highest(before)
        if self.split:
            first, second = np.flatnonzero(self._halves)
            is_second = texts.leaning(self.split) > 0
            after[is_second, first] *= OTHER_HALF
            after[~is_second, second] *= OTHER_HALF
        return after

    @property
    def is_half(self) -> NDArray[np.bool_]:
        return np.asarray(self._halves > 0)

    @property
    def _drops(self) -> bool:
        return not self.moves.any(axis=1).all()

    @property
    def _halves(self) -> Any:
        return self.moves[self.moves.sum(axis=1) == 2].sum(axis=0)


@dataclass(frozen=True, eq=False)
class Lesson:
    """A new rule for the topics that it has `taught`, from coded rows or from an accepted group.

        chance of topic k = sigmoid(e_k + Σ_j M_jk √p_j + a √θ_k + b_k)

    e is the evidence of its own word attention. p are the network's proportions, and θ the
    proportions after the earlier edits.
    """

    scores: NDArray[np.float32]  # (V, K)
    sharpness: float
    mixing: NDArray[np.float32]  # M, (the network's topics, K)
    trust: float  # a
    bias: NDArray[np.float32]  # b
    taught: NDArray[np.float32]  # 1 or 0 for each topic
    least: float  # the lowest chance of a top topic
    displaces: bool  # whether a text that it takes loses its other mentions
    words: NDArray[np.float32]  # each topic's distribution from then on, or zeros if it stays
    members: NDArray[np.float32]  # the network's proportions in the texts of each new topic

    @cached_property
    def attention(self) -> WordAttention:
        scores = self.scores.astype(float)
        return WordAttention(scores, np.ones(len(scores)), self.bias, self.sharpness)

    def apply(self, ops: Any, before: State, texts: Any) -> State:
        shares, chances = before.proportions, before.chances
        logits = texts.evidence(self.attention) + self.bias + self.trust * ops.sqrt(shares)
        learned = _logistic(ops, logits + ops.sqrt(texts.proportions) @ self.mixing) * self.taught
        left = 1 - ops.max(learned, axis=1, keepdims=True)
        after = _as_shares(ops, learned + left * shares * (1 - self.taught))

        whole = texts.joined(learned)
        is_taken = self._takes(ops, whole, texts.joined(shares))[:, None]
        chosen = ops.where(is_taken, one_hot(ops, whole), before.chosen * (1 - self.taught))
        if chances is not None:
            learned = learned * (texts.corpus.lengths > 0)[:, None]
            chances = self.with_tops(learned, chances, shares, texts.output.fit_scores)
        return State(after, chosen, chances)

    def chances(self, before: NDArray[Any], texts: Words) -> NDArray[Any]:
        """By the attention alone, which is enough to rank a text's clauses."""
        learned = _logistic(np, texts.evidence(self.attention) + self.bias)
        return np.where(self.taught, learned, before)

    def with_tops(self, learned: Any, before: Any, proportions: Any, fit_scores: Floats) -> Chances:
        """A text mentions its top topic. One that fits no topic needs a `SURE` chance."""
        fits = fit_scores >= FITS
        learned[~fits[:, None] & (learned < SURE)] = 0
        is_taken = fits & learned.any(axis=1) & self._takes(np, learned, proportions)
        after = np.where(self.taught, learned, before * ~(is_taken & self.displaces)[:, None])
        tops = np.flatnonzero(is_taken), learned[is_taken].argmax(axis=1)
        after[tops] = np.maximum(after[tops], MENTIONED)
        return np.asarray(after, np.float32)

    def _takes(self, ops: Any, learned: Any, before: Any) -> Any:
        """Whether it gives a text its top topic. One that was not taught is harder to unseat."""
        is_open = ops.sum(one_hot(ops, before) * self.taught, axis=1) > 0
        best = ops.max(learned, axis=1)
        return (best >= MENTIONED) | (is_open & (best >= self.least))


def unit_bags(counts: Any) -> Any:
    bags = counts.astype(float).log1p()
    return bags.multiply(1 / np.sqrt(bags.power(2).sum(axis=1) + 1e-12)[:, None]).tocsr()


def one_hot(ops: Any, scores: Any) -> Any:
    return ops.take(np.eye(scores.shape[1], dtype="f4"), ops.argmax(scores, axis=1), axis=0)


def _as_shares(ops: Any, amounts: Any) -> Any:
    return amounts / ops.maximum(ops.sum(amounts, axis=1, keepdims=True), 1e-30)


def _logistic(ops: Any, logits: Any) -> Any:
    return 1 / (1 + ops.exp(-ops.maximum(logits, -50.0)))
