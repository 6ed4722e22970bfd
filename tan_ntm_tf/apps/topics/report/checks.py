"""What the report says of how far its counts have been checked."""

from dataclasses import dataclass

import numpy as np

from tan_ntm_tf.apps.topics.report.analysis import Analysis
from tan_ntm_tf.apps.topics.review.examples import HEAVIEST
from tan_ntm_tf.apps.topics.review.sheet import ROWS
from tan_ntm_tf.errors import plural

UNCHECKED = "These counts are unchecked. A model made them, and it may have misplaced many texts."
UNCOVERED = 0.05  # of the documents, which the sample may miss without a word of it


@dataclass(frozen=True)
class CheckedRow:
    """A topic that came after the review has only what is `counted`."""

    column: int
    topic: int
    name: str
    counted: float
    share: float | None = None
    low: float | None = None
    high: float | None = None
    precision: float | None = None
    recall: float | None = None
    rows: int | None = None
    more_rows: int | None = None


def checked_rows(analysis: Analysis) -> list[CheckedRow]:
    """`analysis` counts mentions."""
    shares, found = analysis.has_topic.sum(axis=0) / max(1, analysis.is_counted.sum()), []
    for column in analysis.order:
        topic, own, figures = analysis.model.topics[column], analysis.checked[column], ()
        if own and (check := topic.checked):
            figures = (*own[:3], check.precision, check.recall, check.rows, check.more_rows)  # type: ignore[assignment]
        found.append(CheckedRow(column, topic.topic, topic.name, float(shares[column]), *figures))
    return found


def status(analysis: Analysis) -> str:
    """For its way of counting."""
    summary = analysis.model.summary
    if not summary.reviewed:
        remedy = f" Code a random sample of {ROWS} rows to correct them."
        return UNCHECKED + (remedy if analysis.model.mention_table else "")
    sample = f"a reviewed random sample of {plural(summary.reviewed, 'row')}"
    if not analysis.is_corrected:
        return (
            "These counts are not corrected. Only the shares of documents that mention a topic "
            f"are, by {sample}."
        )
    sentences = [f"These shares are corrected by {sample}."]
    if more := summary.rows_to_halve:
        sentences.append(f"About {more:,} more rows would halve the intervals.")
    if unchecked := [topic.name[:60] for topic in summary.topics if not topic.checked]:
        sentences.append(f"Newer than the review, and so unchecked: {'; '.join(unchecked)}.")
    if missed := _uncovered(analysis):
        sentences.append(
            f"The sample has few or no rows of {missed}, so the figures assume that the model errs "
            "there as it does elsewhere."
        )
    return " ".join(sentences)


def _uncovered(analysis: Analysis) -> str:
    assert analysis.correction
    summary, rows = analysis.model.summary, analysis.correction.rows
    if not (analysis.whole or analysis).has_own_rows:
        return "this file" if len(rows) < summary.reviewed / 2 else ""
    names, sizes = zip(*summary.files, strict=True)
    files = np.repeat(range(len(sizes)), sizes)[analysis.numbers]
    have, drawn = (np.bincount(own, minlength=len(sizes)) for own in (files, files[rows]))
    is_missed = HEAVIEST * drawn * summary.documents < have * summary.reviewed
    if have[is_missed].sum() <= UNCOVERED * have.sum():
        return ""
    return " and ".join(names[file][:80] for file in np.flatnonzero(is_missed)[-3:])
