"""What a user knows before a fit, checked: seeds, coded rows, or an earlier model."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property
from itertools import chain
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from tan_ntm_tf.apps.checks import MAX_TOPICS
from tan_ntm_tf.apps.topics.fitting.codes import Codes, as_label
from tan_ntm_tf.apps.topics.model.settings import TopicSettings
from tan_ntm_tf.apps.topics.model.summary import checked_name
from tan_ntm_tf.errors import EmptyFileError, InputError, plural
from tan_ntm_tf.sheets.read import open_table
from tan_ntm_tf.sheets.table import key
from tan_ntm_tf.sheets.write import without_apostrophe

if TYPE_CHECKING:
    from tan_ntm_tf.apps.topics.model.fitted import Fitted

MAX_WORDS = 10_000  # characters of a seed's words
MOSTLY = 0.85  # of the coded rows


@dataclass(frozen=True, eq=False)
class Known:
    """`seeds` has each name's words. `codes` is empty, or has an entry for each document."""

    seeds: Mapping[str, str] = field(default_factory=dict)
    codes: Sequence[Codes] = ()
    earlier: "Fitted | None" = None

    @cached_property
    def names(self) -> list[str]:
        """The seeds, and then the other codes as they come. Case and spacing do not count."""
        spellings: dict[str, str] = {}
        for name in dict.fromkeys(chain(self.seeds, *filter(None, self.codes))):
            spellings.setdefault(key(name), checked_name(name, "each label"))
        return list(spellings.values())

    @property
    def has_several(self) -> bool:
        """Whether some coded row has several codes or none, so that the codes are of mentions."""
        return self._with_one_code < 1

    @property
    def often_has_several(self) -> bool:
        return self._with_one_code < MOSTLY

    @cached_property
    def _with_one_code(self) -> float:
        return fmean([len({*map(key, own)}) == 1 for own in self.codes if own is not None] or [1])

    @cached_property
    def coded_rows(self) -> NDArray[np.int64]:
        return np.flatnonzero([own is not None for own in self.codes])

    def coded(self, rows: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
        """The places in `rows` of the coded ones, and for each whether it has each name."""
        places = np.flatnonzero(np.isin(rows, self.coded_rows))
        numbers = {key(name): number for number, name in enumerate(self.names)}
        has = np.zeros((len(places), len(numbers)), bool)
        for own, row in zip(has, rows[places], strict=True):
            own[[numbers[key(code)] for code in self.codes[row] or ()]] = True
        return places, has

    def labels(self, rows: NDArray[np.int64]) -> NDArray[np.int64]:
        """The number of each row's only code, or -1."""
        labels, (places, has) = np.full(len(rows), -1), self.coded(rows)
        alone, numbers = np.nonzero(has & (has.sum(axis=1, keepdims=True) == 1))
        labels[places[alone]] = numbers
        return labels

    def near_misses(self) -> list[tuple[str, str]]:
        """Each rare code that is spelled almost as a far commoner one or a seed, with that one."""
        uses = Counter(key(code) for own in self.codes for code in own or ())
        found = []
        for name in self.names[len(self.seeds) :]:
            commoner = {
                key(n): n
                for n in self.names
                if n in self.seeds or uses[key(n)] > 3 * uses[key(name)]
            }
            is_worded = not any(map(str.isdigit, name))
            for match in get_close_matches(key(name), commoner, 1, cutoff=0.8) if is_worded else ():
                found.append((name, commoner[match]))
        return found

    def require_usable(self, settings: TopicSettings, documents: int) -> None:
        if self.codes and len(self.codes) != documents:
            raise InputError(
                f"There are {documents:,} documents and {len(self.codes):,} labels. Give None for "
                "a document without one."
            )
        if self.codes and not any(self.codes):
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
            raise InputError(
                "The paper's model takes no seeds, labels or earlier model. Use the default."
            )

    @property
    def description(self) -> str:
        coded = len(self.coded_rows)
        parts = {
            plural(len(self.seeds), "seed"): self.seeds,
            plural(coded, "coded row"): coded,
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
            without_apostrophe(as_label(row[keys.index("name")])),
            ", ".join(filter(None, (as_label(row[n]) for n in worded))),
        )
        for row in rows
    )
    return [pair for pair in pairs if "".join(pair).strip()]
