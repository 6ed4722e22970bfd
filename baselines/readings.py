"""Things that the authors' code may have done, and that no field of `TanNtmConfig` expresses.

`readings.sh` and the search train these. docs/fidelity.md says which the paper's text allows.
"""

from dataclasses import dataclass, replace
from typing import Any

import keras
from keras import ops

from tan_ntm_tf.config import TanNtmConfig
from tan_ntm_tf.layers import BagOfWordsDecoder, LogisticNormal, LstmEncoder
from tan_ntm_tf.layers.common import Tensor, cpu_kernels_apply
from tan_ntm_tf.models import TanNtm
from tan_ntm_tf.models.base import count_tokens, reconstruction_loss


@dataclass(frozen=True)
class ReadingConfig(TanNtmConfig):
    reading: str = ""  # a key of `READINGS`


class Reading(TanNtm):
    config_class = ReadingConfig


@keras.saving.register_keras_serializable("baselines")
class DropoutFirst(Reading):
    """Dropout on z itself, before the softmax."""

    def _make_decoder(self) -> keras.Layer:
        return _DropoutFirstDecoder.from_settings(self.config, self.vocabulary_size)


class _DropoutFirstDecoder(BagOfWordsDecoder):
    def _mixture(self, latent: Tensor, training: bool) -> Tensor:
        return ops.softmax(self.dropout(latent, training=training))


@keras.saving.register_keras_serializable("baselines")
class PaddingCounted(Reading):
    """The bag is counted from the padded sequence, with id 0 as a word."""

    def _bag_of_words(self, inputs: dict[str, Tensor]) -> Tensor:
        padding = ops.sum(ops.cast(inputs["token_ids"] == 0, "float32"), axis=-1, keepdims=True)
        words = count_tokens(inputs["token_ids"], self.vocabulary_size)
        return ops.concatenate([padding, words[:, 1:]], axis=-1)


@keras.saving.register_keras_serializable("baselines")
class PaddingRead(Reading):
    """No mask: the LSTM reads the padding, and the topics attend to it."""

    def _attend_by_topic(
        self, states: Tensor, is_word: Tensor, counts: Tensor
    ) -> dict[str, Tensor]:
        return super()._attend_by_topic(states, ops.ones_like(is_word), counts)

    def _make_encoder(self) -> keras.Layer:
        config = self.config
        sizes = self.vocabulary_size, config.embedding_width, config.hidden_width
        return _UnmaskedEncoder(*sizes, config.embedding_range, self.fast, self.bfloat16)


class _UnmaskedEncoder(LstmEncoder):
    def call(self, token_ids: Tensor) -> Tensor:
        if not (self.fast and cpu_kernels_apply()):
            return self.lstm(self.embedding(token_ids))
        from tan_ntm_tf.layers.cpu.lstm import packed_lstm

        # The kernel skips id 0, so every id moves up by one.
        embeddings = ops.pad(self.word_embeddings, [[1, 0], [0, 0]])
        cell = self.lstm.cell
        weights = (embeddings, cell.kernel, cell.recurrent_kernel, cell.bias)
        return packed_lstm(ops.cast(token_ids, "int32") + 1, *weights, self.bfloat16)


@keras.saving.register_keras_serializable("baselines")
class FrozenVectors(Reading):
    """E stays at GloVe's values, and at zero for a word that GloVe lacks."""

    def __init__(self, *args: Any, word_vectors: Tensor | None = None, **kwargs: Any) -> None:
        vectors = None if word_vectors is None else ops.nan_to_num(word_vectors)
        super().__init__(*args, **{**kwargs, "word_vectors": vectors})
        self.encoder.embedding.trainable = False


@keras.saving.register_keras_serializable("baselines")
class SummedWords(Reading):
    """t_d from x_bow, not x_norm, which sharpens it by the document's length."""

    def _topic_weights(self, topic_embeddings: Tensor, counts: Tensor) -> Tensor:
        document_embedding = ops.matmul(counts, self.encoder.word_embeddings)
        return ops.softmax(ops.einsum("ke,be->bk", topic_embeddings, document_embedding))


@keras.saving.register_keras_serializable("baselines")
class MeanKl(Reading):
    """The KL term is averaged over the topics, not summed."""

    def document_losses(self, inputs: dict[str, Tensor], outputs: dict[str, Tensor]) -> Tensor:
        divergence = self.latent.kl_divergence(outputs["latent"], outputs["log_variance"])
        misfit = reconstruction_loss(self._bag_of_words(inputs), outputs["word_log_probabilities"])
        return divergence / self.config.topics + misfit


@keras.saving.register_keras_serializable("baselines")
class NormalisedContext(Reading):
    """Batch norm on the input of the μ and log σ² layers, and still on the decoder's output."""

    def _make_latent(self) -> keras.Layer:
        on_inputs = replace(self.config, batch_norm="inputs")
        return LogisticNormal.from_settings(on_inputs, self.config.hidden_width)


@keras.saving.register_keras_serializable("baselines")
class NormalisedTopics(Reading):
    """T_w is what the decoder gives for each topic alone, so D passes through its batch norm."""

    def topic_embeddings(self) -> Tensor:
        logits = self.decoder.output_norm(self.decoder.kernel, training=False)
        return ops.matmul(ops.softmax(logits, axis=-1), self.encoder.word_embeddings)


@keras.saving.register_keras_serializable("baselines")
class SoftmaxOverTopics(Reading):
    """T_w is a softmax of D over the topics, not over the words."""

    def topic_embeddings(self) -> Tensor:
        return ops.matmul(ops.softmax(self.decoder.kernel, axis=0), self.encoder.word_embeddings)


READINGS: dict[str, type[Reading]] = {
    "dropout-first": DropoutFirst,
    "padding-counted": PaddingCounted,
    "padding-read": PaddingRead,
    "frozen-vectors": FrozenVectors,
    "summed-words": SummedWords,
    "mean-kl": MeanKl,
    "normalised-context": NormalisedContext,
    "normalised-topics": NormalisedTopics,
    "softmax-over-topics": SoftmaxOverTopics,
}
