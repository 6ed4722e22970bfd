"""The labelled table, as CSV or xlsx. The user's cells are kept, but none becomes a formula."""

import csv
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import chain
from pathlib import Path
from typing import Any

from tan_ntm_tf.errors import TanNtmError
from tan_ntm_tf.sheets.table import MAX_COLUMNS, NUMBER, Cell, Table, as_text, unique

SUFFIXES = (".csv", ".tsv", ".xlsx")
XLSX_ROWS, XLSX_CHARACTERS, XLSX_DIGITS = 1_048_575, 32_767, 15  # Excel's limits
XLSX_ESCAPED = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
# After a leading +, - or @: a function, a link to a program or another file, or a calculation.
RUNS = re.compile(r"^[\W\d]*+[^\W\d][^(]*\(|[|\[]|![\w$']|'#|[+*^&=] *[\w\"(]")
PLAIN_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)([.,][0-9]+)?")
MISSING = {"", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "-"}


def require_format(path: Path) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise TanNtmError(f"Cannot tell the format of {path}. End its name in .csv, .tsv or .xlsx.")


def require_room(path: Path, rows: int, columns: int = 0) -> None:
    require_format(path)
    if path.suffix.lower() == ".xlsx" and (rows > XLSX_ROWS or columns > MAX_COLUMNS):
        raise TanNtmError(
            f"A sheet holds {XLSX_ROWS:,} rows and {MAX_COLUMNS:,} columns at most. "
            "Write a .csv instead."
        )


def require_writable(path: Path, table: Table, added_columns: int = 0) -> None:
    require_room(path, len(table.rows), len(table.columns) + added_columns)
    if path.suffix.lower() == ".xlsx":
        for number, row in enumerate(table.rows, start=1):
            if any(len(xlsx_escaped(as_text(cell))) > XLSX_CHARACTERS for cell in row):
                raise TanNtmError(
                    f"Row {number} has a cell of over {XLSX_CHARACTERS:,} characters, which xlsx "
                    "would cut short. Write a .csv instead."
                )


def write_table(
    path: Path,
    table: Table,
    added_columns: Sequence[str],
    added: Iterable[Sequence[Cell]],
    delimiter: str = ",",
) -> None:
    """`table` with more columns. One of its own that has such a name gains the prefix `input_`."""
    require_writable(path, table, len(added_columns))
    own = [f"input_{name}" if name in added_columns else name for name in table.columns]
    header: list[Cell] = [*unique(own), *added_columns]
    rows = ([*row, *more] for row, more in zip(table.rows, added, strict=True))
    numeric = _numeric_columns(table) if path.suffix.lower() == ".xlsx" else set()
    write_rows(path, chain([header], rows), numeric, delimiter)


def write_rows(
    path: Path, rows: Iterator[list[Cell]], numeric: Collection[int] = (), delimiter: str = ","
) -> None:
    """The first is the header. The `numeric` columns have numbers that are written as text."""
    if path.suffix.lower() == ".xlsx":
        _write_xlsx(path, rows, numeric)
        return
    # Without the byte-order mark, Excel misreads accents.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        delimiter = "\t" if path.suffix.lower() == ".tsv" else delimiter
        csv.writer(file, delimiter=delimiter).writerows(map(defused, row) for row in rows)


def defused(cell: Cell) -> Cell:
    """A spreadsheet takes a cell that starts with an apostrophe for text."""
    if not isinstance(cell, str):
        return cell
    sign = unicodedata.normalize("NFKC", cell.lstrip()[:1])  # Excel takes full-width signs too
    if sign in ("+", "-", "@") and not NUMBER.fullmatch(cell):
        return f"'{cell}" if RUNS.search(unicodedata.normalize("NFKC", cell.lstrip()[1:])) else cell
    return f"'{cell}" if sign == "=" else cell


def without_apostrophe(cell: str) -> str:
    """What `defused` would have made this of. A cell that a user wrote may look the same."""
    return cell[1:] if cell.startswith("'") and defused(cell[1:]) == cell else cell


def _numeric_columns(table: Table) -> set[int]:
    """Of a file without types: those in which no cell would lose a digit or a leading zero."""
    columns = set(range(len(table.columns))) if table.delimiter else set()
    marks: dict[int, set[str]] = {column: set() for column in columns}
    settled = set()
    for row in table.rows:
        for column in [*columns]:
            if (text := as_text(row[column]).strip()) in MISSING:
                continue
            match = PLAIN_NUMBER.fullmatch(text)
            most = XLSX_DIGITS + 2 if match and match[2] else XLSX_DIGITS
            if not match or len(re.sub(r"\D", "", text).lstrip("0")) > most:
                columns.remove(column)
            elif match[2]:
                marks[column].add(match[2][0])
                if len(match[2]) != 4 or match[1] == "0":
                    settled.add(column)
    # 1,234 may be a thousand or so. Semicolons go with decimal commas.
    usual = {"," if table.delimiter == ";" else "."}
    return {n for n in columns if marks[n] <= usual or (len(marks[n]) == 1 and n in settled)}


def xlsx_escaped(text: str) -> str:
    """XML cannot hold control characters, so the format spells them as `_x001B_`."""
    return XLSX_ESCAPED.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def _write_xlsx(path: Path, rows: Iterator[list[Cell]], numeric: Collection[int]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    def written(value: Cell, is_numeric: bool = False) -> Any:
        if is_numeric and (text := as_text(value).strip()) not in MISSING:
            number = Decimal(text.replace(",", "."))
            decimals = len(f"{number:f}".partition(".")[2])
            cell = WriteOnlyCell(sheet, float(number) if decimals else int(number))
            cell.number_format = f"{0:.{min(decimals, 30)}f}"  # so that it looks as it did
            return cell
        is_long_id = isinstance(value, int) and abs(value) >= 10**XLSX_DIGITS
        if not (isinstance(value, str) or is_long_id or getattr(value, "tzinfo", None)):
            return value
        cell = WriteOnlyCell(sheet, xlsx_escaped(str(value)))
        cell.data_type = "s"  # not a formula, and not the error #N/A
        return cell if value != "" else None

    with path.open("wb") as file:  # first, so that a bad path fails before the sheet is open
        book = Workbook(write_only=True)
        sheet = book.create_sheet("topics")
        sheet.freeze_panes = "A2"
        sheet.append([*map(written, next(rows))])
        for row in rows:
            sheet.append([written(cell, column in numeric) for column, cell in enumerate(row)])
        book.save(file)
