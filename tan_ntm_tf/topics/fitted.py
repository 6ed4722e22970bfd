"""A fitted model, and how it reads documents."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import keras
import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax
from tqdm import tqdm

from tan_ntm_tf.corpus import Corpus
from tan_ntm_tf.models import PretrainedPlus, TanNtm
from tan_ntm_tf.text.lexicon import Lexicon
from tan_ntm_tf.topics.explanation import AttendedWord, Explanation
from tan_ntm_tf.topics.summary import Summary
from tan_ntm_tf.training.batches import Batch, predict

READ_LENGTH = 2_000  # known words of a document that the LSTM reads; the bag has all of them
BATCH_SIZE = 256
BATCH_TOKENS = 32_000
CHUNK_DOCUMENTS = 10_000  # enough to fill batches with documents of like length
CHUNK_CHARACTERS = 4_000_000
NO_TOPIC = -1


@dataclass(frozen=True, eq=False)
class Reading:
    """Documents and their topic proportions, which are equal where no word is known."""

    corpus: Corpus
    proportions: NDArray[np.float64]

    @cached_property
    def top_topics(self) -> NDArray[np.int64]:
        return np.where(self.corpus.lengths > 0, self.proportions.argmax(axis=1), NO_TOPIC)

    @cached_property
    def sizes(self) -> NDArray[np.int64]:
        """How many documents have each topic as their top one."""
        topics = self.proportions.shape[1]
        return np.bincount(self.top_topics[self.top_topics != NO_TOPIC], minlength=topics)

    @property
    def shares(self) -> NDArray[np.float64]:
        return np.asarray(self.sizes / max(1, self.sizes.sum()))

    @property
    def unknown(self) -> int:
        return int(np.sum(self.top_topics == NO_TOPIC))

    def warning(self) -> str | None:
        return unknown_warning(self.unknown, len(self.corpus))


def unknown_warning(unknown: int, documents: int) -> str | None:
    verb = "has" if unknown == 1 else "have"
    return f"{unknown:,} of {documents:,} documents {verb} no known word" if unknown else None


@dataclass(frozen=True, eq=False)
class Fitted:
    lexicon: Lexicon
    network: TanNtm
    summary: Summary

    def read(self, texts: Sequence[str], verbose: bool = False) -> Reading:
        return read(self.network, self.lexicon.encode(texts), verbose)

    def read_in_chunks(self, texts: Iterable[str], total: int) -> Iterator[Reading]:
        """Holds only some of the texts at a time. `total` is for the progress bar."""
        with _progress_bar(total, verbose=True) as bar:
            for chunk in _chunks(texts):
                yield self.read(chunk)
                bar.update(len(chunk))

    def best_rows(self, reading: Reading, count: int) -> list[list[int]]:
        """Each topic's most typical documents, without repeats, the purest of them first.

        The purest of all are often oddities, so it also counts how many top words one has.
        """
        ids = {word: number for number, word in enumerate(self.lexicon.words, start=1)}
        best = []
        for k, topic in enumerate(self.summary.topics):
            rows = np.flatnonzero(reading.top_topics == k)
            own, purity = reading.corpus.select(rows), reading.proportions[rows, k]
            top_words = own.sparse_counts()[:, [ids[word] for word in topic.words]]
            chosen: dict[bytes, int] = {}
            for n in np.argsort(-purity * (1 + np.diff(top_words.indptr)), kind="stable"):
                chosen.setdefault(own.tokens[own.offsets[n] : own.offsets[n + 1]].tobytes(), n)
                if len(chosen) == count:
                    break
            best.append([int(rows[n]) for n in sorted(chosen.values(), key=lambda n: -purity[n])])
        return best

    def explain(self, texts: Sequence[str], topic: int | None = None) -> list[Explanation]:
        """By default, each text for its own top topic."""
        equal_share = 1 / len(self.summary.topics)
        explanations = [Explanation(text, None, None, equal_share, []) for text in texts]
        for rows, batch in reading_batches(self.lexicon.encode(texts)):
            outputs = predict(self.network, batch)
            alignments = _alignments(self.network, batch, outputs)
            for row, shares, alignment in zip(
                rows, outputs["proportions"], alignments, strict=True
            ):
                text, k = texts[row], int(shares.argmax() if topic is None else topic)
                places = zip(self.lexicon.spans(text), alignment[k].tolist(), strict=False)
                words = [AttendedWord(text[a:b], a, b, weight) for (a, b), weight in places]
                name = self.summary.topics[k].name
                explanations[row] = Explanation(text, k, name, float(shares[k]), words)
        return explanations


def read(network: TanNtm, corpus: Corpus, verbose: bool = False) -> Reading:
    latent = np.zeros((len(corpus), network.config.topics))
    with _progress_bar(len(corpus), verbose) as bar:
        for rows, batch in reading_batches(corpus):
            latent[rows] = predict(network, batch)["latent"]
            bar.update(len(rows))
    return Reading(corpus, softmax(latent, axis=1))


def word_distributions(network: TanNtm) -> NDArray[np.float64]:
    """A row for each topic and a column for each word, without padding."""
    logits = keras.ops.convert_to_numpy(network.topic_word_weights)
    return np.asarray(softmax(logits[:, 1:].astype(float), axis=1))


def fresh_copy(network: Any, fast: bool = True) -> TanNtm:
    """The same weights, without the optimiser's state or anything else that training attached."""
    copy: TanNtm = type(network)(network.vocabulary_size, network.config, fast=fast)
    copy.set_weights(network.get_weights())
    if isinstance(network, PretrainedPlus):
        copy.encoder.frozen = network.encoder.frozen
    return copy


def _progress_bar(total: int, verbose: bool) -> Any:
    """With `verbose`, a terminal gets one after five seconds."""
    hidden = None if verbose else True
    return tqdm(total=total, unit=" documents", delay=5, leave=False, disable=hidden)


def _chunks(texts: Iterable[str]) -> Iterator[list[str]]:
    chunk, characters = [], 0
    for text in texts:
        chunk.append(text)
        characters += len(text)
        if len(chunk) == CHUNK_DOCUMENTS or characters >= CHUNK_CHARACTERS:
            yield chunk
            chunk, characters = [], 0
    if chunk:
        yield chunk


def _alignments(network: TanNtm, batch: Batch, outputs: dict[str, Any]) -> Any:
    """Every topic's attention, (B, K, L). T-TAN's own pass computes only one topic's."""
    if "alignment" in outputs:
        return outputs["alignment"]
    ids = batch["token_ids"]
    alignments, _ = network.attention(network.encoder(ids), ids != 0, network.topic_embeddings())
    return keras.ops.convert_to_numpy(alignments)


def reading_batches(corpus: Corpus) -> Iterator[tuple[NDArray[np.int64], Batch]]:
    """Of the documents that have words. Longest first, so that a batch has little padding."""
    lengths = np.minimum(corpus.lengths, READ_LENGTH)
    waiting = np.argsort(-lengths, kind="stable")[: np.count_nonzero(lengths)]
    while len(waiting):
        width = max(2, int(lengths[waiting[0]]))  # Keras warns of a softmax over one position
        rows, waiting = np.split(waiting, [min(BATCH_SIZE, BATCH_TOKENS // width)])
        yield rows, corpus.select(rows).as_batch(width)
