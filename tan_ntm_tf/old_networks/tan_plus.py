"""W-TAN with a preference of each topic for its own words. The shapes are those of tan_ntm.py."""

from dataclasses import dataclass, fields
from typing import Any, Self

import keras
from keras import ops

from tan_ntm_tf.config import TanNtmConfig
from tan_ntm_tf.layers import LogisticNormal
from tan_ntm_tf.layers.common import Tensor
from tan_ntm_tf.models.tan_ntm import TanNtm
from tan_ntm_tf.old_networks.encoders import TransformerEncoder, WordEncoder

OTHER_ENCODERS = {"transformer": TransformerEncoder, "words": WordEncoder}


@dataclass(frozen=True)
class TanPlusConfig(TanNtmConfig):
    """The defaults are for what a file of format 1 does not say."""

    encoder: str = "lstm"
    normalise_mean: bool = True
    bag_weight: float = 88.0  # what a document's word weights add up to
    vector_length: float = 3.0  # of a topic's embedding
    word_preference: float = 1.0  # how strongly a topic attends to its own words
    frequency_weight: float = 0.5  # how far common words rise in a topic's ranking
    frozen_width: int = 384  # of the pretrained encoder's states


@keras.saving.register_keras_serializable("tan_ntm_tf")
class TanPlus(TanNtm):
    """Takes what `TanNtm` takes. It gives μ, and each topic's attention, (B, K, L)."""

    config_class = TanPlusConfig
    config: TanPlusConfig

    def __init__(self, vocabulary_size: int, *args: Any, **kwargs: Any) -> None:
        super().__init__(vocabulary_size, *args, **kwargs)
        self.idf = self.add_weight((vocabulary_size,), "ones", trainable=False, name="idf")

    @property
    def topic_word_weights(self) -> Tensor:
        """Logits of each topic's words, (K, V). D alone would put the rarest words first."""
        return self._affinities() - self.config.frequency_weight * self.idf

    def call(self, inputs: dict[str, Tensor], training: bool = False) -> dict[str, Tensor]:
        token_ids = inputs["token_ids"]
        states = self.encoder(token_ids)  # (B, L, H)

        topic_embeddings = self.topic_embeddings()  # (K, E)
        frequencies = self._bag_of_words(inputs) / self.config.bag_weight
        document_embedding = ops.matmul(frequencies, self.encoder.word_embeddings)  # (B, E)
        topic_weights = ops.softmax(ops.einsum("ke,be->bk", topic_embeddings, document_embedding))

        # Left to itself, the paper's attention is almost the same for every topic. So a topic
        # starts from a preference for its own words, which the encoder then adjusts in context.
        alignment, _ = self.attention(states, ops.not_equal(token_ids, 0), topic_embeddings)
        affinities = ops.take(self._affinities(), token_ids, axis=1)  # (K, B, L)
        alignment *= ops.exp(self.config.word_preference * ops.swapaxes(affinities, 0, 1))
        alignment = ops.divide_no_nan(alignment, ops.sum(alignment, axis=-1, keepdims=True))

        attention = ops.matmul(topic_weights[:, None], alignment)  # (B, 1, L)
        context = ops.matmul(attention, states)[:, 0]
        _, mean, _ = self.latent(context)
        return {"latent": mean, "alignment": alignment}

    def topic_embeddings(self) -> Tensor:
        """T_E, (K, E). D's entries are so small that softmax(D) would make all topics alike."""
        averages = ops.matmul(ops.softmax(self._affinities()), self.encoder.word_embeddings)
        return self.config.vector_length * ops.normalize(averages)

    @classmethod
    def from_config(cls, config: dict[str, Any], custom_objects: Any = None) -> Self:
        """A file also has the settings of its training."""
        needed = {field.name for field in fields(TanPlusConfig)} & config["config"].keys()
        settings = {name: config["config"][name] for name in needed}
        return super().from_config({**config, "config": settings})

    def _make_latent(self) -> keras.Layer:
        config = self.config
        latent = LogisticNormal(
            config.topics, config.prior_alpha, normalise_mean=config.normalise_mean
        )
        latent.build((None, config.hidden_width))
        return latent

    def _make_encoder(self) -> keras.Layer:
        config = self.config
        if config.encoder == "lstm":
            return super()._make_encoder()
        sizes = self.vocabulary_size, config.embedding_width, config.hidden_width
        return OTHER_ENCODERS[config.encoder](*sizes, embedding_range=config.embedding_range)

    def _affinities(self) -> Tensor:
        """Z, (K, V): how far a word favours a topic, in standard deviations over the topics."""
        # The decoder's batch norm all but cancels each word's mean and scale, so we do too.
        centred = self.decoder.kernel - ops.mean(self.decoder.kernel, axis=0)
        variances = ops.mean(ops.square(centred), axis=0)
        # Without a floor, two topics would give every word ±1.
        return centred * ops.rsqrt(variances + ops.mean(variances) / self.config.topics)

    def _bag_of_words(self, inputs: dict[str, Tensor]) -> Tensor:
        """Tf-idf, scaled so that a short answer counts for as much as a long one, (B, V)."""
        counts = ops.cast(inputs["counts"], "float32")
        weights = ops.log1p(counts) * self.idf
        total = ops.sum(weights, axis=-1, keepdims=True)
        return self.config.bag_weight * ops.divide_no_nan(weights, total)
