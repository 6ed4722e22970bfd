"""The labelled table, as CSV or xlsx. A user's text is never written as a formula."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from tan_ntm_tf.errors import TanNtmError
from tan_ntm_tf.files import replacing
from tan_ntm_tf.tables.table import NUMBER, Cell, Table, as_text, unique

SUFFIXES = (".csv", ".tsv", ".xlsx")
XLSX_ROWS, XLSX_CHARACTERS = 1_048_575, 32_767  # Excel's limits
XLSX_ESCAPED = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def require_format(path: Path) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise TanNtmError(f"Cannot tell the format of {path}. End its name in .csv, .tsv or .xlsx.")


def require_room(path: Path, rows: int) -> None:
    require_format(path)
    if path.suffix.lower() == ".xlsx" and rows > XLSX_ROWS:
        raise TanNtmError(f"A sheet holds {XLSX_ROWS:,} rows at most. Write a .csv instead.")


def require_writable(path: Path, table: Table) -> None:
    require_room(path, len(table.rows))
    if path.suffix.lower() == ".xlsx":
        for number, row in enumerate(table.rows, start=1):
            if any(len(_escaped(as_text(cell))) > XLSX_CHARACTERS for cell in row):
                raise TanNtmError(
                    f"Row {number} has a cell of over {XLSX_CHARACTERS:,} characters, which xlsx "
                    "would cut short. Write a .csv instead."
                )


def write_table(
    path: Path, table: Table, added_columns: Sequence[str], added: Iterable[Sequence[Cell]]
) -> None:
    """`table` with more columns. One of its own that has such a name gains the prefix `input_`."""
    require_writable(path, table)
    own = [f"input_{name}" if name in added_columns else name for name in table.columns]
    header: list[Cell] = [*unique(own), *added_columns]
    rows = ([*row, *more] for row, more in zip(table.rows, added, strict=True))
    write_rows(path, chain([header], rows))


def write_rows(path: Path, rows: Iterator[list[Cell]]) -> None:
    """The first is the header."""
    with replacing(path) as draft:
        if path.suffix.lower() == ".xlsx":
            _write_xlsx(draft, rows)
            return
        # Without the byte-order mark, Excel misreads accents.
        with draft.open("w", encoding="utf-8-sig", newline="") as file:
            dialect = "excel-tab" if path.suffix.lower() == ".tsv" else "excel"
            csv.writer(file, dialect).writerows(map(_defused, row) for row in rows)


def _defused(cell: Cell) -> Cell:
    """A spreadsheet takes a cell that starts with an apostrophe for text."""
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_formula and not NUMBER.fullmatch(str(cell)) else cell


def _escaped(text: str) -> str:
    """XML cannot hold control characters, so the format spells them as `_x001B_`."""
    return XLSX_ESCAPED.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def _write_xlsx(path: Path, rows: Iterator[list[Cell]]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    def written(value: Cell) -> Any:
        is_long_id = isinstance(value, int) and abs(value) >= 10**15  # Excel keeps 15 digits
        if not (isinstance(value, str) or is_long_id or getattr(value, "tzinfo", None)):
            return value
        cell = WriteOnlyCell(sheet, _escaped(str(value)))
        cell.data_type = "s"  # not a formula, and not the error #N/A
        return cell

    with path.open("wb") as file:  # first, so that a bad path fails before the sheet is open
        book = Workbook(write_only=True)
        sheet = book.create_sheet("topics")
        sheet.freeze_panes = "A2"
        for row in rows:
            sheet.append([written(cell) for cell in row])
        book.save(file)
