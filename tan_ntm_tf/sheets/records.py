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

from tan_ntm_tf.errors import MissingExtraError, TanNtmError
from tan_ntm_tf.files import damaged
from tan_ntm_tf.sheets.lines import Source, require_plausible_size
from tan_ntm_tf.sheets.table import Reread, Table, from_records, listed
from tan_ntm_tf.text.segments import UNSPACED

RECORDS_AT_ONCE = 256
MAX_JSON = 500_000_000  # characters of one value, which is held whole


def read_json(path: Path, lines: Iterable[str]) -> Table:
    """JSON Lines is several values in a row, so one reader serves both."""
    values = Reread(lambda: _values(path, iter(lines)))
    first = list(islice(values, 2))
    return _table(
        path, _items(path, first[0]) if len(first) == 1 else Reread(lambda: _paged(values))
    )


def _paged(values: Iterable[Any]) -> Iterator[Any]:
    """A line may hold a whole page of records."""
    for value in values:
        is_page = isinstance(value, list) and value and all(isinstance(v, dict) for v in value)
        yield from value if is_page else [value]


def read_parquet(path: Path) -> Table:
    source = Source(path)
    return _table(path, Reread(lambda: _parquet_records(source)))


def _table(path: Path, items: Iterable[Any]) -> Table:
    def records() -> Iterator[dict[str, Any]]:
        return (_flat(item) if isinstance(item, dict) else {"text": item} for item in items)

    return from_records(path, Reread(records))


def _parquet_records(source: Source) -> Iterator[dict[str, Any]]:
    try:
        import pyarrow.parquet
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"{source.path} is a Parquet file, which needs the package pyarrow. Run "
            "`pip install pyarrow`, or `pipx inject tan-ntm-tf pyarrow`, or save the file as CSV."
        ) from error

    with source.open() as file, ExitStack() as stack:
        if isinstance(file, GzipFile):  # which would unpack from its start at every seek back
            packed, file = file, stack.enter_context(TemporaryFile())
            shutil.copyfileobj(packed, file)
        try:
            # Without these options, a whole row group or file is read ahead.
            parquet = pyarrow.parquet.ParquetFile(file, buffer_size=2**16, pre_buffer=False)
            groups = map(parquet.metadata.row_group, range(parquet.num_row_groups))
            unpacked = sum(group.total_byte_size for group in groups)
            require_plausible_size(source.path, unpacked, source.path.stat().st_size)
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
        if len(text) - position > 2 * MAX_JSON:
            raise TanNtmError(f"{path} has a JSON value that is too large. Save it as JSON Lines.")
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


def _items(path: Path, value: Any) -> list[Any]:
    """The documents of one JSON value: a list, a wrapper around some, or pandas's columns."""
    if not isinstance(value, dict):
        return [*_paged(value)] if isinstance(value, list) else [value]
    parts = list(value.values())
    rows = value.get("data") if isinstance(value.get("columns"), list) else None
    if isinstance(rows, list) and all(isinstance(row, list) for row in rows):
        return [dict(zip(map(str, value["columns"]), row, strict=False)) for row in rows]
    if parts and all(isinstance(part, dict) for part in parts):
        if all(map(str.isdecimal, parts[0])):
            return [{name: column.get(row) for name, column in value.items()} for row in parts[0]]
        are_alike = len(parts) > 1 and parts[0].keys() & parts[1].keys()
        if (are_alike and _has_prose(parts)) or not _lists(value):
            return [{"key": name, **record} for name, record in value.items()]

    lists = _lists(value)
    has_records = any(isinstance(items[0], dict) for items in lists.values())
    lengths = [len(part) if isinstance(part, list) else 0 for part in parts]
    if lists and not has_records and len(set(lengths)) == 1 and lengths[0]:  # columns
        return [dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True)]
    wordy = {name: items for name, items in lists.items() if _has_prose(items)}
    if not (has_records or wordy or max(lengths, default=0) > len(parts)):
        return [value]  # one record
    return _joined(path, wordy or lists)


def _lists(value: dict[str, Any], prefix: str = "") -> dict[str, list[Any]]:
    """Those that are not empty, by their path through any wrappers."""
    found: dict[str, list[Any]] = {}
    for name, part in value.items():
        if isinstance(part, dict):
            found |= _lists(part, f"{prefix}{name}.")
        elif isinstance(part, list) and part:
            found[prefix + name] = part
    return found


def _has_prose(items: list[Any]) -> bool:
    records = (_flat(item) if isinstance(item, dict) else {"": item} for item in items[:100])
    texts = (cell for record in records for cell in record.values() if isinstance(cell, str))
    return any(text.count(" ") > 1 or UNSPACED.search(text) for text in texts)


def _joined(path: Path, lists: dict[str, list[Any]]) -> list[Any]:
    """Lists of one kind, such as `train` and `test`, are one table. A column names each."""
    if len(lists) == 1:
        return next(iter(lists.values()))
    records = {
        name: [item if isinstance(item, dict) else {"text": item} for item in items]
        for name, items in lists.items()
    }
    fields = [set().union(*items) for items in records.values()]
    if not all(own <= max(fields, key=len) and own - {"id"} for own in fields):
        raise TanNtmError(
            f"{path} has lists of different records: {listed([*lists])}. Save the one that you "
            "want as a file of its own."
        )
    return [{"list": name, **record} for name, items in records.items() for record in items]


def _flat(record: dict[str, Any]) -> dict[str, Any]:
    """`{"review": {"text": …}}` has the column `review.text`."""
    columns = {}
    for name, value in record.items():
        inner = (
            {f"{name}.{k}": v for k, v in value.items()}
            if isinstance(value, dict)
            else {name: _joined_pieces(value)}
        )
        columns.update(inner)
    return columns


def _joined_pieces(value: Any) -> Any:
    """Telegram and other chats give a text as `["It was ", {"type": "bold", "text": "late"}]`."""
    if not isinstance(value, list) or all(isinstance(piece, str) for piece in value):
        return value
    texts: list[Any] = [p.get("text") if isinstance(p, dict) and "type" in p else p for p in value]
    if not all(isinstance(text, str) for text in texts):
        return value
    # Pieces that are all of the type "text" are paragraphs, and others are parts of a sentence.
    are_paragraphs = all(isinstance(piece, dict) and piece["type"] == "text" for piece in value)
    return ("\n" if are_paragraphs else "").join(texts)
