"""Which of a table's columns hold the keywords, and the title that goes before the text."""

import re
from collections.abc import Sequence

from tan_ntm_tf.errors import TanNtmError
from tan_ntm_tf.tables.documents import find_documents
from tan_ntm_tf.tables.table import Table, key, listed

ADDED = ("keywords", "keyword_scores")  # by `extract`
KEYWORDS = r"(key[ _-]?(word|phrase)|tag)s?|(schlag|stich|schlüssel)(wort|worte|wörter)"
TITLE = re.compile(r"title|titel|headline|überschrift|titre|título")


def keyword_column(table: Table, given: str | None, is_gold: bool = True) -> int | None:
    """In a table that `extract` wrote, the gold ones are those that its input had."""
    if given:
        return table.find(given)
    names = dict(enumerate(map(key, table.columns)))
    if is_gold and ADDED[1] in table.columns:
        names = {n: name for n, name in names.items() if name != ADDED[0]}
    exact = [n for n, name in names.items() if name == ADDED[0]]
    loose = [n for n, name in names.items() if re.fullmatch(rf"(.*[ _-])?({KEYWORDS})", name)]
    if len(found := exact or loose) > 1:
        raise TanNtmError(
            f"It is not obvious which column of {table.source} has the keywords. Give "
            f"{_flag(is_gold)} with one of {listed([table.columns[n] for n in found])}."
        )
    return found[0] if found else None


def required_keyword_column(table: Table, given: str | None, is_gold: bool) -> int:
    if (column := keyword_column(table, given, is_gold)) is None:
        raise TanNtmError(
            f"{table.source} has no column named like keywords. Give {_flag(is_gold)} with one "
            f"of {listed(table.columns)}."
        )
    return column


def text_columns(table: Table, keywords: int | None, remembered: Sequence[str] = ()) -> list[str]:
    """The title, if there is one, and the text."""
    found = find_documents(table, remembered=remembered, other_use=keywords).text_columns
    if [*map(key, found)] == [*map(key, remembered)]:
        return found
    titles = [name for name in table.columns if TITLE.fullmatch(key(name)) and name not in found]
    return [*titles[:1], *found]


def _flag(is_gold: bool) -> str:
    return "--keyword-column" if is_gold else "--predicted-column"
