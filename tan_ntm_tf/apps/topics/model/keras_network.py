"""The paper's model and the other encoders, which Keras applies."""

import tempfile
from pathlib import Path
from typing import Any, cast

import keras
import numpy as np
from scipy.special import softmax

from tan_ntm_tf.apps.topics.model.results import Floats
from tan_ntm_tf.corpus import Corpus
from tan_ntm_tf.corpus.corpus import reading_batch
from tan_ntm_tf.models import TanNtm
from tan_ntm_tf.text.pretrained import import_extra
from tan_ntm_tf.training.batches import predict


class KerasNetwork:
    def __init__(self, archive: bytes, encoder: str | None = None) -> None:
        if encoder == "pretrained":
            import_extra("onnxruntime")  # within `load_model`, Keras would hide the message
        self.archive, self.model = archive, keras_model(archive)

    def word_distributions(self) -> Floats:
        logits = keras.ops.convert_to_numpy(self.model.topic_word_weights)
        return np.asarray(softmax(logits[:, 1:].astype(float), axis=1))

    def latent(self, documents: Corpus) -> Floats:
        return np.asarray(predict(self.model, reading_batch(documents))["latent"], float)

    def alignments(self, documents: Corpus) -> list[Floats]:
        model, batch = self.model, reading_batch(documents)
        ids, outputs = batch["token_ids"], predict(model, batch)
        if "alignment" not in outputs:  # T-TAN's own pass computes only one topic's
            alignment, _ = model.attention(model.encoder(ids), ids != 0, model.topic_embeddings())
            outputs["alignment"] = keras.ops.convert_to_numpy(alignment)
        return [own[:, :n] for own, n in zip(outputs["alignment"], documents.lengths, strict=True)]

    def __reduce__(self) -> Any:
        return type(self), (self.archive,)


def keras_model(archive: bytes) -> TanNtm:
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "network.keras").write_bytes(archive)
        return cast(TanNtm, keras.saving.load_model(Path(scratch, "network.keras"), compile=False))
