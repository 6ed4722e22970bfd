"""What `keyphrases score` reads: files with a post a line, or tables with a column of tags."""

import re
from pathlib import Path

from tan_ntm_tf.apps.keywords.columns import matching_rows
from tan_ntm_tf.apps.tags import TAG_NAME, find_separator, read_tags, tags_column
from tan_ntm_tf.cli.keyphrases import GENERATED
from tan_ntm_tf.errors import TanNtmError
from tan_ntm_tf.sheets.lines import Lines, read_text
from tan_ntm_tf.sheets.read import read_table, suffix_of
from tan_ntm_tf.sheets.table import Table, key


def aligned_lines(
    predictions: Path, gold: Path, source: Path | None, encoding: str | None
) -> list[list[str]]:
    """Of each file, a line for each post, with `;` between its phrases."""
    paths = [predictions, gold, *filter(None, [source])]
    tables = [_table(path, encoding) for path in paths]
    if source and tables[2]:
        raise TanNtmError(f"{source} is a table. Give --source one tokenised post a line.")
    columns = [_column(table, is_gold=n > 0) if table else 0 for n, table in enumerate(tables)]
    # One file may have too few lists to show that its commas are within tags, and the other not.
    typed = [(t, c) for t, c in zip(tables, columns, strict=True) if t and not _is_generated(t, c)]
    cells = [cell for table, column in typed for cell in table.texts(column)]
    has_commas_in_tags = any("," in cell and ";" in cell for cell in cells)
    files = [
        _as_lines(table, column, has_commas_in_tags) if table else _lines(path, encoding)
        for path, table, column in zip(paths, tables, columns, strict=True)
    ]
    if tables[0] and tables[1]:
        rows = matching_rows(tables[0], tables[1], (columns[0], columns[1]))
        files[0] = [files[0][row] for row in rows]

    # A blank last line is a post without phrases only if another file has that line.
    filled = [max((n for n, line in enumerate(f, 1) if line.strip()), default=0) for f in files]
    longest = paths[filled.index(max(filled))]
    for path, lines, own in zip(paths, files, filled, strict=True):
        if len(lines) < max(filled):
            raise TanNtmError(
                f"{path} has {len(lines) if own else 0:,} lines, and {longest} has "
                f"{max(filled):,}. Each needs one line for every post, in the same order."
            )
    return [lines[: max(filled)] for lines in files]


def _table(path: Path, encoding: str | None) -> Table | None:
    """A .csv may also be a post a line, but then no header names its tags."""
    suffix = suffix_of(path)
    if suffix in (".csv", ".tsv"):
        names = re.split('[,;" ]', key(next(iter(Lines(path, encoding)), "")))
        is_table = any(map(TAG_NAME.fullmatch, names))
    else:
        is_table = suffix in (".xlsx", ".parquet", ".json", ".jsonl")
    return read_table(path, encoding=encoding, expected=["tags", *GENERATED]) if is_table else None


def _column(table: Table, is_gold: bool) -> int:
    generated = table.find(GENERATED[0]) if {*GENERATED} <= {*table.columns} else None
    if generated is not None and not is_gold:
        return generated
    if (column := tags_column(table, None, "--tags-column", generated)) is None:
        raise TanNtmError(f"{table.source} has no column of tags. Name that column 'tags'.")
    return column


def _is_generated(table: Table, column: int) -> bool:
    return table.columns[column] == GENERATED[0] and GENERATED[1] in table.columns


def _as_lines(table: Table, column: int, has_commas_in_tags: bool) -> list[str]:
    is_misled = has_commas_in_tags and find_separator(table.texts(column)) == ","
    separator = ";" if is_misled or _is_generated(table, column) else None
    return [";".join(tags) for tags in read_tags(table, column, separator)]


def _lines(path: Path, encoding: str | None) -> list[str]:
    return read_text(path, encoding).removesuffix("\n").split("\n")
