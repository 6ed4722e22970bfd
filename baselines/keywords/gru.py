"""The poster's recurrent tagger, which says of each word whether it is part of a keyword.

The poster's figure is lost. docs/appendix/poster.md says which choices are ours.

Shapes:  B  documents    L  padded length    S  scores of a word
"""

from dataclasses import dataclass
from typing import Any

import keras
from keras import ops

from tan_ntm_tf.layers.common import Tensor, dense
from tan_ntm_tf.layers.recurrent import bidirectional, read_both_ways

RARE = 1  # the id of every word outside the vocabulary; 0 is padding
KEYWORD_LOG_ODDS = -3.5  # about 3% of words, which saves the first epoch from learning that


@dataclass(frozen=True)
class GruConfig:
    units: int = 256  # in each direction
    layers: int = 1
    reads_text: bool = True
    scores: int = 0  # S
    embedding_width: int = 128
    vocabulary_size: int = 50_000


class GruTagger(keras.Model):
    """Maps `token_ids` (B, L) and `scores` (B, L, S) to logits (B, L). It trains on `labels`."""

    def __init__(self, config: GruConfig, fast: bool = True) -> None:
        super().__init__()
        self.config, self.fast = config, fast
        if config.reads_text:
            self.embedding = keras.layers.Embedding(config.vocabulary_size, config.embedding_width)
            self.embedding.build()
        width = config.reads_text * config.embedding_width + config.scores
        widths = [width, *[2 * config.units] * (config.layers - 1)]
        self.grus = [bidirectional(width, config.units) for width in widths]
        self.output_layer = dense(2 * config.units, 1)
        self.output_layer.bias.assign([KEYWORD_LOG_ODDS])
        self.built = True

    def call(self, inputs: dict[str, Tensor]) -> Tensor:
        parts = [self.embedding(inputs["token_ids"])] if self.config.reads_text else []
        parts += [inputs["scores"]] if self.config.scores else []
        states, is_word = ops.concatenate(parts, axis=-1), ops.not_equal(inputs["token_ids"], 0)
        for gru in self.grus:
            states = read_both_ways(gru, states, is_word, self.fast)
        return self.output_layer(states)[..., 0]

    def compute_loss(
        self, x: Any = None, y: Any = None, y_pred: Any = None, *args: Any, **kwargs: Any
    ) -> Tensor:
        """Binary cross-entropy, as a mean over the words without the padding."""
        is_word = ops.cast(ops.not_equal(x["token_ids"], 0), "float32")
        losses = ops.binary_crossentropy(x["labels"], y_pred, from_logits=True)
        return ops.sum(losses * is_word) / ops.sum(is_word)
