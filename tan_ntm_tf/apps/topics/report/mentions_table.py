"""The table of mentions: a row for each topic that a text raises, with its clause and tone."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

import numpy as np

from tan_ntm_tf.apps.topics.model.fitted import Fitted
from tan_ntm_tf.apps.topics.model.quotes import quotes
from tan_ntm_tf.apps.topics.model.results import Chances, RowTopics
from tan_ntm_tf.apps.topics.model.tone import ToneJudge
from tan_ntm_tf.sheets.table import Cell
from tan_ntm_tf.sheets.write import require_room, write_rows
from tan_ntm_tf.training.progress import counted

COLUMNS = ["row", "id", "topic", "topic_name", "chance", "clause", "tone"]
PART = 2_000  # texts that are quoted at a time


@dataclass
class Mentions:
    """Those of a file, which is read in chunks. It keeps no text."""

    parts: list[tuple[int, np.ndarray, np.ndarray, Chances]] = field(default_factory=list)

    def add(self, row_topics: RowTopics) -> RowTopics:
        """Of the next texts. It gives them back, for whatever reads them next."""
        assert row_topics.chances is not None
        for start in range(0, len(row_topics.chances), PART):
            is_mentioned = row_topics.mentions[start : start + PART]
            rows, columns = np.nonzero(is_mentioned)
            chances = row_topics.chances[start + rows, columns]
            self.parts.append((len(is_mentioned), rows, columns, chances))
        return row_topics

    def __len__(self) -> int:
        return sum(len(rows) for _, rows, _, _ in self.parts)

    def rows(
        self, model: Fitted, texts: Iterable[str], ids: Sequence[Cell], judge: ToneJudge | None
    ) -> Iterator[list[Cell]]:
        """`texts` are all that were added. A row's number counts them from 1."""
        waiting, start = iter(texts), 0
        for count, rows, columns, chances in self.parts:
            found = quotes(model, [*islice(waiting, count)], rows, columns)
            tones = judge.tones(found) if judge else [None] * len(found)
            own = (start + rows).tolist(), columns.tolist(), chances.tolist(), found, tones
            for row, column, chance, quote, tone in zip(*own, strict=True):
                topic, name = model.topics[column], ids[row] if ids else None
                yield [row + 1, name, topic.topic, topic.name, round(chance, 3), quote.clause, tone]
            start += count

    def write(self, path: Path, rows: Iterable[list[Cell]]) -> None:
        require_room(path, len(self))
        header: list[Cell] = [*COLUMNS]
        write_rows(path, chain([header], counted(rows, len(self))))
