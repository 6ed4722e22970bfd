"""Learning a `Lexicon` from texts: which forms are one word, and which pairs are phrases."""

import math
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import regex
from numpy.typing import NDArray

from tan_ntm_tf.corpus import Corpus
from tan_ntm_tf.errors import InputError
from tan_ntm_tf.text import languages
from tan_ntm_tf.text.lexicon import Lexicon
from tan_ntm_tf.text.passages import Passages
from tan_ntm_tf.text.patterns import TOKEN, fold
from tan_ntm_tf.text.privacy import is_original, is_stock, shared_forms
from tan_ntm_tf.text.segments import UNSPACED
from tan_ntm_tf.text.tokeniser_learning import learn_tokeniser
from tan_ntm_tf.text.tokens import Tokeniser, pair_codes, pair_starts, split

MAX_WORDS = 10_000
MAX_FORMS = 200_000  # the commonest, which are lemmatised and may enter the table
PHRASE_NPMI = 0.5
PHRASE_COUNT = 5
# "Not" and "up" are everywhere, so a phrase with one has a lower NPMI, and a share of its word.
BOUND_NPMI, BOUND_SHARE = 0.3, 0.2

CODE = r"[a-z](?:\+\+|#)|[a-z]{1,2}&[a-z]{1,2}"  # C++ and R&D
# One character is a word in Chinese, not in an alphabet. "401k" is one, and "2nd" is not.
WORD = regex.compile(
    rf"[\p{{Han}}\p{{Hangul}}]|\p{{L}}[\p{{L}}\p{{M}}\p{{N}}]{{1,39}}|{CODE}|[a-z]-\p{{L}}+"
    r"|\p{N}{1,4}(?!(?:st|nd|rd|th|am|pm)$)\p{L}[\p{L}\p{M}\p{N}]{0,20}"
)
NAME = regex.compile(r"[0-9+#&]")

Entries = dict[str, list[str]]  # a word as it is shown, and the table's keys for it


@dataclass(frozen=True, eq=False)
class Source:
    """The texts as forms. `documents` joins their passages. `is_own` is False within quotations."""

    tokeniser: Tokeniser
    language: str
    forms: Corpus
    documents: Corpus
    is_own: NDArray[np.bool_]
    spellings: dict[str, str]

    def lexicon(self, entries: Entries) -> Lexicon:
        table = {key: number for number, keys in enumerate(entries.values(), 1) for key in keys}
        return Lexicon(self.language, list(entries), table, self.tokeniser)

    def spelled(self, form: str) -> str:
        """In its commonest case, with no ligature or soft hyphen. Persian keeps its half-space."""
        spelling = self.tokeniser.spelling(self.spellings[form]).replace("\xad", "")
        return unicodedata.normalize("NFKC", spelling) if fold(spelling) == fold(form) else form

    def shown(self, form: str) -> str:
        if form in self.tokeniser.cased or regex.fullmatch(CODE, form):
            return form.upper()
        return self.spelled(form).lower()


def learn_lexicon(
    texts: Sequence[str],
    language: str,
    extra_stop_words: Iterable[str] = (),
    passage: str = "",
    chosen: Iterable[Sequence[str]] = (),
) -> tuple[Lexicon, Corpus]:
    """And `texts` as forms: with the pattern of a `passage`, their passages.

    Each group of `chosen` words becomes one word, which is kept however rare or common it is.
    """
    tokeniser, language = learn_tokeniser(texts, language, TOKEN)
    passages = Passages.of(texts, passage)
    tokens = split(passages.texts, tokeniser)
    forms, whole = tokens.forms, tokens.forms.joined(passages.firsts)
    spellings = dict(zip(forms.vocabulary, tokens.spellings, strict=True))
    source = Source(tokeniser, language, forms, whole, is_original(whole), spellings)

    unwanted = _forms_of(extra_stop_words, source) | languages.foreign_stop_words(forms, language)
    words, own = _with_chosen(_group_by_lemma(source, unwanted), chosen, source)
    corpus = source.lexicon(words).encode_forms(forms)
    least = min_documents(len(corpus.tokens))
    words = _widespread(words, corpus, least, own)

    # Phrases take uses from their words, and some are left too rare.
    entries, unwanted = dict(words), unwanted | {key for word in own for key in words.get(word, ())}
    for phrase, keys in _find_phrases(source, words, unwanted, max(PHRASE_COUNT, least)).items():
        entries[phrase] = [*entries.get(phrase, ()), *keys]  # without a space, it may be a word too
    kept = _widespread(entries, source.lexicon(entries).encode_forms(forms), least, own)
    return replace(source.lexicon(_with_absorbed(kept, words)), passage=passage), forms


def min_documents(tokens: int) -> int:
    """In how many documents a word must occur: 2 among 5,000 tokens, and 14 among a million."""
    return max(2, round(math.cbrt(tokens) / 7))


def _forms_of(stop_words: Iterable[str], source: Source) -> set[str]:
    """A user's stop word also stops its inflections and its capitals, and may be a phrase."""
    stopped = set()
    for word in filter(str.strip, stop_words):
        form = " ".join(map(source.tokeniser.form, source.tokeniser.tokens(word)))
        lemma = languages.lemma(unicodedata.normalize("NFKC", word), source.language)
        stopped |= {form, form.upper(), fold(word), fold(lemma)}
    return stopped


def _with_chosen(
    words: Entries, chosen: Iterable[Sequence[str]], source: Source
) -> tuple[Entries, set[str]]:
    """And the chosen ones' names. A word brings its inflections, and a phrase those of both."""
    inflections = {form: group for group in words.values() for form in group}
    own: Entries = {}
    for group in chosen:
        keys: list[str] = []
        for word in group:
            parts = [*map(source.tokeniser.form, source.tokeniser.tokens(word))]
            if not 1 <= len(parts) <= 2:
                raise InputError(
                    f"{word[:60]!r} is read as {len(parts)} words. A synonym, or a word to keep, "
                    "must be one or two."
                )
            lemmas = (fold(languages.lemma(part, source.language)) for part in parts)
            forms = [
                sorted({part, *inflections.get(part, inflections.get(lemma, ()))})
                for part, lemma in zip(parts, lemmas, strict=True)
            ]
            keys += map(" ".join, product(*forms))
        taken = {key for earlier in own.values() for key in earlier}
        if keys := [key for key in dict.fromkeys(keys) if key not in taken]:
            own[group[0]] = keys
    taken = {key for keys in own.values() for key in keys}
    return {word: keys for word, keys in words.items() if taken.isdisjoint(keys)} | own, {*own}


def _group_by_lemma(source: Source, unwanted: set[str]) -> Entries:
    forms, cased = source.forms, set(source.tokeniser.cased)
    uses = np.bincount(forms.tokens, minlength=len(forms.vocabulary)).tolist()
    stop_words = languages.stop_words(source.language) | unwanted
    shared = shared_forms(source.documents, source.is_own, source.language) - stop_words
    counts = {
        form: count
        for form, count in zip(forms.vocabulary, uses, strict=True)
        if form in shared and (form in cased or WORD.fullmatch(form))
    }
    groups = defaultdict(list)
    for form in sorted(counts, key=lambda form: (-counts[form], form))[:MAX_FORMS]:
        lemma = (
            form
            if _is_name(form, source)
            else fold(languages.lemma(source.spelled(form), source.language))
        )
        if lemma not in unwanted:
            groups[lemma].append(form)

    def shown(lemma: str, group: list[str]) -> str:
        """The lemma, unless people hardly write it: "fries" is not to become "fry"."""
        is_usual = lemma in group and 3 * counts[lemma] >= counts[group[0]]
        return source.shown(lemma if is_usual else group[0])

    return {shown(lemma, group): group for lemma, group in groups.items()}


def _find_phrases(source: Source, words: Entries, unwanted: set[str], min_count: int) -> Entries:
    """Neighbours with a high NPMI (Bouma 2009), counted over all the inflections of both."""
    forms, names = source.documents, source.forms.vocabulary
    before, after = languages.BOUND_WORDS.get(source.language, ((), ()))
    lexicon = source.lexicon(words | {f" {word}": [word] for word in (*before, *after)})
    word_of_form = np.array([lexicon.table.get(name, 0) for name in names], np.int64)
    ids = word_of_form[forms.tokens]
    uses, total = np.bincount(ids, minlength=1).astype(float), max(len(ids), 1)

    # The bound words have the last ids: first those that go before a word, then those after one.
    following, last_word = np.roll(ids, -1), len(words)
    may_start = (ids > 0) & (ids <= last_word + len(before))
    may_end = (following > 0) & ((following <= last_word) | (following > last_word + len(before)))
    has_word = np.minimum(ids, following) <= last_word
    places = pair_starts(forms, may_start & may_end & has_word & (ids != following))
    pairs, which, pair_counts = np.unique(
        pair_codes(forms, places), return_inverse=True, return_counts=True
    )
    first_forms, second_forms = np.divmod(pairs, len(names))
    firsts, seconds = word_of_form[first_forms], word_of_form[second_forms]
    _, phrase_of_pair = np.unique(firsts * len(uses) + seconds, return_inverse=True)
    together = np.bincount(phrase_of_pair, pair_counts)[phrase_of_pair]
    npmi = np.log(together * total / (uses[firsts] * uses[seconds])) / np.log(total / together)
    is_bound = np.maximum(firsts, seconds) > last_word
    is_bound &= (npmi >= BOUND_NPMI) & (together >= BOUND_SHARE * uses[np.minimum(firsts, seconds)])
    is_phrase = ((npmi >= PHRASE_NPMI) | is_bound) & (together >= min_count)

    # Like a word, a phrase must be two documents' own, or be a stock phrase.
    is_own = source.is_own[places] & source.is_own[places + 1]
    authors, rows = (
        _pair_spread(forms, places[kept], which[kept], len(pairs)) for kept in (is_own, slice(None))
    )
    for n in np.flatnonzero(is_phrase & (authors < 2)):
        parts = [names[first_forms[n]], names[second_forms[n]]]
        is_phrase[n] = is_stock(parts, rows[n], source.language)

    # A name such as C++ or WHO is never lost in a phrase.
    is_name = np.array([_is_name(name, source) for name in names])
    for own, word in ((first_forms, firsts), (second_forms, seconds)):
        is_phrase &= ~is_name[own] | (uses[word] - together >= min_count)

    variants: dict[int, Counter[str]] = defaultdict(Counter)
    for n in np.flatnonzero(is_phrase):
        key = f"{names[first_forms[n]]} {names[second_forms[n]]}"
        variants[phrase_of_pair[n]][key] = pair_counts[n]
    groups = [sorted(keys, key=lambda key: (-keys[key], key)) for keys in variants.values()]
    phrases = {}
    for group in filter(unwanted.isdisjoint, groups):
        parts = [*map(source.shown, group[0].split(" "))]
        if not (source.tokeniser.segments and all(map(UNSPACED.fullmatch, parts))):
            phrases[" ".join(parts)] = group
        elif min(map(len, parts)) == 1:  # a word that ICU lacks. It has the compounds of words.
            phrases["".join(parts)] = group
    return phrases


def _pair_spread(
    corpus: Corpus, places: NDArray[np.int64], pairs: NDArray[np.int64], count: int
) -> NDArray[np.int64]:
    """In how many documents each of `count` pairs is, given the pair at each of `places`."""
    documents = np.searchsorted(corpus.offsets, places, "right")
    cells = np.unique(pairs * (len(corpus) + 1) + documents)
    return np.bincount(cells // (len(corpus) + 1), minlength=count)


def _is_name(form: str, source: Source) -> bool:
    return form in source.tokeniser.cased or bool(NAME.search(form))


def _with_absorbed(kept: Entries, words: Entries) -> Entries:
    """A word that hardly occurs outside one phrase stands for it: "york" for "new york"."""
    word_of_form = {form: word for word in words.keys() - kept.keys() for form in words[word]}
    phrases = defaultdict(set)
    for phrase, keys in kept.items():
        for form in word_of_form.keys() & " ".join(keys).split(" "):
            phrases[word_of_form[form]].add(phrase)
    entries = dict(kept)
    for word, (phrase, *others) in sorted(phrases.items()):
        entries[phrase] = entries[phrase] + words[word] * (not others)
    return entries


def _spread(corpus: Corpus) -> list[int]:
    """In how many documents each id is."""
    return [*np.bincount(corpus.sparse_counts().indices, minlength=len(corpus.vocabulary)).tolist()]


def _widespread(entries: Entries, corpus: Corpus, least: int, chosen: set[str]) -> Entries:
    """The entries that are in `least` documents or more, commonest first, or are `chosen`."""
    ranked = sorted((-n, word) for n, word in zip(_spread(corpus)[1:], entries, strict=True))
    return {
        word: entries[word]
        for rank, (negated, word) in enumerate(ranked)
        if (negated < 0 if word in chosen else -negated >= least and rank < MAX_WORDS)
    }
