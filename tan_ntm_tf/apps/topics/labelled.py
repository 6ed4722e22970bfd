"""The labelled table: the user's rows, each with its topics."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import compress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tan_ntm_tf.apps.topics.model import Fitted
from tan_ntm_tf.apps.topics.reading import NO_TOPIC, Reading, in_parts, unknown_warning
from tan_ntm_tf.apps.topics.summary import default_name
from tan_ntm_tf.errors import say, warn
from tan_ntm_tf.sheets.table import Cell, Table, as_text
from tan_ntm_tf.sheets.write import write_table

TOP, NAME, SCORE = "top_topic", "top_topic_name", "fit_score"


def columns(model: Fitted) -> list[str]:
    proportions = (f"topic_{number}" for number in model.summary.numbers)
    return [TOP, NAME, *proportions] + [SCORE] * bool(model.gauge)


def labels(model: Fitted, reading: Reading) -> Iterator[list[Cell]]:
    """Each document's cells in those columns."""
    names: list[list[Cell]] = [[topic.topic, topic.name] for topic in model.topics]
    blank = [None] * len(names)
    scores = np.floor(1000 * reading.fit_scores) / 1000  # never up to the score that fits
    rounded = (row for part in in_parts(reading.proportions) for row in part.round(7).tolist())
    rows = reading.tops, reading.corpus.lengths, rounded, scores.tolist()
    for top, length, proportions, score in zip(*rows, strict=True):
        cells = [None, None] if top == NO_TOPIC else names[top]
        cells = [*cells, *(proportions if length else blank)]
        yield cells + [None if score != score else score] * bool(model.gauge)


def write_labelled(
    path: Path, model: Fitted, table: Table, readings: Iterable[Reading]
) -> NDArray[np.int64]:
    """`readings` are of the table's rows in order, in any number of parts. Gives the tally."""
    tally = np.zeros(4, np.int64)

    def cells() -> Iterator[list[Cell]]:
        for reading in readings:
            tally[:] += reading.tally
            yield from labels(model, reading)

    write_table(path, table, columns(model), cells())
    return tally


def say_tally(model: Fitted, tally: NDArray[np.int64], are_new: bool = True) -> None:
    """So that it shows when new documents drift away from the topics."""
    with_topic, texts = tally[:2].tolist()
    if model.gauge and texts:
        trained = f" In training it was {sum(topic.share for topic in model.topics):.0%}."
        is_comparable = are_new and not model.summary.passages
        fits = f"A topic fits {with_topic:,} of {texts:,} texts ({with_topic / texts:.0%})."
        say(fits + trained * is_comparable)
    if warning := unknown_warning(tally):
        warn(f"{warning}. Such a row is kept, with no topic.")


def without_labels(table: Table, model: Fitted) -> Table:
    """The user's own columns of a labelled table, with any that they have added since."""
    is_own = [name not in columns(model) for name in table.columns]
    rows = [[*compress(row, is_own)] for row in table.rows]
    return replace(table, columns=[*compress(table.columns, is_own)], rows=rows)


def has_corrections(table: Table, model: Fitted, reading: Reading) -> bool:
    """Whether someone has changed a row's topic. Release 0.1.0 left a renamed one's first name."""
    if not {TOP, NAME} <= {*table.columns}:
        return True
    places = table.columns.index(TOP), table.columns.index(NAME)
    allowed = [
        {(str(topic.topic), name.lstrip("'")) for name in (topic.name, default_name(topic.words))}
        for topic in model.topics
    ] + [{("", "")}]
    return any(
        tuple(as_text(row[place]).lstrip("'") for place in places) not in allowed[top]
        for row, top in zip(table.rows, reading.tops, strict=True)
    )
