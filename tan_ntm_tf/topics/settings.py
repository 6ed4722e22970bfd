"""What a user may choose, and the checks on that and on their documents."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Integral, Number
from typing import Any, Literal, get_args

from tan_ntm_tf.config import PRETRAINED_MODEL, Encoder
from tan_ntm_tf.errors import InputError

Preset = Literal["tan-plus", "paper"]

MAX_TOPICS = 200
MAX_CHARACTERS = 5_000_000  # of one document


@dataclass(frozen=True)
class Settings:
    """None leaves a choice to the corpus."""

    n_topics: int | None = None
    language: str = "auto"
    stop_words: tuple[str, ...] = ()
    vectors: str | os.PathLike[str] | None = None
    epochs: int | None = None
    seed: int = 0
    preset: Preset = "tan-plus"
    encoder: Encoder = "lstm"
    pretrained: str | os.PathLike[str] | None = None

    def __post_init__(self) -> None:
        if self.n_topics is not None:
            require_whole("The number of topics", self.n_topics, 2, MAX_TOPICS)
        if self.epochs is not None:
            require_whole("The number of epochs", self.epochs, 1, 100_000)
        require_whole("The seed", self.seed, 0, 2**32 - 1)
        if not isinstance(self.vectors, str | os.PathLike | None):
            raise InputError("vectors must be the path of a GloVe or word2vec file.")
        for name, choices in (("preset", get_args(Preset)), ("encoder", get_args(Encoder))):
            if (given := getattr(self, name)) not in choices:
                raise InputError(f"There is no {name} {given!r}. Choose from {', '.join(choices)}.")
        if self.preset == "paper" and self.encoder != "lstm":
            raise InputError("The paper's model has an LSTM. Leave out the encoder or the preset.")
        if not isinstance(self.pretrained, str | os.PathLike | None):
            raise InputError("pretrained must be a folder, or a name on Hugging Face.")
        if self.pretrained and self.encoder != "pretrained":
            raise InputError(
                f"{self.encoder} uses no pretrained model. Choose the encoder pretrained."
            )

    @property
    def pretrained_model(self) -> str | None:
        return str(self.pretrained or PRETRAINED_MODEL) if self.encoder == "pretrained" else None


def describe_preset(preset: Preset) -> str:
    notes = {"tan-plus": "our recipe, not the paper's", "paper": "the paper's T-TAN"}
    return f"{preset} ({notes[preset]})"


def require_whole(name: str, value: Any, low: int, high: int) -> None:
    if not isinstance(value, Integral) or isinstance(value, bool) or not low <= int(value) <= high:
        raise InputError(f"{name} must be a whole number from {low} to {high:,}, not {value!r}.")


def as_texts(documents: Any) -> list[str]:
    """From strings or lists of tokens, or a table's one column. A missing value is empty."""
    if len(getattr(documents, "shape", ())) == 2:
        if documents.shape[1] != 1:
            raise InputError(
                f"This table has {documents.shape[1]} columns. Pass the one with the text."
            )
        documents = documents.__array__()[:, 0]
    if isinstance(documents, str | bytes | Mapping) or not isinstance(documents, Iterable):
        raise InputError(f"Pass a list of documents, not a single {type(documents).__name__}.")

    texts = [_as_text(document) for document in documents]
    require_short(texts)
    return texts


def require_short(texts: Iterable[str]) -> None:
    for number, text in enumerate(texts, start=1):
        if len(text) > MAX_CHARACTERS:
            raise InputError(
                f"Document {number} has {len(text):,} characters, and the limit is "
                f"{MAX_CHARACTERS:,}. Split it into chapters or paragraphs."
            )


def _as_text(document: Any) -> str:
    if isinstance(document, str):
        return document
    if isinstance(document, Iterable) and not isinstance(document, bytes | Mapping):
        return " ".join(map(str, document))
    if str(document) in ("None", "nan", "<NA>", "NaT"):
        return ""
    if isinstance(document, Number):
        return str(document)
    raise InputError(f"A document must be a string, not {type(document).__name__}. Convert it.")
