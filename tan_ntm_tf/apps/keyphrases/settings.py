"""What a user may choose for a tagger, what follows from their posts, and what its folder says."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from tan_ntm_tf.apps.checks import require_aligned, require_choice, require_ranges
from tan_ntm_tf.apps.saved import Format, Summary
from tan_ntm_tf.errors import InputError
from tan_ntm_tf.takg.config import SMALL, SMALL_TRAINING, TakgConfig, TakgTraining, TopicEncoder

MIN_POSTS = 5
MIN_POSTS_TO_HOLD_OUT = 200  # with fewer, a tenth is too few to judge an epoch by
MAX_HELD_OUT = 1_000
EPOCHS_WITHOUT_HOLDING_OUT = 30
DEFAULT_ENCODER: TopicEncoder = "none"  # of a user's tagger: docs/tags.md says why
MAX_TOP = 50  # keyphrases for a post: the width of the beam


@dataclass(frozen=True)
class TaggerSettings:
    topic_encoder: TopicEncoder = DEFAULT_ENCODER
    epochs: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        require_choice("topic encoder", self.topic_encoder, TopicEncoder)
        require_ranges(self.seed, epochs=self.epochs)


@dataclass(frozen=True)
class TaggerSummary(Summary):
    """`scores` are those of the `held_out` posts, by which training was stopped."""

    posts: int
    held_out: int
    tags: int
    topic_encoder: TopicEncoder
    epochs: int
    seed: int
    version: str
    scores: dict[str, float] = field(default_factory=dict)

    def choices(self) -> dict[str, str]:
        scores = ", ".join(f"{name.upper()} {value:.2f}" for name, value in self.scores.items())
        choices = {
            "Trained on": f"{self.posts:,} posts, with {self.tags:,} different tags",
            "Topic encoder": self.topic_encoder,
            "Epochs": str(self.epochs),
            "Seed": str(self.seed),
            "Held out": f"{self.held_out:,} posts: {scores}" if self.held_out else "",
        }
        return {name: value for name, value in choices.items() if value}


TAGGER_FOLDER = Format("keyphrase model", "keyphrases fit", TaggerSummary)


def split_rows(
    texts: Sequence[str], tags: Sequence[Sequence[str]], settings: TaggerSettings
) -> tuple[list[int], list[int]]:
    """Of the rows with both text and tags: those to train on, and those to hold out."""
    require_aligned(texts, tags)
    rows = [row for row, text in enumerate(texts) if text.strip() and tags[row]]
    if len(rows) < MIN_POSTS:
        raise InputError(
            f"Too few tagged posts: {len(rows)} of {len(texts):,} have both text and tags, and "
            f"{MIN_POSTS} is the least. Check the columns, or tag more posts."
        )
    distinct = list(dict.fromkeys(texts[row] for row in rows))  # copies stay on one side
    if settings.epochs or len(distinct) < MIN_POSTS_TO_HOLD_OUT:
        return rows, []
    count = min(len(distinct) // 10, MAX_HELD_OUT)
    held_out = set(random.Random(int(settings.seed)).sample(distinct, count))
    return [n for n in rows if texts[n] not in held_out], [n for n in rows if texts[n] in held_out]


def sizes_for(posts: int, settings: TaggerSettings) -> TakgConfig:
    words = min(max(SMALL.max_words, posts), 20_000)
    return replace(SMALL, topic_encoder=settings.topic_encoder, max_words=words)


def training_for(
    posts: int, phrases: int, holds_out: bool, settings: TaggerSettings
) -> TakgTraining:
    usual = SMALL_TRAINING.epochs if holds_out else EPOCHS_WITHOUT_HOLDING_OUT
    epochs = int(settings.epochs or usual)
    return replace(
        SMALL_TRAINING,
        batch_size=min(max(16, phrases // 40), SMALL_TRAINING.batch_size),
        topic_epochs=min(max(2, 100_000 // posts), SMALL_TRAINING.topic_epochs, epochs),
        epochs=epochs,
    )
