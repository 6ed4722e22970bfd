"""What a user may choose for an extractor, what its folder says, and what it returns."""

from dataclasses import dataclass
from numbers import Real
from typing import Literal, NamedTuple

from tan_ntm_tf.apps.checks import require_choice, require_ranges, require_whole
from tan_ntm_tf.apps.saved import Format, Summary
from tan_ntm_tf.errors import InputError

ContextName = Literal["lsa", "lda", "lda-mixture", "tan-ntm"]

TOPICS = 20
MAX_KEYWORDS = 100
MAX_WORDS = 4  # of a phrase that is no known keyword, with a compound counting as one


@dataclass(frozen=True)
class ExtractorSettings:
    language: str = "auto"
    context: ContextName = "lsa"
    n_topics: int | None = None  # None: `TOPICS`, or fewer for under 200 documents
    seed: int = 0

    def __post_init__(self) -> None:
        require_choice("context", self.context, ContextName)
        require_ranges(self.seed, self.n_topics)

    def topics_for(self, documents: int) -> int:
        return int(self.n_topics or max(2, min(TOPICS, documents // 10)))


@dataclass(frozen=True)
class Wishes:
    """Which keywords a user wants of each document."""

    top: int | None = None  # None: their scores decide
    min_words: int = 1
    max_words: int | None = None
    variety: float = 0

    def __post_init__(self) -> None:
        if self.top is not None:
            require_whole("top", self.top, 1, MAX_KEYWORDS)
        require_whole("The least number of words", self.min_words, 1, MAX_WORDS)
        if self.max_words is not None:
            require_whole("The greatest number of words", self.max_words, self.min_words, 100)
        if not (isinstance(self.variety, Real) and 0 <= float(self.variety) <= 1):
            raise InputError(f"The variety must be a number from 0 to 1, not {self.variety!r}.")

    def allows(self, words: int) -> bool:
        return self.min_words <= words <= (self.max_words or words)


@dataclass(frozen=True)
class ExtractorSummary(Summary):
    """`labelled` documents had keywords. By `held_out` of them, training was stopped."""

    documents: int
    language: str
    context: ContextName
    topics: int
    seed: int
    version: str
    labelled: int = 0
    keywords: int = 0
    held_out: int = 0
    held_out_f1: float = 0.0

    def choices(self) -> dict[str, str]:
        labels = f"{self.keywords:,} different keywords of {self.labelled:,} documents"
        held_out = f"F1 {self.held_out_f1:.2f} on {self.held_out:,} of them"
        return {
            "Documents": f"{self.documents:,}",
            "Language": self.language,
            "Surprisal": f"{self.context}, with {self.topics} topics",
            "Labels": labels if self.labelled else "none, so the weights are those that we ship",
            **({"Held out": held_out} if self.labelled else {}),
        }


EXTRACTOR_FOLDER = Format("keyword model", "keywords fit", ExtractorSummary)


class Keyword(NamedTuple):
    """`text` is as the document writes it. `score`, from 0 to 1, only ranks it."""

    text: str
    score: float


class WordSurprisal(NamedTuple):
    """`word` is `text[start:end]`, and `surprisal` is in bits.

    `score` is the surprisal standardised within the document and squeezed into (−1, 1).
    `attention` is the word's share of T-TAN's, and None under other contexts.
    """

    word: str
    start: int
    end: int
    surprisal: float
    score: float
    attention: float | None
