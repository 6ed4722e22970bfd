"""A column of people's codes, in which a cell may have one, several, or the word `none`."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import chain, pairwise
from typing import Any

from tan_ntm_tf.apps.checks import is_missing
from tan_ntm_tf.apps.tags import as_tag_lists
from tan_ntm_tf.sheets.table import Table, key
from tan_ntm_tf.sheets.write import MISSING

NONE = "none"  # the row was read, and has no code
UNCODED = ("", "-1", "-1.0", "-1,0")  # scikit-learn and BERTopic mark a row without a label so
CLEAR_SEPARATORS = (";", "|", "\n")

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
    separator = _separator([cell for cell in cells if isinstance(cell, str)])
    lists = as_tag_lists(cells, separator)
    if separator == ",":
        is_cut = [isinstance(cell, str) and not cell.endswith(("]", ")", "}")) for cell in cells]
        lists = _with_commas_restored(lists, is_cut, whole)

    # An empty list is `none`, unless a program wrote one for every row that nobody has coded.
    empty = sum(cell is not None and not own for cell, own in zip(cells, lists, strict=True))
    return [
        None
        if cell is None or (not own and 2 * empty > len(cells))
        else tuple(code for code in own if key(code) != NONE or NONE in whole)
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
    return [cell] if key(cell) in whole else cell


def _separator(cells: Sequence[str]) -> str:
    """Codes have commas in their names far more often than tags do, so a comma comes last."""
    uses = {mark: sum(mark in cell for cell in cells) for mark in CLEAR_SEPARATORS}
    if any(uses.values()):
        return max(uses, key=uses.__getitem__)
    return " #" if any(cell.startswith("#") and " #" in cell for cell in cells) else ","


def _with_commas_restored(
    lists: Sequence[list[str]], is_cut: Sequence[bool], whole: Collection[str]
) -> list[list[str]]:
    """ "Food, Price" is two codes, but "Cleanliness, tidiness" is one."""
    uses = Counter(key(part) for own in lists for part in own)
    pairs = Counter(pair for own in lists for pair in pairwise(map(key, own)))
    starts = {key(own[0]) for own in lists if own} | {*whole}

    def goes_on(name: str, last: str, part: str) -> bool:
        if any(known.startswith(key(f"{name}, {part}")) for known in whole):
            return True
        never_apart = uses[key(last)] == uses[key(part)] == pairs[key(last), key(part)]
        return key(part) not in starts and (
            never_apart or (name[0].isupper() and part[0].islower())
        )

    restored = []
    for parts, was_cut in zip(lists, is_cut, strict=True):
        codes = parts[:1]
        for last, part in pairwise(parts):
            if was_cut and goes_on(codes[-1], last, part):
                codes[-1] += f", {part}"
            else:
                codes.append(part)
        restored.append(codes)
    return restored
