"""What a user may choose for a tagger, what follows from their posts, and what its folder says."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Literal

from tan_ntm_tf.apps.checks import require_aligned, require_choice, require_ranges, require_whole
from tan_ntm_tf.apps.saved import Format, Summary
from tan_ntm_tf.errors import InputError
from tan_ntm_tf.takg.config import SMALL, SMALL_TRAINING, TakgConfig, TakgTraining, TopicEncoder

MIN_POSTS = 5
MIN_POSTS_TO_HOLD_OUT = 200  # with fewer, a tenth is too few to judge an epoch by
MAX_HELD_OUT = 1_000
EPOCHS_WITHOUT_HOLDING_OUT = 30
MAX_TOP = 50  # keyphrases for a post: the width of the beam
USUAL_TOP = 5  # of the generator, whose probabilities do not say how many a post has
LIKELY = 0.3  # the chance from which the ranker gives a tag
SHOWN_SCORES = ("f1@1", "f1@3", "map@5")
BUILTIN = "builtin"

Preset = Literal["tan-plus", "paper"]
Embeddings = Literal["builtin"]


@dataclass(frozen=True)
class TaggerSettings:
    """None for `embeddings` downloads a sentence model."""

    topic_encoder: TopicEncoder | None = None
    epochs: int | None = None
    seed: int = 0
    preset: Preset = "tan-plus"
    embeddings: Embeddings | None = None

    def __post_init__(self) -> None:
        require_choice("preset", self.preset, Preset)
        if self.topic_encoder is not None:
            require_choice("topic encoder", self.topic_encoder, TopicEncoder)
        if self.embeddings is not None:
            require_choice("kind of embeddings", self.embeddings, Embeddings)
        require_ranges(self.seed, epochs=self.epochs)

    @property
    def is_generator(self) -> bool:
        """Only the paper's model has a topic encoder and epochs."""
        return self.preset == "paper" or bool(self.topic_encoder or self.epochs)


@dataclass(frozen=True)
class TaggerSummary(Summary):
    """`scores` are those of the `held_out` posts. The ranker learns from those too, afterwards."""

    posts: int
    held_out: int
    tags: int
    topic_encoder: TopicEncoder
    epochs: int
    seed: int
    version: str
    scores: dict[str, float] = field(default_factory=dict)
    preset: Preset = "paper"
    embeddings: str = ""
    notes: list[str] = field(default_factory=list)

    def choices(self) -> dict[str, str]:
        scores = ", ".join(f"{name.upper()} {value:.2f}" for name, value in self.scores.items())
        generator = {"Topic encoder": self.topic_encoder, "Epochs": str(self.epochs)}
        scored = "Held out" if self.preset == "paper" else "Cross-validated"
        choices = {
            "Trained on": f"{self.posts:,} posts, with {self.tags:,} different tags",
            **(generator if self.preset == "paper" else {"Embeddings": self.embeddings}),
            "Seed": str(self.seed),
            scored: f"{self.held_out:,} posts: {scores}" if self.held_out else "",
        }
        return {name: value for name, value in choices.items() if value}


TAGGER_FOLDER = Format("keyphrase model", "keyphrases fit", TaggerSummary)


def require_limits(top: int | None, threshold: float | None) -> None:
    if top is not None:
        require_whole("top", top, 1, MAX_TOP)
    if threshold is not None and not (isinstance(threshold, Real) and 0 <= float(threshold) <= 1):
        raise InputError(f"The threshold must be a probability from 0 to 1, not {threshold!r}.")


def tagged_rows(texts: Sequence[str], tags: Sequence[Sequence[str]]) -> list[int]:
    """Those that have both text and tags."""
    require_aligned(texts, tags)
    rows = [row for row, text in enumerate(texts) if text.strip() and tags[row]]
    if len(rows) < MIN_POSTS:
        raise InputError(
            f"Too few tagged posts: {len(rows)} of {len(texts):,} have both text and tags, and "
            f"{MIN_POSTS} is the least. Check the columns, or tag more posts."
        )
    return rows


def split_rows(
    texts: Sequence[str], tags: Sequence[Sequence[str]], settings: TaggerSettings
) -> tuple[list[int], list[int]]:
    """For the generator: the rows to train on, and those to hold out."""
    rows = tagged_rows(texts, tags)
    distinct = list(dict.fromkeys(texts[row] for row in rows))  # copies stay on one side
    if settings.epochs or len(distinct) < MIN_POSTS_TO_HOLD_OUT:
        return rows, []
    count = min(len(distinct) // 10, MAX_HELD_OUT)
    held_out = set(random.Random(int(settings.seed)).sample(distinct, count))
    return [n for n in rows if texts[n] not in held_out], [n for n in rows if texts[n] in held_out]


def sizes_for(posts: int, settings: TaggerSettings) -> TakgConfig:
    words = min(max(SMALL.max_words, posts), 20_000)
    return replace(SMALL, topic_encoder=settings.topic_encoder or "none", max_words=words)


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
