"""A fitted extractor, and how it reads raw text."""

import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Self

import keras
import numpy as np
from scipy.special import expit

from tan_ntm_tf.apps.keywords.candidates import Candidates, KnownKeywords, find_candidates
from tan_ntm_tf.apps.keywords.choice import keywords_of
from tan_ntm_tf.apps.keywords.collection import Collection
from tan_ntm_tf.apps.keywords.contexts import Context, Lda, Lsa, measure
from tan_ntm_tf.apps.keywords.features import PhraseCounts, describe, describe_labels
from tan_ntm_tf.apps.keywords.neural_context import NeuralContext
from tan_ntm_tf.apps.keywords.settings import ExtractorSummary, Keyword, Wishes, WordSurprisal
from tan_ntm_tf.apps.keywords.surprisal import Floats, squash
from tan_ntm_tf.apps.keywords.text import Document, Reader, in_chunks
from tan_ntm_tf.apps.saved import Saved, archive, vocabulary_part
from tan_ntm_tf.text.entities import place_in
from tan_ntm_tf.text.languages import NO_LANGUAGE
from tan_ntm_tf.text.tokens import Tokeniser


@dataclass(frozen=True, eq=False)
class Knowledge:
    """All that the training documents taught, apart from the network."""

    reader: Reader
    collection: Collection
    phrases: PhraseCounts
    context: Context
    known: KnownKeywords

    def features(self, documents: Sequence[Document], found: Sequence[Candidates]) -> list[Floats]:
        pairs = list(zip(documents, found, strict=True))
        own = [describe(d, c, self.phrases, d in self.collection) for d, c in pairs]
        if not self.known.as_keyword:
            return list(own)
        surprisals = measure(self.context, self.collection, documents)
        return [
            np.hstack([rows, describe_labels(candidates, self.known, squash(bits[:, 0]).tolist())])
            for rows, candidates, bits in zip(own, found, surprisals, strict=True)
        ]


@dataclass(frozen=True, eq=False)
class Extractor:
    knowledge: Knowledge
    network: Any
    summary: ExtractorSummary

    @classmethod
    def load(cls, saved: Saved[ExtractorSummary]) -> Self:
        text = saved.vocabulary()
        try:
            stop_words, tokeniser = frozenset(text["stop_words"]), Tokeniser.from_fields(text)
            joints = {name: text[name] for name in ("sentence_end", "elides") if name in text}
            knowledge = Knowledge(
                Reader(saved.summary.language, stop_words, tokeniser, **joints),
                Collection(text["words"], frozenset(text["documents"])),
                text["phrases"],
                _load_context(saved),
                KnownKeywords(**text["keywords"]),
            )
        except (KeyError, TypeError) as error:
            raise saved.mismatch() from error
        network = keras.saving.load_model(saved.path("network"), compile=False)
        return cls(knowledge, network, saved.summary)

    def parts(self) -> dict[str, bytes]:
        knowledge, reader, arrays = self.knowledge, self.knowledge.reader, io.BytesIO()
        text = {
            **asdict(reader.tokeniser),
            "sentence_end": reader.sentence_end,
            "elides": reader.elides,
            "stop_words": sorted(reader.stop_words),
            "words": knowledge.collection.words,
            "documents": sorted(knowledge.collection.hashes),
            "phrases": knowledge.phrases,
            "keywords": asdict(knowledge.known),
        }
        np.savez(arrays, allow_pickle=False, **knowledge.context.arrays())
        parts = {"network": archive(self.network), "context": arrays.getvalue()}
        parts |= vocabulary_part(text)
        if isinstance(knowledge.context, NeuralContext):
            parts["topics"] = archive(knowledge.context.network)
        return parts

    def other_language(self, texts: Sequence[str]) -> str | None:
        """The language of `texts`, if it is clearly not the model's."""
        own, found = (
            self.summary.language,
            Reader.for_texts(texts[:: 1 + len(texts) // 1000]).language,
        )
        return found if own != found and NO_LANGUAGE not in (own, found) else None

    def extract(self, texts: Iterable[str], wishes: Wishes) -> Iterator[list[Keyword]]:
        """The best first. A phrase that holds a better one, or is held in it, is passed over."""
        knowledge = self.knowledge
        for documents in in_chunks(map(knowledge.reader.read, texts)):
            found = [find_candidates(document, knowledge.known) for document in documents]
            rows = np.concatenate(knowledge.features(documents, found))
            logits = np.asarray(self.network(rows), float)[:, 0] if len(rows) else np.zeros(0)
            chances = np.split(expit(logits), np.cumsum([*map(len, found)])[:-1])
            for document, candidates, own in zip(documents, found, chances, strict=True):
                yield keywords_of(document, knowledge.reader, candidates, own, wishes)

    def surprisal(self, texts: Iterable[str]) -> Iterator[list[WordSurprisal]]:
        knowledge = self.knowledge
        for documents in in_chunks(map(knowledge.reader.read, texts)):
            measured = measure(knowledge.context, knowledge.collection, documents)
            for document, values in zip(documents, measured, strict=True):
                bits, *more = values.T.tolist()
                place = place_in(document.source if knowledge.reader.tokeniser.unescapes else "")
                starts, ends = ([*map(place, own)] for own in (document.starts, document.ends))
                words = (document.source[a:b] for a, b in zip(starts, ends, strict=True))
                attention = more[0] if more else [None] * len(document)
                columns = starts, ends, bits, squash(values[:, 0]).tolist()
                yield [*map(WordSurprisal, words, *columns, attention)]


def _load_context(saved: Saved[ExtractorSummary]) -> Context:
    name = saved.summary.context
    with np.load(saved.path("context")) as stored:
        arrays = dict(stored)
    if name == "tan-ntm":
        return NeuralContext(keras.saving.load_model(saved.path("topics"), compile=False), **arrays)
    if name == "lsa":
        return Lsa(**arrays)
    return Lda(**arrays) if name == "lda" else Lda(**arrays).as_mixture()
