"""The paper's generator as a fitted tagger, and how it tags raw text."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Self

import keras

from tan_ntm_tf.apps.keyphrases.settings import USUAL_TOP, TaggerSummary
from tan_ntm_tf.apps.keyphrases.text import Keyphrase, as_keyphrases, is_word, read_post
from tan_ntm_tf.apps.saved import Saved, archive, vocabulary_part
from tan_ntm_tf.takg.model import Takg
from tan_ntm_tf.takg.search import BeamSearch
from tan_ntm_tf.takg.vocabulary import Post, Vocabulary
from tan_ntm_tf.text.tokens import Tokeniser
from tan_ntm_tf.training.progress import counted


@dataclass(frozen=True, eq=False)
class Tagger:
    network: Takg
    vocabulary: Vocabulary
    spellings: Mapping[str, str]  # of the training tags
    tokeniser: Tokeniser
    summary: TaggerSummary

    @classmethod
    def load(cls, saved: Saved[TaggerSummary]) -> Self:
        text = saved.vocabulary()
        network = keras.saving.load_model(saved.path("network"), compile=False)
        vocabulary = Vocabulary(text["words"], text["bag_words"], text["aliases"])
        sizes = len(vocabulary.words), len(vocabulary.bag_words)
        if (network.vocabulary_size, network.bag_size) != sizes:
            raise saved.mismatch()
        return cls(network, vocabulary, text["tags"], Tokeniser.from_fields(text), saved.summary)

    def parts(self) -> dict[str, bytes]:
        text = {**asdict(self.vocabulary), "tags": self.spellings, **asdict(self.tokeniser)}
        return {"network": archive(self.network), **vocabulary_part(text)}

    def generate(
        self,
        texts: Sequence[str],
        top: int | None,
        threshold: float | None = None,
        verbose: bool = False,
    ) -> list[list[Keyphrase]]:
        """The best first. A post with no known word gets none."""
        posts = [read_post(text, self.network.config.max_length, self.tokeniser) for text in texts]
        known = self.vocabulary.ids
        rows = [n for n, p in enumerate(posts) if any(is_word(t) and t in known for t in p.tokens)]
        found = self._search.phrases([Post(posts[row].tokens) for row in rows])

        results: list[list[Keyphrase]] = [[] for _ in texts]
        for n, phrases in counted(found, len(rows), verbose):
            chances = [(phrase, math.exp(score)) for phrase, score in phrases]
            best = as_keyphrases(chances, posts[rows[n]], self.spellings)[: top or USUAL_TOP]
            results[rows[n]] = [own for own in best if own.probability >= (threshold or 0)]
        return results

    @cached_property
    def _search(self) -> BeamSearch:
        return BeamSearch(self.network, self.vocabulary)

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "_search"}
