"""A fit that starts from an earlier model keeps the codes of the rows that it has too."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tan_ntm_tf.apps.topics.fitting import fit as fitting
from tan_ntm_tf.apps.topics.fitting.codebook import Known
from tan_ntm_tf.apps.topics.model.coded_rows import CodedRows
from tan_ntm_tf.apps.topics.model.coding import Coding
from tan_ntm_tf.apps.topics.model.fitted import Fitted
from tan_ntm_tf.apps.topics.model.results import NetworkOutput
from tan_ntm_tf.apps.topics.model.settings import TopicSettings
from tan_ntm_tf.apps.topics.review.recording import with_coded_rows
from tan_ntm_tf.training.checkpoint import Checkpoints

NO_SAMPLE = (
    "The reviewed rows are not a random sample of this file, so its counts are unchecked. Draw "
    "one with `tan-ntm review`."
)


def fit(
    texts: Sequence[str],
    settings: TopicSettings,
    checkpoints: Checkpoints,
    verbose: bool,
    known: Known,
) -> tuple[Fitted, NetworkOutput]:
    """As `fitting.fit` does."""
    earlier = known.earlier
    if not (earlier and earlier.coded):
        return fitting.fit(texts, settings, checkpoints, verbose, known)
    coding = earlier.coding(old := earlier.run(texts))
    has_sample = bool(earlier.summary.reviewed)
    keeps_sample = earlier.has_rows(old) and len(earlier.summary.files) == 1
    # What the sample has taught is learned again afterwards, so that it can still score the model.
    start = earlier.without_learning() if keeps_sample else earlier
    model, output = fitting.fit(
        texts, settings, checkpoints, verbose, replace(known, earlier=start)
    )

    used = (t for t, has in zip(earlier.topics, coding.has.T, strict=True) if has.any())
    lost = [replace(t, checked=None) for t in used if t.topic not in model.summary.numbers]
    gone = [f"Gone: {topic.topic} ({topic.name})" for topic in lost]
    notes = [note for note in model.summary.notes if note not in gone]
    if len(coding.rows):
        notes.append(f"{len(coding.rows):,} rows keep the codes that they had.")
    if has_sample and not keeps_sample:
        notes.append(NO_SAMPLE)
    names = {topic.name for topic in lost}
    topics = [
        replace(t, name=f"{t.name} ({t.topic})") if t.name in names else t for t in model.topics
    ]
    model = replace(model, summary=replace(model.summary, topics=topics, notes=notes))
    if not len(coding.rows):
        return model, output
    numbers = sorted(topic.topic for topic in (*topics, *lost))
    coded = _carried(earlier, coding, numbers, output, keeps_sample)
    return with_coded_rows(model, output, coded, lost), output


def _carried(
    earlier: Fitted, coding: Coding, numbers: list[int], output: NetworkOutput, keeps_sample: bool
) -> list[CodedRows]:
    """With a column for each of these topics. One that the coder never saw has zeros."""
    same = np.equal.outer(earlier.summary.numbers, numbers)
    carried = []
    for turn, each in enumerate(earlier.coded):
        if (is_own := coding.turns == turn).any():
            origin = "chosen" if each.origin == "random" and not keeps_sample else each.origin
            rows, ranks, status = coding.rows[is_own], coding.ranks[is_own], coding.status[is_own]
            carried.append(
                CodedRows(origin, 1, rows, output.keys[rows], ranks @ same, status @ same)
            )
    return carried
