"""The frozen text pipeline: a tokeniser, and one table from forms and phrases to word ids."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from operator import itemgetter
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from tan_ntm_tf.corpus import Corpus
from tan_ntm_tf.corpus.corpus import PADDING
from tan_ntm_tf.text.tokens import Tokeniser, numbered, pair_codes, pair_starts, split


@dataclass(frozen=True, eq=False)
class Lexicon:
    """`table` maps a form, or two with a space between, to an id. `words[0]` has id 1.

    Two neighbours in the table become one phrase, unless the first is already the end of a pair.
    Whatever the table lacks is dropped. An export does the same inside a graph.
    """

    language: str
    words: Sequence[str]
    table: Mapping[str, int]
    tokeniser: Tokeniser
    passage: str = ""  # a pattern, if the model reads documents in passages

    @classmethod
    def from_fields(cls, saved: Mapping[str, Any]) -> Self:
        own = saved["language"], saved["words"], saved["table"]
        return cls(*own, Tokeniser.from_fields(saved), saved.get("passage", ""))

    def fields(self) -> dict[str, Any]:
        own = {"language": self.language, "words": self.words, "table": self.table}
        return own | asdict(self.tokeniser) | {"passage": self.passage}

    def first(self, count: int) -> Self:
        """With so many of its words."""
        table = {key: number for key, number in self.table.items() if number <= count}
        return replace(self, words=self.words[:count], table=table)

    def with_words_of(self, other: Self, words: Iterable[str]) -> Self:
        """Those that it lacks, at its end. A phrase would change how it reads its own words."""
        ids = {word: number for number, word in enumerate(other.words, start=1)}
        keys = defaultdict(list)
        for key, number in other.table.items():
            keys[number].append(key)
        own, table = list(self.words), dict(self.table)
        for word in words:
            forms = keys[ids[word]]
            if word not in own and not any(" " in form or form in table for form in forms):
                own.append(word)
                table |= dict.fromkeys(forms, len(own))
        return replace(self, words=own, table=table)

    def encode(self, texts: Iterable[str]) -> Corpus:
        return self.encode_forms(self.forms(texts))

    def forms(self, texts: Iterable[str]) -> Corpus:
        """Every token, known or not."""
        return split(texts, self.tokeniser).forms

    def encode_forms(self, forms: Corpus) -> Corpus:
        ids, _ = self._look_up(forms)
        known = np.flatnonzero(ids)
        offsets = np.searchsorted(known, forms.offsets)
        return Corpus(ids[known], offsets, (PADDING, *self.words), forms.ids)

    def spans(self, texts: Sequence[str]) -> Iterator[list[tuple[int, int]]]:
        """Where each token of `encode(texts)` starts and ends in its text."""
        placed = [*map(self.tokeniser.placed, texts)]
        forms = numbered((map(itemgetter(0), own) for own in placed), self.tokeniser).forms
        ids, starts_phrase = self._look_up(forms)
        for places, start, end in zip(placed, forms.offsets, forms.offsets[1:], strict=False):
            firsts = np.flatnonzero(ids[start:end])
            pairs = zip(
                firsts.tolist(), (firsts + starts_phrase[start + firsts]).tolist(), strict=True
            )
            yield [(places[first][1], places[last][2]) for first, last in pairs]

    @cached_property
    def _phrase_starts(self) -> set[str]:
        return {key.partition(" ")[0] for key in self.table if " " in key}

    def _look_up(self, forms: Corpus) -> tuple[NDArray[np.int32], NDArray[np.bool_]]:
        """Each token's id or 0, and whether it starts a phrase."""
        names = forms.vocabulary
        ids = np.array([self.table.get(name, 0) for name in names], np.int32)[forms.tokens]

        may_start = np.array([name in self._phrase_starts for name in names])[forms.tokens]
        places = pair_starts(forms, may_start)
        pairs, which = np.unique(pair_codes(forms, places), return_inverse=True)
        keys = (f"{names[code // len(names)]} {names[code % len(names)]}" for code in pairs)
        phrase_ids = np.array([self.table.get(key, 0) for key in keys], np.int32)[which]

        is_pair = np.zeros(len(ids), bool)
        is_pair[places] = phrase_ids > 0
        starts_phrase = is_pair & ~np.roll(is_pair, 1)
        ids[starts_phrase] = phrase_ids[starts_phrase[places]]
        ids[np.roll(starts_phrase, 1)] = 0
        return ids, starts_phrase
