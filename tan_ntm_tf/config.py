"""Settings of the model and of its training.

The default sizes, dropout and optimiser are those of the paper's section 5.2. The place of batch
norm is not, and T-TAN's decay must be asked for. docs/fidelity.md lists every departure.

This module needs the standard library alone, so that settings can be listed and compared before
TensorFlow is imported, or installed.
"""

from dataclasses import dataclass
from typing import Any, Literal, get_args

Attention = Literal["top", "weighted", "vanilla", "none"]
BatchNorm = Literal["outputs", "inputs", "both", "none"]


@dataclass(frozen=True)
class VaeConfig:
    """The latent layer and the decoder, which TAN-NTM takes over from ProdLDA."""

    topics: int = 50  # K
    dropout: float = 0.6

    # These follow ProdLDA. The paper's appendix puts batch norm on the inputs, and omits the rest.
    prior_alpha: float = 1.0
    softmax_latent: bool = True
    batch_norm: BatchNorm = "outputs"
    batch_norm_scale: bool = False

    def __post_init__(self) -> None:
        _require(self, "topics", self.topics >= 2, "at least 2")
        _require(self, "dropout", 0 <= self.dropout < 1, "at least 0 and below 1")
        _require(self, "prior_alpha", self.prior_alpha > 0, "positive")
        _require_choice(self, "batch_norm", BatchNorm)


@dataclass(frozen=True)
class TanNtmConfig(VaeConfig):
    """TAN-NTM's encoder, on top of the settings that it shares with ProdLDA.

    `attention` selects the row of Table 4: "top" is T-TAN, "weighted" is W-TAN, "vanilla" attends
    with the last state as its query, and "none" is the LSTM alone.
    """

    attention: Attention = "top"
    embedding_width: int = 200  # E
    hidden_width: int = 450  # H
    attention_width: int = 350  # P

    # Left open by the paper.
    embedding_range: float = 0.05  # a word without a vector starts uniform within ± this
    count_whole_document: bool = True  # False: count only the words that the LSTM reads

    def __post_init__(self) -> None:
        super().__post_init__()
        _require_choice(self, "attention", Attention)
        for name in ("embedding_width", "hidden_width", "attention_width", "embedding_range"):
            _require(self, name, getattr(self, name) > 0, "positive")


@dataclass(frozen=True)
class TrainingConfig:
    """Batches and optimiser. The paper's T-TAN also sets `decay` to 0.96."""

    epochs: int = 200
    batch_size: int = 100
    max_length: int = 200  # L; 0 for a model that reads counts alone
    optimizer: Literal["adam", "adadelta"] = "adam"
    learning_rate: float = 0.002
    beta_1: float = 0.99
    decay: float = 1.0
    decay_steps: int | None = None  # None: the steps of one epoch

    def __post_init__(self) -> None:
        _require(self, "epochs", self.epochs >= 1, "at least 1")
        _require(self, "batch_size", self.batch_size >= 2, "at least 2, for batch norm")
        _require(self, "max_length", self.max_length >= 0, "at least 0")
        _require_choice(self, "optimizer", Literal["adam", "adadelta"])
        _require(self, "learning_rate", self.learning_rate > 0, "positive")
        _require(self, "decay", 0 < self.decay <= 1, "above 0 and at most 1")

    def epoch_size(self, documents: int) -> int:
        """How many of a corpus's documents one epoch reads."""
        return documents

    def steps_per_epoch(self, documents: int) -> int:
        """Batch norm cannot normalise one document, so a lone last one joins the batch before."""
        full_batches, left_over = divmod(documents, self.batch_size)
        return max(1, full_batches + (left_over > 1))


@dataclass(frozen=True)
class ConvergingConfig(TrainingConfig):
    """Training of at most `epochs`, which is judged after every `round_epochs`."""

    round_epochs: int = 1
    tolerance: float | None = 0.003  # the share of the loss that a round must remove
    max_epoch_size: int = 20_000  # of a larger corpus, each epoch draws a fresh sample

    def epoch_size(self, documents: int) -> int:
        return min(documents, self.max_epoch_size)


def _require(config: object, name: str, holds: bool, expectation: str) -> None:
    if not holds:
        raise ValueError(f"{name} must be {expectation}, not {getattr(config, name)!r}.")


def _require_choice(config: object, name: str, choices: Any) -> None:
    allowed = get_args(choices)
    _require(config, name, getattr(config, name) in allowed, f"one of {', '.join(allowed)}")
