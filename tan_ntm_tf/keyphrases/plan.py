"""What a user may choose for a tagger, and the sizes and schedule that follow from their posts."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import get_args

from tan_ntm_tf.errors import InputError
from tan_ntm_tf.keyphrases.config import (
    DEFAULT_ENCODER,
    SMALL,
    SMALL_TRAINING,
    TakgConfig,
    TakgTraining,
    TopicEncoder,
)
from tan_ntm_tf.topics.settings import require_whole

MIN_POSTS = 5
MIN_POSTS_TO_HOLD_OUT = 200  # with fewer, a tenth is too few to judge an epoch by
MAX_HELD_OUT = 1_000
EPOCHS_WITHOUT_HOLDING_OUT = 30


@dataclass(frozen=True)
class Settings:
    topic_encoder: TopicEncoder = DEFAULT_ENCODER
    epochs: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        if self.topic_encoder not in (choices := get_args(TopicEncoder)):
            raise InputError(
                f"There is no topic encoder {self.topic_encoder!r}. "
                f"Choose from {', '.join(choices)}."
            )
        if self.epochs is not None:
            require_whole("The number of epochs", self.epochs, 1, 100_000)
        require_whole("The seed", self.seed, 0, 2**32 - 1)


def split_rows(
    texts: Sequence[str], tags: Sequence[Sequence[str]], settings: Settings
) -> tuple[list[int], list[int]]:
    """Of the rows with both text and tags: those to train on, and those to hold out."""
    if len(texts) != len(tags):
        raise InputError(
            f"There are {len(texts):,} posts, but tags for {len(tags):,}. Pair them up."
        )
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


def sizes(posts: int, settings: Settings) -> TakgConfig:
    words = min(max(SMALL.max_words, posts), 20_000)
    return replace(SMALL, topic_encoder=settings.topic_encoder, max_words=words)


def schedule(posts: int, phrases: int, holds_out: bool, settings: Settings) -> TakgTraining:
    usual = SMALL_TRAINING.epochs if holds_out else EPOCHS_WITHOUT_HOLDING_OUT
    epochs = int(settings.epochs or usual)
    return replace(
        SMALL_TRAINING,
        batch_size=min(max(16, phrases // 40), SMALL_TRAINING.batch_size),
        topic_epochs=min(max(2, 100_000 // posts), SMALL_TRAINING.topic_epochs, epochs),
        epochs=epochs,
    )
