"""What a user may choose for a topic model."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from tan_ntm_tf.apps.checks import PathLike, require_choice, require_ranges
from tan_ntm_tf.config import PRETRAINED_MODEL, Encoder
from tan_ntm_tf.errors import InputError

Preset = Literal["tan-plus", "paper"]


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
    encoder: Encoder = "lstm"
    pretrained: PathLike | None = None
    embeddings: Any = None  # a sentence model, a .npy file or an array
    keep_words: tuple[str, ...] = ()
    synonyms: tuple[tuple[str, ...], ...] = ()  # each group goes by its first
    sample: int = 50_000  # documents to learn from; the groups come from fewer still

    def __post_init__(self) -> None:
        require_ranges(self.seed, self.n_topics, self.epochs)
        if not isinstance(self.vectors, str | os.PathLike | None):
            raise InputError("vectors must be the path of a GloVe or word2vec file.")
        self._require_clear_words()
        require_choice("preset", self.preset, Preset)
        require_choice("encoder", self.encoder, Encoder)
        if self.preset == "paper" and self.encoder != "lstm":
            raise InputError("The paper's model has an LSTM. Leave out the encoder or the preset.")
        if self.preset == "paper" and self.embeddings is not None:
            raise InputError("The paper's model uses no embeddings. Leave out them or the preset.")
        if not isinstance(self.pretrained, str | os.PathLike | None):
            raise InputError("pretrained must be a folder, or a name on Hugging Face.")
        if self.pretrained and self.encoder != "pretrained":
            raise InputError(
                f"{self.encoder} uses no pretrained model. Choose the encoder pretrained."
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
    def has_sentence_model(self) -> bool:
        return is_sentence_model(self.embeddings)

    @property
    def may_divide_documents(self) -> bool:
        """Into passages. The paper does not, and a user's own vectors are of whole documents."""
        return self.preset != "paper" and (self.embeddings is None or self.has_sentence_model)

    @property
    def pretrained_model(self) -> str | None:
        return str(self.pretrained or PRETRAINED_MODEL) if self.encoder == "pretrained" else None


def is_sentence_model(embeddings: Any) -> bool:
    return isinstance(embeddings, str | os.PathLike) and Path(embeddings).suffix.lower() != ".npy"


def describe_preset(preset: Preset) -> str:
    notes = {"tan-plus": "our recipe, not the paper's", "paper": "the paper's T-TAN"}
    return f"{preset} ({notes[preset]})"
