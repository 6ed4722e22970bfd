"""Choosing a table's rows by their cells."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from tan_ntm_tf.errors import TanNtmError
from tan_ntm_tf.sheets.table import Table, key, listed
from tan_ntm_tf.text.entities import unescape


def rows_where(table: Table, conditions: Sequence[str]) -> list[int] | None:
    """Each is COLUMN=VALUE. A row needs one value of each column. None if none is given."""
    wanted = defaultdict(list)
    for condition in conditions:
        name, sign, value = condition.partition("=")
        if not (sign and name.strip()):
            raise TanNtmError(f"Cannot read --where {condition!r}. Write it as --where rating=1.")
        wanted[table.find(name.strip())].append(value)

    rows = list(range(len(table.rows)))
    for column, values in wanted.items():
        cells = table.texts(column)
        plain = {cell: _plain(cell) for cell in {*cells}}
        for value in values:
            if _plain(value) not in plain.values():
                commonest = [cell for cell, _ in Counter(cells).most_common(8)]
                raise TanNtmError(
                    f"No row of {table.source} has {value[:60]!r} in column "
                    f"{table.columns[column]!r}. Its commonest values are {listed(commonest)}."
                )
        allowed = {*map(_plain, values)}
        rows = [row for row in rows if plain[cells[row]] in allowed]
    if not rows:
        raise TanNtmError(f"No row of {table.source} meets every --where. Leave one out.")
    return rows if wanted else None


def _plain(cell: str) -> str:
    """Case and spacing do not count, and 1.0 is 1."""
    text = key(unescape(cell))
    if number := re.fullmatch(r"(-?\d+)[.,](\d\d?)", text):
        return f"{number[1]}.{number[2]}".rstrip("0").removesuffix(".")
    return text
