"""Encoders in place of the LSTM. They too give zeros at padding."""

from typing import Any

import keras
from keras import ops

from tan_ntm_tf.layers.common import Shape, Tensor
from tan_ntm_tf.layers.encoder import EmbeddingEncoder

BLOCK = 50  # words
HEADS = 2


@keras.saving.register_keras_serializable("tan_ntm_tf")
class WordEncoder(EmbeddingEncoder):
    """A word's state ignores its context."""

    def __init__(
        self, vocabulary_size: int, embedding_width: int, hidden_width: int, **kwargs: Any
    ) -> None:
        super().__init__(vocabulary_size, embedding_width, **kwargs)
        self.projection = keras.layers.Dense(hidden_width)

    def build(self, token_ids_shape: Shape) -> None:
        self.embedding.build(token_ids_shape)
        self.projection.build((None, None, self.embedding.output_dim))

    def call(self, token_ids: Tensor) -> Tensor:
        is_word = ops.not_equal(token_ids, 0)
        states = ops.tanh(self._in_context(self.projection(self.embedding(token_ids)), is_word))
        return states * ops.cast(is_word, states.dtype)[:, :, None]

    def _in_context(self, words: Tensor, is_word: Tensor) -> Tensor:
        return words


@keras.saving.register_keras_serializable("tan_ntm_tf")
class TransformerEncoder(WordEncoder):
    """One transformer layer, within blocks of 50 words.

    So its cost is linear in the length, and a long document has no position that training lacked.
    """

    def __init__(
        self, vocabulary_size: int, embedding_width: int, hidden_width: int, **kwargs: Any
    ) -> None:
        super().__init__(vocabulary_size, embedding_width, hidden_width, **kwargs)
        self.positions = self.add_weight((BLOCK, hidden_width), "uniform", name="positions")
        self.attention_norm = keras.layers.LayerNormalization()
        self.attention = keras.layers.MultiHeadAttention(HEADS, max(1, hidden_width // HEADS))
        self.feed_norm = keras.layers.LayerNormalization()
        self.feed_in = keras.layers.Dense(2 * hidden_width, "relu")
        self.feed_out = keras.layers.Dense(hidden_width)

    def build(self, token_ids_shape: Shape) -> None:
        super().build(token_ids_shape)
        shape = (None, BLOCK, self.projection.units)
        self.attention.build(shape, shape)
        for layer in (self.attention_norm, self.feed_norm, self.feed_in):
            layer.build(shape)
        self.feed_out.build((None, BLOCK, self.feed_in.units))

    def _in_context(self, words: Tensor, is_word: Tensor) -> Tensor:
        documents, length, width = ops.shape(words)[0], ops.shape(words)[1], words.shape[-1]
        to_whole_blocks = [[0, 0], [0, -length % BLOCK]]
        blocks = ops.reshape(ops.pad(words, [*to_whole_blocks, [0, 0]]), (-1, BLOCK, width))
        mask = ops.reshape(ops.pad(ops.cast(is_word, "int32"), to_whole_blocks), (-1, 1, BLOCK))

        blocks += self.positions
        normalised = self.attention_norm(blocks)
        blocks += self.attention(normalised, normalised, attention_mask=mask > 0)
        blocks += self.feed_out(self.feed_in(self.feed_norm(blocks)))
        return ops.reshape(blocks, (documents, -1, width))[:, :length]
