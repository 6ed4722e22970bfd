"""The topics as the user sees them: the network's own, after every merge, drop and split.

Their arithmetic takes `ops`, which is NumPy, or `keras.ops` inside an exported graph.
"""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from tan_ntm_tf.apps.topics.model.results import NO_TOPIC, Floats, NetworkOutput, RowTopics
from tan_ntm_tf.apps.topics.model.summary import Edit, TopicSummary
from tan_ntm_tf.corpus import Corpus

NEXT_FITS = 0.2  # of a dropped topic's proportion in a text, which its next topic must have
OTHER_HALF = 0.01  # of a chance. Some is kept, so that a text's clauses can still be ranked.


@dataclass(frozen=True, eq=False)
class Split:
    """A text leans to the second half by its bag of words times `weights`, plus `weights[0]`."""

    weights: Floats  # by word id
    words: Floats  # the distribution of each half


@dataclass(frozen=True, eq=False)
class EditArrays:
    """What the summary's edits need beside their numbers.

    `likeness` has the dot products of the network's topics' mean documents, (K, K).
    """

    likeness: Floats | None = None
    splits: Sequence[Split] = field(default_factory=list)

    def parts(self) -> dict[str, bytes]:
        arrays: dict[str, Any] = {} if self.likeness is None else {"likeness": self.likeness}
        if self.splits:
            arrays["weights"] = [split.weights for split in self.splits]
            arrays["words"] = [split.words for split in self.splits]
        np.savez(buffer := io.BytesIO(), allow_pickle=False, **arrays)
        return {"view": buffer.getvalue()} if arrays else {}

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as saved:
            splits = map(Split, saved.get("weights", []), saved.get("words", []))
            return cls(saved.get("likeness"), [*splits])


@dataclass(frozen=True, eq=False)
class Step:
    """`moves[a, b]` is 1 if topic a's proportion goes to topic b: to none, to one, or to two."""

    moves: Any
    split: Split | None = None

    def proportions(self, ops: Any, before: Any, leaning: Callable[[Split], Any]) -> Any:
        after = before @ self.moves
        if self.split:
            first, second = np.eye(len(self._halves), dtype="f4")[self._halves > 0]
            tilt = ops.tanh(leaning(self.split) / 2)[:, None]  # ½ + ½ tilt is the logistic
            return after * (1 - self._halves / 2 + tilt * (second - first) / 2)
        return after / ops.sum(after, axis=1, keepdims=True) if self._drops else after

    def choices(self, ops: Any, chosen: Any, before: Any, after: Any) -> Any:
        """One-hot, or zero for no topic. Only the texts of a split or dropped topic choose anew."""
        keeps = self.moves.sum(axis=1, keepdims=True) == 1
        leaving = chosen @ np.float32(~keeps)
        if self._drops:
            following = ops.max(before @ self.moves, axis=1, keepdims=True)
            own = ops.sum(before * chosen, axis=1, keepdims=True)
            leaving = ops.where(following >= NEXT_FITS * own, leaving, 0.0)
        heirs = after * self._halves if self.split else after
        return chosen @ (self.moves * keeps) + leaving * _one_hot(ops, heirs)

    def chances(self, before: NDArray[Any], leaning: Callable[[Split], Any]) -> NDArray[Any]:
        """A merged topic has the highest of its parts'. A half has those that lean its way."""
        after = np.column_stack([before[:, parts > 0].max(axis=1) for parts in self.moves.T])
        if self.split:
            first, second = np.flatnonzero(self._halves)
            is_second = leaning(self.split) > 0
            after[is_second, first] *= OTHER_HALF
            after[~is_second, second] *= OTHER_HALF
        return after

    @property
    def _drops(self) -> bool:
        return not self.moves.any(axis=1).all()

    @property
    def _halves(self) -> Any:
        return self.moves[self.moves.sum(axis=1) == 2].sum(axis=0)


class EditedTopics:
    """Column t of `RowTopics` is the topic `numbers[t]`, whose distribution is `words[t]`.

    `members[k, t]` is the part of that topic that is the network's topic k.
    """

    def __init__(self, words: Floats, summary: TopicSummary, splits: Sequence[Split]) -> None:
        self.numbers = [topic.topic for topic in summary.first_topics]
        self.words = self._network_words = words
        self.members = np.eye(len(words))
        self.steps: list[Step] = []
        waiting = iter(splits)
        for edit in summary.edits:
            if edit.merged:
                self._merge(edit)
            if edit.dropped:
                self._drop(edit.dropped)
            for number, new in edit.split:
                self._split(number, new, next(waiting))

    def apply(
        self, ops: Any, proportions: Any, leaning: Callable[[Split], Any], join: Any
    ) -> tuple[Any, Any]:
        """From the network's proportions in passages, to these in documents, and their choices.

        A choice follows its topic through the edits, so one that is untouched keeps its documents.
        """
        joined = join(proportions)
        if not self.steps:
            return joined, ops.argmax(joined, axis=1)
        chosen = _one_hot(ops, joined)
        for step in self.steps:
            proportions = step.proportions(ops, proportions, leaning)
            before, joined = joined, join(proportions)
            chosen = step.choices(ops, chosen, before, joined)
        return joined, ops.where(ops.max(chosen, axis=1) > 0, ops.argmax(chosen, axis=1), NO_TOPIC)

    def chances(self, chances: NDArray[Any], texts: Corpus) -> NDArray[Any]:
        """From the network's chances that these texts mention its topics."""
        for step in self.steps:
            chances = step.chances(chances, partial(_leaning, texts))
        return chances

    def read(self, output: NetworkOutput, by_passage: bool = False) -> RowTopics:
        corpus, scores, join = output.corpus, output.fit_scores, np.asarray
        chances = None if output.chances is None else self.chances(output.chances, corpus)
        if output.passages.are_parts and not by_passage:
            corpus, scores = corpus.joined(output.passages.firsts), output.document_scores()
            chances = None if chances is None else output.highest(chances)
            join = output.joined  # type: ignore[assignment]
        leaning = partial(_leaning, output.corpus)
        proportions, choices = self.apply(np, output.proportions, leaning, join)
        if self.steps:
            proportions[corpus.lengths == 0] = 1 / len(self.numbers)
        return RowTopics(corpus, proportions, scores, choices, chances)

    def attention(self, column: int, proportions: Floats, alignment: Floats, ids: Any) -> Floats:
        """Of its network topics in one text. The half of a topic favours the words of that half."""
        members = self.members[:, column]
        own = self.words[column, ids - 1] / blend(self._network_words[:, ids - 1], members)
        weights = (members * proportions) @ alignment[:, : len(ids)] * own**0.25
        return np.asarray(weights / weights.sum())

    def _merge(self, edit: Edit) -> None:
        heirs = {number: min(group) for group in edit.merged for number in group}
        moves = self._move([[heirs.get(number, number)] for number in self.numbers])
        weights = moves * np.array([[topic.share + 1e-6] for topic in edit.before])
        weights /= weights.sum(axis=0)
        blends = np.array([blend(self.words, own) for own in weights.T])
        blends /= blends.sum(axis=1, keepdims=True)
        is_merged = moves.sum(axis=0)[:, None] > 1
        self.words = np.where(is_merged, blends, moves.T @ self.words)
        self.members = self.members @ weights

    def _drop(self, dropped: Sequence[int]) -> None:
        moves = self._move([[] if number in dropped else [number] for number in self.numbers])
        self.words, self.members = moves.T @ self.words, self.members @ moves

    def _split(self, old: int, new: int, split: Split) -> None:
        moves = self._move([[old, new] if n == old else [n] for n in self.numbers], split)
        self.words, self.members = moves.T @ self.words, self.members @ moves
        self.words[[self.numbers.index(old), self.numbers.index(new)]] = split.words

    def _move(self, heirs: Sequence[Sequence[int]], split: Split | None = None) -> Any:
        self.numbers = sorted({number for own in heirs for number in own})
        moves = np.array([[number in own for number in self.numbers] for own in heirs], "f4")
        self.steps.append(Step(moves, split))
        return moves


def blend(distributions: Floats, weights: Floats) -> Floats:
    """A mean of square roots, so that the words which all of the parts have come first."""
    return np.asarray((weights[weights > 0] @ np.sqrt(distributions[weights > 0])) ** 2)


def unit_bags(counts: Any) -> Any:
    bags = counts.astype(float).log1p()
    return bags.multiply(1 / np.sqrt(bags.power(2).sum(axis=1) + 1e-12)[:, None]).tocsr()


def _leaning(texts: Corpus, split: Split) -> Any:
    return split.weights[0] + unit_bags(texts.sparse_counts()) @ split.weights


def _one_hot(ops: Any, scores: Any) -> Any:
    return ops.take(np.eye(scores.shape[1], dtype="f4"), ops.argmax(scores, axis=1), axis=0)
