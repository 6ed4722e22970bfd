"""What changed over time or between two files, and whether it changed within the groups."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

import numpy as np

from tan_ntm_tf.apps.topics.report.breakdowns import Breakdown
from tan_ntm_tf.apps.topics.report.outcomes import Outcome
from tan_ntm_tf.metrics.strata import Span, Strata

LONGEST_SPIKE, MOST_SPIKES = 3, 2  # in periods, and for one outcome
LEAD = 4  # in z², by which a spike must beat a lasting change to be the better account
HOLDS = 0.05  # the p-value within the groups at which a change in all the documents is confirmed
WHEN = {"day": "on", "week": "in the week of", "decade": "in the", "century": "in the"}


class Statement(NamedTuple):
    sentence: str
    size: float


@dataclass(frozen=True, eq=False)
class Timeline:
    """`parts` gives each document's place among the `labels`, or -1. None of those is empty."""

    unit: str
    labels: Sequence[str]
    parts: Any

    @classmethod
    def of(cls, periods: Breakdown, is_counted: Any) -> list["Timeline"]:
        """By period, and by day too if the periods are longer."""
        used, parts = _numbered(np.where(is_counted, periods.parts, -1))
        found = [cls(periods.title, [periods.labels[part] for part in used], parts)]
        if periods.days is not None:
            used, parts = _numbered(np.where(is_counted, periods.days, -1))
            found.append(cls("day", [str(date.fromordinal(day)) for day in used], parts))
        return found

    def spans(self, is_main: bool) -> list[tuple[int, int]]:
        """Those of lasting changes, which reach the end, and those of spikes."""
        count = len(self.labels)
        if not is_main:
            return [(day, day + 1) for day in range(count)] if count > 3 else []
        ends = [(0, 1), (count - 1, count)] if count > 3 else []
        lasting = [(start, count) for start in range(1 + bool(ends), count - bool(ends))]
        lengths = range(1, 1 + min(LONGEST_SPIKE, max(1, count // 4)))
        return lasting + ends + [(s, s + n) for n in lengths for s in range(1, count - n)]

    def lasts(self, span: Span) -> bool:
        count = len(self.labels)
        return bool(span.end == count and (count <= 3 or span.start < count - 1))

    def name(self, span: Span) -> str:
        first, last = self.labels[span.start], self.labels[span.end - 1]
        return ("the week of " if self.unit == "week" else "") + (
            first if first == last else f"{first} to {last}"
        )

    def wording(self, span: Span) -> tuple[str, tuple[str, str]]:
        first, last = (literal(self.labels[part]) for part in (span.start, span.end - 1))
        if self.lasts(span):
            return f"from {{theirs}} before {first} to {{ours}} from then on", ("fell", "rose")
        when = (
            f"{WHEN.get(self.unit, 'in')} {first}" if first == last else f"from {self.name(span)}"
        )
        return f"{when}, with {{ours}} against {{theirs}} at other times", ("dipped", "spiked")


@dataclass(frozen=True, eq=False)
class Changes:
    """Of one outcome. `groups` has each document's, and `title` is empty if there are none.

    A change is stated if its p-value is below `risk`.
    """

    outcome: Outcome
    timelines: Sequence[Timeline]
    groups: Any
    title: str
    risk: float

    def over_time(self) -> Iterator[Statement]:
        """The best account first. A spike is then set aside, so that it cannot pass for a rise."""
        is_left, spikes = np.ones(len(self.groups), bool), list[str]()
        for _ in range(1 + MOST_SPIKES):
            tables = [self._strata(np.where(is_left, own.parts, -1)) for own in self.timelines]
            for candidates in (tables, [table.pooled() for table in tables])[
                : 1 + bool(self.title)
            ]:
                line, span = self._strongest(candidates)
                if span and candidates[line].test(span).p < self.risk:
                    break
            else:
                return
            assert span
            timeline = self.timelines[line]
            parts = np.where(is_left, timeline.parts, -1)
            for said in self._stated(tables[line], parts, span, *timeline.wording(span)):
                aside = f" This leaves out {' and '.join(spikes)}." if spikes else ""
                yield said._replace(sentence=said.sentence + aside)
            if timeline.lasts(span):
                return
            is_left &= (parts < span.start) | (parts >= span.end)
            spikes.append(timeline.name(span))

    def between_files(self) -> Iterator[Statement]:
        (files,), span = self.timelines, Span(1, 2)
        table, (old, new) = self._strata(files.parts), (literal(own[:80]) for own in files.labels)
        if min(table.test(span).p, table.pooled().test(span).p) < self.risk:
            wording = f"from {{theirs}} in {old} to {{ours}} in {new}"
            yield from self._stated(table, files.parts, span, wording, ("fell", "rose"))

    def _strata(self, parts: Any) -> Strata:
        count = max(len(own.labels) for own in self.timelines)
        return Strata.of(self.outcome.values, parts, self.groups, count)

    def _strongest(self, tables: Sequence[Strata]) -> tuple[int, Span | None]:
        """A timeline's place, and its span."""
        best: tuple[float, int, Span | None] = (0, 0, None)
        for line, (timeline, table) in enumerate(zip(self.timelines, tables, strict=True)):
            if spans := [Span(*own) for own in timeline.spans(is_main=not line)]:
                is_spike = ~np.array([*map(timeline.lasts, spans)])
                scores = table.strengths(Span(*np.array(spans).T)) ** 2 - LEAD * is_spike
                if scores.max() > best[0] - 1e-9:  # a day is more exact than its week
                    best = scores.max(), line, spans[scores.argmax()]
        return best[1:]

    def _stated(
        self, table: Strata, parts: Any, span: Span, wording: str, verbs: Sequence[str]
    ) -> Iterator[Statement]:
        outcome, within, overall = self.outcome, table.test(span), table.pooled().test(span)
        is_ours = (span.start <= parts) & (parts < span.end)
        found = outcome.difference(is_ours, (parts >= 0) & ~is_ours)
        numbers = wording.format(ours=found.ours, theirs=found.theirs)
        mix, each = f"shift in the mix of {self.title[:80]}", f"each {self.title[:80]}"
        part = within.effect / overall.effect if overall.effect else 0
        size, amount = found.size, outcome.amount(abs(within.effect))
        is_shown = amount != outcome.amount(0)

        if within.p < self.risk and not (part > 0 and overall.p < HOLDS):
            verb = verbs[within.effect > 0]
            sentence = (
                f"{verb} by {amount} within {each}. A {mix} hides that in the total: {numbers}."
            )
            yield from [Statement(sentence, size)] if is_shown else []
        elif not found.is_visible:
            return
        elif within.p < self.risk or (within.p < HOLDS and part >= 0.5):
            sentence = f"{verbs[found.change > 0]} {numbers} ({outcome.interval(found)})."
            if self.title and part < 0.75:
                sentence += f" A {mix} explains about {round(1 - part, 1):.0%} of that."
            yield Statement(sentence, size)
        else:
            explains = "explains" if part < 0.5 else "may explain"
            sentence = (
                f"shows no clear change within {each}. A {mix} {explains} the total: {numbers}."
            )
            yield Statement(sentence, 0)


def literal(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def _numbered(parts: Any) -> tuple[list[int], Any]:
    """The parts that occur, and each document's place among them."""
    used = np.unique(parts[parts >= 0])
    return used.tolist(), np.where(parts >= 0, np.searchsorted(used, parts), -1)
