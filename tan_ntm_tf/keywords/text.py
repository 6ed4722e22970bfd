"""A text as a row of stemmed words, each with its place and its joint to the word before."""

from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, cached_property, lru_cache
from typing import Self

import regex
from nltk.stem.snowball import SnowballStemmer

from tan_ntm_tf.text import languages
from tan_ntm_tf.text.tokens import TOKEN, fold

# TOKEN's last choice is a word, which here may be "C++" or "C#". Its others are not words.
PATTERN = TOKEN + r"(?:\+\+|#(?![\p{L}\p{N}]))?"
NOT_A_WORD = regex.compile(r"^[^\p{L}\p{N}]|[@:.\\]")
HYPHENS = frozenset("-\u2010\u2011")
GLUE = HYPHENS | frozenset("'’&/_")
SENTENCE_END = regex.compile(r"[.!?:]|\n\s*\n")  # a lone line break may only wrap the text
# What joins the halves of "1,000", "Lehrer*innen" and "ASP.NET". It is matched at the gap.
INSIDE_WORD = regex.compile(r"(?<=\d),\d|[*:]in(?:nen)?\b|\.(?:\P{Lu}|\p{Lu}{2})")
MAX_TITLE = 60  # words

SNOWBALL = {
    **{"ar": "arabic", "da": "danish", "de": "german", "en": "english", "es": "spanish"},
    **{"fi": "finnish", "fr": "french", "hu": "hungarian", "it": "italian", "nl": "dutch"},
    **{"no": "norwegian", "pt": "portuguese", "ro": "romanian", "ru": "russian", "sv": "swedish"},
}


class Joint(IntEnum):
    """No phrase spans the last two."""

    GLUED = 0  # as in "E-Mail" and "4.0"
    SPACE = 1
    PUNCTUATION = 2
    SENTENCE = 3


@dataclass(frozen=True, eq=False)
class Document:
    """One entry for each word. The title is the first line, if that is short and more follows."""

    text: str
    stems: list[str]
    starts: Sequence[int]
    ends: Sequence[int]
    joints: bytes
    is_stop_word: bytes
    title_length: int

    def __len__(self) -> int:
        return len(self.stems)

    def written(self, first: int, length: int = 1) -> str:
        return self.text[self.starts[first] : self.ends[first + length - 1]]

    def is_acronym(self, n: int) -> bool:
        """In capitals, as its neighbours are not. "WHO" is then no stop word."""
        word, neighbours = self.written(n), {max(n - 1, 0), min(n + 1, len(self) - 1)} - {n}
        return (
            len(word) > 1
            and word.isupper()
            and not any(self.written(other).isupper() for other in neighbours)
        )

    def places(self, key: str) -> list[range]:
        """Where the words of a normalised keyword stand side by side."""
        wanted = key.split()
        firsts = (n for n, stem in enumerate(self.stems) if stem == wanted[0])
        size = len(wanted)
        return [range(n, n + size) for n in firsts if self.stems[n : n + size] == wanted]


@dataclass(frozen=True, eq=False)
class Reader:
    language: str
    stop_words: frozenset[str]
    pattern: str = PATTERN

    @classmethod
    def for_texts(cls, texts: Sequence[str], language: str = "auto") -> Self:
        code = languages.language_code(language)
        if code == "auto":
            sample = texts[:: 1 + len(texts) // 2000]
            tokens = (token for text in sample for token in regex.findall(TOKEN, text[:5000]))
            code = languages.detect_language(Counter(map(fold, tokens)))
        return cls(code, languages.stop_words(code))

    def read(self, text: str) -> Document:
        stems, starts, ends, stops = [], array("i"), array("i"), bytearray()
        for match in self._tokens(text):
            if word := form_and_stem(match[0], self.language):
                start, end = match.span()
                stops.append(word[0] in self.stop_words or "'" in word[0] or "’" in word[0])
                stems.append(word[1])
                starts.append(start)
                ends.append(end)

        line_end = text.find("\n", starts[0]) if stems else -1
        first_line = bisect_left(starts, line_end)
        joints = bytes(
            Joint.SENTENCE if n in (0, first_line) else _joint(text, ends[n - 1], start)
            for n, start in enumerate(starts)
        )
        title = first_line if first_line < min(len(stems), MAX_TITLE + 1) else 0
        return Document(text, stems, starts, ends, joints, bytes(stops), title)

    def normalise(self, keyword: str) -> str:
        """The one form in which all methods' keywords, and gold ones, are compared.

        `Change-Managements` and `change management` are both "chang manag".
        """
        words = (form_and_stem(match[0], self.language) for match in self._tokens(keyword))
        return " ".join(word[1] for word in words if word)

    def keys(self, keywords: Iterable[str]) -> set[str]:
        return set(map(self.normalise, keywords)) - {""}

    @cached_property
    def _tokens(self) -> Callable[[str], Iterable[regex.Match]]:
        return regex.compile(self.pattern).finditer  # type: ignore[no-any-return]


@lru_cache(1 << 19)
def form_and_stem(token: str, language: str) -> tuple[str, str] | None:
    """None for punctuation, addresses and markup."""
    form = "".join(fold(token).split())  # NFKC spells some single characters with spaces
    if not form or NOT_A_WORD.search(token):
        return None
    return form, _stemmer(language)(form) or form


@cache
def _stemmer(language: str) -> Callable[[str], str]:
    return SnowballStemmer(SNOWBALL[language]).stem if language in SNOWBALL else str


def _joint(text: str, end: int, start: int) -> Joint:
    gap = text[end:start]
    if gap == " ":
        return Joint.SPACE
    if gap in GLUE or (len(gap) == 1 and INSIDE_WORD.match(text, end)):
        return Joint.GLUED
    if SENTENCE_END.search(gap):
        return Joint.SENTENCE
    return Joint.SPACE if gap.isspace() and "\t" not in gap else Joint.PUNCTUATION


def in_chunks(documents: Iterable[Document], words: int = 200_000) -> Iterator[list[Document]]:
    """In order, with about so many words in each."""
    chunk: list[Document] = []
    total = 0
    for document in documents:
        chunk.append(document)
        if (total := total + len(document)) >= words:
            yield chunk
            chunk, total = [], 0
    if chunk:
        yield chunk
