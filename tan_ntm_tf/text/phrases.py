"""The phrases of a corpus that could be a heading, such as "hours on hold" or "lost luggage"."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from tan_ntm_tf.corpus import Corpus
from tan_ntm_tf.text import languages
from tan_ntm_tf.text.entities import unescape
from tan_ntm_tf.text.lexicon import Lexicon
from tan_ntm_tf.text.privacy import VERY_MANY, is_original

LONGEST = 4  # words
AUTHORS, IN_A_SMALL_CORPUS, SMALL = (
    4,
    2,
    500,
)  # documents that must have a phrase in their own words
SPELLINGS = 9  # uses of a phrase, among which its usual spelling is found

# The only function words inside a phrase. With "was" or "very" it would be a sentence.
_LINKS = (
    "of on for to and in at with from the a und für im am mit von der des zum zur de du la le et "
    "en au à del y el con para di della e da do com van voor och av и в на для w i ve"
)
# A word that often comes soon after one of these is a noun.
_ARTICLES = (
    "the a an my our your their his der die das den dem ein eine einen le la les un une des du el "
    "los las una il lo gli o os as uma het een"
)
LINKS, ARTICLES = frozenset(_LINKS.split()), frozenset(_ARTICLES.split())


@dataclass(frozen=True, eq=False)
class Phrases:
    """`has` is 1 where a text has a phrase, as a sparse array. `forms` has a row for each phrase.

    `wholeness` is the share of a phrase's uses that no other word of substance continues, which is
    low for "customer". `nounness` is the share of its last word's uses that end a noun phrase.
    """

    forms: Corpus
    has: Any
    wholeness: NDArray[np.float64]
    nounness: NDArray[np.float64]

    @classmethod
    def of(cls, texts: Corpus, owners: NDArray[np.int64], lexicon: Lexicon) -> Self:
        """`texts` are forms, and `owners` their documents."""
        kinds, tokens, rows = _Kinds.of(texts, lexicon), texts.tokens, texts.locations()[0]
        is_own, size_of_vocabulary = is_original(texts), len(texts.vocabulary)
        least = AUTHORS if len(texts) > SMALL else IN_A_SMALL_CORPUS
        phrases, columns, wholeness = [], [], []

        # `starts` are the places of phrases that may yet grow, and `numbers` tell those apart.
        starts = np.flatnonzero(kinds.may_start)
        numbers = np.zeros(len(starts), np.int64)
        for size in range(1, LONGEST + 1):
            ends = starts + size - 1
            codes = numbers * size_of_vocabulary + tokens[ends]
            _, firsts, numbers = np.unique(codes, return_index=True, return_inverse=True)
            has = _has(rows[starts], numbers, (len(texts), len(firsts)))
            own = is_own[starts] & is_own[ends]
            authors = _has(owners[rows[starts[own]]], numbers[own], (owners.max() + 1, len(firsts)))
            documents = _has(owners[rows[starts]], numbers, authors.shape).sum(axis=0)
            is_shared = (documents >= least) & (
                (authors.sum(axis=0) > 1) | (documents >= VERY_MANY)
            )

            may_end = kinds.may_end if size > 1 else kinds.is_word
            kept = np.flatnonzero(is_shared & may_end[ends[firsts]])
            phrases += [tokens[start : start + size] for start in starts[firsts[kept]]]
            columns.append(has[:, kept])
            whole = np.bincount(numbers, kinds.is_last[ends]) / np.bincount(numbers)
            wholeness.append(whole[kept])

            grows = is_shared[numbers] & kinds.has_next[ends]
            starts, numbers = starts[grows], numbers[grows]

        offsets = np.cumsum([0, *map(len, phrases)])
        flat = np.concatenate([tokens[:0], *phrases])
        forms = Corpus(flat, offsets, texts.vocabulary, np.arange(len(phrases)))
        nounness = kinds.nounness[flat[offsets[1:] - 1]]
        return cls(forms, hstack(columns, "csc"), np.concatenate(wholeness), nounness)

    def words(self, phrase: int) -> list[str]:
        return [self.forms.vocabulary[form] for form in self.forms.document(phrase)]

    def spelled(self, phrase: int, texts: Sequence[str], lexicon: Lexicon) -> str:
        """As these texts write it. In small letters, if any of them does."""
        words, spellings, tokeniser = self.words(phrase), Counter[str](), lexicon.tokeniser
        for row in self.has[:, [phrase]].indices[:SPELLINGS]:
            placed = tokeniser.placed(texts[row])
            forms = [tokeniser.form(token) for token, _, _ in placed]
            for first in range(len(forms)):
                if forms[first : first + len(words)] == words:
                    written = texts[row][placed[first][1] : placed[first + len(words) - 1][2]]
                    spellings[" ".join(unescape(written).split())] += 1
                    break
        small = [*filter(str.islower, spellings)] if spellings.total() else [" ".join(words)]
        return max(small or spellings, key=spellings.__getitem__)


@dataclass(frozen=True, eq=False)
class _Kinds:
    """For each token of the texts, but `nounness`, which is for each form."""

    is_word: NDArray[np.bool_]  # of substance
    may_start: NDArray[np.bool_]
    may_end: NDArray[np.bool_]
    has_next: NDArray[np.bool_]  # that a phrase may take in
    is_last: NDArray[np.bool_]  # of a run of words of substance
    nounness: NDArray[np.float64]

    @classmethod
    def of(cls, texts: Corpus, lexicon: Lexicon) -> Self:
        def among(forms: Collection[str]) -> NDArray[np.bool_]:
            return np.array([form in forms for form in texts.vocabulary])[texts.tokens]

        function_words = languages.stop_words(lexicon.language)
        negations, particles = languages.BOUND_WORDS.get(lexicon.language, ((), ()))
        known = {form for key in lexicon.table for form in key.split(" ")}
        is_word = among((known - function_words) | (function_words & {*lexicon.table}))
        is_link = among({*LINKS, *particles} & function_words)
        goes_on = np.ones(len(texts.tokens), bool)
        goes_on[texts.offsets[1:][texts.lengths > 0] - 1] = False
        # "Top" is not whole before "up", if "top up" is one of the model's words.
        is_continued = np.roll(is_word, -1)
        for particle in particles:
            bound = {key.split(" ")[0] for key in lexicon.table if key.endswith(f" {particle}")}
            is_continued |= among(bound) & np.roll(among({particle}), -1)
        is_last = ~(goes_on & is_continued)

        is_article = among(ARTICLES & function_words)
        is_in_noun_phrase = np.roll(is_article, 1) | (np.roll(is_article, 2) & np.roll(is_word, 1))
        uses = np.bincount(texts.tokens, minlength=len(texts.vocabulary))
        as_noun = np.bincount(texts.tokens, is_in_noun_phrase & is_last, len(uses))
        return cls(
            is_word,
            is_word | among({*negations}),
            is_word | (among({*particles}) & np.roll(is_word, 1)),
            goes_on & np.roll(is_word | is_link, -1) & (np.roll(texts.tokens, -1) != texts.tokens),
            is_last,
            as_noun / (uses + 2),
        )


def _has(rows: NDArray[np.int64], columns: NDArray[np.int64], shape: tuple[int, int]) -> Any:
    return csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape).sign().tocsc()
