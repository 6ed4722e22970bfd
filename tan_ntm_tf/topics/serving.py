"""A SavedModel from raw strings to topic proportions, for TensorFlow Serving."""

import json
import tempfile
from dataclasses import asdict
from pathlib import Path

import tensorflow as tf

from tan_ntm_tf.errors import TanNtmError
from tan_ntm_tf.topics.fitted import NO_TOPIC, READ_LENGTH, Fitted, fresh_copy

try:
    import tensorflow_text
except ImportError as error:
    raise TanNtmError(
        "Exporting needs tensorflow-text, which exists for Linux and Apple-silicon Macs. "
        "Install it, or copy the model to such a machine."
    ) from error

TOPICS = "assets.extra/tan-ntm-topics.json"  # also the mark of a folder that may be replaced


def export(model: Fitted, folder: Path) -> None:
    if model.summary.encoder == "pretrained":
        raise TanNtmError(
            "The pretrained encoder runs outside TensorFlow, so this model cannot be exported. "
            "Fit one with another encoder."
        )
    folder = folder.resolve()
    if (
        folder.exists()
        and not (folder / TOPICS).exists()
        and (folder.is_file() or any(folder.iterdir()))
    ):
        raise TanNtmError(
            f"{folder} exists and is not an export, so it was left alone. Name another folder."
        )
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=folder.parent) as scratch:
        draft, server = Path(scratch, "new"), Server(model)
        try:
            tf.saved_model.save(server, str(draft), signatures=server.serve)
        except tf.errors.OpError as error:
            raise OSError(None, error.message, str(folder)) from error
        (draft / TOPICS).parent.mkdir()
        topics = [asdict(topic) for topic in model.summary.topics]
        (draft / TOPICS).write_text(json.dumps({"preset": model.summary.preset, "topics": topics}))
        if folder.exists():
            folder.rename(Path(scratch, "old"))
        draft.rename(folder)


class Server(tf.Module):
    """`Lexicon.encode` and `Fitted.read`, as a graph."""

    def __init__(self, model: Fitted) -> None:
        super().__init__()
        # The literal layers: the CPU kernels need XLA, and cuDNN's LSTM needs a GPU.
        self.network = fresh_copy(model.network, fast=False)
        if model.summary.encoder == "lstm":
            self.network.encoder.lstm.use_cudnn = False
        self.pattern = model.lexicon.pattern
        keys, ids = zip(*model.lexicon.table.items(), strict=True)
        self.table = tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer(keys, ids), 0)

    @tf.function(input_signature=[tf.TensorSpec([None], tf.string, name="text")], autograph=False)
    def serve(self, text: tf.Tensor) -> dict[str, tf.Tensor]:
        ids = self._encode(text)
        has_words = ids.row_lengths() > 0
        places = tf.stack([ids.value_rowids(), tf.cast(ids.values, tf.int64)], axis=1)
        shape = [ids.nrows(), self.network.vocabulary_size]
        inputs = {
            # One more column of padding, so that a batch of empty texts has a width.
            "token_ids": tf.pad(ids[:, :READ_LENGTH].to_tensor(), [[0, 0], [0, 1]]),
            "counts": tf.scatter_nd(places, tf.ones_like(ids.values, tf.float32), shape),
        }
        latent = tf.where(has_words[:, None], self.network(inputs)["latent"], 0.0)
        top_topic = tf.where(has_words, tf.argmax(latent, axis=1, output_type=tf.int32), NO_TOPIC)
        return {"proportions": tf.nn.softmax(latent), "top_topic": top_topic}

    def _encode(self, text: tf.Tensor) -> tf.RaggedTensor:
        # There is no "find all", so split at the tokens, keep them, and drop what lay between.
        pieces = tensorflow_text.regex_split(text, self.pattern, self.pattern)
        is_token = tf.strings.regex_full_match(pieces.values, self.pattern)
        forms = tensorflow_text.case_fold_utf8(pieces.values[is_token])
        documents = pieces.value_rowids()[is_token]

        pairs = tf.strings.join([forms, tf.concat([forms, [""]], axis=0)[1:]], " ")
        has_next = tf.equal(documents, tf.pad(documents, [[0, 1]], constant_values=-1)[1:])
        phrase_ids = tf.where(has_next, self.table.lookup(pairs), 0)
        starts_phrase = (phrase_ids > 0) & tf.equal(_previous(phrase_ids), 0)

        ids = tf.where(starts_phrase, phrase_ids, self.table.lookup(forms))
        kept = (ids > 0) & ~_previous(starts_phrase)
        rows = tf.size(text, tf.int64)
        return tf.RaggedTensor.from_value_rowids(ids[kept], documents[kept], rows, validate=False)


def _previous(values: tf.Tensor) -> tf.Tensor:
    return tf.concat([tf.zeros([1], values.dtype), values], axis=0)[:-1]
