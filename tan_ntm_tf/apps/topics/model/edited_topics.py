"""The topics as the user sees them: the network's own, after every edit."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from tan_ntm_tf.apps.topics.model.results import NO_TOPIC, Floats, NetworkOutput, RowTopics
from tan_ntm_tf.apps.topics.model.steps import (
    Lesson,
    Move,
    ReadTexts,
    Split,
    State,
    Texts,
    Words,
    one_hot,
)
from tan_ntm_tf.apps.topics.model.summary import Edit, TopicSummary
from tan_ntm_tf.corpus import Corpus

LESSON_FIELDS = [each.name for each in fields(Lesson)]
FAINTEST = 1e-12  # the weight of a word that came later than a topic


@dataclass(frozen=True, eq=False)
class EditArrays:
    """What the summary's edits need beside their numbers.

    `likeness` has the dot products of the network's topics' mean documents, (K, K).
    """

    likeness: Floats | None = None
    splits: Sequence[Split] = field(default_factory=list)
    lessons: Sequence[Lesson] = field(default_factory=list)

    def parts(self) -> dict[str, bytes]:
        arrays: dict[str, Any] = {} if self.likeness is None else {"likeness": self.likeness}
        if self.splits:
            sizes = arrays["sizes"] = [len(split.weights) for split in self.splits]
            arrays["weights"] = [widened(split.weights, max(sizes)) for split in self.splits]
            arrays["words"] = [widened(split.words, max(sizes) - 1) for split in self.splits]
        for number, lesson in enumerate(self.lessons):
            arrays |= {f"lesson{number}-{name}": getattr(lesson, name) for name in LESSON_FIELDS}
        np.savez(buffer := io.BytesIO(), allow_pickle=False, **arrays)
        return {"view": buffer.getvalue()} if arrays else {}

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as saved:
            weights, words = saved.get("weights", []), saved.get("words", [])
            sizes = saved.get("sizes", map(len, weights))  # format 2 has one size
            splits = [
                Split(weights[n][:size], words[n][:, : size - 1]) for n, size in enumerate(sizes)
            ]
            lessons = []
            for number in range(sum(name.endswith("-scores") for name in saved)):
                own = (saved[f"lesson{number}-{name}"] for name in LESSON_FIELDS)
                lessons.append(Lesson(*(each if each.ndim else each.item() for each in own)))
            return cls(saved.get("likeness"), splits, lessons)


class EditedTopics:
    """Column t of `RowTopics` is the topic `numbers[t]`, whose distribution is `words[t]`.

    `members[k, t]` is the part of that topic that is the network's topic k.
    """

    def __init__(self, words: Floats, summary: TopicSummary, arrays: EditArrays) -> None:
        self.numbers = [topic.topic for topic in summary.first_topics]
        self.words = self._network_words = words
        self.members = np.eye(len(words))
        self.steps: list[Move | Lesson] = []
        self._steps_after = [0]  # each number of edits
        splits, lessons = iter(arrays.splits), iter(arrays.lessons)
        # Each lesson from codes has learned them all, so it replaces those before it.
        last = next((edit for edit in summary.edits[::-1] if edit.learned), None)
        for edit in summary.edits:
            if edit.merged:
                self._merge(edit)
            if edit.dropped:
                self._drop(edit.dropped)
            for number, new in edit.split:
                self._split(number, new, next(splits))
            if edit.has_lesson:
                self._learn(edit.new, lesson := next(lessons))
                if lesson.taught.any() and (edit is last or not edit.learned):
                    self.steps.append(lesson)
            self._steps_after.append(len(self.steps))

    def apply(self, ops: Any, texts: Texts, chances: Any = None) -> tuple[Any, Any, Any]:
        """The documents' proportions and choices, and with NumPy the passages' chances.

        A choice follows its topic through the edits, so one that is untouched keeps its documents.
        """
        proportions = texts.proportions
        if not self.steps:
            joined = texts.joined(proportions)
            return joined, ops.argmax(joined, axis=1), chances
        state = State(proportions, one_hot(ops, texts.joined(proportions)), chances)
        for step in self.steps:
            state = step.apply(ops, state, texts)
        proportions, chosen, chances = state
        choices = ops.where(ops.max(chosen, axis=1) > 0, ops.argmax(chosen, axis=1), NO_TOPIC)
        return texts.joined(proportions), choices, chances

    def chances(self, chances: NDArray[Any], texts: Corpus) -> NDArray[Any]:
        """From the network's chances that these clauses mention its topics."""
        for step in self.steps:
            chances = step.chances(chances, Words(texts))
        return chances

    def moves_since(self, edits: int) -> list[Move]:
        """Which lead from the topics that there were after so many edits to the present ones."""
        return [step for step in self.steps[self._steps_after[edits] :] if isinstance(step, Move)]

    def read(self, output: NetworkOutput, by_passage: bool = False) -> RowTopics:
        """What the model says, whatever people have coded."""
        corpus, scores = output.corpus, output.fit_scores
        texts = ReadTexts(corpus, output, by_passage)
        proportions, choices, chances = self.apply(np, texts, output.chances)
        if output.passages.are_parts and not by_passage:
            corpus, scores = corpus.joined(output.passages.firsts), output.document_scores()
            chances = None if chances is None else output.highest(chances)
        if self.steps:
            proportions[corpus.lengths == 0] = 1 / len(self.numbers)
        return RowTopics(corpus, proportions, scores, choices, chances)

    def attention(self, column: int, proportions: Floats, alignment: Floats, ids: Any) -> Floats:
        """Of its network topics in one text. The half of a topic favours the words of that half.

        So does a new topic, and a word that the network lacks may have all of its attention.
        """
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
        halves = [self.numbers.index(old), self.numbers.index(new)]
        self.words[halves] = widened(split.words, self.words.shape[1])

    def _learn(self, numbers: Sequence[int], lesson: Lesson) -> None:
        if numbers:
            moves = self._move([[number] for number in self.numbers], new=numbers)
            self.words, self.members = moves.T @ self.words, self.members @ moves
            self.members[:, [*map(self.numbers.index, numbers)]] = lesson.members.T
        own = widened(lesson.words, self.words.shape[1])
        self.words = np.where(lesson.words.any(axis=1, keepdims=True), own, self.words)

    def _move(
        self, heirs: Sequence[Sequence[int]], split: Split | None = None, new: Sequence[int] = ()
    ) -> Any:
        self.numbers = sorted({*new, *(number for own in heirs for number in own)})
        moves = np.array([[number in own for number in self.numbers] for own in heirs], "f4")
        self.steps.append(Move(moves, split))
        return moves


def blend(distributions: Floats, weights: Floats) -> Floats:
    """A mean of square roots, so that the words which all of the parts have come first."""
    return np.asarray((weights[weights > 0] @ np.sqrt(distributions[weights > 0])) ** 2)


def widened(by_word: Any, words: int) -> Any:
    """An accepted topic brings words, which the earlier ones lack."""
    padding = [(0, 0)] * (by_word.ndim - 1) + [(0, words - by_word.shape[-1])]
    return np.pad(by_word, padding, constant_values=FAINTEST) if padding[-1][1] else by_word
