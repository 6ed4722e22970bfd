"""A fitted model, and how it reads documents. It needs no TensorFlow of its own."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from tan_ntm_tf.apps.saved import Saved, vocabulary_part
from tan_ntm_tf.apps.topics.model.coded_rows import CodedRows, coded_parts, load_coded, text_keys
from tan_ntm_tf.apps.topics.model.coding import Coding
from tan_ntm_tf.apps.topics.model.edited_topics import EditArrays, EditedTopics, widened
from tan_ntm_tf.apps.topics.model.explanation import AttendedWord, Explanation, Mention
from tan_ntm_tf.apps.topics.model.fit_score import FitScorer
from tan_ntm_tf.apps.topics.model.mention_table import MentionTable
from tan_ntm_tf.apps.topics.model.network import AttentionNetwork, Network
from tan_ntm_tf.apps.topics.model.quotes import quotes
from tan_ntm_tf.apps.topics.model.results import (
    NO_TOPIC,
    Floats,
    NetworkOutput,
    RowTopics,
    in_parts,
)
from tan_ntm_tf.apps.topics.model.runner import NetworkRunner
from tan_ntm_tf.apps.topics.model.summary import Topic, TopicSummary
from tan_ntm_tf.corpus.corpus import like_lengths
from tan_ntm_tf.devices import import_keras
from tan_ntm_tf.embeddings.pieces import wordllama_notice
from tan_ntm_tf.errors import InputError
from tan_ntm_tf.text.lexicon import Lexicon


@dataclass(frozen=True, eq=False)
class Fitted:
    lexicon: Lexicon
    network: Network
    summary: TopicSummary
    fit_scorer: FitScorer | None  # a model of format 1 has none
    arrays: EditArrays
    mention_table: MentionTable | None  # the paper's model and those of formats 1 and 2 have none
    coded: Sequence[CodedRows] = ()

    @classmethod
    def load(
        cls, saved: Saved[TopicSummary], start_keras: Callable[[], None] = import_keras
    ) -> Self:
        summary, lexicon = saved.summary, Lexicon.from_fields(saved.vocabulary())
        network = _open_network(saved, start_keras)
        fit_scorer = FitScorer.load(saved.path("gauge")) if "gauge" in saved.files else None
        arrays = EditArrays.load(saved.path("view")) if "view" in saved.files else EditArrays()
        table = MentionTable.load(saved.path("mentions")) if "mentions" in saved.files else None
        coded = load_coded(saved.path("codes")) if "codes" in saved.files else []
        model = cls(lexicon, network, summary, fit_scorer, arrays, table, coded)
        if (
            network.word_distributions().shape != (len(summary.first_topics), model.fitted_words)
            or len(arrays.lessons) != sum(edit.has_lesson for edit in summary.edits)
            or len(arrays.splits) != sum(len(edit.split) for edit in summary.edits)
            or model.edited_topics.numbers != summary.numbers
        ):
            raise saved.mismatch()
        return model

    def parts(self) -> dict[str, bytes]:
        own = self.arrays.parts() | (self.mention_table.parts() if self.mention_table else {})
        if self.fit_scorer:  # which holds WordLlama's vectors
            own |= {"gauge": self.fit_scorer.archive(), "NOTICE": wordllama_notice()}
        own |= coded_parts(self.coded)
        return self.network.parts() | vocabulary_part(self.lexicon.fields()) | own

    @property
    def topics(self) -> list[Topic]:
        """In the order of the columns of `RowTopics`."""
        return self.summary.topics

    @property
    def has_several_subjects(self) -> bool:
        """Whether its texts often do, so that a topic is better seen in a clause than in a text."""
        table = self.mention_table
        return self.summary.in_clauses or bool(table and not table.follows_top.all())

    @cached_property
    def edited_topics(self) -> EditedTopics:
        words = widened(self.network.word_distributions(), len(self.lexicon.words))
        return EditedTopics(words, self.summary, self.arrays)

    @property
    def fitted_words(self) -> int:
        """Accepted topics bring more."""
        return len(self.lexicon.words) - sum(edit.words for edit in self.summary.edits)

    def without_learning(self) -> "Fitted":
        """As if it had learned nothing from the codes that were read after the fit."""
        edits = [edit for edit in self.summary.edits if edit.has_lesson]
        lessons = [
            replace(lesson, taught=0 * lesson.taught) if edit.learned else lesson
            for edit, lesson in zip(edits, self.arrays.lessons, strict=True)
        ]
        return replace(self, arrays=replace(self.arrays, lessons=lessons))

    @property
    def runner(self) -> NetworkRunner:
        return NetworkRunner(self.lexicon, self.network, self.fit_scorer, self.mention_table)

    def run(self, texts: Sequence[str], verbose: bool = False) -> NetworkOutput:
        return self.runner.run(texts, verbose)

    def read(self, texts: Sequence[str]) -> RowTopics:
        return self.topics_of(self.run(texts))

    def topics_of(self, output: NetworkOutput, by_passage: bool = False) -> RowTopics:
        """A person's codes win over the model."""
        found = self.edited_topics.read(output, by_passage)
        if not self.coded:
            return found
        firsts = output.passages.firsts if by_passage else np.arange(len(found.choices) + 1)
        return self.coding(output).override(found, firsts)

    def read_in_chunks(
        self, each_text: Callable[[], Iterable[str]], total: int
    ) -> Iterator[RowTopics]:
        """Holds only some of the texts at a time. `total` is for the progress bar."""
        keys, done = text_keys(each_text() if self.coded else ()), 0
        for output in self.runner.run_in_chunks(each_text(), total):
            own = keys[done : (done := done + len(output.passages.firsts) - 1)]
            yield self.topics_of(replace(output, keys_in_file=own))

    def has_rows(self, output: NetworkOutput) -> bool:
        """Whether these documents are its own: those of the fit, and any that were added."""
        is_as_long = len(output.passages.firsts) == 1 + self.summary.documents
        return is_as_long and output.checksums["text"] == self.summary.checksums.get("text")

    def recounted(self, output: NetworkOutput) -> "Fitted":
        """With its topics' shares as they are in its own rows."""
        found = self.topics_of(output, by_passage=True)
        counts = zip(self.topics, found.shares.tolist(), found.mention_shares, strict=True)
        return self.with_topics([replace(t, share=a, mention_share=b) for t, a, b in counts])

    def with_topics(self, topics: list[Topic]) -> "Fitted":
        return replace(self, summary=replace(self.summary, topics=topics))

    def coding(self, output: NetworkOutput) -> Coding:
        return Coding.find(self.coded, self.edited_topics, output)

    def top_numbers(self, row_topics: RowTopics) -> NDArray[np.int64]:
        return np.array([*self.summary.numbers, NO_TOPIC])[row_topics.tops]

    def typicality(self, row_topics: RowTopics) -> Floats:
        """Of each text for its top topic. The purest are often oddities, so top words count too."""
        ids = {word: number for number, word in enumerate(self.lexicon.words, start=1)}
        scores = np.zeros(len(row_topics.corpus))
        for column, topic in enumerate(self.topics):
            words = [ids[word] for word in topic.words]
            for rows in in_parts(np.flatnonzero(row_topics.tops == column)):
                counts = row_topics.corpus.select(rows).sparse_counts()[:, words]
                scores[rows] = row_topics.proportions[rows, column] * (1 + np.diff(counts.indptr))
        return scores.round(4)  # so that of two copies the first is first

    def best_rows(self, row_topics: RowTopics, count: int) -> list[list[int]]:
        """Each topic's most typical texts, without repeats, the purest of them first."""
        order, corpus = np.argsort(-self.typicality(row_topics), kind="stable"), row_topics.corpus
        best, has_words = [], corpus.lengths[order] > 0  # a coded text may have none
        for column, purity in enumerate(row_topics.proportions.T):
            chosen: dict[bytes, int] = {}
            for row in order[(row_topics.tops[order] == column) & has_words].tolist():
                chosen.setdefault(corpus.document(row).tobytes(), row)
                if len(chosen) == count:
                    break
            best.append(sorted(chosen.values(), key=lambda row: -purity[row]))
        return best

    def attention(
        self, output: NetworkOutput, rows: NDArray[np.int64], columns: NDArray[np.int64]
    ) -> Iterator[tuple[int, list[AttendedWord]]]:
        """Those of the passages at `rows` that have a known word, each for its topic's column."""
        for batch in like_lengths(output.corpus.select(rows)):
            texts = [output.passages.texts[row] for row in rows[batch]]
            alignments = self.network.alignments(output.corpus.select(rows[batch]))
            found = rows[batch], columns[batch], texts, alignments, self.lexicon.spans(texts)
            for row, column, text, alignment, spans in zip(*found, strict=True):
                ids = output.corpus.document(row)[: alignment.shape[1]]
                weights = self.edited_topics.attention(
                    column, output.proportions[row], alignment, ids
                )
                places = zip(spans, weights.tolist(), strict=False)
                yield row, [AttendedWord(text[a:b], a, b, weight) for (a, b), weight in places]

    def explain(self, text: str, column: int | None = None) -> Explanation:
        """By default for its top topic. A passage has as much attention as it has of that topic."""
        output = self.run([text])
        row_topics = self.topics_of(output)
        parts = self.edited_topics.read(output, by_passage=True)
        if not len(output.corpus.tokens):
            return Explanation(text, None, None, 1 / len(self.topics), [], False)
        (top,), (shares,) = row_topics.tops, row_topics.proportions
        if column is None:
            column = int(shares.argmax() if top == NO_TOPIC else top)

        rows = np.arange(len(output.corpus))
        starts = np.cumsum([0, *map(len, output.passages.texts)]).tolist()
        amounts = parts.proportions[:, column] * output.corpus.lengths
        amounts = (amounts / amounts.sum()).tolist()
        words = [
            AttendedWord(word, starts[row] + start, starts[row] + end, weight * amounts[row])
            for row, own in sorted(self.attention(output, rows, np.full(len(rows), column)))
            for word, start, end, weight in own
        ]
        topic, fits = self.topics[column], bool(top != NO_TOPIC)
        mentions = self._mentions(text, row_topics)
        return Explanation(
            text, topic.topic, topic.name, float(shares[column]), words, fits, mentions
        )

    def require_mentions(self) -> None:
        if not self.mention_table:
            is_papers = self.summary.preset == "paper"
            cause = "The paper's model" if is_papers else "A model from an earlier release"
            remedy = "without that preset" if is_papers else "with --from, which keeps its topics"
            raise InputError(f"{cause} has no mentions. Fit again {remedy}.")

    def _mentions(self, text: str, row_topics: RowTopics) -> list[Mention]:
        if row_topics.chances is None:
            return []
        rows, columns = np.nonzero(row_topics.mentions)
        found = zip(
            columns,
            row_topics.chances[0, columns].tolist(),
            quotes(self, [text], rows, columns),
            strict=True,
        )
        return [
            Mention(self.topics[k].topic, self.topics[k].name, chance, quote.clause)
            for k, chance, quote in found
        ]


def _open_network(saved: Saved[TopicSummary], start_keras: Callable[[], None]) -> Network:
    if "attention" in saved.files:
        return AttentionNetwork.load(saved.path("attention"))
    archive = saved.path("network").read_bytes()
    start_keras()
    from tan_ntm_tf.apps.topics.model.keras_network import KerasNetwork

    return KerasNetwork(archive)
