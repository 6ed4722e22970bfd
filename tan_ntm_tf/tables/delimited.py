"""CSV and its relatives: which delimiter a file has, and whether its quotes are CSV's."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from tan_ntm_tf.errors import TanNtmError
from tan_ntm_tf.tables.reread import Reread
from tan_ntm_tf.tables.table import HEAD, Cell, Table, extent, find_header, from_grid, is_fence

DELIMITERS = "\t;,|"
SNIFFED = 2_000_000  # characters; under a wrong delimiter, a quotation may never close


class QuoteError(TanNtmError):
    """The quotation marks are not CSV's."""


def read_delimited(source: Path, lines: Iterable[str], expected: Sequence[str] = ()) -> Table:
    """`lines` keep their ends, and must bear several loops. Any fault is found at once."""
    csv.field_size_limit(2**31 - 1)  # the default refuses a cell of 131,073 characters
    first = _line(lines, 1)
    if first[:4].lower() == "sep=" and first[5:] == "\n":  # Excel's hint
        delimiter, hinted = first[4], lines
        lines = Reread(lambda: chain("\n", islice(hinted, 1, None)))  # lines keep their numbers
    else:
        delimiter = max(DELIMITERS, key=lambda delimiter: _regularity(lines, delimiter))
        if _regularity(lines, delimiter)[0] < 0.6:
            return from_grid(source, _single_column(lines), expected)

    try:
        grid = _checked_grid(source, lines, delimiter, expected)
    except QuoteError:
        if (rescued := _despite_stray_quotes(lines, delimiter)) is None:
            raise
        grid = rescued
    return from_grid(source, grid, expected)


def _checked_grid(
    source: Path, lines: Iterable[str], delimiter: str, expected: Sequence[str]
) -> Iterable[list[Cell]]:
    numbered = _numbered_rows(source, lines, delimiter)
    if not (head := list(islice(numbered, HEAD))):
        return []
    start = find_header([row for _, row in head], expected)
    header_line, width = head[start][0], len(head[start][1])
    extents = ((line, extent(row)) for line, row in chain(head[start:], numbered))
    # `min` reads to the end, where a stray quotation mark may yet explain a row that is too wide.
    too_wide = min(((line, cells) for line, cells in extents if cells > width), default=None)

    if start and _is_prose(_line(lines, head[0][0]), _line(lines, header_line), delimiter):
        return _single_column(lines)
    if too_wide:
        raise TanNtmError(
            f"Line {too_wide[0]} of {source} has {too_wide[1]} cells, and the header has {width}. "
            f"Put quotation marks around text that has {delimiter!r} in it."
        )
    return Reread(lambda: (row for _, row in _numbered_rows(source, lines, delimiter)))


def _numbered_rows(
    source: Path, lines: Iterable[str], delimiter: str
) -> Iterator[tuple[int, list[Cell]]]:
    """The rows that are not blank, each after the number of its first line."""
    reader, line = _reader(lines, delimiter, strict=True), 1
    try:
        for row in reader:
            if extent(row):
                yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        raise QuoteError(
            f"The row at line {line} of {source} has a quotation mark that is not "
            'closed or doubled. Write " as "" in a quoted cell, or save it from a spreadsheet.'
        ) from error


def _line(lines: Iterable[str], number: int) -> str:
    return next(islice(lines, number - 1, None), "")


def _reader(lines: Iterable[str], delimiter: str, **options: Any) -> Any:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, **options)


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
    widths = list(islice(_widths(_reader(_beginning(lines), delimiter)), 200))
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


def _single_column(lines: Iterable[str]) -> Iterable[list[Cell]]:
    """Quoted where a program wrote it, and with bare commas where a person did."""
    quoted: Reread[Any] = Reread(lambda: csv.reader(lines, delimiter="\x1f", strict=True))
    try:
        len(quoted)  # reads it through
    except csv.Error:
        return Reread(lambda: ([line.removesuffix("\n")] for line in lines))
    return quoted


def _despite_stray_quotes(lines: Iterable[str], delimiter: str) -> Iterable[list[Cell]] | None:
    """Only if every row then has the same width. Many programs write TSV without quoting."""
    for options in ({"quoting": csv.QUOTE_NONE}, {"escapechar": "\\", "strict": True}):
        grid: Reread[list[Cell]] = Reread(partial(_reader, lines, delimiter, **options))
        with suppress(csv.Error):
            rows = filter(extent, grid)
            head = list(islice(rows, HEAD))
            if len(set(_widths(chain(head[find_header(head) :], rows)))) == 1:
                return grid
    return None
