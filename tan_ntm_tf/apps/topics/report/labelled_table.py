"""The labelled table: the user's rows, each with its topics."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import astuple, replace
from functools import cache
from itertools import compress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tan_ntm_tf.apps.topics.model.fitted import Fitted
from tan_ntm_tf.apps.topics.model.results import NO_TOPIC, RowTopics, in_parts, unknown_warning
from tan_ntm_tf.apps.topics.model.summary import default_name
from tan_ntm_tf.errors import TanNtmError, say, warn
from tan_ntm_tf.sheets.lines import MAX_LINE, Lines
from tan_ntm_tf.sheets.table import Cell, Table, as_text, extent, require_narrow, unique
from tan_ntm_tf.sheets.write import defused, without_apostrophe, write_table

TOP, NAME, SCORE, MENTIONS = "top_topic", "top_topic_name", "fit_score", "mentions"
CODED = "coded"
ROUNDING = 0.0011  # a fit score has three decimals, and another processor may floor it otherwise


def columns(model: Fitted) -> list[str]:
    proportions = (f"topic_{number}" for number in model.summary.numbers)
    score, mentions = [SCORE] if model.fit_scorer else [], [MENTIONS] if model.mention_table else []
    return [TOP, NAME, *proportions, *score, *([CODED] if model.coded else []), *mentions]


def labels(model: Fitted, row_topics: RowTopics) -> Iterator[list[Cell]]:
    """Each document's cells in those columns."""
    names: list[list[Cell]] = [[topic.topic, topic.name] for topic in model.topics]
    blank = [None] * len(names)
    scores = np.floor(1000 * row_topics.fit_scores) / 1000  # never up to the score that fits
    rounded = (row for part in in_parts(row_topics.proportions) for row in part.round(7).tolist())
    rows = (
        row_topics.tops,
        row_topics.corpus.lengths,
        rounded,
        scores.tolist(),
        _mentions(model, row_topics),
        np.broadcast_to(row_topics.is_coded, len(scores)).tolist(),
    )
    for top, length, proportions, score, mentions, is_coded in zip(*rows, strict=True):
        cells = [None, None] if top == NO_TOPIC else names[top]
        cells = [*cells, *(proportions if length else blank)]
        if model.fit_scorer:
            cells.append(None if score != score else score)
        if model.coded:
            cells.append("yes" if is_coded else None)
        yield cells + mentions


def _mentions(model: Fitted, row_topics: RowTopics) -> Iterable[list[Cell]]:
    """Each document's cell, if the model has that column. Few sets of topics occur at all."""
    if row_topics.chances is None:
        return [[]] * len(row_topics.tops)
    names = [topic.name_in_a_list for topic in model.topics]

    @cache
    def cell(flags: bytes) -> list[Cell]:
        return ["; ".join(compress(names, flags)) or None]

    return (cell(flags.tobytes()) for flags in row_topics.mentions)


def write_labelled(
    path: Path, model: Fitted, table: Table, chunks: Iterable[RowTopics], delimiter: str = ","
) -> NDArray[np.int64]:
    """`chunks` are of the table's rows in order, in any number of parts. Gives the tally."""
    tally = np.zeros(4, np.int64)

    def cells() -> Iterator[list[Cell]]:
        for row_topics in chunks:
            tally[:] += row_topics.tally
            for own in labels(model, row_topics):
                yield [*map(_with_decimal_comma, own)] if delimiter == ";" else own

    write_table(path, table, columns(model), cells(), delimiter)
    return tally


def _with_decimal_comma(cell: Cell) -> Cell:
    return str(cell).replace(".", ",") if isinstance(cell, float) else cell


def say_tally(model: Fitted, tally: NDArray[np.int64], are_new: bool = True) -> None:
    """So that it shows when new documents drift away from the topics."""
    with_topic, texts = tally[:2].tolist()
    if model.fit_scorer and texts:
        trained = f" In training it was {sum(topic.share for topic in model.topics):.0%}."
        is_comparable = are_new and not model.summary.passages
        fits = f"A topic fits {with_topic:,} of {texts:,} texts ({with_topic / texts:.0%})."
        say(fits + trained * is_comparable)
    if warning := unknown_warning(tally):
        warn(f"{warning}. Such a row is kept, with no topic.")


def read_labelled(path: Path) -> Table:
    """With no guess that could lose a row: the first is the header, and the rest are documents."""
    csv.field_size_limit(MAX_LINE)
    lines = Lines(path)
    first = next(iter(lines), "")
    delimiter = max(",;\t", key=lambda mark: len(re.findall(f'{mark}"?(top_)?topic_', first)))
    try:
        header, *rows = filter(None, csv.reader(lines, delimiter=delimiter))
    except (ValueError, csv.Error) as error:
        raise TanNtmError(f"{path} cannot be read as CSV.") from error
    width = max([len(header), *map(extent, rows)])
    require_narrow(path, width)
    names = (without_apostrophe(name) for name in (header + [""] * width)[:width])
    named = unique(name or f"column {n}" for n, name in enumerate(names, start=1))
    cells: list[list[Cell]] = [[*(row + [""] * (width - len(row)))[:width]] for row in rows]
    return Table(path, named, cells, delimiter=delimiter)


def as_it_was_given(table: Table, model: Fitted) -> Table:
    """The user's own columns, with any that they have added, and without our apostrophes."""
    summary, ours = model.summary, columns(model)
    kept = [n for n, name in enumerate(table.columns) if name not in ours]
    names = [table.columns[n] for n in kept]
    for name in (*summary.text_columns, *astuple(summary.report_columns)):
        if f"input_{name}" in names and name not in names:  # it had the name of one of ours
            names[names.index(f"input_{name}")] = name
    written = list(table.rows)
    while len(written) > summary.documents and not extent(written[-1]):
        written.pop()
    rows: list[list[Cell]] = [
        [without_apostrophe(as_text(row[n])) for n in kept] for row in written
    ]
    for name, numbers in summary.apostrophes.items():
        if name in names and len(rows) == summary.documents:
            column = names.index(name)
            for number in numbers:
                rows[number][column] = written[number][kept[column]]
    return replace(table, columns=names, rows=rows)


def typed_cells(table: Table, model: Fitted, row_topics: RowTopics) -> dict[int, dict[str, str]]:
    """What someone has typed in the columns that are ours, by its row and its column's name."""
    ours = columns(model)
    places = {n: table.columns.index(name) for n, name in enumerate(ours) if name in table.columns}
    # Release 0.1.0 left a renamed topic's first name in the table.
    first_names = {topic.name: default_name(topic.words) for topic in model.topics}

    def is_same(found: str, expected: Cell) -> bool:
        if expected is None:
            return not found.strip()
        if found == str(expected):
            return True
        if isinstance(expected, str):
            return found in (defused(expected), first_names.get(expected))
        # A spreadsheet saves a number as it is shown, perhaps rounded or as a percentage.
        if shown := re.fullmatch(r"(\d+)(?:[.,](\d+))?([eE]-\d+)? ?(%?)", found):
            decimals = len(shown[2] or "") + 2 * len(shown[4])
            number = float(f"{shown[1]}.{shown[2] or 0}{shown[3] or ''}") / 100 ** len(shown[4])
            reach = max(ROUNDING, 0.51 / 10**decimals if decimals else 0)
            return bool(abs(number - float(str(expected))) < reach)
        return False

    typed: dict[int, dict[str, str]] = {}
    for number, (row, cells) in enumerate(zip(table.rows, labels(model, row_topics), strict=False)):
        for n, place in places.items():
            if not is_same(found := as_text(row[place]), cells[n]):
                typed.setdefault(number, {})[ours[n]] = found.strip()
    return typed
