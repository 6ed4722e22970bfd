"""Rows and named columns. Cells are kept as the file has them."""

import json
import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time
from itertools import compress, count, islice, repeat
from operator import ne
from pathlib import Path
from typing import Any, Generic, Self, TypeVar

from tan_ntm_tf.errors import TanNtmError, abridged, warn
from tan_ntm_tf.sheets.lines import mended
from tan_ntm_tf.text.patterns import fold

# Numbers and dates from a workbook keep their type, so that they can go back into one.
Cell = str | int | float | date | time | None

TEXT_NAME = re.compile(
    r"(.*[ _-])?(text|review|comment|body|content|message|answer|response|feedback|abstract|"
    r"document|post|tweet|description|kommentar|antwort|commentaire|réponse|texto|comentario|"
    r"respuesta)e?s?"
)
NUMBER = re.compile(r"[-+]?\d[\d.,]*([eE][-+]?\d+)?%?")
FENCE = re.compile(r"(`{3,}|~{3,}) ?\w*")  # around a block of code in Markdown
MAX_COLUMNS = 16_384  # a sheet's

Item = TypeVar("Item")


class Reread(Generic[Item]):
    """Every loop gives as many items as the first whole one, even from a log that is growing."""

    def __init__(self, read: Callable[[], Iterable[Item]]) -> None:
        self._read = read
        self._count: int | None = None

    def __iter__(self) -> Iterator[Item]:
        count = 0
        for item in islice(self._read(), self._count):
            count += 1
            yield item
        if self._count not in (None, count):
            raise TanNtmError("The input changed while it was being read. Run the command again.")
        self._count = count

    def __len__(self) -> int:
        return sum(1 for _ in self) if self._count is None else self._count


@dataclass(frozen=True)
class Table:
    """Every row has a cell for each column."""

    source: Path
    columns: list[str]
    rows: list[list[Cell]] | Reread[list[Cell]]
    note: str = ""  # a guess that the user should hear of
    delimiter: str = ""  # of a file whose cells have no types
    questions: Sequence[str] = ()  # a survey's second name for each column
    headings: Sequence[str] = ()  # as the file has them, before repeated ones were numbered
    numbers: Iterable[int] | None = None  # of the rows, from 1, if the file may have skipped ones

    @property
    def name(self) -> str:
        return self.source.resolve().name.encode(errors="replace").decode()

    def find(self, name: str) -> int:
        """By its name, exact or in any case, or else by its number from 1."""
        if name in self.columns:
            return self.columns.index(name)
        for names in (self.columns, self.questions):
            if key(name) in (keys := [*map(key, names)]):
                return keys.index(key(name))
        if name.isdecimal() and 1 <= int(name) <= len(self.columns):
            return int(name) - 1
        raise TanNtmError(
            f"{self.source} has no column {name!r}. Choose from {listed(self.columns)}."
        )

    def with_repeats(self, column: int) -> list[int]:
        """And the later columns of that name. Jira writes one for each label and each comment."""
        name = self.columns[column]
        return [n for n, heading in enumerate(self.headings) if heading == name] or [column]

    def find_one(self, name: str) -> int:
        """For a use that takes one column, and so cannot join those of one name."""
        column = self.find(name)
        if others := [self.columns[n] for n in self.with_repeats(column)[1:]]:
            warn(
                f"{self.source} has {1 + len(others)} columns named {self.columns[column]!r}, and "
                f"this uses the first. The others are {listed(others)}."
            )
        return column

    def texts(self, column: int) -> list[str]:
        return [mended(as_text(row[column])) for row in self.rows]

    def loaded(self) -> Self:
        return replace(self, rows=list(iter(self.rows)))  # `iter` saves a pass for the length


def key(name: str) -> str:
    return " ".join(fold(name).split())


def listed(names: Sequence[str]) -> str:
    return abridged([repr(name[:60]) for name in names], 40)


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
    if row and isinstance(row[-1], str) and row[-1].strip():
        return len(row)
    # A sheet that is formatted to its last column has 16,000 blank cells in every row.
    blank = row[-1] if row and row[-1] in (None, "") else None
    width = len(row) - next(compress(count(), map(ne, reversed(row), repeat(blank))), len(row))
    while width and not as_text(row[width - 1]).strip():
        width -= 1
    return width


def is_fence(row: Sequence[Cell]) -> bool:
    return extent(row) == 1 and bool(FENCE.fullmatch(as_text(row[0]).strip()))


def from_records(source: Path, records: Iterable[dict[str, Any]]) -> Table:
    """`records` must bear several loops."""
    columns: dict[str, Any] = {}
    for record in records:
        columns |= record
        require_narrow(source, len(columns))

    def rows() -> Iterator[list[Cell]]:
        return ([as_cell(each.get(name)) for name in columns] for each in records)

    return Table(source, [as_text(as_cell(name)) for name in columns], Reread(rows))


def require_narrow(source: Path, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise TanNtmError(
            f"{source} has over {MAX_COLUMNS:,} columns, which is the limit. Keep only those that "
            "you need."
        )


def unique(names: Iterable[str]) -> list[str]:
    """A repeated name gets a number."""
    taken: dict[str, None] = {}
    numbers: dict[str, Iterator[int]] = defaultdict(lambda: count(2))
    for name in names:
        numbered = (f"{name} ({n})" for n in numbers[name])
        taken[next(n for n in numbered if n not in taken) if name in taken else name] = None
    return list(taken)
