"""Files whose quotation marks are not CSV's: stray, undoubled or escaped with a backslash."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, islice, tee
from pathlib import Path
from typing import Any

from tan_ntm_tf.errors import TanNtmError
from tan_ntm_tf.sheets.header import HEAD, find_header
from tan_ntm_tf.sheets.table import Cell, Reread, extent, is_fence

Grid = Iterable[list[Cell]]

MANY_LINES = 10


def despite_quotes(lines: Iterable[str], delimiter: str, width: int) -> Grid | None:
    """The first reading in which every row has `width` cells."""
    reader = partial(csv.reader, delimiter=delimiter, strict=True)
    # Many programs write TSV without quoting.
    is_bare = delimiter == "\t" and not next(iter(lines)).startswith('"')

    def fits(row: list[Cell]) -> bool:
        """A tab is in no text, so there a row may leave off its last cells."""
        return extent(row) <= width and len(row) >= (min(2, width) if is_bare else width)

    readings = (
        lambda: reader(lines, skipinitialspace=True),
        lambda: reader(lines, escapechar="\\") if any('\\"' in line for line in lines) else (),
        lambda: (_one_line(line, delimiter, width, is_bare) for line in lines),
        lambda: reader(_doubled(line, delimiter) for line in lines),
    )
    for read in readings[bool(swallows_rows(lines, delimiter, width)) * 2 :]:
        grid: Reread[Any] = Reread(read)
        with suppress(csv.Error):
            rows = (row for row in grid if extent(row) and not is_fence(row))
            head = list(islice(rows, HEAD))
            if head and all(map(fits, chain(head[find_header(head) :], rows))):
                return grid
    return None


def swallows_rows(lines: Iterable[str], delimiter: str, width: int) -> bool:
    """Whether every cell that spans lines is made of whole rows, as between two stray marks.

    In prose a space follows a comma, and a single line break may well be chance.
    """

    def is_row(line: str) -> bool:
        is_prose = delimiter != "\t" and f"{delimiter} " in line
        return line.count(delimiter) == width - 1 and not is_prose

    def is_short_row(line: str) -> bool:
        return delimiter == "\t" and 0 < line.strip().count("\t") < width and line[0] != "\t"

    def are_rows(span: list[str]) -> bool:
        first, *inner, last = span
        if not inner:
            return delimiter == "\t" and is_row(first) and is_row(last)
        is_one_cell = not any('"' in line for line in inner)
        return is_one_cell and all(is_row(line) or is_short_row(line) for line in [*inner, last])

    found = False
    with suppress(csv.Error):
        for span in (span for span in _spans(lines, delimiter) if "".join(span[1:]).strip()):
            if not are_rows([span[0], *filter(str.strip, span[1:])]):
                return False
            found = True
    return found


def single_column(source: Path, lines: Iterable[str]) -> Grid:
    """Quoted where a program wrote it, and with bare commas and marks where a person did."""
    quoted: Reread[Any] = Reread(lambda: csv.reader(lines, delimiter="\x1f", strict=True))
    try:
        len(quoted)  # reads it through
    except csv.Error:
        is_quoted = False
    else:
        is_quoted = not _has_stray_pair(source, lines)
    return quoted if is_quoted else Reread(lambda: (_one_cell(line) for line in lines))


def _has_stray_pair(source: Path, lines: Iterable[str]) -> bool:
    """Whether the only quoted cell is a run of lines, among commas that a program would quote."""
    quoted, line, rows, has_bare_comma = [], 1, 0, False
    for span in _spans(lines, "\x1f"):
        if span[0].startswith('"'):
            quoted.append((line, span))
            if len(quoted) > 1:
                return False
        else:
            rows, has_bare_comma = rows + 1, has_bare_comma or "," in span[0]
        line += len(span)
    first, span = quoted[0] if quoted else (0, [])
    if (
        len(span) > MANY_LINES
        and rows > MANY_LINES
        and not has_bare_comma
        and all(map(str.strip, span))
    ):
        raise TanNtmError(
            f"Lines {first} to {first + len(span) - 1} of {source} are one quoted cell, or rows "
            "between two stray marks. For a row a line, name it .txt; or else save it as xlsx."
        )
    return len(span) > 1 and has_bare_comma


def _one_cell(line: str) -> list[Cell]:
    return [*_one_line(line, "\x1f", 1, is_bare=False)] if line.strip("\r\n") else []


def _spans(lines: Iterable[str], delimiter: str) -> Iterator[list[str]]:
    """The lines of each row, as CSV reads them."""
    ahead, behind = tee(lines)
    reader, done = csv.reader(ahead, delimiter=delimiter), 0
    for _ in reader:
        yield list(islice(behind, reader.line_num - done))
        done = reader.line_num


def _one_line(line: str, delimiter: str, width: int, is_bare: bool) -> Sequence[str]:
    bare = line.rstrip("\r\n").split(delimiter)
    if '"' in line and not (is_bare and extent(bare) <= width):
        for text in (line, _doubled(line, delimiter)):
            with suppress(csv.Error):
                if len(row := next(csv.reader([text], delimiter=delimiter, strict=True))) == width:
                    return row
    return bare


def _doubled(line: str, delimiter: str) -> str:
    """A mark ends its cell only before a delimiter that no space follows, or the line's end."""

    def mended(run: re.Match[str]) -> str:
        after = line[run.end() : run.end() + 2]
        opens = run.start() == 0 or line[run.start() - 1] == delimiter
        closes = not after.strip("\r\n") or (after[0] == delimiter and after[1:] != " ")
        inside = len(run[0]) - opens - closes
        return run[0] + '"' if inside > 0 and inside % 2 else run[0]

    return re.sub('"+', mended, line)
