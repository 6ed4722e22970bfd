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
from tan_ntm_tf.apps.topics.model.results import FITS, NO_TOPIC, Floats, NetworkOutput, RowTopics
from tan_ntm_tf.apps.topics.report.anonymous import with_ordinary_labels, with_ordinary_words
from tan_ntm_tf.apps.topics.report.breakdowns import Breakdown, Breakdowns
from tan_ntm_tf.apps.topics.report.correction import Corrected, Correction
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
    corrected: Floats | None = None  # the shares, by a review

    @property
    def shares(self) -> Floats:
        counted = np.asarray(self.counts / np.maximum(self.sizes, 1))
        return counted if self.corrected is None else self.corrected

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

    `earlier` is that of another file, to compare with.
    """

    model: Fitted
    output: NetworkOutput
    title: str = "your documents"
    ids: Sequence[str] = ()
    breakdowns: Breakdowns = field(default_factory=Breakdowns)
    earlier: "Analysis | None" = None
    has_documents: bool = True  # whether a report may show texts and ids
    of_mentions: bool = False  # whether a text counts for all that it mentions, or its top topic
    whole: "Analysis | None" = None  # of which it has only some documents
    chosen: Counts | None = None  # and which
    known_topics: RowTopics | None = None  # so that a second way of counting does not read again

    def select(self, documents: Counts, title: str) -> "Analysis":
        return replace(
            self,
            output=self.output.select(documents),
            title=title,
            ids=[self.ids[row] for row in documents.tolist()] if self.ids else (),
            breakdowns=self.breakdowns.select(documents),
            whole=self.whole or self,
            chosen=self.numbers[documents],
            known_topics=None,
        )

    @cached_property
    def numbers(self) -> Counts:
        """Each document's place in its file."""
        return np.arange(self.documents) if self.chosen is None else self.chosen

    @cached_property
    def has_own_rows(self) -> bool:
        """Whether its documents are all those of the model's folder."""
        return self.model.has_rows(self.output)

    def counting(self, mentions: bool) -> "Analysis":
        if mentions:
            self.model.require_mentions()
        return self.countings[0] if mentions else self

    @cached_property
    def countings(self) -> list["Analysis"]:
        """By mentions if the model has them, and then this one, by top topics."""
        if not self.model.mention_table:
            return [self]
        return [replace(self, of_mentions=True, known_topics=self.row_topics), self]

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
        return self.known_topics or self.model.topics_of(self.output, by_passage=True)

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
        """Where the texts are documents, a review corrects those of mentions."""
        counted = np.asarray(self.sizes / max(1, self.total))
        if not self.is_corrected:
            return counted
        return np.array([own.share if own else counted[k] for k, own in enumerate(self.checked)])

    @cached_property
    def correction(self) -> Correction | None:
        is_checked = self.of_mentions and self.model.summary.reviewed
        return Correction.of(self.model, self.output) if is_checked else None

    @property
    def is_corrected(self) -> bool:
        return bool(self.correction) and self.unit == "document"

    @cached_property
    def checked(self) -> list[Corrected | None]:
        """Each topic's share of the documents, if a review has corrected it."""
        if not self.correction:
            return [None] * len(self.model.topics)
        counted = self.has_topic.sum(axis=0) / max(1, self.is_counted.sum())
        return [self.correction.corrected(k, own, slice(None)) for k, own in enumerate(counted)]

    @cached_property
    def order(self) -> list[int]:
        """The topics' columns, the largest in these texts first. Mixed mentions say least."""
        is_last = [self.of_mentions and topic.is_mixed for topic in self.model.topics]
        return [*map(int, np.lexsort((-self.shares, np.array(is_last))))]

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
        name = (self.ids and self.ids[document].strip()) or f"document {self.numbers[document] + 1}"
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
        table = CrossTable(breakdown.title, breakdown.labels, counts, sizes, without, left_out)
        if not (self.correction and self.is_corrected):
            return table
        shares, of_sample = table.shares, breakdown.parts[self.correction.rows]
        for (column, part), counted in np.ndenumerate(table.shares):
            if sizes[part] and (
                own := self.correction.corrected(column, counted, of_sample == part)
            ):
                shares[column, part] = own.share
        return replace(table, corrected=shares)

    @cached_property
    def files(self) -> "tuple[Analysis, Analysis] | None":
        """`earlier` and this one, or else the rows before the last added file and that file's."""
        if self.earlier:
            return replace(self.earlier, model=self.model, of_mentions=self.of_mentions), self
        *before, (name, rows) = self.model.summary.files
        if not (before and (self.whole or self).has_own_rows):
            return None
        is_new = self.numbers >= self.model.summary.documents - rows
        if not (self.is_counted[is_new].any() and self.is_counted[~is_new].any()):
            return None
        title = before[0][0] if len(before) == 1 else f"the {len(before)} earlier files"
        return self.select(np.flatnonzero(~is_new), title), self.select(
            np.flatnonzero(is_new), name
        )

    @cached_property
    def comparison(self) -> CrossTable | None:
        if not (both := self.files):
            return None
        labels = [each.title for each in both]
        if labels[0] == labels[1]:
            labels = [f"{labels[0]} (earlier)", f"{labels[1]} (this one)"]
        counts = np.stack([each.sizes for each in both], axis=1)
        sizes, without = np.array([(each.total, each.without_topic) for each in both]).T
        shares = np.stack([each.shares for each in both], axis=1)
        return CrossTable("file", labels, counts, sizes, without, corrected=shares)

    @cached_property
    def doubt_of_comparison(self) -> str:
        """A file that the model does not fit makes every topic seem to change."""
        if not (self.files and (table := self.comparison)):
            return ""
        scores = [each.row_topics.fit_scores[each.row_topics.is_counted] for each in self.files]
        fitting = np.array([each.row_topics.shares.sum() for each in self.files])
        usual = max(fitting.max(), sum(topic.share for topic in self.model.topics))
        if self.model.coded:  # which may have taught it that many texts have no topic
            fitting = np.array([np.mean(own >= FITS) for own in scores])
            usual = max(fitting.max(), COMPARABLE)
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
