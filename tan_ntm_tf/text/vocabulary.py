"""Learning a `Lexicon` from texts: which forms are one word, and which pairs are phrases."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
import regex

from tan_ntm_tf.corpus import Corpus
from tan_ntm_tf.text import languages
from tan_ntm_tf.text.lexicon import Lexicon
from tan_ntm_tf.text.tokens import Tokens, fold, pair_codes, pair_starts, plain, split

MAX_WORDS = 10_000
MAX_FORMS = 200_000  # the commonest, which are lemmatised and may enter the table
MAX_SHARE = 0.6  # a word in more of the documents than this separates no topics
PHRASE_NPMI = 0.5
PHRASE_COUNT = 5

# It starts with a letter or is like "3d". One character is a word in Chinese, not in an alphabet.
WORD = regex.compile(r"[\p{Han}\p{Hangul}]|\p{N}?\p{L}[\p{L}\p{M}\p{N}]{1,39}|\p{N}\p{L}")

Entries = dict[str, list[str]]  # a word as it is shown, and the table's keys for it


def learn_lexicon(tokens: Tokens, language: str, extra_stop_words: Iterable[str] = ()) -> Lexicon:
    forms = tokens.forms
    tally = np.bincount(forms.tokens, minlength=len(forms.vocabulary)).tolist()
    counts = {f: n for f, n in zip(forms.vocabulary, tally, strict=True) if WORD.fullmatch(f)}
    language = languages.detect_language(counts) if language == "auto" else language
    spellings = dict(zip(forms.vocabulary, tokens.spellings, strict=True))

    unwanted = _forms_of(extra_stop_words, language) | languages.foreign_stop_words(forms, language)
    words = _group_by_lemma(counts, spellings, language, unwanted)
    corpus = _lexicon(language, words).encode_forms(forms)
    limits = min_documents(len(corpus.tokens)), MAX_SHARE * np.count_nonzero(corpus.lengths)
    words = _widespread(words, corpus, *limits)
    phrases = _find_phrases(forms, _lexicon(language, words), spellings, unwanted, limits[0])

    # Phrases take uses from their words, and some are left too rare.
    parts = languages.PHRASE_PARTS.get(language, ())
    entries = {word: keys for word, keys in {**words, **phrases}.items() if word not in parts}
    kept = _widespread(entries, _lexicon(language, entries).encode_forms(forms), *limits)
    return _lexicon(language, kept)


def min_documents(tokens: int) -> int:
    """In how many documents a word must occur: 2 among 5,000 tokens, and 14 among a million."""
    return max(2, round(math.cbrt(tokens) / 7))


def _forms_of(stop_words: Iterable[str], language: str) -> set[str]:
    """A user's stop word also stops its inflections, and may be a phrase."""
    stopped = set()
    for word in stop_words:
        forms = split([word]).forms
        stopped.add(" ".join(forms.vocabulary[token] for token in forms.tokens))
        stopped.add(fold(languages.lemma(plain(word), language)) if plain(word).strip() else "")
    return stopped


def _group_by_lemma(
    counts: dict[str, int], spellings: dict[str, str], language: str, unwanted: set[str]
) -> Entries:
    stop_words = languages.stop_words(language) | unwanted
    groups = defaultdict(list)
    for form in sorted(counts, key=lambda form: (-counts[form], form))[:MAX_FORMS]:
        if form not in stop_words:
            lemma = fold(languages.lemma(plain(spellings[form]), language))
            if lemma not in stop_words:
                groups[lemma].append(form)

    def shown(lemma: str, group: list[str]) -> str:
        """The lemma, unless people hardly write it: "fries" is not to become "fry"."""
        is_usual = lemma in group and 3 * counts[lemma] >= counts[group[0]]
        return plain(spellings[lemma if is_usual else group[0]]).lower()

    return {shown(lemma, group): group for lemma, group in groups.items()}


def _find_phrases(
    forms: Corpus, lexicon: Lexicon, spellings: dict[str, str], unwanted: set[str], min_count: int
) -> Entries:
    """Neighbours with a high NPMI (Bouma 2009), counted over all the inflections of both."""
    names = forms.vocabulary
    word_of_form = np.array([lexicon.table.get(name, 0) for name in names], np.int32)
    ids = word_of_form[forms.tokens]
    uses, total = np.bincount(ids, minlength=1).astype(float), len(ids)
    places = pair_starts(forms, (ids > 0) & (np.roll(ids, -1) > 0) & (ids != np.roll(ids, -1)))
    pairs, pair_counts = np.unique(pair_codes(forms, places), return_counts=True)
    firsts, seconds = np.divmod(pairs, len(names))
    word_pairs = word_of_form[firsts].astype(np.int64) * (MAX_WORDS + 1) + word_of_form[seconds]
    _, phrase_of_pair = np.unique(word_pairs, return_inverse=True)
    together = np.bincount(phrase_of_pair, pair_counts)[phrase_of_pair]

    apart = uses[word_of_form[firsts]] * uses[word_of_form[seconds]]
    npmi = np.log(together * total / apart) / (math.log(max(total, 1)) - np.log(together))
    is_phrase = (npmi >= PHRASE_NPMI) & (together >= max(PHRASE_COUNT, min_count))

    variants: dict[int, Counter[str]] = defaultdict(Counter)
    for n in np.flatnonzero(is_phrase):
        variants[word_pairs[n]][f"{names[firsts[n]]} {names[seconds[n]]}"] = pair_counts[n]
    groups = [[key for key, _ in keys.most_common()] for keys in variants.values()]
    return {
        " ".join(plain(spellings[form]).lower() for form in group[0].split()): group
        for group in groups
        if unwanted.isdisjoint(group)
    }


def _widespread(entries: Entries, corpus: Corpus, low: int, high: float) -> Entries:
    """The entries that are in `low` to `high` documents, commonest first."""
    spread = np.bincount(corpus.sparse_counts().indices, minlength=len(corpus.vocabulary))
    ranked = sorted(zip(-spread[1:], corpus.vocabulary[1:], strict=True))
    kept = [word for negated, word in ranked if low <= -negated <= high]
    return {word: entries[word] for word in kept[:MAX_WORDS]}


def _lexicon(language: str, entries: Entries) -> Lexicon:
    words: Sequence[str] = list(entries)
    table = {key: number for number, word in enumerate(words, start=1) for key in entries[word]}
    return Lexicon(language, words, table)
