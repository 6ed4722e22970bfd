"""A text as a row of stemmed words, each with its place and its joint to the word before."""

from array import array
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, cached_property, lru_cache
from typing import Any, Self

import regex
from nltk.stem.snowball import SnowballStemmer

from tan_ntm_tf.text import entities, languages
from tan_ntm_tf.text.patterns import LINE_END_HYPHEN, NOT_WORDS, WORD
from tan_ntm_tf.text.tokeniser_learning import learn_tokeniser
from tan_ntm_tf.text.tokens import Tokeniser

PATTERN = rf"{NOT_WORDS}|(?:{WORD})(?:\+\+)?"
NOT_A_WORD = regex.compile(r"^[^\p{L}\p{N}]|[@:.\\]")
HYPHENS = frozenset("-\u2010\u2011")
GLUE = HYPHENS | frozenset("'’&/_")
APOSTROPHES = ("'", "’")
ELIDING = ("fr", "it", "ca")
# Sought in a gap and the letter after it. Before a small letter, a line break only wraps the text.
PLAIN_SENTENCE_END = r"[.!?:]|\n\s*\n"
OTHER_MARKS, NEW_LINE = r"[…।॥。！？؟۔]", r"\n[^\n\p{L}]*[^\P{L}\p{Ll}]"
SENTENCE_END = f"{PLAIN_SENTENCE_END}|{OTHER_MARKS}|{NEW_LINE}"
# German nouns have capitals, so there the line must end in one too.
GERMAN_SENTENCE_END = rf"{PLAIN_SENTENCE_END}|{OTHER_MARKS}|(?<=\p{{Lu}}\p{{L}}*)\r?{NEW_LINE}"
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

    source: str  # as it was given
    text: str  # as the tokeniser prepared it, which the places refer to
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
    tokeniser: Tokeniser
    sentence_end: str = PLAIN_SENTENCE_END
    elides: bool = False  # whether the "l" of "l'école" is a word apart

    @classmethod
    def for_texts(cls, texts: Sequence[str], language: str = "auto") -> Self:
        tokeniser, code = learn_tokeniser(texts, language, PATTERN)
        sentence_end = GERMAN_SENTENCE_END if code == "de" else SENTENCE_END
        return cls(code, languages.stop_words(code), tokeniser, sentence_end, code in ELIDING)

    def read(self, source: str) -> Document:
        text = self.tokeniser.prepare(source)
        stems, starts, ends, stops = [], array("i"), array("i"), bytearray()
        for token, start, end in self.tokeniser.find(text):
            if word := form_and_stem(token, self):
                stops.append(word[0] in self.stop_words or "'" in word[0] or "’" in word[0])
                stems.append(word[1])
                starts.append(start)
                ends.append(end)

        line_end = text.find("\n", starts[0]) if stems else -1
        first_line = bisect_left(starts, line_end)
        joints = bytes(
            Joint.SENTENCE
            if n in (0, first_line)
            else self._joint(text, ends[n - 1], start, stops[n - 1])
            for n, start in enumerate(starts)
        )
        title = first_line if first_line < min(len(stems), MAX_TITLE + 1) else 0
        return Document(source, text, stems, starts, ends, joints, bytes(stops), title)

    def normalise(self, keyword: str) -> str:
        """The one form in which all methods' keywords, and gold ones, are compared.

        `Change-Managements` and `change management` are both "chang manag".
        """
        if keyword.upper() in self.tokeniser.cased:  # the tag `r`
            return keyword.upper()
        tokens = self.tokeniser.find(
            entities.unescape(keyword) if self.tokeniser.unescapes else keyword
        )
        words = (form_and_stem(token, self) for token, _, _ in tokens)
        return " ".join(word[1] for word in words if word)

    def keys(self, keywords: Iterable[str]) -> set[str]:
        return set(map(self.normalise, keywords)) - {""}

    def spelled(self, written: str) -> str:
        """On one line."""
        mends = any(pattern == LINE_END_HYPHEN for pattern, _ in self.tokeniser.rewrites)
        return " ".join(
            (regex.sub(LINE_END_HYPHEN + r"(?=\p{Ll})", "", written) if mends else written).split()
        )

    def _joint(self, text: str, end: int, start: int, follows_stop_word: int) -> Joint:
        gap = text[end:start]
        if gap == " " or (not gap and self.tokeniser.segments):
            return Joint.SPACE
        if self.elides and follows_stop_word and gap in APOSTROPHES:
            return Joint.SPACE
        if gap in GLUE or (len(gap) == 1 and INSIDE_WORD.match(text, end)):
            return Joint.GLUED
        if self._sentence_end.search(text, end, start + 1):
            return Joint.SENTENCE
        return Joint.SPACE if gap.isspace() and "\t" not in gap else Joint.PUNCTUATION

    @cached_property
    def _sentence_end(self) -> Any:
        return regex.compile(self.sentence_end)


@lru_cache(1 << 19)
def form_and_stem(token: str, reader: Reader) -> tuple[str, str] | None:
    """None for punctuation, addresses and markup. A cased acronym is its own stem."""
    form = "".join(reader.tokeniser.form(token).split())  # NFKC spells some characters with spaces
    if not form or NOT_A_WORD.search(token):
        return None
    is_cased = form in reader.tokeniser.cased
    return form, form if is_cased else _stemmer(reader.language)(form) or form


@cache
def _stemmer(language: str) -> Callable[[str], str]:
    return SnowballStemmer(SNOWBALL[language]).stem if language in SNOWBALL else str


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
