"""What a user knows before a fit, checked: seeds, coded rows, or an earlier model."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tan_ntm_tf.apps.checks import MAX_TOPICS, is_missing
from tan_ntm_tf.apps.topics.model.settings import TopicSettings
from tan_ntm_tf.apps.topics.model.summary import checked_name
from tan_ntm_tf.errors import EmptyFileError, InputError
from tan_ntm_tf.sheets.read import open_table
from tan_ntm_tf.sheets.table import Table, key
from tan_ntm_tf.sheets.write import MISSING

if TYPE_CHECKING:
    from tan_ntm_tf.apps.topics.model.fitted import Fitted

MAX_WORDS = 10_000  # characters of a seed's words
UNCODED = ("-1", "-1.0", "-1,0")  # as scikit-learn and BERTopic mark a row without a label


@dataclass(frozen=True, eq=False)
class Known:
    """`seeds` has each name's words, and `labels` each document's name, which may be blank."""

    seeds: Mapping[str, str] = field(default_factory=dict)
    labels: Sequence[str] = ()
    earlier: "Fitted | None" = None

    @cached_property
    def names(self) -> list[str]:
        """The seeds, and then the other labels as they come. Case and spacing do not count."""
        spellings: dict[str, str] = {}
        for name in dict.fromkeys([*self.seeds, *self.labels]):
            if name.strip():
                spellings.setdefault(key(name), checked_name(name, "each label"))
        return list(spellings.values())

    def label_numbers(self, documents: int) -> list[int]:
        numbers = {key(name): number for number, name in enumerate(self.names)}
        return [numbers.get(key(label), -1) for label in self.labels] or [-1] * documents

    def require_usable(self, settings: TopicSettings, documents: int) -> None:
        if self.labels and len(self.labels) != documents:
            raise InputError(
                f"There are {documents:,} documents and {len(self.labels):,} labels. Give None for "
                "a document without one."
            )
        if self.labels and not any(map(str.strip, self.labels)):
            raise InputError("No row has a label. Code some rows, or fit without labels.")
        if len(self.names) > MAX_TOPICS:
            raise InputError(
                f"There are {len(self.names):,} different seeds and labels, and the limit is "
                f"{MAX_TOPICS}. Check that these are the categories."
            )
        if len(self.names) > (settings.n_topics or MAX_TOPICS):
            raise InputError(
                f"There are {len(self.names)} seeds and labels, and {settings.n_topics} topics in "
                "all. Ask for more topics, or leave their number out."
            )
        if self.earlier and self.names:
            raise InputError("Start from an earlier model or from seeds and labels, not from both.")
        if self.description and settings.preset == "paper":
            raise InputError("The paper's model cannot be steered. Leave out the preset.")

    @property
    def description(self) -> str:
        coded = sum(bool(label.strip()) for label in self.labels)
        parts = {
            f"{len(self.seeds)} seed{'s' * (len(self.seeds) > 1)}": self.seeds,
            f"{coded:,} coded row{'s' * (coded > 1)}": coded,
            "an earlier model": self.earlier,
        }
        return " and ".join(part for part, is_there in parts.items() if is_there)


def as_seeds(given: Any) -> dict[str, str]:
    """From a codebook's path or data frame, a list of names, or a mapping from names to words."""
    if given is None:
        return {}
    if isinstance(given, str | os.PathLike):
        pairs = []
        with suppress(EmptyFileError):
            table = open_table(Path(given).expanduser(), expected=["name"]).loaded()
            pairs = _pairs(table.columns, table.rows, str(given))
    elif hasattr(given, "columns"):
        pairs = _pairs([*map(str, given.columns)], given.to_numpy().tolist(), "The codebook")
    elif isinstance(given, Iterable):
        pairs = [*given.items()] if isinstance(given, Mapping) else [(name, "") for name in given]
    else:
        raise InputError("seeds must be a codebook, a list of names, or a dict of names and words.")

    seeds: dict[str, str] = {}
    taken = set()
    for number, (name, words) in enumerate(pairs, start=1):
        name = checked_name(name, f"seed {number}")
        if key(name) in taken:
            raise InputError(f"Two seeds are named {name!r}. Join them, or rename one.")
        taken.add(key(name))
        is_list = isinstance(words, Iterable) and not isinstance(words, str)
        seeds[name] = (", ".join(map(str, words)) if is_list else as_label(words))[:MAX_WORDS]
    if not seeds:
        raise InputError("The codebook is empty. Give a name for each topic that you expect.")
    return seeds


def read_labels(table: Table, column: int) -> list[str]:
    labels = (as_label(row[column]).strip() for row in table.rows)
    return ["" if label in MISSING or label in UNCODED else label for label in labels]


def as_label(value: Any) -> str:
    """A column with blanks holds its whole numbers as floats."""
    is_whole = isinstance(value, float) and value.is_integer()
    return "" if is_missing(value) else str(int(value) if is_whole else value)


def _pairs(columns: Sequence[str], rows: Iterable[Any], source: str) -> list[tuple[Any, Any]]:
    keys = [*map(key, columns)]
    if "name" not in keys:
        raise InputError(
            f"{source} has no column 'name'. Give it that header, with a row for each topic. A "
            "column 'words' may describe them."
        )
    worded = [n for n, name in enumerate(keys) if name in ("words", "keywords", "description")]
    pairs = (
        (
            as_label(row[keys.index("name")]),
            ", ".join(filter(None, (as_label(row[n]) for n in worded))),
        )
        for row in rows
    )
    return [pair for pair in pairs if "".join(pair).strip()]
