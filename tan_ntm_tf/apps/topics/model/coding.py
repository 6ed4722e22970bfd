"""People's codes in terms of the present topics, and how they override the model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from tan_ntm_tf.apps.topics.model.coded_rows import INFERRED, UNSEEN, CodedRows
from tan_ntm_tf.apps.topics.model.edited_topics import EditedTopics
from tan_ntm_tf.apps.topics.model.results import MENTIONED, NO_TOPIC, NetworkOutput, RowTopics
from tan_ntm_tf.apps.topics.model.steps import Words

Mask = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Coding:
    """The coded ones among some documents. A row that was coded twice has its later codes."""

    rows: NDArray[np.int64]
    own_rows: NDArray[np.int64]  # their places among the model's own
    turns: NDArray[np.int64]  # the place in the model's `CodedRows` of a row's first coding
    ranks: NDArray[np.float32]  # this and the next are as in `CodedRows`
    status: NDArray[np.int8]

    @classmethod
    def find(cls, coded: Sequence[CodedRows], topics: EditedTopics, output: NetworkOutput) -> Self:
        keys = np.concatenate([output.keys[:0], *(each.keys for each in coded)])
        rows = np.flatnonzero(np.isin(output.keys, keys))
        documents = output.corpus.joined(output.passages.firsts).select(rows)
        turns, shape = np.full(len(rows), len(coded)), (len(rows), len(topics.numbers))
        found = cls(rows, rows.copy(), turns, np.zeros(shape, np.float32), np.zeros(shape, np.int8))
        for turn, each in enumerate(coded):
            _, places, own = np.intersect1d(output.keys[rows], each.keys, return_indices=True)
            ranks, status = each.ranks[own], each.status[own]
            for move in topics.moves_since(each.edits):
                ranks = move.chances(ranks, Words(documents.select(places)))
                status = -move.highest(-status, blank=UNSEEN)  # the lowest of its parts'
                status[:, move.is_half] = np.minimum(status[:, move.is_half], INFERRED)
            found.own_rows[places] = each.rows[own]
            turns[places] = np.minimum(turns[places], turn)
            found.ranks[places], found.status[places] = ranks * (ranks >= MENTIONED), status
        return found

    def columns(self) -> dict[int, list[int]]:
        """Each row's codes, in their order."""
        ordered = (np.argsort(-own)[: np.count_nonzero(own)].tolist() for own in self.ranks)
        return dict(zip(self.rows.tolist(), ordered, strict=True))

    @property
    def has(self) -> Mask:
        return self.ranks > 0

    def override(self, found: RowTopics, firsts: NDArray[np.int64]) -> RowTopics:
        """The texts of document n are those from `firsts[n]` up to `firsts[n + 1]`.

        Of several passages, a code goes to those that seem to mention it, or else to the likeliest.
        """
        assert found.chances is not None
        chances, choices = found.chances.copy(), found.choices.copy()
        lengths = np.diff(firsts)[self.rows]
        starts = np.cumsum(lengths) - lengths
        texts = np.repeat(firsts[self.rows] - starts, lengths) + np.arange(lengths.sum())
        if len(texts):
            best = np.repeat(np.maximum.reduceat(chances[texts], starts), lengths, axis=0)
            ranks = np.repeat(self.ranks, lengths, axis=0)
            ranks *= chances[texts] >= np.minimum(best, MENTIONED)
            chances[texts] = ranks > 0
            choices[texts] = np.where(ranks.any(axis=1), ranks.argmax(axis=1), NO_TOPIC)
        is_coded = np.isin(np.arange(len(choices)), texts)
        return replace(found, chances=chances, choices=choices, is_coded=is_coded)
