"""Which of a table's columns hold the text, and which names each row."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from statistics import fmean

from tan_ntm_tf.errors import TanNtmError, warn
from tan_ntm_tf.sheets.lines import mended
from tan_ntm_tf.sheets.table import TEXT_NAME, Table, as_text, key, listed
from tan_ntm_tf.text.segments import UNSPACED

# The title and the abstract of a bibliography's export, and columns by which one is known.
TITLES, ABSTRACTS = ("title", "article title", "document title", "ti"), ("abstract", "ab")
BIBLIOGRAPHIC = {"ty", "pt", "pmid", "source title", "publication title"}


@dataclass(frozen=True)
class Documents:
    """A text and an id for each row of `table`."""

    table: Table
    text_positions: list[int]
    id_position: int | None

    @property
    def text_columns(self) -> list[str]:
        return [self.table.columns[column] for column in self.text_positions]

    def each_text(self, clean: Callable[[str], str] = mended) -> Iterator[str]:
        """Unlike `texts`, this keeps none."""
        for row in self.table.rows:
            yield "\n".join(filter(None, (clean(as_text(row[n])) for n in self.text_positions)))

    @cached_property
    def texts(self) -> list[str]:
        return list(self.each_text())

    @cached_property
    def ids(self) -> list[str]:
        names = self.given_ids or [""] * len(self.table.rows)
        return [name.strip() or f"document {number}" for number, name in enumerate(names, start=1)]

    def first(self, count: int, without: Collection[str] = ()) -> "Documents":
        """So many of its rows, and all but those columns."""
        kept = [n for n, name in enumerate(self.table.columns) if name not in without]
        rows = [[row[n] for n in kept] for row in islice(self.table.rows, count)]
        table = replace(self.table, columns=[self.table.columns[n] for n in kept], rows=rows)
        places = {old: new for new, old in enumerate(kept)}
        named = None if self.id_position is None else places.get(self.id_position)
        return Documents(table, [places[n] for n in self.text_positions], named)

    @property
    def given_ids(self) -> list[str]:
        """Empty if no column has them."""
        return [] if self.id_position is None else self.table.texts(self.id_position)


def find_documents(
    table: Table,
    text_columns: Sequence[str] = (),
    id_column: str | None = None,
    remembered: Sequence[str] = (),
    other_use: int | None = None,
) -> Documents:
    """`remembered` are the text columns of a model's training table.

    `other_use` is a column that is not the text, however wordy it is.
    """
    keys = [key(name) for name in table.columns]
    is_there = [key(name) in keys for name in remembered]
    if text_columns:
        columns = [n for name in text_columns for n in _named(table, name)]
    elif remembered and all(is_there):
        columns = _remembered(table, remembered)
    elif BIBLIOGRAPHIC & {*keys} and {*ABSTRACTS} & {*keys}:
        columns = [table.find(name) for name in (*TITLES, *ABSTRACTS) if name in keys]
    elif any(is_there) or (remembered and not _is_only_text(table)):
        columns = _remembered(table, remembered)
    else:
        columns = table.with_repeats(_obvious_text(table, other_use))
    return Documents(table, [*dict.fromkeys(columns)], id_position(table, id_column))


def id_position(table: Table, given: str | None) -> int | None:
    keys = [key(name) for name in table.columns]
    name = given or next((name for name in ("id", "file") if name in keys), None)
    return table.find(name) if name else None


def _is_only_text(table: Table) -> bool:
    """A folder, or a single column that is named or written as text is."""
    if table.source.is_dir() or len(table.columns) > 1:
        return table.source.is_dir()
    counts = [_words(as_text(row[0])) for row in islice(table.rows, 1000)]
    is_named = TEXT_NAME.fullmatch(key(table.columns[0])) or not any(table.headings)
    return bool(is_named) or fmean([*filter(None, counts)] or [0]) >= 3


def _named(table: Table, name: str) -> list[int]:
    """A number picks one column, and a name all that have it."""
    column = table.find(name)
    return [column] if name.isdecimal() else table.with_repeats(column)


def _remembered(table: Table, names: Sequence[str]) -> list[int]:
    """No other column stands in for them. Of repeated columns, a file may have any number."""
    keys = [key(name) for name in table.columns]
    repeated = {name for name in names if f"{name} (2)" in names}
    wanted = [name for name in names if name.rpartition(" (")[0] not in repeated]
    present = [name for name in wanted if key(name) in keys]
    if not present:
        raise TanNtmError(
            f"The model read its text from {listed(wanted)}, and {table.source} has no such "
            f"column. Give --text-column with one of {listed(table.columns)}."
        )
    if present != wanted:
        warn(f"The model was fitted on {listed(wanted)}. Name all such columns with --text-column.")
    found = (_named(table, name) if name in repeated else [table.find(name)] for name in present)
    return [column for columns in found for column in columns]


def _obvious_text(table: Table, other_use: int | None) -> int:
    """The one that is named `text`, is far wordier than the rest, or is wordy and aptly named."""
    keys = [key(name) for name in table.columns]
    sample = islice(table.rows, 0, None, max(1, len(table.rows) // 1000))
    counts = [[_words(as_text(cell)) for cell in row] for row in sample]
    words = [fmean(column) for column in zip(*counts, strict=True)]
    for column in [] if other_use is None else table.with_repeats(other_use):
        words[column] = 0
    if "text" in keys and words[keys.index("text")]:
        return keys.index("text")
    wordy = [n for n, count in enumerate(words) if count > max(words) / 2.5]
    named = [n for n in wordy if TEXT_NAME.fullmatch(keys[n])]
    for candidates in (wordy, named, [n for n in range(len(keys)) if other_use is None]):
        if len(candidates) == 1:
            return candidates[0]
    raise TanNtmError(
        f"It is not obvious which column of {table.source} has the text. Give --text-column with "
        f"one of {listed(table.columns)}, or repeat it to join several."
    )


def _words(text: str) -> int:
    start = text[:2000]
    return (
        sum(word[0].isalpha() and not word[-1].isdigit() for word in start.split())
        + sum(map(len, UNSPACED.findall(start))) // 2
    )
