"""Stop words and lemmas, and which language's to use."""

import math
import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files
from itertools import compress
from typing import Any

import numpy as np
import simplemma
import stopwordsiso
from simplemma.strategies.dictionaries.dictionary_factory import (
    DEFAULT_DICTIONARY_FACTORY,
    SUPPORTED_LANGUAGES,
)

from tan_ntm_tf.corpus import Corpus
from tan_ntm_tf.errors import InputError
from tan_ntm_tf.text.patterns import fold

NO_LANGUAGE = "none"
LANGUAGES = sorted(stopwordsiso.langs())
NAMES = {"english": "en", "german": "de", "french": "fr", "spanish": "es"}
SAMPLE = 50_000  # documents enough to show which other languages are present
FOREIGN_MARGIN = 5  # a foreign document has this many more different stop words of its language
MIXED_MARGIN, MIXED_SHARE = 2, 0.05  # a looser margin, which so many of the documents must reach
ENGLISH_SHARE = 0.6  # of the words, in the dictionary

SHORT = 4  # letters; the published lists' longer words are often nouns

# Stop words that make a phrase with the word after them, and with the word before.
BOUND_WORDS = {
    "en": (("not", "no"), ("up", "down", "out", "off")),
    "de": (("nicht", "kein", "keine"), ()),
    "es": (("no",), ()),
    "fr": (("pas",), ()),
    "it": (("non",), ()),
    "nl": (("niet", "geen"), ()),
    "pt": (("não",), ()),
    "ru": (("не",), ()),
}


def language_code(name: str) -> str:
    code = NAMES.get(name.lower(), name.lower())
    if code not in (*LANGUAGES, NO_LANGUAGE, "auto"):
        raise InputError(
            f"There is no language {name!r}. Give auto, none, or one of {', '.join(LANGUAGES)}."
        )
    return code


@cache
def stop_words(language: str) -> frozenset[str]:
    """Function words, folded like the forms that they are compared with."""
    words = _function_words().get(language)
    if words is None:
        words = [word for word in stopwordsiso.stopwords(language) if len(word) <= SHORT]
    if language == "el":  # its capitals take no accents
        words = [*words, *(unicodedata.normalize("NFD", w).replace("\u0301", "") for w in words)]
    return frozenset(map(fold, words))


@cache
def _function_words() -> dict[str, list[str]]:
    text = (files("tan_ntm_tf.text") / "function_words.txt").read_text("utf-8")
    lists = re.findall(r"^(\w\w): (.*(?:\n .*)*)", text, re.MULTILINE)
    return {language: words.split() for language, words in lists}


def detect_language(form_counts: Mapping[str, int]) -> str:
    """The language whose stop words the texts use most. The root favours many words over a few."""

    def uses(language: str) -> list[int]:
        forms = stop_words(language) & form_counts.keys()
        return [form_counts[form] for form in forms if len(form) > 1 or not form.isascii()]

    best = max(LANGUAGES, key=lambda language: math.fsum(map(math.sqrt, uses(language))))
    return best if sum(uses(best)) > 0.02 * sum(form_counts.values()) else NO_LANGUAGE


def foreign_stop_words(forms: Corpus, language: str) -> set[str]:
    """Without this, a few French reviews among English ones make a topic of "le, la, et".

    Only those that are mostly in foreign documents: French's "pour" is also an English word.
    """
    if language == NO_LANGUAGE:
        return set()
    found: set[str] = set()
    for used, has_word, lead in _foreign_leads(forms, language):
        is_foreign = lead >= FOREIGN_MARGIN
        found.update(compress(used, 2 * (has_word.T @ is_foreign) > has_word.sum(axis=0)))
    return found


def is_mixed(forms: Corpus, language: str) -> bool:
    """Whether more than a few of the documents are in other languages."""
    if language == NO_LANGUAGE:
        return False
    leads = np.max([lead for *_, lead in _foreign_leads(forms, language)], axis=0)
    return bool(np.mean(leads >= MIXED_MARGIN) >= MIXED_SHARE)


def is_english(forms: Corpus, language: str) -> bool:
    """Texts without stop words, such as lists of keywords, are judged by their other words."""
    if language != NO_LANGUAGE:
        return language == "en"
    uses = np.bincount(forms.tokens, minlength=len(forms.vocabulary))
    words = [n for n, form in enumerate(forms.vocabulary) if form.isalpha()]
    english = [n for n in words if forms.vocabulary[n] in dictionary("en")]
    return bool(uses[english].sum() >= ENGLISH_SHARE * uses[words].sum())


def _foreign_leads(forms: Corpus, language: str) -> Iterator[tuple[list[str], Any, Any]]:
    """For each language: its stop words that occur, which documents have each, and how many more
    of them a document has than of `language`'s."""
    sample = forms.select(np.arange(0, len(forms), 1 + len(forms) // SAMPLE))
    has_form = sample.sparse_counts().sign().tocsc()
    ids = {form: number for number, form in enumerate(forms.vocabulary)}

    def stop_words_in_documents(code: str) -> tuple[list[str], Any]:
        used = sorted(stop_words(code) & ids.keys())
        return used, has_form[:, [ids[form] for form in used]]

    native = stop_words_in_documents(language)[1].sum(axis=1)
    for used, has_word in map(stop_words_in_documents, LANGUAGES):
        yield used, has_word, has_word.sum(axis=1) - native


def lemma(spelling: str, language: str) -> str:
    """The case matters: German's `Unternehmen` is a noun, and `unternehmen` a verb."""
    return simplemma.lemmatize(spelling, language) if has_dictionary(language) else spelling


def has_dictionary(language: str) -> bool:
    return language in SUPPORTED_LANGUAGES


def is_common_word(word: str, language: str) -> bool:
    """Whether the dictionary has it, and not just as a name. German's cannot tell those apart."""
    if not has_dictionary(language):
        return False
    own = dictionary(language)
    if (found := own.get(word.lower())) and found == found.lower():
        return True
    return language == "de" and word.title() in own and not is_also_name(word, "en")


def is_also_name(word: str, language: str) -> bool:
    """As "mark" and "smith" are."""
    found = dictionary(language).get(word.title()) if has_dictionary(language) else None
    return bool(found and found[0].isupper())


@cache
def dictionary(language: str) -> Mapping[str, str]:
    return DEFAULT_DICTIONARY_FACTORY.get_dictionary(language)
