"""A spreadsheet's rows as a `Table`."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, chain, islice
from pathlib import Path

from tan_ntm_tf.errors import TanNtmError, plural
from tan_ntm_tf.sheets.header import HEAD, find_header, is_data, survey_rows
from tan_ntm_tf.sheets.table import (
    Cell,
    Reread,
    Table,
    as_text,
    extent,
    is_fence,
    require_narrow,
    unique,
)

MAX_UNNAMED = 1000  # columns past the header's last, each of which every row would have to hold


def from_grid(source: Path, grid: Iterable[list[Cell]], expected: Sequence[str] = ()) -> Table:
    """Skips titles above the header, and a table's blank rows. `expected` names help to find it.

    `grid` must bear several loops.
    """
    head = list(islice(filter(extent, grid), HEAD))
    if all(map(is_fence, head)):
        return Table(source, [], [])
    start = find_header(head, expected)
    is_fenced = any(map(is_fence, head[:start]))
    more = survey_rows(head[start:])
    headers = head[start : start + 1 + more] if more or not is_data(head[start:], expected) else []

    repeated = headers if headers and extent(headers[0]) > 1 else []  # in files that were joined

    def numbered() -> Iterator[tuple[int, list[Cell]]]:
        below = iter(grid)
        list(islice(filter(extent, below), start + len(headers)))
        for number, row in enumerate(below, start=1):
            if extent(row) and row not in repeated and not (is_fenced and is_fence(row)):
                yield number, row

    def body() -> Iterator[list[Cell]]:
        return (row for _, row in numbered())

    width = max(map(extent, chain(headers, body())))
    if width > extent(head[start]) + MAX_UNNAMED:
        raise TanNtmError(
            f"{source} has a cell in column {width:,}, and its table ends at column "
            f"{extent(head[start]):,}. Delete the stray cell."
        )
    require_narrow(source, width)
    lines = [[as_text(cell).strip() for cell in _resized(row, width)] for row in headers]
    names = _names(lines or [[""] * width])
    columns = unique(name or f"column {n}" for n, name in enumerate(names, start=1))

    notes = []
    if start > 0:
        notes.append(f"Skipped {plural(start, 'row')} above the table")
    if more > 0:
        notes.append(f"Read a survey's {len(headers)} header rows")
    if not headers:
        notes.append("Found no header, so the columns are numbered")
    is_one_column = width == 1 and not is_fenced
    kept = _with_blank_answers(grid, start + len(headers)) if is_one_column else Reread(body)
    rows = Reread(lambda: (_resized(row, width) for row in kept))
    questions = lines[1] if more else ()
    table = Table(source, columns, rows, ". ".join(notes), questions=questions, headings=names)
    if is_one_column:
        return table
    return replace(table, numbers=Reread(lambda: (number for number, _ in numbered())))


def _with_blank_answers(grid: Iterable[list[Cell]], skipped: int) -> Iterable[list[Cell]]:
    """The rows of a single column, after `skipped` that are not blank.

    There an empty line is a blank answer, unless it ends the file, or one follows every line.
    """
    first, last, filled, is_double_spaced = 0, -1, 0, True
    for number, row in enumerate(grid):
        if row:
            is_double_spaced = is_double_spaced and (last < 0 or number == last + 2)
            last = number
        if extent(row) and (filled := filled + 1) == skipped:
            first = number + 1
    if is_double_spaced and filled > 3:
        return Reread(lambda: filter(None, islice(grid, first, None)))
    return Reread(lambda: islice(grid, first, last + 1))


def _names(headers: Sequence[Sequence[str]]) -> Sequence[str]:
    """SurveyMonkey names a question once, and each of its columns in the row below."""
    if len(headers) == 1:
        return headers[0]
    questions: Iterable[str] = accumulate(headers[0], lambda last, name: str(name or last))
    triples = zip(headers[0], questions, headers[1], strict=True)
    return [name or f"{question} - {part}" for name, question, part in triples]


def _resized(row: list[Cell], width: int) -> list[Cell]:
    return row if len(row) == width else [*row[:width], *[None] * (width - len(row))]
