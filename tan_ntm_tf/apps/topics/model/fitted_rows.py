"""Telling whether a table has exactly the rows that a model was fitted on.

A model keeps no document. It keeps one checksum of all the texts, and one of each column that
its report reads. Numbers and dates are compared by their values, since a spreadsheet respells them.
"""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from tan_ntm_tf.apps.topics.model.summary import ReportColumns, TopicSummary
from tan_ntm_tf.errors import TanNtmError, quietly
from tan_ntm_tf.sheets.dates import read_dates
from tan_ntm_tf.sheets.documents import Documents, find_documents, id_position
from tan_ntm_tf.sheets.lines import mended
from tan_ntm_tf.sheets.numbers import read_numbers
from tan_ntm_tf.sheets.table import Table, as_text, key
from tan_ntm_tf.sheets.write import without_apostrophe

FIELDS = ("id_column", "group_by", "date_column", "value_column")


class NotFittedRowsError(Exception):
    """Its message says how the table differs, as in "it has 12 rows"."""


def checksum_of(values: Iterable[object]) -> str:
    digest = hashlib.sha256()
    for value in values:
        digest.update(f"{value!a}\n".encode())
    return digest.hexdigest()[:16]


def text_checksums(texts: Iterable[str]) -> dict[str, str]:
    return {"text": checksum_of(map(mended, texts))}


def with_checksums(summary: TopicSummary, documents: Documents) -> TopicSummary:
    """Of the columns that `summary` names and the table can supply."""
    table, columns = documents.table, summary.report_columns
    if documents.id_position is not None:
        columns = replace(columns, id_column=table.columns[documents.id_position])
    checksums, used = text_checksums(documents.texts), list(documents.text_positions)
    for field in FIELDS:
        if name := getattr(columns, field):
            with suppress(TanNtmError):
                checksums[field] = _checksum(table, field, columns)
                used.append(table.find(name))
    apostrophes = {
        table.columns[column]: rows for column in used if (rows := _own_apostrophes(table, column))
    }
    return replace(summary, report_columns=columns, checksums=checksums, apostrophes=apostrophes)


def fitted_documents(table: Table, summary: TopicSummary) -> tuple[Documents, ReportColumns]:
    """The table's documents, and how to read its other columns as the fit did.

    A model of format 1 or 2 has no checksums, so only its rows and columns can be counted.
    """
    if len(table.rows) != summary.documents:
        raise NotFittedRowsError(f"it has {len(table.rows):,} rows, not {summary.documents:,}")
    columns = summary.report_columns
    checked = [field for field in FIELDS if field in summary.checksums or not summary.checksums]
    named = [name for field in checked if (name := getattr(columns, field))]
    for name in [*summary.text_columns, *named]:
        if name not in table.columns:
            raise NotFittedRowsError(f"it has no column {name!r}")
    documents = _with_fitted_texts(table, summary)
    if ";" in (table.delimiter, columns.delimiter):  # which goes with decimal commas
        table = replace(table, delimiter=";")
    for field in (field for field in FIELDS if field in summary.checksums):
        table, columns = _as_fitted(table, columns, field, summary.checksums[field])
    return replace(documents, table=table), columns


def _with_fitted_texts(table: Table, summary: TopicSummary) -> Documents:
    """A model that was fitted in Python names no column, so any may be the one."""
    id_column, wanted = summary.report_columns.id_column, summary.checksums.get("text")
    if summary.text_columns:
        choices = [[*map(table.columns.index, summary.text_columns)]]
    elif wanted:
        choices = [[column] for column in range(len(table.columns))]
    else:
        try:
            return find_documents(table, id_column=id_column)
        except TanNtmError as error:
            raise NotFittedRowsError("no column is clearly the text") from error
    for positions in choices:
        documents = Documents(table, positions, id_position(table, id_column))
        if wanted in (None, text_checksums(documents.texts)["text"]):
            return documents
    raise NotFittedRowsError("its texts have been changed or sorted")


def _as_fitted(
    table: Table, columns: ReportColumns, field: str, wanted: str
) -> tuple[Table, ReportColumns]:
    """With the decimal mark, or the form of dates, under which a column has its fitted values."""
    for reading in _readings(table, columns, field):
        with suppress(TanNtmError):
            if _checksum(reading[0], field, reading[1]) == wanted:
                return reading
    raise NotFittedRowsError(f"its column {getattr(columns, field)!r} has been changed")


def _readings(
    table: Table, columns: ReportColumns, field: str
) -> Iterator[tuple[Table, ReportColumns]]:
    yield table, columns
    if field == "value_column":
        yield replace(table, delimiter="," if table.delimiter == ";" else ";"), columns
    if field == "date_column":
        for form in (None, "%d/%m/%Y", "%m/%d/%Y", "%d/%m/%y", "%m/%d/%y", "%d.%m.%y"):
            yield table, replace(columns, date_format=form)


def _checksum(table: Table, field: str, columns: ReportColumns) -> str:
    name = getattr(columns, field)
    with quietly():  # the report warns of bad cells
        if field == "date_column":
            return checksum_of(map(str, read_dates(table, name, columns.date_format)))
        if field == "value_column":
            numbers = read_numbers(table, name)
            return checksum_of(number and f"{number:.9g}" for number in numbers)
    cells = table.texts(table.find(name))
    return checksum_of(map(key, cells) if field == "group_by" else cells)  # TRUE is True


def _own_apostrophes(table: Table, column: int) -> list[int]:
    """The rows whose cell starts with an apostrophe that would pass for one of ours."""
    cells = (as_text(row[column]) for row in table.rows)
    return [number for number, cell in enumerate(cells) if without_apostrophe(cell) != cell]
