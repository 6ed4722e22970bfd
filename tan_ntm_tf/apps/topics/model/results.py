"""What a model makes of documents: its network's output, and then each row's topics."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tan_ntm_tf.apps.topics.model.coded_rows import Keys, text_keys
from tan_ntm_tf.apps.topics.model.fitted_rows import text_checksums
from tan_ntm_tf.corpus import Corpus
from tan_ntm_tf.text.passages import Passages

NO_TOPIC = -1
FITS = 0.5  # the lowest fit score of a text that gets a topic
MENTIONED = 0.4  # the lowest chance of a mention
PART_ROWS = 5_000

Floats = NDArray[np.float64]
Chances = NDArray[np.float32]  # that each text mentions each topic


@dataclass(frozen=True, eq=False)
class NetworkOutput:
    """Each passage's proportions and fit score. No edit changes them.

    A fit score is NaN for a blank text, and for every text if the model is of format 1.
    The paper's model and those of formats 1 and 2 give no `chances`.
    """

    passages: Passages
    corpus: Corpus
    proportions: Floats
    fit_scores: Floats
    chances: Chances | None = None
    keys_in_file: Keys | None = None  # if its documents are only a part of one

    @cached_property
    def documents(self) -> Sequence[str]:
        texts, firsts = self.passages.texts, self.passages.firsts.tolist()
        if not self.passages.are_parts:
            return texts
        return ["".join(texts[first:end]) for first, end in pairwise(firsts)]

    @cached_property
    def keys(self) -> Keys:
        """By which a document's codes are found."""
        return text_keys(self.documents) if self.keys_in_file is None else self.keys_in_file

    @cached_property
    def checksums(self) -> dict[str, str]:
        return text_checksums(self.documents)

    def select(self, documents: NDArray[np.int64]) -> "NetworkOutput":
        """`documents` are in ascending order."""
        rows = np.flatnonzero(np.isin(self.passages.owners, documents))
        firsts = np.append(0, np.cumsum(np.diff(self.passages.firsts)[documents]))
        return NetworkOutput(
            Passages([self.passages.texts[row] for row in rows.tolist()], firsts),
            self.corpus.select(rows),
            self.proportions[rows],
            self.fit_scores[rows],
            None if self.chances is None else self.chances[rows],
            self.keys[documents],
        )

    def joined(self, rows: Floats) -> Floats:
        """From a row for each passage to one for each document. Each known word counts alike."""
        if not self.passages.are_parts:
            return rows
        words = self.corpus.lengths[:, None] + 1e-9
        return np.asarray(self._summed(words * rows) / self._summed(words))

    def highest(self, rows: Chances) -> Chances:
        """From a row for each passage to the highest of each document's."""
        return np.maximum.reduceat(rows, self.passages.firsts[:-1]) if len(rows) else rows

    def document_scores(self) -> Floats:
        with np.errstate(invalid="ignore"):  # for a blank document
            is_scored = np.isfinite(self.fit_scores)
            scored = self._summed(is_scored.astype(float))
            return np.asarray(self._summed(np.where(is_scored, self.fit_scores, 0.0)) / scored)

    def _summed(self, rows: NDArray[Any]) -> Floats:
        return np.add.reduceat(rows, self.passages.firsts[:-1]) if len(rows) else rows


@dataclass(frozen=True, eq=False)
class RowTopics:
    """Proportions are equal where no word is known.

    `choices` has each text's column, or `NO_TOPIC` if its topic was dropped and no other is near.
    A text that `is_coded` has a person's codes as its choice and its chances.
    """

    corpus: Corpus
    proportions: Floats
    fit_scores: Floats
    choices: NDArray[np.int64]
    chances: Chances | None = None
    is_coded: NDArray[np.bool_] | np.bool_ = np.False_

    @cached_property
    def mentions(self) -> NDArray[np.bool_]:
        """Whether each text mentions each topic."""
        assert self.chances is not None
        return self.chances >= MENTIONED

    @cached_property
    def tops(self) -> NDArray[np.int64]:
        """The column of each text's top topic, or `NO_TOPIC`."""
        fits = (self.corpus.lengths > 0) & ~(self.fit_scores < FITS)
        return np.where(fits | self.is_coded, self.choices, NO_TOPIC)

    @cached_property
    def sizes(self) -> NDArray[np.int64]:
        """How many texts have each topic as their top one."""
        return np.bincount(self.tops[self.tops != NO_TOPIC], minlength=self.proportions.shape[1])

    @property
    def is_counted(self) -> NDArray[np.bool_]:
        """The texts of which a topic has a share: all but the blank ones."""
        return np.asarray((self.corpus.lengths > 0) | ~np.isnan(self.fit_scores) | self.is_coded)

    @property
    def shares(self) -> Floats:
        return np.asarray(self.sizes / max(1, self.is_counted.sum()))

    @property
    def mention_shares(self) -> list[float | None]:
        if self.chances is None:
            return [None] * self.proportions.shape[1]
        return [*(self.mentions.sum(axis=0) / max(1, self.is_counted.sum())).tolist()]

    @property
    def tally(self) -> NDArray[np.int64]:
        """The texts that have a topic, those that count, those with no known word, and all."""
        unknown = np.sum(self.corpus.lengths == 0)
        return np.array([self.sizes.sum(), self.is_counted.sum(), unknown, len(self.corpus)])


def in_parts(rows: NDArray[Any]) -> list[NDArray[Any]]:
    """Views of `rows`, so that work on a large corpus copies only a part of it at a time."""
    return np.array_split(rows, 1 + len(rows) // PART_ROWS)


def unknown_warning(tally: NDArray[np.int64]) -> str | None:
    *_, unknown, documents = tally.tolist()
    verb = "has" if unknown == 1 else "have"
    return f"{unknown:,} of {documents:,} documents {verb} no known word" if unknown else None
