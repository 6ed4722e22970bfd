"""Cutting text into tokens, by rules that a model saves and an exported graph can follow too."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property, lru_cache
from itertools import chain, count
from typing import Any, Self

import numpy as np
import regex
from numpy.typing import NDArray

from tan_ntm_tf.corpus import Corpus
from tan_ntm_tf.errors import InputError
from tan_ntm_tf.text import entities, patterns
from tan_ntm_tf.text.patterns import fold
from tan_ntm_tf.text.segments import segment

MAX_SPELLINGS = 5_000_000
REMEMBERED = 2**17  # words. The caches are no part of a tokeniser, whose pickle may be shared.

SHOUTED = r"[^\p{Ll} ]* [^\p{Ll} ]* [^\p{Ll}]*"  # three words or more, and no small letter
_SHOUTED, _TOKEN = regex.compile(SHOUTED), regex.compile(patterns.TOKEN)


@dataclass(frozen=True, eq=False)
class Tokeniser:
    """Each step but the `pattern` does nothing by default."""

    pattern: str  # of one token
    unescapes: bool = False  # first of all, reads &amp; and its like
    ignored: str = ""  # a pattern for what is skipped, such as links
    segments: bool = False  # ICU cuts tokens further, for scripts without spaces
    rewrites: Sequence[Sequence[str]] = ()  # a pattern and its replacement, within a token
    cased: Sequence[str] = ()  # tokens that keep their case, such as IT
    stems: Sequence[str] = ()  # one of these with one of the `endings` counts as the stem
    endings: Sequence[str] = ()
    markup: str = ""  # a pattern for what is skipped even before `ignored`

    @classmethod
    def from_fields(cls, saved: Mapping[str, Any]) -> Self:
        return cls(**{each.name: saved[each.name] for each in fields(cls) if each.name in saved})

    def prepare(self, text: str) -> str:
        """What is ignored becomes a semicolon and spaces, so that all else keeps its place."""
        if self.unescapes and "&" in text:
            text = entities.unescape(text)
        if self.markup and any(map(text.__contains__, patterns.MARKUP_SIGNS)):
            text = _blanked(self._markup, text)
        if self.ignored == patterns.IGNORED:  # which is slow, and which most lines cannot match
            lines = text.split("\n")
            return "\n".join(
                _blanked(self._ignored, own) if self._may_ignore(own) else own for own in lines
            )
        return _blanked(self._ignored, text) if self.ignored else text

    def tokens(self, text: str) -> list[str]:
        prepared = self.prepare(text)
        tokens = self._cut(prepared)
        return [*map(self._quietly, tokens)] if self._is_shouted(prepared) else tokens

    def find(self, prepared: str) -> Iterator[tuple[str, int, int]]:
        """The same tokens, each with its start and its end before any ending."""
        is_shouted, inflected, end = self._is_shouted(prepared), self.inflected, 0
        for token in self._cut(prepared):
            start = prepared.index(token, end)  # had it stood earlier, it would have matched there
            end = start + len(token)
            size = len(inflected.get(token, token))
            yield self._quietly(token) if is_shouted else token, start, start + size

    def placed(self, text: str) -> list[tuple[str, int, int]]:
        """`tokens(text)`, each with its start and its end in `text` itself."""
        found = self.find(self.prepare(text))
        if not (self.unescapes and "&" in text):
            return [*found]
        place = entities.place_in(text)
        return [(token, place(start), place(end)) for token, start, end in found]

    def spelling(self, token: str) -> str:
        for pattern, replacement in self._rewrites:
            token = pattern.sub(replacement, token)
        return token

    def form(self, token: str) -> str:
        if (spelling := self.spelling(token)) in self._cased:
            return spelling
        folded = fold(spelling)
        return self.inflected.get(folded, folded)

    @cached_property
    def inflected(self) -> dict[str, str]:
        """From a stem with an ending to the stem, unless that makes another stem."""
        stems = set(self.stems)
        pairs = ((stem + ending, stem) for stem in self.stems for ending in self.endings)
        return {form: stem for form, stem in pairs if form not in stems}

    def _cut(self, prepared: str) -> list[str]:
        """The pattern is slow, so where it can, it meets each distinct word once."""
        if self.pattern == patterns.TOKEN and not patterns.MAY_SPAN.search(prepared):
            tokens = [*chain.from_iterable(map(_word_tokens, prepared.split(" ")))]
        else:
            tokens = self._pattern.findall(prepared)
        return [piece for token in tokens for piece in segment(token)] if self.segments else tokens

    def _may_ignore(self, line: str) -> bool:
        has_sign = any(map(line.__contains__, patterns.IGNORED_SIGNS))
        return has_sign or bool(self._ignored.match(line))

    def _is_shouted(self, text: str) -> bool:
        return bool(self.cased and _SHOUTED.fullmatch(text))

    def _quietly(self, token: str) -> str:
        """In a text that is all capitals, IT is only "it"."""
        return self.spelling(token).lower() if self.spelling(token) in self._cased else token

    @cached_property
    def _cased(self) -> frozenset[str]:
        return frozenset(self.cased)

    @cached_property
    def _pattern(self) -> Any:
        return regex.compile(self.pattern)

    @cached_property
    def _ignored(self) -> Any:
        return regex.compile(self.ignored)

    @cached_property
    def _markup(self) -> Any:
        return regex.compile(self.markup)

    @cached_property
    def _rewrites(self) -> list[tuple[Any, str]]:
        return [(regex.compile(pattern), replacement) for pattern, replacement in self.rewrites]


def _blanked(pattern: Any, text: str) -> str:
    return str(pattern.sub(lambda match: ";".ljust(len(match[0])), text))


@lru_cache(REMEMBERED)
def _word_tokens(word: str) -> tuple[str, ...]:
    return (word,) if word.isascii() and word.isalpha() else tuple(_TOKEN.findall(word))


_form = lru_cache(REMEMBERED)(Tokeniser.form)


@dataclass(frozen=True, eq=False)
class Tokens:
    """Texts as a corpus of forms, and how those were written."""

    forms: Corpus
    written: Sequence[str]  # each different token
    uses: NDArray[np.int64]  # of each of those
    form_ids: NDArray[np.int32]

    @cached_property
    def spellings(self) -> list[str]:
        """Each form's commonest."""
        ranked = sorted(zip(self.uses.tolist(), self.written, self.form_ids.tolist(), strict=True))
        commonest = {form: token for _, token, form in ranked}
        return [commonest[form] for form in range(len(self.forms.vocabulary))]


def split(texts: Iterable[str], tokeniser: Tokeniser) -> Tokens:
    return numbered(map(tokeniser.tokens, texts), tokeniser)


def numbered(documents: Iterable[Iterable[str]], tokeniser: Tokeniser) -> Tokens:
    written: dict[str, int] = defaultdict(count(1).__next__, {"": 0})  # 0 is padding
    tokens, offsets = array("i"), [0]
    for document in documents:
        tokens.extend(map(written.__getitem__, document))
        offsets.append(len(tokens))
        if len(written) > MAX_SPELLINGS:
            raise InputError(
                f"These texts have over {MAX_SPELLINGS:,} different words, which is the limit. "
                "Remove ids and encoded data from them."
            )

    # Folding is slow, so each distinct spelling is folded once.
    written_ids = np.frombuffer(tokens, np.int32)
    uses = np.bincount(written_ids, minlength=len(written))
    forms: dict[str, int] = defaultdict(count().__next__)
    form_ids = np.array([forms[_form(tokeniser, token)] for token in written], np.int32)

    ids = np.arange(len(offsets) - 1)
    corpus = Corpus(form_ids[written_ids], np.array(offsets), tuple(forms), ids)
    return Tokens(corpus, list(written), uses, form_ids)


def pair_starts(corpus: Corpus, is_wanted: NDArray[np.bool_]) -> NDArray[np.int64]:
    """The places of the wanted tokens that do not end their document."""
    has_next = np.ones(len(corpus.tokens), bool)
    has_next[corpus.offsets[1:][corpus.lengths > 0] - 1] = False
    return np.flatnonzero(is_wanted & has_next)


def pair_codes(corpus: Corpus, places: NDArray[np.int64]) -> NDArray[np.int64]:
    """The token at each place and the next as one number, `first * V + second`."""
    firsts, seconds = corpus.tokens[places], corpus.tokens[places + 1]
    return firsts.astype(np.int64) * len(corpus.vocabulary) + seconds
