"""CSV and its relatives: which delimiter a file has, and whether its quotes are CSV's."""

import csv
import io
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from tan_ntm_tf.errors import TanNtmError
from tan_ntm_tf.tables.table import Cell, Table, extent, find_header, from_grid

DELIMITERS = "\t;,|"


def read_delimited(source: Path, text: str, expected: Sequence[str] = ()) -> Table:
    csv.field_size_limit(2**31 - 1)  # the default refuses a cell of 131,073 characters
    if text[:4].lower() == "sep=" and text[5:6] == "\n":  # Excel's hint
        delimiter, text = text[4], text[5:]
    else:
        delimiter = max(DELIMITERS, key=lambda delimiter: _regularity(text, delimiter))
        if _regularity(text, delimiter)[0] < 0.6:
            return from_grid(source, _single_column(text), expected)

    reader = _reader(text, delimiter, strict=True)
    rows: list[list[Cell]] = []
    first_lines = [1]
    try:
        for row in reader:
            if extent(row):
                rows.append(row)
                first_lines.append(0)
            first_lines[-1] = reader.line_num + 1
    except csv.Error as error:
        if (rescued := _despite_stray_quotes(text, delimiter)) is not None:
            return from_grid(source, rescued, expected)
        raise TanNtmError(
            f"The row at line {first_lines[-1]} of {source} has a quotation mark that is not "
            'closed or doubled. Write " as "" in a quoted cell, or save it from a spreadsheet.'
        ) from error

    start = find_header(rows, expected) if rows else 0
    if start < len(rows):
        lines = text.split("\n", first_lines[start])
        if start and _is_prose(lines[first_lines[0] - 1], lines[first_lines[start] - 1], delimiter):
            return from_grid(source, _single_column(text), expected)
        width = len(rows[start])
        for row, line in zip(rows[start:], first_lines[start:], strict=False):
            if extent(row) > width:
                raise TanNtmError(
                    f"Line {line} of {source} has {extent(row)} cells, and the header has {width}. "
                    f"Put quotation marks around text that has {delimiter!r} in it."
                )
    return from_grid(source, rows, expected)


def _reader(text: str, delimiter: str, **options: Any) -> Any:
    return csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, **options)


def _regularity(text: str, delimiter: str) -> tuple[float, int]:
    """The share of the first rows that have the commonest width above 1, and that width."""
    rows = islice(filter(extent, _reader(text[:2_000_000], delimiter)), 200)
    widths = [len(row) for row in rows]
    first = next((n for n, width in enumerate(widths) if width > 1), None)
    if first is None or first > len(widths) / 2:
        return 0, 0
    width, times = Counter(width for width in widths if width > 1).most_common(1)[0]
    # Short rows and long rows are faults in a table, and rows of one cell a sign of none.
    return (times + sum(width > 1 for width in widths)) / (2 * len(widths)), width


def _is_prose(title: str, header: str, delimiter: str) -> bool:
    """Whether these are really a one-word header, and a sentence with commas in it."""
    cells = header.split(delimiter)
    is_spaced = all(cell.startswith(" ") for cell in cells[1:])
    return title.strip().isidentifier() and is_spaced and len(header.split()) >= 2 * len(cells)


def _single_column(text: str) -> list[list[Cell]]:
    """Quoted where a program wrote it, and with bare commas where a person did."""
    try:
        return [[*row] for row in csv.reader(io.StringIO(text), delimiter="\x1f", strict=True)]
    except csv.Error:
        return [[line] for line in text.split("\n")]


def _despite_stray_quotes(text: str, delimiter: str) -> list[list[Cell]] | None:
    """Only if every row then has the same width. Many programs write TSV without quoting."""
    for options in ({"quoting": csv.QUOTE_NONE}, {"escapechar": "\\", "strict": True}):
        try:
            rows = list(filter(extent, _reader(text, delimiter, **options)))
        except csv.Error:
            continue
        if len({len(row) for row in rows[find_header(rows) :]}) == 1:
            return rows
    return None
