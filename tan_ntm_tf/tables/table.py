"""Rows and named columns, and finding the header among a spreadsheet's rows."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time
from itertools import chain, count, filterfalse, islice
from pathlib import Path
from statistics import median_low
from typing import Any, Self

from tan_ntm_tf.errors import TanNtmError
from tan_ntm_tf.tables.reread import Reread
from tan_ntm_tf.text.tokens import fold

# Numbers and dates from a workbook keep their type, so that they can go back into one.
Cell = str | int | float | date | time | None

TEXT_NAME = re.compile(
    r"(.*[ _-])?(text|review|comment|body|content|message|answer|response|feedback|abstract|"
    r"document|post|tweet|description|kommentar|antwort|commentaire|réponse|texto|comentario|"
    r"respuesta)e?s?"
)
NUMBER = re.compile(r"[-+]?\d[\d.,]*([eE][-+]?\d+)?%?")
FENCE = re.compile(r"(`{3,}|~{3,}) ?\w*")  # around a block of code in Markdown
HEADER_SEARCH = 30  # rows
HEAD = 1000  # rows that show how wide most are


@dataclass(frozen=True)
class Table:
    """Every row has a cell for each column."""

    source: Path
    columns: list[str]
    rows: list[list[Cell]] | Reread[list[Cell]]
    note: str = ""  # a guess that the user should hear of

    def find(self, name: str) -> int:
        """By its name, exact or in any case, or else by its number from 1."""
        if name in self.columns:
            return self.columns.index(name)
        if key(name) in (keys := [key(column) for column in self.columns]):
            return keys.index(key(name))
        if name.isdecimal() and 1 <= int(name) <= len(self.columns):
            return int(name) - 1
        raise TanNtmError(
            f"{self.source} has no column {name!r}. Choose from {listed(self.columns)}."
        )

    def texts(self, column: int) -> list[str]:
        return [as_text(row[column]) for row in self.rows]

    def loaded(self) -> Self:
        return replace(self, rows=list(iter(self.rows)))  # `iter` saves a pass for the length


def key(name: str) -> str:
    return " ".join(fold(name).split())


def listed(names: Sequence[str]) -> str:
    return ", ".join(repr(name[:60]) for name in names[:40]) + ", …" * (len(names) > 40)


def as_text(cell: Cell) -> str:
    return "" if cell is None else str(cell)


def as_cell(value: Any) -> Cell:
    """From JSON, Parquet or a workbook."""
    if value is None or (isinstance(value, float) and not math.isfinite(value)):
        return None
    if isinstance(value, datetime):
        return value.date() if value.time() == time() and not value.tzinfo else value
    if isinstance(value, int | float | date | time):
        return value
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, list | dict):
        value = json.dumps(value, ensure_ascii=False, default=str)
    return str(value).encode(errors="replace").decode()  # JSON can hold half an emoji


def extent(row: Sequence[Cell]) -> int:
    """How many cells there are up to the last that is not blank."""
    width = len(row)
    while width and not as_text(row[width - 1]).strip():
        width -= 1
    return width


def is_fence(row: Sequence[Cell]) -> bool:
    return extent(row) == 1 and bool(FENCE.fullmatch(as_text(row[0]).strip()))


def from_records(source: Path, records: Iterable[dict[str, Any]]) -> Table:
    """`records` must bear several loops."""
    columns = list(dict.fromkeys(name for record in records for name in record))

    def rows() -> Iterator[list[Cell]]:
        return filter(extent, ([as_cell(each.get(name)) for name in columns] for each in records))

    return Table(source, [as_text(as_cell(name)) for name in columns], Reread(rows))


def from_grid(source: Path, grid: Iterable[list[Cell]], expected: Sequence[str] = ()) -> Table:
    """Skips blank rows, and titles above the header. `expected` names help to find it.

    `grid` must bear several loops.
    """
    head = list(islice(filter(extent, grid), HEAD))
    if not head:
        return Table(source, [], [])
    start = find_header(head, expected)
    is_fenced = any(map(is_fence, head[: start + 1]))
    header = [] if _is_data(head[start], expected) else head[start]

    def body() -> Iterator[list[Cell]]:
        rows = islice(filter(extent, grid), start + 1 if header else 0, None)
        return filterfalse(is_fence, rows) if is_fenced else rows

    width = max(map(extent, chain([header], body())))
    names = [as_text(cell).strip() for cell in _resized(header, width)]
    columns = unique(name or f"column {n}" for n, name in enumerate(names, start=1))
    note = f"Skipped {start} row{'s' * (start > 1)} above the header" if start else ""
    note = note if header else "Found no header, so the columns are numbered"
    return Table(source, columns, Reread(lambda: (_resized(row, width) for row in body())), note)


def find_header(rows: Sequence[Sequence[Cell]], expected: Sequence[str] = ()) -> int:
    """The first row with an expected name, or else the first that is as wide as most."""
    usual = median_low(map(extent, rows[:HEAD]))
    first_wide = next(n for n, row in enumerate(rows) if extent(row) >= usual)
    for number, row in enumerate(rows[:HEADER_SEARCH]):
        if any(key(name) in _keys(row) for name in expected if not name.isdecimal()):
            return number
        # With an unnamed last column, the header is narrower than the rows.
        if number < first_wide and extent(row) > 1 and _names_text(row):
            return number
    if usual == 1 and "text" in (tops := [_keys(row)[0] for row in rows[:5]]):
        return tops.index("text")  # a title is as wide as a single column
    return 1 if usual == 1 and len(rows) > 1 and is_fence(rows[0]) else first_wide


def unique(names: Iterable[str]) -> list[str]:
    """A repeated name gets a number."""
    taken: dict[str, None] = {}
    for name in names:
        numbered = (f"{name} ({n})" for n in count(2))
        taken[next(n for n in numbered if n not in taken) if name in taken else name] = None
    return list(taken)


def _is_data(row: Sequence[Cell], expected: Sequence[str]) -> bool:
    """Whether a row has a sentence in it that is not a survey's question."""
    cells = _keys(row)
    if _names_text(row) or any(key(name) in cells for name in expected if not name.isdecimal()):
        return False
    longest = max(cells, key=len)
    if any(NUMBER.fullmatch(cell) for cell in cells):
        return len(longest.split()) >= 4
    return len(longest.split()) >= (20 if "?" in longest or len(cells) > 1 else 6)


def _names_text(row: Sequence[Cell]) -> bool:
    return any(len(cell.split()) <= 3 and TEXT_NAME.fullmatch(cell) for cell in _keys(row))


def _keys(row: Sequence[Cell]) -> list[str]:
    return [key(as_text(cell)[:1000]) for cell in row[: extent(row)]]


def _resized(row: list[Cell], width: int) -> list[Cell]:
    return row if len(row) == width else [*row[:width], *[None] * (width - len(row))]
