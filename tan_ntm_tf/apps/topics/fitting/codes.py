"""A column of people's codes, in which a cell may have one, several, or the word `none`."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import chain, pairwise
from typing import Any

from tan_ntm_tf.apps.checks import is_missing
from tan_ntm_tf.apps.tags import as_tag_lists, is_list
from tan_ntm_tf.sheets.table import Table, key
from tan_ntm_tf.sheets.write import MISSING

NONE = "none"  # the row was read, and has no code
UNCODED = ("", "-1", "-1.0", "-1,0")  # scikit-learn and BERTopic mark a row without a label so
SEPARATOR = re.compile(r"[;|\n]|(?<=\S) (?=#[^\W\d])")  # people use several in one column

Codes = tuple[str, ...] | None  # None if nobody has read the row


def read_codes(table: Table, column: int, names: Collection[str] = ()) -> list[Codes]:
    """From that column, and from any others of its name."""
    columns = []
    for own in table.with_repeats(column):
        cells = (as_label(row[own]).strip() for row in table.rows)
        columns.append(as_codes(["" if cell in MISSING else cell for cell in cells], names))
    rows = ([own for own in row if own is not None] for row in zip(*columns, strict=True))
    return [tuple(chain(*row)) if row else None for row in rows]


def as_codes(given: Iterable[Any], names: Collection[str] = ()) -> list[Codes]:
    """A cell has its codes in any form that the tagger reads. The user's `names` are never cut."""
    whole = {*map(key, names)}
    cells = [_as_cell(cell, whole) for cell in given]
    lists = as_tag_lists(cells, ";")
    parts = _parts([code for own in lists for code in own], whole)
    lists = [[part for code in own for part in parts[code]] for own in lists]

    # An empty list is `none`, unless a program wrote one for every row that nobody has coded.
    empty = sum(cell is not None and not own for cell, own in zip(cells, lists, strict=True))
    return [
        None
        if cell is None or (not own and 2 * empty > len(cells))
        else tuple(code for code in own if key(code).rstrip(".") != NONE or NONE in whole)
        for cell, own in zip(cells, lists, strict=True)
    ]


def as_label(value: Any) -> str:
    """A column with blanks holds its whole numbers as floats."""
    is_whole = isinstance(value, float) and value.is_integer()
    return "" if is_missing(value) else str(int(value) if is_whole else value)


def _as_cell(value: Any, whole: Collection[str]) -> str | list[str] | None:
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return [*map(as_label, sorted(value, key=str) if isinstance(value, set) else value)]
    cell = as_label(value).strip()
    if cell in UNCODED or not cell.strip(",;| "):
        return None
    if key(cell) in whole:
        return [cell]
    return cell if is_list(cell) else SEPARATOR.sub(";", cell)


def _parts(codes: Sequence[str], whole: Collection[str]) -> dict[str, list[str]]:
    """By the other cells, "Food, Price" is two codes, but "Cleanliness, tidiness" is one."""
    cut = {code: [*filter(None, map(str.strip, code.split(",")))] or [code] for code in codes}
    uses = Counter(key(part) for code in codes for part in cut[code])
    pairs = Counter(pair for code in codes for pair in pairwise(map(key, cut[code])))
    starts = {key(own[0]) for own in cut.values()} | {*whole}

    def goes_on(name: str, last: str, part: str) -> bool:
        if any(known.startswith(key(f"{name}, {part}")) for known in whole):
            return True
        never_apart = uses[key(last)] == uses[key(part)] == pairs[key(last), key(part)]
        is_prose = name[0].isupper() and part[0].islower()
        return key(part) not in starts and (never_apart or is_prose)

    def by_slashes(name: str) -> list[str]:
        """Only into codes that are there by themselves, so "Sci/Tech" stays."""
        parts = [part.strip() for part in name.split("/")]
        is_several = len(parts) > 1 and all(
            key(part) in uses or key(part) in whole for part in parts
        )
        return parts if is_several and key(name) not in whole else [name]

    found = {}
    for code, parts in cut.items():
        names = parts[:1]
        for last, part in pairwise(parts):
            names[-1:] = (
                [f"{names[-1]}, {part}"] if goes_on(names[-1], last, part) else [names[-1], part]
            )
        is_one = len(names) == 1 and len(parts) > 1  # and so it keeps its own spacing
        found[code] = [code] if is_one else [part for name in names for part in by_slashes(name)]
    return found
