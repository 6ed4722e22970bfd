"""A column of tags or keywords, in the ways that people name and write one."""

import ast
import csv
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

from tan_ntm_tf.apps.checks import as_texts
from tan_ntm_tf.errors import InputError, TanNtmError
from tan_ntm_tf.sheets.table import Table, key, listed
from tan_ntm_tf.text.entities import unescape

SEPARATORS = ("><", ";", "|", "\n", ",", " #")  # the likeliest first
BRACKETED = re.compile(
    r"(?:array\()?\[(.*)\](?:,\s*dtype=[^)]*)?\)?|\{(.*)\}|c?\((\s*['\"].*|)\)", re.DOTALL
)
QUOTED = re.compile(r"""(?<!\w)(?:'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")""")
TAG_NAME = re.compile(
    r"(.*[ _-])?(key[ _-]?(word|phrase)s?|tags|(schlag|stich|schlüssel)(wort|wörter)(e|ketten?)?)"
    r"( \(.*\))?"
)
# A tagger may learn these, but they are seldom keywords: "Tag" is German for a day.
VAGUE_NAME = re.compile(r"(.*[ _-])?(tag|hashtags?|labels?)")


def find_separator(cells: Sequence[str]) -> str:
    """The one that most cells have. Lists have their own."""
    plain = [cell for cell in cells if _as_list(cell) is None]
    uses = {separator: sum(separator in cell.strip() for cell in plain) for separator in SEPARATORS}
    uses[","] //= 5 if uses[";"] or uses["|"] else 1  # it is also in names, as in "Mann, Thomas"
    return max(SEPARATORS, key=uses.__getitem__) if any(uses.values()) else ";"


def as_tag_lists(column: Any, separator: str | None = None) -> list[list[str]]:
    """From lists of tags, or strings of them. A missing value has none."""
    if isinstance(column, str | bytes | Mapping) or not isinstance(column, Iterable):
        raise InputError(f"Pass each post's tags in a list, not a single {type(column).__name__}.")
    if hasattr(column, "columns"):  # iterating over a data frame would give its columns' names
        if len(column.columns) != 1:
            raise InputError(
                f"This table has {len(column.columns)} columns. Pass that of the tags."
            )
        frame: Any = column
        column = frame[frame.columns[0]]
    cells = [unescape(cell) if isinstance(cell, str) else cell for cell in column]
    separator = separator or find_separator([cell for cell in cells if isinstance(cell, str)])

    def tags(cell: Any) -> list[str]:
        if isinstance(cell, str) and (listed := _as_list(cell)) is not None:
            cell = listed
        elif isinstance(cell, str):
            bracketed = re.fullmatch(r"\s*<(.*)>\s*", cell, re.DOTALL)
            cell = bracketed[1].split("><") if bracketed else cell.split(separator)
        written = as_texts(cell if isinstance(cell, Iterable) else [cell])
        tidy = (" ".join(tag.split()).removeprefix("#") for tag in written)
        return [tag.encode(errors="replace").decode() for tag in dict.fromkeys(tidy) if tag]

    return [*map(tags, cells)]


def read_tags(table: Table, column: int, separator: str | None) -> list[list[str]]:
    """From that column, and from any others of its name."""
    columns = (as_tag_lists(table.texts(n), separator) for n in table.with_repeats(column))
    return [list(dict.fromkeys(chain(*lists))) for lists in zip(*columns, strict=True)]


def is_list(cell: str) -> bool:
    return _as_list(cell) is not None


def _as_list(cell: str) -> list[Any] | None:
    """As JSON, Python, NumPy, R and PostgreSQL write one."""
    if not (match := BRACKETED.fullmatch(cell.strip())):
        return None
    inside = next(group for group in match.groups() if group is not None)
    quoted = QUOTED.findall(inside)
    if quoted and not QUOTED.sub("", inside).strip(", \r\n"):
        # Python would join NumPy's `'a' 'b'` into one string, so each is read by itself.
        with suppress(ValueError, SyntaxError):
            return [
                json.loads(s) if s[0] == '"' and "\\u" in s else ast.literal_eval(s) for s in quoted
            ]
    if re.search(r"[\]})].*[\[{(]", QUOTED.sub("", inside), re.DOTALL):
        return None  # tags that each have brackets
    items = next(csv.reader([" ".join(inside.split())], skipinitialspace=True, escapechar="\\"), [])
    if len(items) == 1 and not quoted:
        items = re.split("[;|]", items[0])
    return [item.strip("'") for item in items if item not in ("NULL", "null", "None", "nan")]


def tags_column(
    table: Table,
    given: str | None,
    flag: str,
    passed_over: int | None = None,
) -> int | None:
    """That which the user has `given` after `flag`, or else the one with such a name."""
    if given:
        return table.find(given)
    names = {n: key(name) for n, name in enumerate(table.columns) if n != passed_over}
    for column in list(names):
        for repeat in table.with_repeats(column)[1:]:
            names.pop(repeat, None)
    patterns = [re.compile(_kind(flag)), TAG_NAME]
    if _kind(flag) == "tags":
        patterns.append(VAGUE_NAME)
    for pattern in patterns:
        found = [n for n, name in names.items() if pattern.fullmatch(name)]
        if len(found) > 1:
            raise _not_obvious(table, flag, [table.columns[n] for n in found])
        if found:
            return found[0]
    return None


def required_tags_column(
    table: Table, given: str | None, flag: str, passed_over: int | None = None
) -> int:
    if (column := tags_column(table, given, flag, passed_over)) is None:
        raise _not_obvious(table, flag, table.columns)
    return column


def _kind(flag: str) -> str:
    return "tags" if flag == "--tags-column" else "keywords"


def _not_obvious(table: Table, flag: str, choices: Sequence[str]) -> TanNtmError:
    return TanNtmError(
        f"It is not obvious which column of {table.source} has the {_kind(flag)}. Give {flag} "
        f"with one of {listed(choices)}."
    )
