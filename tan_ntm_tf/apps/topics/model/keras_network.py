"""The paper's model and the networks of older folders, which Keras applies."""

import tempfile
from pathlib import Path
from typing import Any, Self, cast

import keras
import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

import tan_ntm_tf.old_networks  # noqa: F401 (it registers them)
from tan_ntm_tf.apps import saved
from tan_ntm_tf.apps.topics.model.results import Floats
from tan_ntm_tf.corpus import Corpus
from tan_ntm_tf.corpus.corpus import like_lengths, reading_batch
from tan_ntm_tf.models import TanNtm
from tan_ntm_tf.training.batches import predict
from tan_ntm_tf.training.neural import seeded


class KerasNetwork:
    """`archive` is the content of a `.keras` file."""

    def __init__(self, archive: bytes) -> None:
        self.archive, self.model = archive, _loaded(archive)

    def parts(self) -> dict[str, bytes]:
        return {"network": self.archive}

    def word_distributions(self) -> Floats:
        logits = keras.ops.convert_to_numpy(self.model.topic_word_weights)
        return np.asarray(softmax(logits[:, 1:].astype(float), axis=1))

    def proportions(self, documents: Corpus) -> Floats:
        latent = np.zeros((len(documents), self.model.config.topics))
        for rows in like_lengths(documents):
            latent[rows] = predict(self.model, reading_batch(documents.select(rows)))["latent"]
        return np.asarray(softmax(latent, axis=1))

    def alignments(self, documents: Corpus) -> list[Floats]:
        model, batch = self.model, reading_batch(documents)
        ids, outputs = batch["token_ids"], predict(model, batch)
        if "alignment" not in outputs:  # T-TAN's own pass computes only one topic's
            alignment, _ = model.attention(model.encoder(ids), ids != 0, model.topic_embeddings())
            outputs["alignment"] = keras.ops.convert_to_numpy(alignment)
        return [own[:, :n] for own, n in zip(outputs["alignment"], documents.lengths, strict=True)]

    def reordered(self, order: NDArray[np.int64]) -> Self:
        model = _loaded(self.archive)
        for weight in model.latent.weights:
            weight.assign(weight.numpy()[..., order])
        model.decoder.kernel.assign(model.decoder.kernel.numpy()[order])
        return type(self)(saved.archive(model))

    def __reduce__(self) -> Any:
        return type(self), (self.archive,)


def _loaded(archive: bytes) -> TanNtm:
    # Keras draws first weights, which must not use up the caller's random numbers.
    with tempfile.TemporaryDirectory() as scratch, seeded(0):
        Path(scratch, "network.keras").write_bytes(archive)
        return cast(TanNtm, keras.saving.load_model(Path(scratch, "network.keras"), compile=False))
