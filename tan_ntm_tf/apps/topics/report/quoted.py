"""The mentions that a report quotes. Judging a tone is slow, so they may be a sample."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from tan_ntm_tf.apps.topics.model.fitted import Fitted
from tan_ntm_tf.apps.topics.model.quotes import Quote, quotes
from tan_ntm_tf.apps.topics.model.results import Floats, RowTopics
from tan_ntm_tf.apps.topics.model.summary import Topic, TopicSummary
from tan_ntm_tf.apps.topics.model.tone import TONES, judge_or_note
from tan_ntm_tf.corpus.corpus import sample_rows
from tan_ntm_tf.errors import warn
from tan_ntm_tf.text.entities import unescape

MOST, FOR_A_TOPIC = 2_000, 60  # in all, unless that would leave a topic with fewer than these
LEADERS, FEWEST = 3, 10  # topics that are named for a tone, and the mentions that each needs
# Bad news reads like a complaint, so where this share of a trial has no tone, none is shown.
TRIAL, FACTUAL = 200, 0.25
NOT_OPINIONS = (
    "Tone is not shown, because these texts seldom praise or complain. Fit with --tone for it."
)


class QuotedMention(NamedTuple):
    row: int
    clause: str
    tone: str  # or empty


@dataclass(frozen=True)
class Quoted:
    """`mentions` has a list for each topic. `note` says why none has a tone."""

    mentions: list[list[QuotedMention]]
    is_sample: bool
    note: str

    @classmethod
    def of(cls, model: Fitted, texts: Sequence[str], row_topics: RowTopics) -> Self:
        sizes, chance = row_topics.mentions.sum(axis=0), np.random.default_rng(0)
        most = max(FOR_A_TOPIC, _fair_share(sizes))
        chosen = [
            np.sort(chance.permutation(np.flatnonzero(own))[:most]) for own in row_topics.mentions.T
        ]
        rows, columns = np.concatenate(chosen), np.repeat(range(len(sizes)), [*map(len, chosen)])
        found = quotes(model, texts, rows, columns)
        tones, note = _tones(model.summary, found)

        by_topic: list[list[QuotedMention]] = [[] for _ in chosen]
        for row, column, quote, tone in zip(rows.tolist(), columns, found, tones, strict=True):
            by_topic[column].append(QuotedMention(row, unescape(quote.clause), tone))
        return cls(by_topic, bool(sizes.max() > most), note)

    def tones(self, column: int) -> dict[str, float]:
        """Each one's share of a topic's mentions. It is empty if they have none."""
        own = self.mentions[column]
        uses = Counter(mention.tone for mention in own)
        return {tone: uses[tone] / len(own) for tone in TONES} if own and not self.note else {}

    def leaders(
        self, tone: str, shares: Floats, topics: Sequence[Topic]
    ) -> list[tuple[int, float]]:
        """Of the topics that mostly have that tone, those that most texts mention in it."""
        found = []
        for column, share in enumerate(shares.tolist()):
            tones = self.tones(column)
            is_mostly = tones.get(tone, 0) > 0.5 and len(self.mentions[column]) >= FEWEST
            if is_mostly and not topics[column].is_mixed:
                found.append((column, share * tones[tone]))
        return sorted(found, key=lambda pair: -pair[1])[:LEADERS]


def _tones(summary: TopicSummary, found: Sequence[Quote]) -> tuple[list[str], str]:
    """Or blanks, and the reason."""
    judge, note = judge_or_note(summary)
    if not judge:
        if summary.tone is not False:
            warn(note)
        return [""] * len(found), note
    if summary.tone is None and len(found) > TRIAL:
        trial = judge.tones([found[row] for row in sample_rows(len(found), TRIAL).tolist()])
        if trial.count("neither") > FACTUAL * TRIAL:
            return [""] * len(found), NOT_OPINIONS
    return judge.tones(found), ""


def _fair_share(sizes: np.ndarray) -> int:
    """The most that a topic may have. What a small one cannot use goes to the others."""
    limits = np.arange(MOST + 1)
    return int(limits[np.minimum(sizes, limits[:, None]).sum(axis=1) <= MOST].max())
