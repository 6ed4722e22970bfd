"""The numbers behind the page, the workbook and the data frames."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from tan_ntm_tf.apps.topics.editing.tree import likeness
from tan_ntm_tf.apps.topics.model.fitted import Fitted
from tan_ntm_tf.apps.topics.model.quotes import typical_sentences
from tan_ntm_tf.apps.topics.model.results import NO_TOPIC, Floats, NetworkOutput, RowTopics
from tan_ntm_tf.apps.topics.report.anonymous import with_ordinary_labels, with_ordinary_words
from tan_ntm_tf.apps.topics.report.breakdowns import Breakdown, Breakdowns
from tan_ntm_tf.apps.topics.report.quoted import Quoted
from tan_ntm_tf.apps.topics.report.topic_map import TopicMap, draw_map, similarities

POOR_FIT, STRAINED = 0.65, 1 / 3  # a fit score, and the part of a topic's texts below it
COMPARABLE = 0.75  # of the usual share of texts that have a topic, which both files need

Counts = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class CrossTable:
    """Texts by topic and part, (topics, parts). `sizes` also counts those `without` a topic."""

    title: str
    labels: list[str]
    counts: Counts
    sizes: Counts
    without: Counts
    left_out: int = 0  # documents that are in no part

    @property
    def shares(self) -> Floats:
        return np.asarray(self.counts / np.maximum(self.sizes, 1))

    @property
    def highest(self) -> float:
        """A part with a handful of texts must not set the scale for all."""
        return float(self.shares[:, self.sizes >= min(10, self.sizes.max())].max() or 1)


class Mean(NamedTuple):
    """A topic's mean value, its 95% interval, and how far its documents move the mean of all."""

    column: int
    documents: int
    mean: float
    low: float | None
    high: float | None
    pull: float


@dataclass(frozen=True, eq=False)
class Analysis:
    """Its texts are the passages of `output`, which for most models are the documents.

    `earlier` is the name of a file, and the network's output for it, to compare with.
    """

    model: Fitted
    output: NetworkOutput
    title: str = "your documents"
    ids: Sequence[str] = ()
    breakdowns: Breakdowns = field(default_factory=Breakdowns)
    earlier: tuple[str, NetworkOutput] | None = None
    has_documents: bool = True  # whether a report may show texts and ids
    of_mentions: bool = False  # whether a text counts for all that it mentions, or its top topic

    def counting(self, mentions: bool) -> "Analysis":
        if mentions:
            self.model.require_mentions()
        return self.countings[0] if mentions else self

    @cached_property
    def countings(self) -> list["Analysis"]:
        """By mentions if the model has them, and then this one, by top topics."""
        if not self.model.mention_table:
            return [self]
        other = replace(self, of_mentions=True)
        vars(other)["row_topics"] = self.row_topics  # or it would be worked out again
        return [other, self]

    def without_documents(self) -> "Analysis":
        """And without the words and the groups' names that could give a person away."""
        groups = self.breakdowns.groups
        groups = groups and with_ordinary_labels(groups, self.model)
        return replace(
            self,
            model=with_ordinary_words(self.model, self.output),
            ids=(),
            breakdowns=replace(self.breakdowns, groups=groups),
            has_documents=False,
        )

    @cached_property
    def row_topics(self) -> RowTopics:
        return self.model.edited_topics.read(self.output, by_passage=True)

    @cached_property
    def owners(self) -> Counts:
        return self.output.passages.owners

    @cached_property
    def is_about(self) -> NDArray[np.bool_]:
        """(texts, topics): whether a text counts for a topic."""
        if self.of_mentions:
            return self.row_topics.mentions
        return np.asarray(self.row_topics.tops[:, None] == np.arange(len(self.model.topics)))

    @cached_property
    def sizes(self) -> Counts:
        return np.asarray(self.is_about.sum(axis=0))

    @cached_property
    def total(self) -> int:
        """The texts of which a topic has a share."""
        return int(self.row_topics.is_counted.sum())

    @cached_property
    def shares(self) -> Floats:
        return np.asarray(self.sizes / max(1, self.total))

    @cached_property
    def order(self) -> list[int]:
        """The topics' columns, the largest in these texts first. Mixed mentions say least."""
        is_last = [self.of_mentions and topic.is_mixed for topic in self.model.topics]
        return [*map(int, np.lexsort((-self.sizes, np.array(is_last))))]

    @cached_property
    def best_rows(self) -> list[list[int]]:
        return self.model.best_rows(self.row_topics, 3)

    @cached_property
    def typical_sentences(self) -> list[str]:
        if not self.has_documents:
            return [""] * len(self.model.topics)
        return typical_sentences(self.model, self.output.passages.texts, self.row_topics)

    @cached_property
    def quoted(self) -> Quoted | None:
        if not self.model.mention_table:
            return None
        return Quoted.of(self.model, self.output.passages.texts, self.row_topics)

    @cached_property
    def is_without(self) -> NDArray[np.bool_]:
        """The texts that count for no topic, and are not blank."""
        return np.asarray(self.row_topics.is_counted & ~self.is_about.any(axis=1))

    @cached_property
    def without_topic(self) -> int:
        return int(self.is_without.sum())

    @cached_property
    def is_strained(self) -> list[bool]:
        """Whether so many of a topic's texts barely fit that another subject may hide in it."""
        tops = self.row_topics.tops[self.row_topics.fit_scores < POOR_FIT]
        poor = np.bincount(tops[tops != NO_TOPIC], minlength=len(self.order))
        return [*map(bool, poor > np.maximum(STRAINED * self.row_topics.sizes, 5))]

    @cached_property
    def similarities(self) -> Floats:
        return similarities(likeness(self.model))

    @cached_property
    def map(self) -> TopicMap:
        return draw_map(self.similarities, np.append(self.row_topics.sizes, self.without_topic))

    @property
    def documents(self) -> int:
        return len(self.output.passages.firsts) - 1

    @property
    def unit(self) -> str:
        return "passage" if self.output.passages.are_parts else "document"

    def label(self, row: int) -> str:
        document, firsts = self.owners[row], self.output.passages.firsts
        name = (self.ids and self.ids[document].strip()) or f"document {document + 1}"
        is_whole = firsts[document + 1] - firsts[document] == 1
        return name if is_whole else f"{name}, passage {row - firsts[document] + 1}"

    @cached_property
    def has_topic(self) -> NDArray[np.bool_]:
        """(documents, topics): whether a document counts for it, or any of its passages does."""
        passages = self.output.passages
        return (
            np.maximum.reduceat(self.is_about, passages.firsts[:-1])
            if passages.are_parts
            else self.is_about
        )

    @cached_property
    def is_counted(self) -> NDArray[np.bool_]:
        """The documents that are not blank."""
        return np.isin(np.arange(self.documents), self.owners[self.row_topics.is_counted])

    @cached_property
    def groups(self) -> CrossTable | None:
        return self.cross(self.breakdowns.groups) if self.breakdowns.groups else None

    @cached_property
    def periods(self) -> CrossTable | None:
        return self.cross(self.breakdowns.periods) if self.breakdowns.periods else None

    def cross(self, breakdown: Breakdown) -> CrossTable:
        parts, count = breakdown.parts[self.owners], len(breakdown.labels)

        def by_part(is_in: NDArray[np.bool_]) -> Counts:
            return np.bincount(parts[is_in & (parts >= 0)], minlength=count)

        counts = np.array([*map(by_part, self.is_about.T)])
        sizes, without = by_part(self.row_topics.is_counted), by_part(self.is_without)
        left_out = int(np.sum(breakdown.parts < 0))
        return CrossTable(breakdown.title, breakdown.labels, counts, sizes, without, left_out)

    @cached_property
    def other(self) -> "Analysis | None":
        if not self.earlier:
            return None
        return Analysis(self.model, self.earlier[1], self.earlier[0], of_mentions=self.of_mentions)

    @cached_property
    def comparison(self) -> CrossTable | None:
        if not self.other:
            return None
        both, labels = (self.other, self), [self.other.title, self.title]
        if labels[0] == labels[1]:
            labels = [f"{labels[0]} (earlier)", f"{labels[1]} (this one)"]
        counts = np.stack([each.sizes for each in both], axis=1)
        sizes, without = np.array([(each.total, each.without_topic) for each in both]).T
        return CrossTable("file", labels, counts, sizes, without)

    @cached_property
    def doubt_of_comparison(self) -> str:
        """A file that the model does not fit makes every topic seem to change."""
        if not (self.other and (table := self.comparison)):
            return ""
        fitting = np.array([each.row_topics.shares.sum() for each in (self.other, self)])
        usual = max(fitting.max(), sum(topic.share for topic in self.model.topics))
        if fitting.min() >= COMPARABLE * usual:
            return ""
        name = table.labels[fitting.argmin()]
        return (
            f"A topic fits only {fitting.min():.0%} of the texts in {name}, so its shares cannot "
            "be compared. Check that it is the right file, or fit a model on both files."
        )

    @cached_property
    def without_value(self) -> int:
        return int(np.sum(np.isnan(self.values) & self.is_counted))

    @cached_property
    def values(self) -> Floats:
        """Of each document, or NaN."""
        values = self.breakdowns.values
        return np.where(self.is_counted, values.numbers if values else np.nan, np.nan)

    @cached_property
    def means(self) -> list[Mean]:
        """Those that pull the mean down most come first."""
        is_known, means = ~np.isnan(self.values), []
        values = self.values[is_known]
        for column, has in enumerate(self.has_topic[is_known].T):
            if not (count := int(has.sum())):
                continue
            mean, low, high = float(values[has].mean()), None, None
            if count > 1:
                reach = stdtrit(count - 1, 0.975) * values[has].std(ddof=1) / count**0.5
                low, high = max(mean - reach, values.min()), min(mean + reach, values.max())
            pull = 0.0 if has.all() else float(values.mean() - values[~has].mean())
            means.append(Mean(column, count, mean, low, high, pull))
        return sorted(means, key=lambda mean: mean.pull)
