"""A document's words and candidates as arrays, so that a cue is worked out for all at once."""

from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tan_ntm_tf.apps.keywords.candidates import Candidates
from tan_ntm_tf.apps.keywords.grammar import WordClass, word_class
from tan_ntm_tf.apps.keywords.text import Document, Joint

Values = NDArray[Any]


class Words:
    """Each array ends in an entry for no word, which is before the first and after the last."""

    def __init__(self, document: Document, language: str) -> None:
        self.document, self.language = document, language
        self.written = [*map(document.written, range(len(document)))]
        self.joints = np.frombuffer(document.joints + bytes([Joint.SENTENCE]), np.uint8)
        self.is_stop = np.frombuffer(document.is_stop_word + b"\1", bool)
        self.is_capital = np.array([word[0].isupper() for word in self.written] + [False])
        # Every German noun has a capital.
        self.is_name = self.is_capital & (self.joints != Joint.SENTENCE) & (language != "de")
        classes = [word_class(word, language) for word in self.written] + [WordClass()]
        self.classes = dict(zip(WordClass._fields, np.array(classes).T, strict=True))


class Phrases:
    """`starts` and `ends` have an entry for each occurrence, and the rest for each candidate."""

    def __init__(self, candidates: Candidates) -> None:
        self.keys = list(candidates)
        self.uses = np.array([*map(len, candidates.values())])
        self.sizes = np.array([1 + key.count(" ") for key in candidates])
        self._offsets = np.cumsum(self.uses) - self.uses
        self.starts = np.fromiter(chain.from_iterable(candidates.values()), int)
        self.ends = self.starts + np.repeat(self.sizes, self.uses)  # just after the last word
        self.first = self.starts[self._offsets]  # word of the first occurrence
        self.last = self.first + self.sizes - 1

    def share(self, of_occurrences: Values) -> Values:
        return np.asarray(np.add.reduceat(of_occurrences.astype(float), self._offsets) / self.uses)

    def count_words(self, words: Words) -> Values:
        """A compound such as "E-Mail" is one."""
        return self.total(words.joints != Joint.GLUED)

    def total(self, of_words: Values) -> Values:
        """Over the words of the first occurrence."""
        running = np.append(0, np.cumsum(of_words, dtype=float))
        return np.asarray(running[self.last + 1] - running[self.first])
