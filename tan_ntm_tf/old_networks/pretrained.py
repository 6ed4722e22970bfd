"""`TanPlus` with a frozen, pretrained model in place of the LSTM. Its file has a copy of that."""

import json
from pathlib import Path
from typing import Any

import keras
import numpy as np
from keras import ops
from numpy.typing import NDArray

from tan_ntm_tf.embeddings.sentences import OnnxNetwork
from tan_ntm_tf.layers.common import Shape, Tensor
from tan_ntm_tf.layers.encoder import EmbeddingEncoder
from tan_ntm_tf.old_networks.tan_plus import TanPlus, TanPlusConfig

BLOCK = 50  # words that are read together


@keras.saving.register_keras_serializable("tan_ntm_tf")
class PretrainedPlus(TanPlus):
    def _make_encoder(self) -> keras.Layer:
        return PretrainedEncoder(self.vocabulary_size, self.config)


class PretrainedEncoder(EmbeddingEncoder):
    """A word's state is the mean of its pieces' states, projected to H."""

    def __init__(self, vocabulary_size: int, config: TanPlusConfig, **kwargs: Any) -> None:
        super().__init__(vocabulary_size, config.embedding_width, config.embedding_range, **kwargs)
        self.supports_jit = False  # XLA cannot call Python
        self.frozen_width = config.frozen_width
        self.projection = keras.layers.Dense(config.hidden_width, "tanh")

    def build(self, token_ids_shape: Shape) -> None:
        self.embedding.build(token_ids_shape)
        self.projection.build((None, None, self.frozen_width))

    def call(self, token_ids: Tensor) -> Tensor:
        import tensorflow as tf

        frozen = tf.numpy_function(self.frozen, [token_ids], tf.float32, stateful=False)
        states = self.projection(tf.ensure_shape(frozen, [*token_ids.shape, self.frozen_width]))
        return states * ops.cast(ops.not_equal(token_ids, 0), states.dtype)[:, :, None]

    def load_assets(self, folder: str) -> None:
        self.frozen = WordStates(Path(folder), self.frozen_width)


class WordStates:
    """`pieces[n]` are the frozen model's tokens for our word n, and `pieces[0]` frame a text."""

    def __init__(self, folder: Path, width: int) -> None:
        self.network, self.width = OnnxNetwork((folder / "model.onnx").read_bytes()), width
        self.pieces: list[list[int]] = json.loads((folder / "pieces.json").read_bytes())

    def __call__(self, token_ids: NDArray[np.int32]) -> NDArray[np.float32]:
        """From right-padded ids (B, L) to states (B, L, width), which are zero at padding."""
        states = np.zeros((*token_ids.shape, self.width), np.float32)
        for row, ids in enumerate(token_ids):
            words = ids[ids > 0].tolist()
            for start in range(0, len(words), BLOCK):
                block = words[start : start + BLOCK]
                states[row, start : start + len(block)] = self._read(block)
        return states

    def _read(self, words: list[int]) -> NDArray[np.float16]:
        *opening, closing = self.pieces[0]
        pieces = [piece for word in words for piece in self.pieces[word]]
        states = self.network([*opening, *pieces, closing])[len(opening) : -1, :]
        counts = np.array([len(self.pieces[word]) for word in words])
        sums = np.add.reduceat(states, np.cumsum(counts) - counts)
        return np.asarray(sums / counts[:, None], np.float16)
