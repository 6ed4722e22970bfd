"""An xlsx workbook's sheet as a `Table`."""

import io
import re
import warnings
import zipfile
import zlib
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from operator import is_not
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.cell.read_only import EMPTY_CELL
from openpyxl.utils.cell import range_boundaries
from openpyxl.utils.escape import unescape

from tan_ntm_tf.errors import TanNtmError
from tan_ntm_tf.sheets.grid import from_grid
from tan_ntm_tf.sheets.lines import read_bytes, require_plausible_size
from tan_ntm_tf.sheets.table import Cell, Reread, Table, as_cell, as_text, key, listed

DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, SyntaxError, OSError)
MERGE = re.compile(rb'mergeCell ref="([A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7})"')

Filled = dict[int, Cell]  # a row's cells by their column, from 1


def read_workbook(path: Path, sheet: str | None, expected: Sequence[str]) -> Table:
    content = read_bytes(path)
    try:
        # `zipfile` reads no more of a member than the size that it states.
        archive = zipfile.ZipFile(io.BytesIO(content))
        unpacked = sum(part.file_size for part in archive.filelist)
        require_plausible_size(path, unpacked, len(content))
        with warnings.catch_warnings(action="ignore"):  # of styles and validations that it skips
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            visible = [page for page in book.worksheets if page.sheet_state == "visible"]
            named = [page for page in book.worksheets if key(page.title) == key(sheet or "")]
            pages = named if sheet else visible
            sheets = {page.title: _filled_rows(page) for page in pages}
            # openpyxl's quick reader does not give the merges.
            merges = {p.title: MERGE.findall(archive.read(p._worksheet_path)) for p in pages}
    except DAMAGE as error:
        raise TanNtmError(
            f"{path} is not xlsx, or is damaged or locked. Save it again from a spreadsheet."
        ) from error
    if not sheets:
        raise TanNtmError(f"{path} has no sheet {sheet!r}. Choose from {listed(book.sheetnames)}.")

    title = max(sheets, key=lambda title: len(sheets[title]))
    table = from_grid(path, Reread(lambda: _grid(sheets[title])), expected)
    _fill_down(sheets[title], merges[title], table.headings)  # the table reads them on each loop
    if len(filled := [title for title, rows in sheets.items() if rows]) < 2:
        return table
    note = f"Read {title!r}, the longest sheet of {listed(filled)} (--sheet picks another)"
    return replace(table, note=". ".join(filter(None, [note, table.note])))


def _filled_rows(page: Any) -> dict[int, Filled]:
    """By their numbers. A format on a whole row reaches column XFD, so blank cells are not kept."""
    page.reset_dimensions()  # some programs record a wrong size
    stored = (filter(partial(is_not, EMPTY_CELL), row) for row in page.iter_rows())
    cells = ({c.column: _shown(c) for c in row if c.value not in (None, "")} for row in stored)
    return {number: row for number, row in enumerate(cells, start=1) if row}


def _fill_down(rows: dict[int, Filled], merges: Sequence[bytes], headings: Sequence[str]) -> None:
    """A cell that is merged down a column holds for each of its rows, unless it is a heading."""
    numbers = list(rows)
    for merge in merges:
        column, top, _, bottom = range_boundaries(merge.decode())
        cell = rows.get(top, {}).get(column)
        if cell is not None and as_text(cell).strip() not in headings:
            for number in numbers[bisect_right(numbers, top) : bisect_right(numbers, bottom)]:
                rows[number].setdefault(column, cell)


def _grid(rows: dict[int, Filled]) -> Iterator[list[Cell]]:
    for number in range(1, max(rows, default=0) + 1):
        row = rows.get(number, {})
        yield [*map(row.get, range(1, max(row, default=0) + 1))]


def _shown(cell: Any) -> Cell:
    form = cell.number_format if type(cell.value) is int else ""
    if len(form) > 1 and set(form) == {"0"}:
        return str(cell.value).zfill(len(form))  # the id 007
    return as_cell(unescape(cell.value) if isinstance(cell.value, str) else cell.value)
