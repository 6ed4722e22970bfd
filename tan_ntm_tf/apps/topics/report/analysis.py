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
from tan_ntm_tf.apps.topics.model.results import NO_TOPIC, Floats, NetworkOutput, RowTopics
from tan_ntm_tf.apps.topics.report.anonymous import with_ordinary_labels, with_ordinary_words
from tan_ntm_tf.apps.topics.report.breakdowns import Breakdown, Breakdowns
from tan_ntm_tf.apps.topics.report.topic_map import TopicMap, draw_map, similarities

POOR_FIT, STRAINED = 0.65, 1 / 3  # a fit score, and the part of a topic's texts below it
COMPARABLE = 0.75  # of the usual share of texts that have a topic, which both files need

Counts = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class CrossTable:
    """Texts by top topic and part, (topics, parts). `sizes` also counts those with no topic."""

    title: str
    labels: list[str]
    counts: Counts
    sizes: Counts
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
    def order(self) -> list[int]:
        """The topics' columns, the largest in these texts first."""
        return [*map(int, np.argsort(-self.row_topics.sizes, kind="stable"))]

    @cached_property
    def best_rows(self) -> list[list[int]]:
        return self.model.best_rows(self.row_topics, 3)

    @cached_property
    def without_topic(self) -> int:
        return int(self.row_topics.is_counted.sum() - self.row_topics.sizes.sum())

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
        """(documents, topics): whether it is the top topic of a document, or of any passage."""
        has, rows = (
            np.zeros((self.documents, len(self.order)), bool),
            self.row_topics.tops != NO_TOPIC,
        )
        has[self.owners[rows], self.row_topics.tops[rows]] = True
        return has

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
        parts, tops, count = (
            breakdown.parts[self.owners],
            self.row_topics.tops,
            len(breakdown.labels),
        )
        counts, rows = np.zeros((len(self.order), count), np.int64), (tops >= 0) & (parts >= 0)
        np.add.at(counts, (tops[rows], parts[rows]), 1)
        sizes = np.bincount(parts[self.row_topics.is_counted & (parts >= 0)], minlength=count)
        left_out = int(np.sum(breakdown.parts < 0))
        return CrossTable(breakdown.title, breakdown.labels, counts, sizes, left_out)

    @cached_property
    def other(self) -> "Analysis | None":
        return Analysis(self.model, self.earlier[1], self.earlier[0]) if self.earlier else None

    @cached_property
    def comparison(self) -> CrossTable | None:
        if not self.other:
            return None
        chunks, labels = (self.other.row_topics, self.row_topics), [self.other.title, self.title]
        if labels[0] == labels[1]:
            labels = [f"{labels[0]} (earlier)", f"{labels[1]} (this one)"]
        counts = np.stack([row_topics.sizes for row_topics in chunks], axis=1)
        return CrossTable("file", labels, counts, np.array([r.is_counted.sum() for r in chunks]))

    @cached_property
    def doubt_of_comparison(self) -> str:
        """A file that the model does not fit makes every topic seem to change."""
        if not (table := self.comparison):
            return ""
        fitting = table.counts.sum(axis=0) / np.maximum(table.sizes, 1)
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
