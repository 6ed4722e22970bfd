"""A file or a folder as a `Table`, by its suffix."""

import io
import json
import warnings
import zipfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from tan_ntm_tf.errors import NotTextError, TanNtmError, warn
from tan_ntm_tf.files import damaged, read_bytes, read_text
from tan_ntm_tf.tables.delimited import read_delimited
from tan_ntm_tf.tables.table import (
    Cell,
    Table,
    as_cell,
    extent,
    from_grid,
    from_records,
    key,
    listed,
)

TEXT_SUFFIXES = ("", ".txt", ".text", ".md")
OTHER_FORMATS = (
    ".xls",
    ".ods",
    ".numbers",
    ".doc",
    ".docx",
    ".odt",
    ".rtf",
    ".pdf",
    ".zip",
    ".tar",
)


def read_table(
    path: Path, sheet: str | None = None, encoding: str | None = None, expected: Sequence[str] = ()
) -> Table:
    """`expected` are names of columns, which help to find the header."""
    suffix = _suffix(path)
    if sheet and suffix not in (".xlsx", ".xlsm"):
        raise TanNtmError(
            f"{path} is not an xlsx workbook, so it has no sheets. Leave out --sheet."
        )
    if path.is_dir():
        table = _read_folder(path, encoding)
    elif suffix in OTHER_FORMATS:
        raise TanNtmError(
            f"{path} is in a format that cannot be read. Save it as CSV, xlsx or plain text, or "
            "unpack it and give the folder."
        )
    elif suffix in (".xlsx", ".xlsm"):
        table = _read_workbook(path, sheet, expected)
    elif suffix == ".parquet":
        table = _read_parquet(path)
    elif suffix in (".json", ".jsonl", ".ndjson"):
        table = _read_json(path, read_text(path, encoding))
    elif suffix in (".csv", ".tsv", ".tab"):
        table = read_delimited(path, read_text(path, encoding), expected)
    else:
        table = _read_lines(path, read_text(path, encoding), expected)
    if not table.rows:
        raise TanNtmError(f"{path} has no documents in it. Give one a row, a line or a text file.")
    return table


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _read_lines(path: Path, text: str, expected: Sequence[str]) -> Table:
    lines = [line for line in text.split("\n") if line.strip()]
    # A spreadsheet's "Unicode text" is TSV under the name .txt.
    if lines and sum("\t" in line.lstrip() for line in lines) > 0.9 * len(lines):
        return read_delimited(path, text, expected)
    return Table(path, ["text"], [[line] for line in lines])


def _read_folder(folder: Path, encoding: str | None) -> Table:
    names = [path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file()]
    names = [name for name in names if not any(part.startswith(".") for part in name.parts)]
    others = [name for name in names if _suffix(name) not in TEXT_SUFFIXES]
    if others:
        warn(
            f"Skipped {len(others):,} of the files, such as {others[0]}, for not being .txt or .md."
        )
    rows: list[list[Cell]] = []
    binary = []
    for name in (name for name in names if _suffix(name) in TEXT_SUFFIXES):
        try:
            text = read_text(folder / name, encoding).strip()
        except NotTextError:
            binary.append(name)
        else:
            rows.append([as_cell(name.as_posix()), as_cell("/".join(name.parts[:-1])), text])
    if binary:
        warn(
            f"Skipped {len(binary):,} of the files, such as {binary[0]}, for looking binary. "
            "If they are text, give --encoding, such as utf-8 or latin-1."
        )
    if any(subfolder for _, subfolder, _ in rows):
        return Table(folder, ["file", "folder", "text"], rows)
    return Table(folder, ["file", "text"], [[name, text] for name, _, text in rows])


def _read_json(path: Path, text: str) -> Table:
    """JSON Lines is several values in a row, so one reader serves both."""
    decoder, values, position = json.JSONDecoder(strict=False), [], 0
    try:
        while (position := _after_space(text, position)) < len(text):
            value, position = decoder.raw_decode(text, position)
            values.append(value)
    except (ValueError, RecursionError) as error:
        raise TanNtmError(
            f"{path} is not valid JSON ({error}). Mend it or export it again."
        ) from error
    items = _items(values[0]) if len(values) == 1 else values
    return from_records(
        path, [_flat(item) if isinstance(item, dict) else {"text": item} for item in items]
    )


def _after_space(text: str, position: int) -> int:
    while position < len(text) and text[position].isspace():
        position += 1
    return position


def _items(value: Any) -> list[Any]:
    """The documents of one JSON value: a list, a wrapper around one, or pandas's columns."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    parts = list(value.values())
    if {"columns", "data"} <= value.keys() and all(isinstance(row, list) for row in value["data"]):
        return [dict(zip(map(str, value["columns"]), row, strict=False)) for row in value["data"]]
    lists = [part for part in parts if isinstance(part, list) and part]
    longest = max(lists, key=len, default=[])
    if longest and isinstance(longest[0], dict):  # {"reviews": [{…}, {…}]}
        return longest
    if longest and [len(part) for part in lists] == [len(longest)] * len(parts):  # columns
        return [dict(zip(value, row, strict=True)) for row in zip(*lists, strict=True)]
    if len(longest) > len(parts):  # {"source": "web", "texts": ["…", "…", "…"]}
        return longest
    if parts and all(isinstance(part, dict) for part in parts):
        if all(map(str.isdecimal, parts[0])):
            return [{name: column.get(row) for name, column in value.items()} for row in parts[0]]
        return [{"key": name, **record} for name, record in value.items()]
    return [value]


def _flat(record: dict[str, Any]) -> dict[str, Any]:
    """`{"review": {"text": …}}` has the column `review.text`."""
    columns = {}
    for name, value in record.items():
        inner = (
            {f"{name}.{k}": v for k, v in value.items()}
            if isinstance(value, dict)
            else {name: value}
        )
        columns.update(inner)
    return columns


def _read_parquet(path: Path) -> Table:
    import pyarrow
    import pyarrow.parquet

    try:
        records = pyarrow.parquet.ParquetFile(io.BytesIO(read_bytes(path))).read().to_pylist()
    except (pyarrow.ArrowException, OSError, ValueError) as error:
        raise damaged(path, "it cannot be read as Parquet") from error
    return from_records(path, [_flat(record) for record in records])


def _read_workbook(path: Path, sheet: str | None, expected: Sequence[str]) -> Table:
    import openpyxl

    content = io.BytesIO(read_bytes(path))
    try:
        with warnings.catch_warnings(action="ignore"):  # of styles and validations that it skips
            book = openpyxl.load_workbook(content, read_only=True, data_only=True)
            visible = [page for page in book.worksheets if page.sheet_state == "visible"]
            named = [page for page in book.worksheets if key(page.title) == key(sheet or "")]
            grids = {page.title: _grid(page) for page in (named if sheet else visible)}
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError, OSError) as error:
        raise TanNtmError(
            f"{path} is not xlsx, or is damaged or locked. Save it again from a spreadsheet."
        ) from error
    if not grids:
        raise TanNtmError(f"{path} has no sheet {sheet!r}. Choose from {listed(book.sheetnames)}.")

    filled = [title for title, grid in grids.items() if grid]
    title = max(grids, key=lambda title: len(grids[title]))
    table = from_grid(path, grids[title], expected)
    if len(filled) < 2:
        return table
    note = f"Read {title!r}, the longest sheet of {listed(filled)} (--sheet picks another)"
    return replace(table, note=". ".join(filter(None, [note, table.note])))


def _grid(page: Any) -> list[list[Cell]]:
    from openpyxl.utils.escape import unescape

    def shown(cell: Any) -> Cell:
        if (
            type(cell.value) is int
            and set(cell.number_format) == {"0"}
            and len(cell.number_format) > 1
        ):
            return str(cell.value).zfill(len(cell.number_format))  # the id 007
        if isinstance(cell.value, str):
            return as_cell(unescape(cell.value).replace("\r\n", "\n"))
        return as_cell(cell.value)

    page.reset_dimensions()  # some programs record a wrong size
    return [*filter(extent, ([shown(cell) for cell in row] for row in page.iter_rows()))]
