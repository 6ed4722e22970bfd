"""Keywords without a fit: each document is ranked by its own cues, with weights that we ship."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import overload

import numpy as np

from tan_ntm_tf.apps.checks import Texts, as_texts
from tan_ntm_tf.apps.keywords.candidates import Candidates
from tan_ntm_tf.apps.keywords.choice import is_part, keywords_of
from tan_ntm_tf.apps.keywords.cues import find_cues
from tan_ntm_tf.apps.keywords.nouns import noun_phrases
from tan_ntm_tf.apps.keywords.phrases import Words
from tan_ntm_tf.apps.keywords.settings import Keyword, Wishes
from tan_ntm_tf.apps.keywords.text import Reader
from tan_ntm_tf.apps.keywords.weights import WEIGHTS

USUAL_NUMBER = 10  # of a document's keywords
OVERLAP_KEEPS = 0.3  # of its score


@dataclass(frozen=True)
class Finder:
    reader: Reader
    weights: Mapping[str, float] = field(default_factory=WEIGHTS.copy)

    def find(self, text: str, wishes: Wishes) -> list[Keyword]:
        document = self.reader.read(text)
        words = Words(document, self.reader.language)
        if not (candidates := noun_phrases(words)):
            return []
        cues = find_cues(words, candidates)
        logits = np.array([self.weights[name] for name in cues]) @ np.array([*cues.values()])
        odds = np.exp(logits - logits.max())
        # The chance of being drawn at least once, if each keyword were drawn by these odds.
        scores = -np.expm1(-USUAL_NUMBER * odds / odds.sum())
        discount = partial(_discount, candidates)
        return keywords_of(document, self.reader, candidates, scores, wishes, discount)


def _discount(candidates: Candidates, key: str, chosen: str) -> float:
    """A word and a phrase that holds it may both be keywords, if the word also stands alone."""
    uses, chosen_uses = len(candidates[key]), len(candidates[chosen])
    if is_part(key, chosen):
        return math.sqrt(max(1 - chosen_uses / uses, 0))
    shares_phrase = len({*key.split()} & {*chosen.split()}) > 1
    return OVERLAP_KEEPS if shares_phrase or (is_part(chosen, key) and uses == chosen_uses) else 1


@overload
def find_keywords(
    X: str,
    top: int | None = ...,
    *,
    min_words: int = ...,
    max_words: int | None = ...,
    variety: float = ...,
    language: str = ...,
) -> list[Keyword]: ...
@overload
def find_keywords(
    X: Texts,
    top: int | None = ...,
    *,
    min_words: int = ...,
    max_words: int | None = ...,
    variety: float = ...,
    language: str = ...,
) -> list[list[Keyword]]: ...
def find_keywords(
    X: str | Texts,
    top: int | None = None,
    *,
    min_words: int = 1,
    max_words: int | None = None,
    variety: float = 0,
    language: str = "auto",
) -> list[Keyword] | list[list[Keyword]]:
    """The keywords of a text, the best first, or a list of them for each of several texts.

    Args:
        X: a string, or a list or series of them. A short first line counts as the title.
        top: how many keywords each text gets. With None, their scores decide.
        min_words, max_words: the length of a keyword. "E-mail" is one word.
        variety: from 0 to 1, how far a keyword is marked down for being like a better one.
        language: a code such as "de" or "en", or "auto". All the texts are read in one.
    """
    wishes = Wishes(top, min_words, max_words, variety)
    texts = as_texts([X] if isinstance(X, str) else X)
    finder = Finder(Reader.for_texts(texts, language))
    found = [finder.find(text, wishes) for text in texts]
    return found[0] if isinstance(X, str) else found
