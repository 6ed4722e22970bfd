"""JSON, JSON Lines and Parquet, whose rows are records that name their own columns."""

import json
import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from gzip import GzipFile
from itertools import islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from tan_ntm_tf.errors import TanNtmError
from tan_ntm_tf.files import Source, damaged
from tan_ntm_tf.tables.reread import Reread
from tan_ntm_tf.tables.table import Table, from_records

RECORDS_AT_ONCE = 256


def read_json(path: Path, lines: Iterable[str]) -> Table:
    """JSON Lines is several values in a row, so one reader serves both."""
    values = Reread(lambda: _values(path, iter(lines)))
    first = list(islice(values, 2))
    return _table(path, _items(first[0]) if len(first) == 1 else values)


def read_parquet(path: Path) -> Table:
    source = Source(path)
    return _table(path, Reread(lambda: _parquet_records(source)))


def _table(path: Path, items: Iterable[Any]) -> Table:
    def records() -> Iterator[dict[str, Any]]:
        return (_flat(item) if isinstance(item, dict) else {"text": item} for item in items)

    return from_records(path, Reread(records))


def _parquet_records(source: Source) -> Iterator[dict[str, Any]]:
    import pyarrow
    import pyarrow.parquet

    with source.open() as file, ExitStack() as stack:
        if isinstance(file, GzipFile):  # which would unpack from its start at every seek back
            packed, file = file, stack.enter_context(TemporaryFile())
            shutil.copyfileobj(packed, file)
        try:
            # Without these options, a whole row group or file is read ahead.
            parquet = pyarrow.parquet.ParquetFile(file, buffer_size=2**16, pre_buffer=False)
            for batch in parquet.iter_batches(RECORDS_AT_ONCE, use_threads=False):
                yield from batch.to_pylist()
        except (pyarrow.ArrowException, OSError, ValueError) as error:
            raise damaged(source.path, "it cannot be read as Parquet") from error


def _values(path: Path, lines: Iterator[str]) -> Iterator[Any]:
    decoder = json.JSONDecoder(strict=False)
    text, position, lines_before, characters_before = "", 0, 0, 0
    while True:
        # The text doubles until a value of many lines is whole, so few attempts are wasted.
        more = "".join(islice(lines, max(RECORDS_AT_ONCE, text.count("\n"))))
        text += more
        try:
            while (position := _after_space(text, position)) < len(text):
                value, position = decoder.raw_decode(text, position)
                yield value
        except json.JSONDecodeError as error:
            is_cut = error.pos == len(text) or error.msg.startswith("Unterminated string")
            if not (is_cut and more):
                place = f"line {lines_before + error.lineno} column {error.colno}"
                cause = f"{error.msg}: {place} (char {characters_before + error.pos})"
                raise _invalid(path, cause) from error
        except (ValueError, RecursionError) as error:
            raise _invalid(path, str(error)) from error
        if not more:
            return
        done = text.rfind("\n", 0, position) + 1
        lines_before += text.count("\n", 0, done)
        characters_before += done
        text, position = text[done:], position - done


def _invalid(path: Path, cause: str) -> TanNtmError:
    return TanNtmError(f"{path} is not valid JSON ({cause}). Mend it or export it again.")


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
