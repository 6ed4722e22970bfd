"""Which of a table's columns hold the keywords, and the title that goes before the text."""

import re
from collections.abc import Sequence

from tan_ntm_tf.errors import TanNtmError
from tan_ntm_tf.tables.documents import find_documents
from tan_ntm_tf.tables.table import Table, key, listed

ADDED = ("keywords", "keyword_scores")  # by `extract`
KEYWORDS = re.compile(  # not "Tag", which is German for a day
    r"(.*[ _-])?(key[ _-]?(word|phrase)s?|tags|(schlag|stich|schlüssel)(wort|wörter)(e|ketten?)?)"
    r"( \(.*\))?"
)
TITLE = re.compile(r"title|titel|headline|überschrift|titre|título")


def keyword_column(table: Table, given: str | None, is_gold: bool = True) -> int | None:
    """In a table that `extract` wrote, the gold ones are those that its input had."""
    if given:
        return table.find(given)
    names = dict(enumerate(map(key, table.columns)))
    if was_extracted(table):
        added = table.find(ADDED[0])
        if not is_gold:
            return added
        del names[added]
    exact = [n for n, name in names.items() if name == ADDED[0]]
    loose = [n for n, name in names.items() if KEYWORDS.fullmatch(name)]
    if len(found := exact or loose) > 1:
        raise TanNtmError(
            f"It is not obvious which column of {table.source} has the keywords. Give "
            f"{_flag(is_gold)} with one of {listed([table.columns[n] for n in found])}."
        )
    return found[0] if found else None


def was_extracted(table: Table) -> bool:
    return set(ADDED) <= set(table.columns)


def matching_rows(predicted: Table, gold: Table, columns: tuple[int, int]) -> list[int]:
    """Each gold row's row in `predicted`, by what else both tables hold. One may be sorted anew."""
    if len(predicted.rows) != len(gold.rows):
        raise TanNtmError(
            f"{predicted.source} has {len(predicted.rows):,} rows, and {gold.source} has "
            f"{len(gold.rows):,}. Each needs a row for every document, with an id so that none is "
            "blank."
        )
    names = set(predicted.columns) & set(gold.columns)
    names -= {predicted.columns[columns[0]], gold.columns[columns[1]]}
    pairs = [[table.texts(table.find(name)) for table in (predicted, gold)] for name in names]
    shared = [pair for pair in pairs if sorted(pair[0]) == sorted(pair[1])]
    ours, theirs = (
        sorted(range(len(gold.rows)), key=lambda row: [pair[side][row] for pair in shared])
        for side in (0, 1)
    )
    return [row for _, row in sorted(zip(theirs, ours, strict=True))]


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
