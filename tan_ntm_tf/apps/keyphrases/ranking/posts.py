"""Posts as the ranker sees them: their stems in order, their terms, and their meanings."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain, pairwise
from typing import Any, Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from tan_ntm_tf.apps.keyphrases.text import is_word
from tan_ntm_tf.corpus import Corpus
from tan_ntm_tf.embeddings.pieces import Meanings, Vectors, wordllama
from tan_ntm_tf.embeddings.sentences import SentenceModel
from tan_ntm_tf.text.languages import lemma
from tan_ntm_tf.text.patterns import fold
from tan_ntm_tf.text.segments import UNSPACED
from tan_ntm_tf.text.tokens import Tokeniser, split
from tan_ntm_tf.training.progress import counted

READ = 20_000  # characters of a post
TITLE = 300  # characters of a first line, at most
PREFIX = 5  # letters, by which "tokeniser" meets "tokenisation"


@dataclass(frozen=True, eq=False)
class Posts:
    """`forms` has their words without marks, and the first `title_lengths` are their titles'."""

    forms: Corpus
    title_lengths: NDArray[np.int64]
    language: str
    pieces: Vectors  # WordLlama's
    sentences: Vectors  # which have no column without a sentence model

    @classmethod
    def read(
        cls,
        texts: Sequence[str],
        tokeniser: Tokeniser,
        language: str,
        model: SentenceModel | None,
        verbose: bool = False,
    ) -> Self:
        texts = [text.strip()[:READ] for text in texts]
        lines = split(chain.from_iterable(map(_title_and_body, texts)), tokeniser).forms
        is_kept = np.array([*map(is_word, lines.vocabulary)])[lines.tokens]
        offsets = np.append(0, np.cumsum(is_kept))[lines.offsets]
        forms = Corpus(lines.tokens[is_kept], offsets[::2], lines.vocabulary, np.arange(len(texts)))
        sentences = np.zeros((len(texts), 0), np.float32)
        if model and texts:
            sentences = model.embed(texts, lambda own, count: counted(own, count, verbose))
        pieces = Meanings(wordllama(), forms).of(forms)
        return cls(forms, np.diff(offsets)[::2], language, pieces, sentences)

    def __len__(self) -> int:
        return len(self.forms)

    @cached_property
    def stems(self) -> NDArray[np.uint64]:
        """A hash for each form."""
        return np.array([own[0] for own in self.terms], np.uint64)

    @cached_property
    def terms(self) -> list[tuple[int, ...]]:
        """The hashes of each form's. A model so needs no list of words."""
        return [_terms(form, self.language) for form in self.forms.vocabulary]

    def spelling(self, known: NDArray[np.uint32]) -> Any:
        """1 where a form has one of the `known` terms, which are in ascending order."""
        hashes = np.fromiter(chain.from_iterable(self.terms), np.uint32)
        rows = np.repeat(np.arange(len(self.terms)), [*map(len, self.terms)])
        is_known = np.isin(hashes, known)
        places = rows[is_known], np.searchsorted(known, hashes[is_known])
        return csr_array(
            (np.ones(is_known.sum(), np.float32), places), (len(self.terms), len(known))
        )

    def counts(self, spelling: Any) -> Any:
        """Of the terms that are the columns of `spelling`. A title's count twice."""
        rows, places = self.forms.locations()
        weights = np.where(places < self.title_lengths[rows], 2, 1).astype(np.float32)
        shape = len(self), len(self.forms.vocabulary)
        return csr_array((weights, (rows, self.forms.tokens)), shape) @ spelling

    def runs(self, length: int) -> tuple[NDArray[np.uint64], NDArray[np.int64], NDArray[np.int64]]:
        """The hash of each run of so many stems, its post, and its place in that."""
        rows, places = self.forms.locations()
        starts = np.flatnonzero(places + length <= self.forms.lengths[rows])
        hashes = np.zeros(len(starts), np.uint64)
        for step in range(length):
            hashes = hashes * np.uint64(2**32 + 15) + self.stems[self.forms.tokens[starts + step]]
        return hashes, rows[starts], places[starts]


def _title_and_body(text: str) -> tuple[str, str]:
    title, _, body = text.partition("\n")
    return (title, body) if body and len(title) <= TITLE else ("", text)


@lru_cache(2**18)
def _terms(form: str, language: str) -> tuple[int, ...]:
    """Its stem comes first. Chinese also goes by its runs of one and two characters."""
    if UNSPACED.search(form):
        terms = [form, *form, *map("".join, pairwise(form))]
    else:
        stem = fold(lemma(form, language)) if form.isalpha() else form
        terms = [stem, f"{stem[:PREFIX]}-"]
    return tuple(crc32(term.encode(errors="replace")) for term in dict.fromkeys(terms))
