"""Signs of a word's part of speech, from the forms that the dictionary has beside it.

A tagger would have to be downloaded, and loading it would take longer than all the rest.
"""

from functools import lru_cache
from typing import NamedTuple

from tan_ntm_tf.text.languages import dictionary

DETERMINERS = {
    "en": "a an the this these its their his her our my your each every any some another",
    "de": "der die das den dem des ein eine einen einem einer eines zur zum im am vom beim",
}
BEFORE_VERBS = {
    "en": "to we i you he she it they who which can could will would may might must should not "
    "also then",
    "de": "wir ich er sie es man",
}
ODD_PLURALS = ("men", "children", "feet", "teeth", "geese", "mice", "people", "a", "i", "ae")


class WordClass(NamedTuple):
    """All are false in a language that we have no rules for."""

    is_no_noun: bool = False  # took, easier, quickly
    is_adjective: bool = False  # pleasant
    may_be_adjective: bool = False  # cold, which is a noun too
    may_be_verb: bool = False
    is_gerund: bool = False
    is_plural: bool = False  # or a verb in the third person
    is_determiner: bool = False
    precedes_verb: bool = False


@lru_cache(1 << 17)
def word_class(written: str, language: str) -> WordClass:
    word = written.lower()
    if word in DETERMINERS.get(language, "").split():
        return WordClass(is_determiner=True)
    if word in BEFORE_VERBS.get(language, "").split():
        return WordClass(precedes_verb=True)
    if language == "de":
        return WordClass(is_no_noun=written.islower())
    return _english(word) if language == "en" else WordClass()


def _english(word: str) -> WordClass:
    words = dictionary("en")
    lemma = words.get(word, word).lower()
    is_inflected = lemma != word and word.isalpha()
    is_plural = is_inflected and word.endswith(("s", *ODD_PLURALS))
    is_gerund = word.endswith("ing") and len(word) > 5
    is_countable = any(plural in words for plural in (f"{word}s", f"{word[:-1]}ies"))
    is_adverb = word.endswith("ly") and word in words and not is_countable
    is_past_or_compared = is_inflected and not (is_plural or is_gerund)
    # "Thought" and "cleaner" are nouns too, and so they have plurals.
    is_also_noun = is_countable and not word.endswith("ed")
    adverbs = (f"{word}ly", f"{word}ally", f"{word[:-1]}ily", f"{word.removesuffix('le')}ly")
    gerunds = (f"{lemma.removesuffix('e')}ing", f"{lemma}{lemma[-1:]}ing")
    return WordClass(
        is_no_noun=is_adverb or (is_past_or_compared and not is_also_noun),
        is_adjective=not (is_countable or is_inflected or is_gerund) and f"{word}ly" in words,
        may_be_adjective=not is_gerund and any(form in words for form in adverbs),
        may_be_verb=not is_gerund and any(form in words for form in gerunds),
        is_gerund=is_gerund,
        is_plural=is_plural,
    )
