"""What a user may choose for a topic model."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from tan_ntm_tf.apps.checks import PathLike, require_choice, require_ranges
from tan_ntm_tf.errors import InputError

Preset = Literal["tan-plus", "paper"]
BUILTIN = "builtin"  # as `embeddings`, it means that no sentence model is used


@dataclass(frozen=True)
class TopicSettings:
    """None leaves a choice to the corpus."""

    n_topics: int | None = None
    language: str = "auto"
    stop_words: tuple[str, ...] = ()
    vectors: PathLike | None = None
    epochs: int | None = None
    seed: int = 0
    preset: Preset = "tan-plus"
    embeddings: Any = None  # a sentence model, `BUILTIN`, a .npy file or an array
    keep_words: tuple[str, ...] = ()
    synonyms: tuple[tuple[str, ...], ...] = ()  # each group goes by its first
    clauses: bool | None = None  # whether topics are found in clauses, and not in whole texts
    tone: bool | None = None  # whether mentions get one
    sample: int = 20_000  # documents to learn from; the groups come from fewer still

    def __post_init__(self) -> None:
        require_ranges(self.seed, self.n_topics, self.epochs)
        if not isinstance(self.vectors, str | os.PathLike | None):
            raise InputError("vectors must be the path of a GloVe or word2vec file.")
        self._require_clear_words()
        require_choice("preset", self.preset, Preset)
        if self.preset == "paper" and self.embeddings is not None and not self.is_builtin:
            raise InputError(
                "The paper's model uses no embeddings. Leave out either them or the preset."
            )
        if self.clauses and not self.may_divide_documents:
            raise InputError(
                "Topics cannot be found in clauses with the paper's preset, or with a vector of "
                "your own for each document. Leave out one of them."
            )

    def _require_clear_words(self) -> None:
        joined = [word.casefold() for group in self.synonyms for word in group]
        for word in (*map(str.casefold, self.keep_words), *joined):
            if word in map(str.casefold, self.stop_words):
                raise InputError(f"{word!r} is both a stop word and one to keep. Choose one.")
            if joined.count(word) > 1:
                raise InputError(f"{word!r} is among the synonyms twice. List it once.")
        for group in self.synonyms:
            if len(group) < 2:
                raise InputError(f"{''.join(group)!r} has no synonym. List two words or more.")

    @property
    def is_builtin(self) -> bool:
        return isinstance(self.embeddings, str) and self.embeddings == BUILTIN

    @property
    def has_own_embeddings(self) -> bool:
        """Whether `embeddings` has a row for each document."""
        if isinstance(self.embeddings, str | os.PathLike):
            return Path(self.embeddings).suffix.lower() == ".npy"
        return self.embeddings is not None

    @property
    def may_divide_documents(self) -> bool:
        """Into passages. The paper does not, and a user's own vectors are of whole documents."""
        return self.preset != "paper" and not self.has_own_embeddings


def describe_preset(preset: Preset) -> str:
    notes = {"tan-plus": "our recipe, not the paper's", "paper": "the paper's T-TAN"}
    return f"{preset} ({notes[preset]})"
