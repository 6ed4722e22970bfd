"""What a user may choose for an extractor."""

from dataclasses import dataclass
from typing import Literal, get_args

from tan_ntm_tf.errors import InputError
from tan_ntm_tf.topics.settings import MAX_TOPICS, require_whole

ContextName = Literal["lsa", "lda", "lda-mixture", "tan-ntm"]

TOPICS = 20
MAX_TOP = 100


@dataclass(frozen=True)
class Settings:
    language: str = "auto"
    context: ContextName = "lsa"
    n_topics: int | None = None  # None: `TOPICS`, or fewer for under 200 documents
    seed: int = 0

    def __post_init__(self) -> None:
        if self.context not in (choices := get_args(ContextName)):
            raise InputError(
                f"There is no context {self.context!r}. Choose from {', '.join(choices)}."
            )
        if self.n_topics is not None:
            require_whole("The number of topics", self.n_topics, 2, MAX_TOPICS)
        require_whole("The seed", self.seed, 0, 2**32 - 1)

    def topics_for(self, documents: int) -> int:
        return int(self.n_topics or max(2, min(TOPICS, documents // 10)))
