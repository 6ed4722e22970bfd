"""A model's table with an added file's rows under it."""

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from tan_ntm_tf.apps.topics.model.fitted import Fitted
from tan_ntm_tf.apps.topics.model.fitted_rows import with_checksums
from tan_ntm_tf.apps.topics.model.results import NetworkOutput
from tan_ntm_tf.apps.topics.model.summary import ReportColumns
from tan_ntm_tf.apps.topics.review.adding import file_name, unseen_rows, with_file
from tan_ntm_tf.apps.topics.storage.editing_in_place import Rows
from tan_ntm_tf.errors import TanNtmError, quietly, say, warn
from tan_ntm_tf.sheets.dates import read_dates
from tan_ntm_tf.sheets.documents import Documents
from tan_ntm_tf.sheets.numbers import read_numbers
from tan_ntm_tf.sheets.table import Cell, Table, key

SOURCE = "source_file"


def added(
    model: Fitted, rows: Rows, new: Documents, date_format: str | None
) -> tuple[Fitted, Rows, NetworkOutput] | None:
    """None if it has all of the `new` rows already."""
    (old, columns), summary = rows, model.summary
    name, start = file_name(summary, new.table.name), len(old.table.rows)
    whole = _appended(old, new, summary.files[0][0], name)
    for column in filter(None, [columns.group_by, columns.date_column, columns.value_column]):
        if key(column) not in map(key, new.table.columns):
            warn(f"{new.table.name} has no column {column!r}, so its rows are blank there.")
    if columns.value_column:
        _match_numbers(whole.table, new.table, columns.value_column)
    if columns.date_column:
        columns = _match_dates(whole.table, new.table, columns, date_format)

    names = _naming_cells(whole, columns, new.table)
    shared = [name for name in old.table.columns if name != SOURCE and _has(new.table, name)]
    others = names or [whole.table.texts(whole.table.find(name)) for name in shared]
    identities = [*zip(whole.texts, *others, strict=True)]
    unseen = unseen_rows(identities[:start], identities[start:], are_named=bool(names))
    if not unseen:
        return None
    if repeated := len(new.table.rows) - len(unseen):
        say(f"The model has {repeated:,} of these rows already, so they are not added again.")
    cells = list(whole.table.rows)
    kept = [*cells[:start], *(cells[start + place] for place in unseen)]
    whole = replace(whole, table=replace(whole.table, rows=kept))

    brought = whole.table.columns[len(old.table.columns) :]
    grown, output = with_file(model, whole.texts, name, brought, is_typed=True)
    columns = replace(columns, delimiter=whole.table.delimiter)
    summary = with_checksums(replace(grown.summary, report_columns=columns), whole)
    return replace(grown, summary=summary), (whole, columns), output


def _appended(old: Documents, new: Documents, first_name: str, name: str) -> Documents:
    """Columns go by their names, and the text goes where the model reads it."""
    names = list(old.table.columns)
    has_source = SOURCE in names
    names += [] if has_source else [SOURCE]
    places, known = {}, {key(own): n for n, own in reversed([*enumerate(names)])}
    is_alike = [*map(key, old.text_columns)] == [*map(key, new.text_columns)]
    for column, own in enumerate(new.table.columns):
        if is_alike or column not in new.text_positions:
            if key(own) not in known:
                known[key(own)] = len(names)
                names.append(own)
            places[known[key(own)]] = column

    more: list[Cell] = [None] * (len(names) - len(old.table.columns))
    if not has_source:
        more[0] = first_name
    rows, source = [[*row, *more] for row in old.table.rows], names.index(SOURCE)
    for row, text in zip(new.table.rows, new.texts, strict=True):
        cells = [row[places[n]] if n in places else None for n in range(len(names))]
        if source not in places:
            cells[source] = name
        for n in () if is_alike else old.text_positions:
            cells[n] = text if n == old.text_positions[0] else None
        rows.append(cells)
    return replace(old, table=replace(old.table, columns=names, rows=rows, headings=()))


def _match_numbers(whole: Table, new: Table, name: str) -> None:
    """The new file may have the other decimal mark."""
    if not _has(new, name):
        return
    numbers, start = read_numbers(new, name), len(whole.rows) - len(new.rows)
    before = _quietly_read(read_numbers, replace(whole, rows=list(whole.rows)[:start]), name)
    written = ["" if number is None else f"{number:.15g}" for number in numbers]
    for cells in (None, written, [own.replace(".", ",") for own in written]):
        _fill(whole, name, cells, start)
        if _quietly_read(read_numbers, whole, name) == [*(before or [None] * start), *numbers]:
            return
    raise TanNtmError(
        f"The numbers in column {name!r} of {new.source} are not written as the model's are. "
        "Give them the same decimal mark."
    )


def _match_dates(
    whole: Table, new: Table, columns: ReportColumns, form: str | None
) -> ReportColumns:
    """If the two files write their dates in different ways, all are written as 2024-12-31."""
    name, start = str(columns.date_column), len(whole.rows) - len(new.rows)
    if not _has(new, name):
        return columns
    old = replace(whole, rows=list(whole.rows)[:start])
    before = _quietly_read(read_dates, old, name, columns.date_format) or [None] * start
    joint = _quietly_read(read_dates, whole, name, columns.date_format)
    own = _quietly_read(read_dates, new, name, form or columns.date_format)
    own = own or _quietly_read(read_dates, new, name, form)
    # One week's dates may be ambiguous by themselves, and then the earlier ones settle them.
    is_settled = not (own or form) and joint and any(joint[start:])
    if joint and joint[:start] == before and (is_settled or joint[start:] == own):
        return columns
    own = own or read_dates(new, name, form)  # which says what is wrong
    say(f"The files write {name!r} in different ways, so the table now has dates like 2024-12-31.")
    is_readable = not columns.date_format and _quietly_read(read_dates, old, name) == before
    dates = [*before, *own][start * is_readable :]
    _fill(whole, name, [day and str(day) for day in dates], start * is_readable)
    return replace(columns, date_format=None)


def _naming_cells(whole: Documents, columns: ReportColumns, new: Table) -> list[Sequence[Hashable]]:
    """The ids and dates that both files have, and then also the groups."""
    table, parts = whole.table, list[Sequence[Hashable]]()
    if whole.id_position is not None and _has(new, table.columns[whole.id_position]):
        parts.append(whole.given_ids)
    if (name := columns.date_column) and _has(new, name):
        parts.append(_quietly_read(read_dates, table, name, columns.date_format) or whole.texts)
    if parts and (name := columns.group_by) and _has(new, name):
        parts.append([*map(key, table.texts(table.find(name)))])
    return parts


def _has(table: Table, name: str) -> bool:
    return key(name) in map(key, table.columns) and any(table.texts(table.find(name)))


def _fill(table: Table, name: str, cells: Sequence[Cell] | None, start: int) -> None:
    """A cell that could not be read keeps what it has."""
    column = table.find(name)
    for row, cell in zip(list(table.rows)[start:], cells or (), strict=False):
        row[column] = cell or row[column]


def _quietly_read(read: Callable[..., list[Any]], *arguments: Any) -> list[Any]:
    """Empty if it cannot be read."""
    with quietly(), suppress(TanNtmError):
        return read(*arguments)
    return []
