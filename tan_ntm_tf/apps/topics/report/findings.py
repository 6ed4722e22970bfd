"""What the documents show, in plain sentences, less whatever chance could explain.

The unit is always the document, since the passages of one are not independent.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest
from typing import Any, NamedTuple

import numpy as np

from tan_ntm_tf.apps.topics.report.analysis import Analysis
from tan_ntm_tf.apps.topics.report.breakdowns import Breakdown, by_group
from tan_ntm_tf.apps.topics.report.changes import HOLDS, Changes, Statement, Timeline
from tan_ntm_tf.apps.topics.report.outcomes import Outcome, outcomes
from tan_ntm_tf.apps.topics.report.wording import number_format, percent
from tan_ntm_tf.metrics.intervals import rank_test
from tan_ntm_tf.metrics.strata import FEWEST_VALUES, Span, Strata

# That a report has any false finding. Each kind of finding has an equal part of it, which
# Bonferroni's correction divides among its comparisons.
RISK = 0.01
LARGEST = 3
FOREMOST = 3


class Finding(NamedTuple):
    """`sentence` follows the `subject`, which is the topic in `column` or else the mean value."""

    kind: str
    column: int | None
    subject: str
    sentence: str
    size: float  # of the effect, to rank by


Found = list[tuple[int | None, Statement]]


def findings(analysis: Analysis) -> tuple[list[Finding], int]:
    """Those that survive, with each kind's largest first. And the number of comparisons."""
    breakdowns = analysis.breakdowns
    kinds = {
        "time": breakdowns.periods and _over_time,
        "group": breakdowns.groups and _between_groups,
        "file": analysis.files and _between_files,
        "value": analysis.means and _of_values,
    }
    asked = {kind: find for kind, find in kinds.items() if callable(find)}
    statements, comparisons = {"size": _largest(analysis)}, 0
    for kind, find in asked.items():
        statements[kind], count = find(analysis, RISK / len(asked))
        comparisons += count

    found, doubt = [], " Many of its documents barely fit it, so read them first."
    for kind, own in statements.items():
        for column, (sentence, size) in sorted(own, key=lambda pair: -pair[1].size):
            if column is None:
                assert breakdowns.values
                subject, caveat = f"The mean {breakdowns.values.title[:80]}", ""
            else:
                subject = analysis.model.topics[column].name
                caveat = doubt if analysis.is_strained[column] else ""
            found.append(Finding(kind, column, subject, sentence + caveat, size))
    return found, comparisons


def foremost(found: Sequence[Finding], analysis: Analysis) -> list[Finding]:
    """The few for the first screen: each kind's largest, and then each kind's second."""
    mixed = [column for column, topic in enumerate(analysis.model.topics) if topic.is_mixed]
    telling = [each for each in found if each.column not in mixed and each.size]
    kinds = ("file", "value", "time", "group", "size")
    ranked = ([each for each in telling if each.kind == kind] for kind in kinds)
    return [*filter(None, chain(*zip_longest(*ranked)))][:FOREMOST]


def _largest(analysis: Analysis) -> Found:
    """A count needs no test, but calling a topic the largest does."""
    counts, total = analysis.has_topic.sum(axis=0).tolist(), int(analysis.is_counted.sum())
    checked, topics = analysis.checked, analysis.model.topics
    shares = [
        own.share if own else n / max(1, total) for own, n in zip(checked, counts, strict=True)
    ]
    ranked = sorted(np.flatnonzero(counts).tolist(), key=lambda column: -shares[column])
    subjects = [c for c in ranked if not (analysis.of_mentions and topics[c].is_mixed)]
    claims = ("has", "is the largest topic, with")
    if analysis.of_mentions:
        claims = ("is mentioned in", "is mentioned most, in")

    found: Found = []
    for column in subjects[:LARGEST]:
        count, others = counts[column], [other for other in ranked if other != column]
        if own := checked[column]:
            highs = [each.high if (each := checked[k]) else shares[k] for k in others]
            leads = own.low > max(highs, default=0)
            interval = f"95% interval {percent(own.low)} to {percent(own.high)}"
            amount = f"{percent(own.share)} of {total:,} documents ({interval})"
        else:
            second = max((counts[other] for other in others), default=0)
            p = math.erfc((count - second - 1) / math.sqrt(2 * (count + second)))  # a sign test
            leads = p * len(counts) < RISK
            amount = f"{count:,} of {total:,} documents ({percent(count / total)}, unchecked)"
        found.append((column, Statement(f"{claims[bool(leads)]} {amount}.", shares[column])))
    return found


def _over_time(analysis: Analysis, risk: float) -> tuple[Found, int]:
    assert analysis.breakdowns.periods
    timelines = Timeline.of(analysis.breakdowns.periods, analysis.is_counted)
    compared, groups = outcomes(analysis), _groups(analysis)
    spans = sum(len(own.spans(is_main=own is timelines[0])) for own in timelines)
    if not (count := spans * len(compared)):
        return [], 0
    each = (Changes(own, timelines, *groups, risk / count) for own in compared)
    return [(own.outcome.column, said) for own in each for said in own.over_time()], count


def _between_files(analysis: Analysis, risk: float) -> tuple[Found, int]:
    assert analysis.files
    assert analysis.comparison
    parts = [np.where(own.is_counted, part, -1) for part, own in enumerate(analysis.files)]
    timelines = [Timeline("file", analysis.comparison.labels, np.concatenate(parts))]
    compared, groups = outcomes(*analysis.files), _groups(*analysis.files)
    if analysis.doubt_of_comparison:  # which is of the topics alone
        compared = [own for own in compared if own.column is None]
    each = (Changes(own, timelines, *groups, risk / len(compared)) for own in compared)
    found = [(own.outcome.column, said) for own in each for said in own.between_files()]
    return found, len(compared)


def _groups(*files: Analysis) -> tuple[Any, str]:
    """Each document's, and their column's name. Without that, all are of one group."""
    own = [each.breakdowns.groups for each in files if each.breakdowns.groups]
    if len(own) < len(files):
        return np.zeros(sum(each.documents for each in files), np.int64), ""
    joined = own[0] if len(own) == 1 else by_group("", [*own[0].values, *own[1].values])
    return joined.parts, own[-1].title if len(joined.labels) > 1 else ""


def _between_groups(analysis: Analysis, risk: float) -> tuple[Found, int]:
    groups, compared = analysis.breakdowns.groups, outcomes(analysis)
    assert groups
    parts = np.where(analysis.is_counted, groups.parts, -1)
    used = np.unique(parts[parts >= 0]).tolist()
    count = len(compared) * (len(used) - (len(used) <= 2))  # of two, the second says nothing more
    found = [
        (outcome.column, said)
        for outcome in (compared if count > 0 else ())
        for said in _differing(outcome, groups, parts, used, risk / count)
    ]
    return found, max(0, count)


def _differing(
    outcome: Outcome, groups: Breakdown, parts: Any, used: list[int], risk: float
) -> Iterator[Statement]:
    """Beside a group that is far out, all the others differ from the rest. So it is set aside."""
    table = left = Strata.of(outcome.values, parts, np.zeros_like(parts), len(groups.labels))
    strengths = table.strengths(Span(np.array(used), np.array(used) + 1)).round(9)
    verbs = ("is lower", "is higher") if outcome.column is None else ("is rarer", "is more common")
    for place in np.argsort(-strengths, kind="stable").tolist():
        span = Span(part := used[place], part + 1)
        overall = table.test(span)
        if (
            overall.p >= risk
            or (rest := left.test(span)).p >= HOLDS
            or rest.effect * overall.effect < 0
        ):
            continue
        left, found = (
            left.without(part),
            outcome.difference(parts == part, (parts >= 0) & (parts != part)),
        )
        other = f"“{groups.labels[used[1 - place]][:80]}”" if len(used) == 2 else "the rest"
        sentence = (
            f"{verbs[found.change > 0]} where {groups.title[:80]} is “{groups.labels[part][:80]}”, "
            f"with {found.ours} against {found.theirs} for {other} ({outcome.interval(found)})."
        )
        if found.is_visible:
            yield Statement(sentence, found.size)


def _of_values(analysis: Analysis, risk: float) -> tuple[Found, int]:
    """By ranks, since ratings and prices are far from normal."""
    assert analysis.breakdowns.values
    is_known, title = ~np.isnan(analysis.values), analysis.breakdowns.values.title[:80]
    values, has = analysis.values[is_known], analysis.has_topic[is_known]
    scores, show = rank_test(values, has), number_format(values)
    means = [
        m for m in analysis.means if FEWEST_VALUES <= m.documents <= len(values) - FEWEST_VALUES
    ]
    found: Found = []
    for column, count, mean, low, high, pull in means:
        assert low is not None
        assert high is not None
        p = math.erfc(abs(scores[column]) / 2**0.5) if scores[column] * pull > 0 else 1
        claim = f"{'pulls down' if pull < 0 else 'lifts'} the mean {title} by {show(abs(pull))}"
        if show(pull) == show(0):  # it is too small a topic to move that
            claim = f"goes with a {'lower' if pull < 0 else 'higher'} {title}"
        rest = show(values.mean() - pull)
        sentence = (
            f"{claim}. Its {count:,} documents average {show(mean)} (95% interval {show(low)} to "
            f"{show(high)}), against {rest} for the rest."
        )
        if p * len(means) < risk and show(mean) != rest:
            # Those that pull it down come first.
            found.append((column, Statement(sentence, -pull if pull < 0 else -1 / (pull + 1e-12))))
    return found, len(means)
