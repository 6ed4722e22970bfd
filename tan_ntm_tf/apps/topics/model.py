"""A fitted model, and how it reads documents. It needs no TensorFlow of its own."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from tan_ntm_tf.apps.saved import Saved, common_parts
from tan_ntm_tf.apps.topics.explanation import AttendedWord, Explanation
from tan_ntm_tf.apps.topics.gauge import Gauge
from tan_ntm_tf.apps.topics.network import Network, open_network
from tan_ntm_tf.apps.topics.reading import NO_TOPIC, Floats, Reading, Scan, in_parts
from tan_ntm_tf.apps.topics.scanner import Scanner
from tan_ntm_tf.apps.topics.summary import Topic, TopicSummary
from tan_ntm_tf.apps.topics.view import View, ViewArrays
from tan_ntm_tf.corpus.corpus import like_lengths
from tan_ntm_tf.devices import import_keras
from tan_ntm_tf.text.lexicon import Lexicon
from tan_ntm_tf.text.meaning import wordllama_notice


@dataclass(frozen=True, eq=False)
class Fitted:
    lexicon: Lexicon
    network: Network
    summary: TopicSummary
    gauge: Gauge | None  # a model of format 1 has none
    arrays: ViewArrays

    @classmethod
    def load(
        cls, saved: Saved[TopicSummary], start_keras: Callable[[], None] = import_keras
    ) -> Self:
        summary, lexicon = saved.summary, Lexicon.from_fields(saved.vocabulary())
        network = open_network(saved.path("network").read_bytes(), start_keras)
        gauge = Gauge.load(saved.path("gauge")) if "gauge" in saved.files else None
        arrays = ViewArrays.load(saved.path("view")) if "view" in saved.files else ViewArrays()
        model = cls(lexicon, network, summary, gauge, arrays)
        if (
            network.word_distributions().shape != (len(summary.first_topics), len(lexicon.words))
            or len(arrays.splits) != sum(len(edit.split) for edit in summary.edits)
            or model.view.numbers != summary.numbers
        ):
            raise saved.mismatch()
        return model

    def parts(self) -> dict[str, bytes]:
        own = self.arrays.parts()
        if self.gauge:  # which holds WordLlama's vectors
            own |= {"gauge": self.gauge.archive(), "NOTICE": wordllama_notice()}
        return common_parts(self.network.archive, self.lexicon.fields()) | own

    @property
    def topics(self) -> list[Topic]:
        """In the order of a reading's columns."""
        return self.summary.topics

    @cached_property
    def view(self) -> View:
        return View(self.network.word_distributions(), self.summary, self.arrays.splits)

    @property
    def scanner(self) -> Scanner:
        return Scanner(self.lexicon, self.network, self.gauge)

    def scan(self, texts: Sequence[str], verbose: bool = False) -> Scan:
        return self.scanner.scan(texts, verbose)

    def read(self, texts: Sequence[str]) -> Reading:
        return self.view.read(self.scan(texts))

    def top_numbers(self, reading: Reading) -> NDArray[np.int64]:
        return np.array([*self.summary.numbers, NO_TOPIC])[reading.tops]

    def typicality(self, reading: Reading) -> Floats:
        """Of each text for its top topic. The purest are often oddities, so top words count too."""
        ids = {word: number for number, word in enumerate(self.lexicon.words, start=1)}
        scores = np.zeros(len(reading.corpus))
        for column, topic in enumerate(self.topics):
            words = [ids[word] for word in topic.words]
            for rows in in_parts(np.flatnonzero(reading.tops == column)):
                counts = reading.corpus.select(rows).sparse_counts()[:, words]
                scores[rows] = reading.proportions[rows, column] * (1 + np.diff(counts.indptr))
        return scores.round(4)  # so that of two copies the first is first

    def best_rows(self, reading: Reading, count: int) -> list[list[int]]:
        """Each topic's most typical texts, without repeats, the purest of them first."""
        order, corpus = np.argsort(-self.typicality(reading), kind="stable"), reading.corpus
        best = []
        for column, purity in enumerate(reading.proportions.T):
            chosen: dict[bytes, int] = {}
            for row in order[reading.tops[order] == column].tolist():
                chosen.setdefault(corpus.document(row).tobytes(), row)
                if len(chosen) == count:
                    break
            best.append(sorted(chosen.values(), key=lambda row: -purity[row]))
        return best

    def attention(
        self, scan: Scan, rows: NDArray[np.int64], columns: NDArray[np.int64]
    ) -> Iterator[tuple[int, list[AttendedWord]]]:
        """Those of the passages at `rows` that have a known word, each for its topic's column."""
        for batch in like_lengths(scan.corpus.select(rows)):
            texts = [scan.passages.texts[row] for row in rows[batch]]
            alignments = self.network.alignments(scan.corpus.select(rows[batch]))
            found = rows[batch], columns[batch], texts, alignments, self.lexicon.spans(texts)
            for row, column, text, alignment, spans in zip(*found, strict=True):
                ids = scan.corpus.document(row)[: alignment.shape[1]]
                weights = self.view.attention(column, scan.proportions[row], alignment, ids)
                places = zip(spans, weights.tolist(), strict=False)
                yield row, [AttendedWord(text[a:b], a, b, weight) for (a, b), weight in places]

    def explain(self, text: str, column: int | None = None) -> Explanation:
        """By default for its top topic. A passage has as much attention as it has of that topic."""
        scan = self.scan([text])
        reading, parts = self.view.read(scan), self.view.read(scan, by_passage=True)
        if not len(scan.corpus.tokens):
            return Explanation(text, None, None, 1 / len(self.topics), [], False)
        (top,), (shares,) = reading.tops, reading.proportions
        if column is None:
            column = int(shares.argmax() if top == NO_TOPIC else top)

        rows = np.arange(len(scan.corpus))
        starts = np.cumsum([0, *map(len, scan.passages.texts)]).tolist()
        amounts = parts.proportions[:, column] * scan.corpus.lengths
        amounts = (amounts / amounts.sum()).tolist()
        words = [
            AttendedWord(word, starts[row] + start, starts[row] + end, weight * amounts[row])
            for row, own in sorted(self.attention(scan, rows, np.full(len(rows), column)))
            for word, start, end, weight in own
        ]
        topic, fits = self.topics[column], bool(top != NO_TOPIC)
        return Explanation(text, topic.topic, topic.name, float(shares[column]), words, fits)
