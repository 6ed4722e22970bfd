"""The parts that coded rows play: as a sample, and as examples to learn from."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tan_ntm_tf.apps.topics.model.coded_rows import UNSEEN
from tan_ntm_tf.apps.topics.model.coding import Coding
from tan_ntm_tf.apps.topics.model.fitted import Fitted
from tan_ntm_tf.apps.topics.model.results import RowTopics

FEWEST = 20  # coded rows, below which a topic keeps its rule and has no checked share
HEAVIEST = 3  # times the mean weight, for a row of a file that has few in the sample
# Corrections alone would teach it that it is always wrong, and a few rows of a new topic that all
# texts have it. So uncoded rows stand in for those that the person has let pass.
FOR_A_CORRECTION, FOR_A_FEW = 4, 200


class Examples(NamedTuple):
    """`targets` and `is_known` have a row for each of `rows`, and a column for each topic."""

    rows: NDArray[np.int64]
    targets: Any
    is_known: Any

    def where(self, is_in: Any) -> "Examples":
        return Examples(*(array[is_in] for array in self))


def origins(model: Fitted, coding: Coding) -> NDArray[np.str_]:
    return np.array([each.origin for each in model.coded], str)[coding.turns]


def examples(model: Fitted, coding: Coding, before: RowTopics, is_blank: Any) -> Examples:
    """`is_blank` says which topics only codes have made."""
    is_correction, is_known = origins(model, coding) == "corrected", coding.status > UNSEEN
    # Until enough rows could have had such a topic, those from before it count as lacking it.
    is_known |= is_blank & (is_known[~is_correction].sum(axis=0) < FEWEST)
    own = Examples(coding.rows, coding.has, is_known)
    wanted = FOR_A_CORRECTION * is_correction.sum() - np.sum(~is_correction)
    wanted = max(0, wanted, FOR_A_FEW if len(own.rows) < FEWEST else 0)
    uncoded = np.setdiff1d(np.flatnonzero(before.is_counted), coding.rows)
    rows = np.random.default_rng(0).permutation(uncoded)[:wanted]
    passed = Examples(rows, before.mentions[rows], np.ones_like(before.mentions[rows]))
    return Examples(*map(np.concatenate, zip(own, passed, strict=True)))
