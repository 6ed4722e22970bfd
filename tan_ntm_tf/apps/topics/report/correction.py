"""Carrying a review's correction to some of the documents, such as a group or a week.

Few of the sample's rows fall in any one part. So a part gets the correction of the whole, and its
own rows move that only as far as they can outweigh chance.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from tan_ntm_tf.apps.topics.model.coded_rows import JUDGED
from tan_ntm_tf.apps.topics.model.fitted import Fitted
from tan_ntm_tf.apps.topics.model.results import NetworkOutput
from tan_ntm_tf.apps.topics.model.summary import Checked
from tan_ntm_tf.apps.topics.review.examples import FEWEST, origins
from tan_ntm_tf.metrics.intervals import Z

ALIKE = (
    100  # the rows of a part that weigh as much as the assumption that it errs as the whole does
)
CLEARLY = 2.5  # standard errors, beyond which they overrule it


class Corrected(NamedTuple):
    """`doubt` is the 95% reach of the part's own error, beyond that of the whole."""

    share: float
    low: float
    high: float
    doubt: float


@dataclass(frozen=True, eq=False)
class Correction:
    """`rows` are the documents that are in the sample.

    `errors` is 1 where the model missed a topic in one, -1 where it saw one wrongly, and NaN where
    the reviewer could not choose the topic.
    """

    checks: list[Checked | None]
    rows: NDArray[np.int64]
    errors: NDArray[np.float64]

    @classmethod
    def of(cls, model: Fitted, output: NetworkOutput) -> Self:
        coding, checks = model.coding(output), [topic.checked for topic in model.topics]
        is_in = origins(model, coding) == "random"
        own, errors = coding.own_rows[is_in], np.where(coding.status[is_in] == JUDGED, 0.0, np.nan)
        for column, check in enumerate(checks):
            if check:
                errors[:, column] += 1.0 * np.isin(own, check.missed) - np.isin(own, check.mistaken)
        return cls(checks, coding.rows[is_in], errors)

    def followed_by(self, other: Self, start: int) -> Self:
        rows = np.append(self.rows, start + other.rows)
        return type(self)(self.checks, rows, np.vstack([self.errors, other.errors]))

    def corrected(self, column: int, counted: float, is_in: Any) -> Corrected | None:
        """From the share that is `counted` in some documents. `is_in` has a place for each row."""
        if not (check := self.checks[column]):
            return None
        errors = self.errors[is_in, column]
        errors = errors[~np.isnan(errors)]
        if len(errors) == check.rows and abs(counted - check.counted) < 1e-9:
            return Corrected(check.share, check.low, check.high, 0)
        if check.share < check.counted:
            share = counted * check.share / check.counted
        else:
            share = 1 - (1 - counted) * (1 - check.share) / max(1 - check.counted, 1e-9)

        mean = (len(check.missed) - len(check.mistaken)) / check.rows
        noise = max(len(check.missed) + len(check.mistaken), 0.5) / check.rows - mean**2 + 1e-9
        between, rows = noise / ALIKE, len(errors)
        excess = (
            errors.mean() - mean - (share - counted - check.share + check.counted) if rows else 0
        )
        if rows >= FEWEST:
            between = max(between, excess**2 - CLEARLY**2 * max(noise, errors.var()) / rows)
        weight = rows * between / (rows * between + noise)
        share = float(np.clip(share + weight * excess, 0, 1))
        doubt = Z * np.sqrt((1 - weight) * between * max(0, 1 - rows / check.rows))
        below, above = np.hypot([check.share - check.low, check.high - check.share], doubt)
        return Corrected(share, max(0, share - below), min(1, share + above), float(doubt))
