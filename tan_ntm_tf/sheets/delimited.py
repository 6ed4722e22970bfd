"""CSV and its relatives: which delimiter a file has, and whether it reads as CSV."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from tan_ntm_tf.errors import TanNtmError
from tan_ntm_tf.sheets.grid import from_grid
from tan_ntm_tf.sheets.header import HEAD, find_header
from tan_ntm_tf.sheets.lines import MAX_LINE
from tan_ntm_tf.sheets.quotes import Grid, despite_quotes, single_column, swallows_rows
from tan_ntm_tf.sheets.table import Cell, Reread, Table, extent, is_fence

DELIMITERS = "\t;,|"
SNIFFED = 2_000_000  # characters; under a wrong delimiter, a quotation may never close


def read_delimited(source: Path, lines: Iterable[str], expected: Sequence[str] = ()) -> Table:
    """`lines` keep their ends, and must bear several loops. Any fault is found at once."""
    csv.field_size_limit(MAX_LINE)  # the default refuses a cell of 131,073 characters
    first = _line(lines, 1)
    if first[:4].lower() == "sep=" and first[4:5].strip(" \r\n") and not first[5:].strip():
        delimiter, hinted = first[4], lines  # Excel's hint
        lines = Reread(lambda: chain("\n", islice(hinted, 1, None)))  # lines keep their numbers
    else:
        delimiter = max(DELIMITERS, key=lambda delimiter: _regularity(lines, delimiter))
        if _regularity(lines, delimiter)[0] < 0.6:
            return from_grid(source, single_column(source, lines), expected)
    grid = _grid(source, lines, delimiter, expected)
    return replace(from_grid(source, grid, expected), delimiter=delimiter)


def _grid(source: Path, lines: Iterable[str], delimiter: str, expected: Sequence[str]) -> Grid:
    # Read leniently, to learn the header's width whatever is wrong below it.
    first_rows = _numbered_rows(_beginning(lines), delimiter, True, strict=False)
    head = list(islice(((line, row) for line, row in first_rows if row), HEAD))
    if all(is_fence(row) for _, row in head):
        return []
    start = find_header([row for _, row in head], expected)
    header_line, width = head[start][0], len(head[start][1])
    header = _line(lines, header_line)
    if width == 1 or (start and _is_prose(_line(lines, head[0][0]), header, delimiter)):
        return single_column(source, lines)

    # A space after a delimiter is the cell's own, unless the header has one after each.
    is_spaced = header.count(delimiter) == header.count(f"{delimiter} ") > 0
    rows = Reread(lambda: _numbered_rows(lines, delimiter, is_spaced, strict=True))
    fault, has_long_cell = None, False
    try:
        for line, row in rows:
            has_long_cell = has_long_cell or bool(re.search("[\r\n]", "".join(row)))
            if not fault and line > header_line and extent(row) > width:
                fault = (
                    f"Line {line} of {source} has {extent(row)} cells, and the header has {width}. "
                    f"Put quotation marks around text that has {delimiter!r} in it."
                )
    except QuoteError as error:
        fault = (
            f"The row at line {error} of {source} has a quotation mark that is not closed or "
            'doubled. Write " as "" in a quoted cell, or save it from a spreadsheet.'
        )
    is_suspect = fault or (has_long_cell and swallows_rows(lines, delimiter, width))
    if is_suspect and (rescued := despite_quotes(lines, delimiter, width)) is not None:
        return rescued
    if fault:
        raise TanNtmError(fault)
    return Reread(lambda: (row for _, row in rows))


class QuoteError(Exception):
    """Its argument is the line at which the row starts."""


def _numbered_rows(
    lines: Iterable[str], delimiter: str, is_spaced: bool, strict: bool
) -> Iterator[tuple[int, list[Any]]]:
    """The rows, each after the number of its first line. A blank one has no cells."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=is_spaced, strict=strict)
    line = 1
    try:
        for row in reader:
            yield line, row if extent(row) else []
            line = reader.line_num + 1
    except csv.Error as error:
        raise QuoteError(line) from error


def _line(lines: Iterable[str], number: int) -> str:
    return next(islice(lines, number - 1, None), "")


def _beginning(lines: Iterable[str]) -> Iterator[str]:
    room = SNIFFED
    for line in lines:
        yield line[:room]
        if (room := room - len(line)) <= 0:
            return


def _widths(rows: Iterable[list[Cell]]) -> Iterator[int]:
    return (len(row) for row in rows if extent(row) and not is_fence(row))


def _regularity(lines: Iterable[str], delimiter: str) -> tuple[float, int]:
    """The share of the first rows that have the commonest width above 1, and that width."""
    rows = (
        row for _, row in _numbered_rows(_beginning(lines), delimiter, True, strict=False) if row
    )
    widths = list(islice(_widths(rows), 200))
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
