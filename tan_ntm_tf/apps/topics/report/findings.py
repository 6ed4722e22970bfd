"""What the documents show, in plain sentences, less whatever chance could explain.

The unit is always the document, since the passages of one are not independent.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from typing import Any, NamedTuple

import numpy as np

from tan_ntm_tf.apps.topics.report.analysis import Analysis
from tan_ntm_tf.apps.topics.report.breakdowns import Breakdown
from tan_ntm_tf.metrics.intervals import difference_interval, fisher, rank_test, wilson

RISK = 0.01  # that a report has any false finding, by Bonferroni's correction
FEWEST_VALUES = 10
LARGEST = 3
FOREMOST = 3


class Finding(NamedTuple):
    """`sentence` follows the name of the topic in `column`."""

    kind: str
    column: int
    sentence: str
    size: float  # of the effect, to rank by


@dataclass(frozen=True)
class Comparison:
    p: float
    finding: Callable[[], Finding]


def findings(analysis: Analysis) -> tuple[list[Finding], int]:
    """Those that survive, with each kind's largest first. And the number of comparisons."""
    groups, periods = analysis.breakdowns.groups, analysis.breakdowns.periods
    comparisons = [
        *(_over_time(analysis, periods) if periods else ()),
        *(_between_groups(analysis, groups) if groups else ()),
        *_between_files(analysis),
        *_of_values(analysis),
    ]
    sure = [each.finding() for each in comparisons if each.p * len(comparisons) < RISK]
    best: dict[tuple[str, int], Finding] = {}
    for finding in sorted(sure, key=lambda finding: -finding.size):
        best.setdefault((finding.kind, finding.column), finding)
    doubt = " Many of its documents barely fit it, so read them first."
    return [
        each._replace(sentence=each.sentence + doubt * analysis.is_strained[each.column])
        for each in (*_largest(analysis), *best.values())
    ], len(comparisons)


def foremost(found: Sequence[Finding], analysis: Analysis) -> list[Finding]:
    """The few for the first screen: each kind's largest, and then each kind's second."""
    about_subjects = [each for each in found if not analysis.model.topics[each.column].is_mixed]
    kinds = ("file", "value", "time", "group", "size")
    ranked = ([each for each in about_subjects if each.kind == kind] for kind in kinds)
    return [*filter(None, chain(*zip_longest(*ranked)))][:FOREMOST]


def _largest(analysis: Analysis) -> Iterator[Finding]:
    """A count needs no test, but calling a topic the largest does."""
    counts, total = analysis.has_topic.sum(axis=0).tolist(), int(analysis.is_counted.sum())
    ranked = sorted(np.flatnonzero(counts).tolist(), key=lambda column: -counts[column])
    subjects = [
        c for c in ranked if not (analysis.of_mentions and analysis.model.topics[c].is_mixed)
    ]
    for column in subjects[:LARGEST]:
        count, second = counts[column], counts[ranked[1]] if ranked[1:] else 0
        p = math.erfc((count - second - 1) / math.sqrt(2 * (count + second)))  # a sign test
        claims = ("has", "is the largest topic, with")
        if analysis.of_mentions:
            claims = ("is mentioned in", "is mentioned most, in")
        claim = claims[p * len(counts) < RISK and column == ranked[0]]
        low, high = wilson(count, total)
        interval = f"95% interval {percent(low)} to {percent(high)}"
        sentence = (
            f"{claim} {count:,} of {total:,} documents ({percent(count / total)}; {interval})."
        )
        yield Finding("size", column, sentence, count)


def _over_time(analysis: Analysis, periods: Breakdown) -> Iterator[Comparison]:
    """The later half of the documents against the earlier, and each period against the rest."""
    parts, labels = np.where(analysis.is_counted, periods.parts, -1), periods.labels
    used = np.unique(parts[parts >= 0])
    if len(used) < 2:
        return
    middle = min(used[1:], key=lambda part: abs(np.mean(parts[parts >= 0] < part) - 0.5))
    later, earlier = (
        analysis.has_topic[parts >= middle],
        analysis.has_topic[(parts >= 0) & (parts < middle)],
    )
    wording = f"{{verb}} from {{theirs}} before {labels[middle]} to {{ours}} from then on"
    yield from _shares("time", later, earlier, wording, ("fell", "rose"))
    for part in used if len(used) > 2 else ():
        own, rest = (
            analysis.has_topic[parts == part],
            analysis.has_topic[(parts >= 0) & (parts != part)],
        )
        when = {"day": "on", "week": "in the week of", "decade": "in the", "century": "in the"}
        place = f"{when.get(periods.title, 'in')} {labels[part]}"
        wording = f"{{verb}} {place}, with {{ours}} against {{theirs}} at other times"
        yield from _shares(
            "time", own, rest, wording, ("was unusually rare", "was unusually common"), 0.3
        )


def _between_groups(analysis: Analysis, groups: Breakdown) -> Iterator[Comparison]:
    parts = np.where(analysis.is_counted, groups.parts, -1)
    used = np.unique(parts[parts >= 0])
    for part in used[: len(used) - (len(used) <= 2)]:  # of two, the second says nothing more
        own, rest = (
            analysis.has_topic[parts == part],
            analysis.has_topic[(parts >= 0) & (parts != part)],
        )
        other = f"“{groups.labels[used[-1]][:80]}”" if len(used) == 2 else "the rest"
        where = f"where {groups.title[:80]} is “{groups.labels[part][:80]}”"
        wording = (
            f"{{verb}} {_literal(where)}, with {{ours}} against {{theirs}} for {_literal(other)}"
        )
        yield from _shares("group", own, rest, wording, ("is rarer", "is more common"))


def _between_files(analysis: Analysis) -> Iterator[Comparison]:
    if analysis.other and analysis.comparison and not analysis.doubt_of_comparison:
        old, new = (_literal(label[:80]) for label in analysis.comparison.labels)
        own, rest = (each.has_topic[each.is_counted] for each in (analysis, analysis.other))
        wording = f"{{verb}} from {{theirs}} in {old} to {{ours}} in {new}"
        yield from _shares("file", own, rest, wording, ("fell", "rose"))


def _shares(
    kind: str, own: Any, rest: Any, wording: str, verbs: Sequence[str], weight: float = 1
) -> Iterator[Comparison]:
    """Fisher's exact test of each topic, between two sets of documents."""
    if not len(own) or not len(rest):
        return
    for column, (ours, theirs) in enumerate(zip(own.sum(axis=0), rest.sum(axis=0), strict=True)):
        counts = int(ours), len(own), int(theirs), len(rest)

        def finding(column: int = column, counts: tuple[int, int, int, int] = counts) -> Finding:
            change = counts[0] / counts[1] - counts[2] / counts[3]
            low, high = sorted(100 * abs(end) for end in difference_interval(*counts))
            claim = wording.format(
                verb=verbs[change > 0], ours=_of(*counts[:2]), theirs=_of(*counts[2:])
            )
            interval = f"{100 * abs(change):.1f} points; 95% interval {low:.1f} to {high:.1f}"
            surplus = abs(change) / (1 / counts[1] + 1 / counts[3])  # in documents
            return Finding(kind, column, f"{claim} ({interval}).", weight * surplus)

        yield Comparison(fisher(*counts), finding)


def _of_values(analysis: Analysis) -> Iterator[Comparison]:
    """By ranks, since ratings and prices are far from normal."""
    if not analysis.means or not analysis.breakdowns.values:
        return
    is_known, title = ~np.isnan(analysis.values), analysis.breakdowns.values.title[:80]
    values, has = analysis.values[is_known], analysis.has_topic[is_known]
    scores, show = rank_test(values, has), number_format(values)
    for column, count, mean, low, high, pull in analysis.means:
        if (
            low is not None
            and high is not None
            and min(count, len(values) - count) >= FEWEST_VALUES
        ):
            sentence = (
                f"{'pulls down' if pull < 0 else 'lifts'} the mean {title} by {show(abs(pull))}. "
                f"Its {count:,} documents average {show(mean)} (95% interval {show(low)} to "
                f"{show(high)}), against {show(values.mean() - pull)} for the rest."
            )
            # Those that pull it down come first.
            finding = Finding("value", column, sentence, -pull if pull < 0 else -1 / (pull + 1e-12))
            p = math.erfc(abs(scores[column]) / 2**0.5) if scores[column] * pull > 0 else 1
            yield Comparison(p, lambda finding=finding: finding)  # type: ignore[misc]


def number_format(values: Any) -> Callable[[float], str]:
    """With decimals to suit the values' spread."""
    decimals = int(np.clip(2 - np.floor(np.log10(2 * np.nanstd(values) or 1)), 0, 8))
    return lambda value: f"{value:z,.{decimals}f}".replace("-", "−")


def percent(share: float) -> str:
    return "<0.1%" if 0 < share < 0.0005 else f"{share:.{int(0 < share < 0.0995)}%}"


def _of(count: int, total: int) -> str:
    return f"{percent(count / total)} ({count:,} of {total:,})"


def _literal(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")
