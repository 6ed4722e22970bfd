"""A SavedModel from raw strings to topic proportions, for TensorFlow Serving."""

import json
import math
import shutil
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, cast

import keras
import numpy as np
import tensorflow as tf

from tan_ntm_tf.apps.outputs import Output
from tan_ntm_tf.apps.topics.model.fit_score import DOUBLINGS, FitScorer, known_share
from tan_ntm_tf.apps.topics.model.fitted import Fitted
from tan_ntm_tf.apps.topics.model.keras_network import KerasNetwork
from tan_ntm_tf.apps.topics.model.network import AttentionNetwork
from tan_ntm_tf.apps.topics.model.results import FITS, NO_TOPIC
from tan_ntm_tf.apps.topics.model.steps import Split
from tan_ntm_tf.attention.word_attention import WordAttention, confidence
from tan_ntm_tf.corpus.corpus import READ_LENGTH
from tan_ntm_tf.embeddings.pieces import LONGEST_WORD, SPELLED, WORD_START, wordllama_notice
from tan_ntm_tf.errors import TanNtmError
from tan_ntm_tf.text.entities import CHARACTERS, ENTITY
from tan_ntm_tf.text.tokens import SHOUTED

try:
    import tensorflow_text
except ImportError as error:
    raise TanNtmError(
        "Exporting needs tensorflow-text, which exists for Linux and Apple-silicon Macs. "
        "Install it, or copy the model to such a machine."
    ) from error

TOPICS = "assets.extra/tan-ntm-topics.json"  # also the mark of a folder that may be replaced


def export(model: Fitted, out: Output) -> None:
    is_pretrained = model.summary.encoder.startswith("pretrained")
    if is_pretrained or model.lexicon.tokeniser.segments:
        part, remedy = ("The pretrained encoder", "with this release")
        if not is_pretrained:
            part, remedy = ("ICU, which splits these texts into words,", "on texts that you split")
        raise TanNtmError(
            f"{part} runs outside TensorFlow, so this model cannot be exported. Fit one {remedy}."
        )
    folder = out.path.resolve()
    if folder.is_file() or (folder.exists() and any(folder.iterdir())):
        if not (folder / TOPICS).exists():
            raise TanNtmError(
                f"{folder} exists and is not an export, so it was left alone. Name another folder."
            )
        out.require_replaceable()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=folder.parent) as scratch:
        draft, server = Path(scratch, "new"), Server(model)
        try:
            tf.saved_model.save(server, str(draft), signatures=server.serve)
        except tf.errors.OpError as error:
            raise OSError(None, error.message, str(folder)) from error
        (draft / TOPICS).parent.mkdir()
        topics = [asdict(topic) for topic in model.topics]
        (draft / TOPICS).write_text(json.dumps({"preset": model.summary.preset, "topics": topics}))
        if model.fit_scorer:
            (draft / TOPICS).with_name("NOTICE.txt").write_bytes(wordllama_notice())
        if folder.exists():
            shutil.copymode(folder, draft)
            folder.rename(Path(scratch, "old"))
        draft.rename(folder)
    out.remember()


class Server(tf.Module):
    """`Lexicon.encode` and `Fitted.read`, as a graph."""

    def __init__(self, model: Fitted) -> None:
        super().__init__()
        self.network: tf.Module
        if isinstance(model.network, AttentionNetwork):
            self.network = AttentionGraph(model.network)
        else:
            self.network = KerasGraph(cast(KerasNetwork, model.network))
        self.word_ids = 1 + len(model.lexicon.words)
        self.apply_edits, self.passage = model.edited_topics.apply, model.lexicon.passage
        self.numbers = tf.constant([NO_TOPIC, *model.summary.numbers])
        self.rules = rules = model.lexicon.tokeniser
        self.table = _table(model.lexicon.table, 0)
        self.characters = _table(CHARACTERS if rules.unescapes else {}, "")
        self.cased = _table(dict(zip(rules.cased, rules.cased, strict=True)), "")
        self.stems = _table(rules.inflected, "")
        self.fit_scorer = FitScoreGraph(model.fit_scorer) if model.fit_scorer else None

    @tf.function(input_signature=[tf.TensorSpec([None], tf.string, name="text")], autograph=False)
    def serve(self, text: tf.Tensor) -> dict[str, tf.Tensor]:
        passages = self._passages(text)
        forms, owners = self._forms(passages.values)
        ids = self._encode(forms, owners, tf.size(passages.values, tf.int64))
        known = tf.cast(ids.row_lengths(), tf.float32)
        places = tf.stack([ids.value_rowids(), tf.cast(ids.values, tf.int64)], axis=1)
        shape = [ids.nrows(), self.word_ids]
        counts = tf.scatter_nd(places, tf.ones_like(ids.values, tf.float32), shape)
        latent = self.network(ids, counts)

        def summed(values: tf.Tensor) -> tf.Tensor:
            return tf.math.unsorted_segment_sum(values, passages.value_rowids(), passages.nrows())

        texts = GraphTexts(tf.nn.softmax(latent), counts, known[:, None] + 1e-9, summed)
        shares, columns, _ = self.apply_edits(keras.ops, texts)
        fits = summed(known) > 0
        outputs = {"proportions": tf.where(fits[:, None], shares, 1 / shares.shape[1])}
        if self.fit_scorer:
            has_tokens = tf.math.unsorted_segment_max(tf.ones_like(owners), owners, ids.nrows()) > 0
            scored = summed(tf.cast(has_tokens, tf.float32))
            scores = tf.math.divide_no_nan(
                summed(self.fit_scorer.scores(forms, owners, known)), scored
            )
            outputs["fit_score"], fits = scores, scores >= FITS
        return outputs | {"top_topic": tf.gather(self.numbers, tf.where(fits, columns + 1, 0))}

    def _passages(self, text: tf.Tensor) -> tf.RaggedTensor:
        """Even an empty text has one."""
        if not self.passage:
            return tf.RaggedTensor.from_row_lengths(text, tf.ones_like(text, tf.int64))
        found = tensorflow_text.regex_split(text, self.passage, self.passage)
        return tf.concat([found, tf.fill([tf.size(text), 1], "")], axis=1)

    def _forms(self, text: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        """`Tokeniser.tokens` and `form`: every token's form, and its document."""
        rules = self.rules
        # There is no "find all", so split at the matches and keep them too.
        pieces = tensorflow_text.regex_split(text, ENTITY, ENTITY)
        characters = _either(self.characters.lookup(pieces.values), pieces.values)
        text = tf.strings.reduce_join(pieces.with_values(characters), axis=1)
        for skipped in filter(None, (rules.markup, rules.ignored)):
            text = tf.strings.regex_replace(text, skipped, "; ")

        pieces = tensorflow_text.regex_split(text, rules.pattern, rules.pattern)
        is_token = tf.strings.regex_full_match(pieces.values, rules.pattern)
        tokens, documents = pieces.values[is_token], pieces.value_rowids()[is_token]
        for pattern, replacement in rules.rewrites:
            tokens = tf.strings.regex_replace(tokens, pattern, replacement)
        folded = tensorflow_text.case_fold_utf8(tokens)
        is_shouted = tf.gather(tf.strings.regex_full_match(text, SHOUTED), documents)
        cased = tf.where(is_shouted, "", self.cased.lookup(tokens))
        return _either(cased, _either(self.stems.lookup(folded), folded)), documents

    def _encode(self, forms: tf.Tensor, documents: tf.Tensor, rows: tf.Tensor) -> tf.RaggedTensor:
        pairs = tf.strings.join([forms, tf.concat([forms, [""]], axis=0)[1:]], " ")
        has_next = tf.equal(documents, tf.pad(documents, [[0, 1]], constant_values=-1)[1:])
        phrase_ids = tf.where(has_next, self.table.lookup(pairs), 0)
        starts_phrase = (phrase_ids > 0) & tf.equal(_previous(phrase_ids), 0)

        ids = tf.where(starts_phrase, phrase_ids, self.table.lookup(forms))
        kept = (ids > 0) & ~_previous(starts_phrase)
        return tf.RaggedTensor.from_value_rowids(ids[kept], documents[kept], rows, validate=False)


@dataclass(frozen=True, eq=False)
class GraphTexts:
    """The `Texts` that edits read."""

    proportions: tf.Tensor
    counts: tf.Tensor
    lengths: tf.Tensor
    summed: Callable[[tf.Tensor], tf.Tensor]  # over each document's passages

    def joined(self, rows: tf.Tensor) -> tf.Tensor:
        return self.summed(self.lengths * rows) / self.summed(self.lengths)

    def leaning(self, split: Split) -> tf.Tensor:
        weights = tf.constant(split.weights, tf.float32)
        bags = tf.nn.l2_normalize(tf.math.log1p(self.counts[:, : len(split.weights)]), 1)
        return weights[0] + tf.linalg.matvec(bags, weights)

    def evidence(self, attention: WordAttention) -> tf.Tensor:
        return _evidence(attention, tf.sign(self.counts[:, : len(attention.scores)]))


class AttentionGraph(tf.Module):
    """`WordAttention.logits`."""

    def __init__(self, network: AttentionNetwork) -> None:
        super().__init__()
        self.attention = network.attention

    def __call__(self, ids: tf.RaggedTensor, counts: tf.Tensor) -> tf.Tensor:
        counts = counts[:, : len(self.attention.scores)]
        sureness = confidence(tf.reduce_sum(tf.sign(counts), 1, keepdims=True))
        bias = tf.sign(sureness) * tf.constant(self.attention.bias, tf.float32)
        return sureness * _evidence(self.attention, counts) + bias


class KerasGraph(tf.Module):
    """μ, by the literal layers: the CPU kernels need XLA, and cuDNN's LSTM needs a GPU."""

    def __init__(self, network: KerasNetwork) -> None:
        super().__init__()
        self.model = network.model.fresh_copy(fast=False)
        if hasattr(self.model.encoder, "lstm"):
            self.model.encoder.lstm.use_cudnn = False

    def __call__(self, ids: tf.RaggedTensor, counts: tf.Tensor) -> tf.Tensor:
        # One more column of padding, so that a batch of empty texts has a width.
        token_ids = tf.pad(ids[:, :READ_LENGTH].to_tensor(), [[0, 0], [0, 1]])
        return self.model({"token_ids": token_ids, "counts": counts})["latent"]


class FitScoreGraph(tf.Module):
    """`FitScorer.scores`."""

    def __init__(self, fit_scorer: FitScorer) -> None:
        super().__init__()
        rows = {name: row for row, name in enumerate(fit_scorer.pieces.names)}
        self.splitter = tensorflow_text.WordpieceTokenizer(
            _table({**rows, "<none>": -1}, tf.constant(-1, tf.int64)),
            suffix_indicator="",
            max_bytes_per_word=LONGEST_WORD,
            unknown_token="<none>",
            split_unknown_characters=True,
        )
        self.vectors = tf.constant(fit_scorer.pieces.vectors)
        self.centres = tf.constant(fit_scorer.centres)
        self.scale = tf.constant(np.stack([fit_scorer.usual, fit_scorer.least], axis=1), tf.float32)

    def scores(self, forms: tf.Tensor, documents: tf.Tensor, known: tf.Tensor) -> tf.Tensor:
        rows = tf.size(known)
        is_spelled = tf.strings.regex_full_match(forms, SPELLED)
        pieces = self.splitter.tokenize(WORD_START + forms[is_spelled])
        owners = tf.gather(documents[is_spelled], pieces.value_rowids())
        size = self.vectors.shape[0]
        cells, _, counts = tf.unique_with_counts(
            (owners * size + pieces.values)[pieces.values >= 0]
        )
        vectors = tf.cast(tf.gather(self.vectors, cells % size), tf.float32)
        weighted = vectors * tf.math.log1p(tf.cast(counts, tf.float32))[:, None]
        meanings = tf.nn.l2_normalize(
            tf.math.unsorted_segment_sum(weighted, cells // size, rows), 1
        )
        cosines = tf.reduce_max(tf.matmul(meanings, self.centres, transpose_b=True), axis=1)

        lengths = tf.math.unsorted_segment_sum(tf.ones_like(documents, tf.float32), documents, rows)
        doublings = tf.minimum(tf.math.log(tf.maximum(lengths, 1)) / math.log(2), DOUBLINGS - 1)
        steps = tf.abs(doublings[:, None] - tf.range(DOUBLINGS, dtype=tf.float32))
        usual, least = tf.unstack(tf.nn.relu(1 - steps) @ self.scale, axis=1)  # as np.interp
        above = (cosines * known_share(known, lengths) - least) / (usual - least)
        return tf.clip_by_value(FITS + (1 - FITS) * above, 0, 1) * tf.sign(known)


def _evidence(attention: WordAttention, counts: tf.Tensor) -> tf.Tensor:
    arrays = attention.weights * attention.scores, attention.weights
    return tf.math.divide_no_nan(*(counts @ tf.constant(own, tf.float32) for own in arrays))


def _table(entries: Mapping[str, Any], default: Any) -> Any:
    keys, values = zip(*(entries or {"": default}).items(), strict=True)
    pairs = tf.lookup.KeyValueTensorInitializer(
        keys, tf.constant(values, tf.convert_to_tensor(default).dtype)
    )
    return tf.lookup.StaticHashTable(pairs, default)


def _either(found: tf.Tensor, otherwise: tf.Tensor) -> tf.Tensor:
    return tf.where(tf.not_equal(found, ""), found, otherwise)


def _previous(values: tf.Tensor) -> tf.Tensor:
    return tf.concat([tf.zeros([1], values.dtype), values], axis=0)[:-1]
