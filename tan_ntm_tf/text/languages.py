"""Stop words and lemmas, and which language's to use."""

import math
from collections.abc import Mapping
from functools import cache
from itertools import compress
from typing import Any

import numpy as np
import simplemma
import stopwordsiso
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from tan_ntm_tf.corpus import Corpus
from tan_ntm_tf.errors import InputError
from tan_ntm_tf.text.tokens import fold

NO_LANGUAGE = "none"
LANGUAGES = sorted(stopwordsiso.langs())
NAMES = {"english": "en", "german": "de", "french": "fr", "spanish": "es"}
SAMPLE = 50_000  # documents enough to show which other languages are present
FOREIGN_MARGIN = 5  # a foreign document has this many more different stop words of its language

# The published lists hold some words that a topic may well be about, and lack some fillers.
SUBJECTS = {
    "en": "bill computer cry detail empty fire interest mill system thick thin",
    "de": "gott mann mensch menschen mittel ordnung recht rechte suche wissen zeit",
    "fr": "cher chers chère chères état force parole pièce retour valeur voie",
    "es": "acuerdo cuenta empleo estado estados horas nueva pais tiempo trabajar trabajo valor",
}
FILLERS = {
    "en": "actually come definitely got gotten going im ive know like ll lot maybe need pretty "
    "probably said sure tell thing think ve want way yes",
    "de": "anhand bzw ebenfalls hierbei hierzu insbesondere jeweils somit sowohl zudem",
}
# Empty alone, but not in "new york".
PHRASE_PARTS = {"en": ("new", "use", "year", "years"), "de": ("neu", "neue", "neuen")}


def language_code(name: str) -> str:
    code = NAMES.get(name.lower(), name.lower())
    if code not in (*LANGUAGES, NO_LANGUAGE, "auto"):
        raise InputError(
            f"There is no language {name!r}. Give auto, none, or one of {', '.join(LANGUAGES)}."
        )
    return code


@cache
def stop_words(language: str) -> frozenset[str]:
    """Folded, like the forms that they are compared with."""
    if language == "en":  # the ISO list has 1,300 words, `microsoft` and `work` among them
        from gensim.parsing import preprocessing

        published = preprocessing.STOPWORDS
    else:
        published = stopwordsiso.stopwords(language)
    words = {*published, *FILLERS.get(language, "").split()}
    return frozenset(map(fold, words - set(SUBJECTS.get(language, "").split())))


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
    sample = forms.select(np.arange(0, len(forms), 1 + len(forms) // SAMPLE))
    has_form = sample.sparse_counts().sign().tocsc()
    ids = {form: number for number, form in enumerate(forms.vocabulary)}

    def stop_words_in_documents(code: str) -> tuple[list[str], Any]:
        used = sorted(stop_words(code) & ids.keys())
        return used, has_form[:, [ids[form] for form in used]]

    native = stop_words_in_documents(language)[1].sum(axis=1)
    found: set[str] = set()
    for other in LANGUAGES:
        used, has_word = stop_words_in_documents(other)
        is_foreign = has_word.sum(axis=1) >= native + FOREIGN_MARGIN
        found.update(compress(used, 2 * (has_word.T @ is_foreign) > has_word.sum(axis=0)))
    return found


def lemma(spelling: str, language: str) -> str:
    """The case matters: German's `Unternehmen` is a noun, and `unternehmen` a verb."""
    return simplemma.lemmatize(spelling, language) if language in SUPPORTED_LANGUAGES else spelling
