"""Applying a topic model's network. The default one needs no TensorFlow for that."""

import io
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol
from zipfile import ZipFile

import h5py
import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from tan_ntm_tf.apps.topics.model.results import Floats
from tan_ntm_tf.corpus import Corpus
from tan_ntm_tf.corpus.corpus import READ_LENGTH, like_lengths
from tan_ntm_tf.devices import import_keras

BLOCK = 1_024  # tokens whose hidden attention layer fits the processor's cache
NORM_EPSILON = 1e-3  # Keras's default


class Network(Protocol):
    """All that applying a model asks of its K topics."""

    archive: bytes  # the content of its `.keras` file

    def word_distributions(self) -> Floats:
        """A row for each topic and a column for each word, without padding."""

    def latent(self, documents: Corpus) -> Floats:
        """μ, (B, K), for one batch of `like_lengths`."""

    def alignments(self, documents: Corpus) -> list[Floats]:
        """Each topic's attention in each of them, (K, L)."""


def open_network(archive: bytes, start_keras: Callable[[], None] = import_keras) -> Network:
    with ZipFile(io.BytesIO(archive)) as files:
        described = json.loads(files.read("config.json"))
        config = described["config"]["config"]
        if described["class_name"] == "TanPlus" and config["encoder"] == "lstm":
            return ArrayNetwork(archive, config, _arrays(files.read("model.weights.h5")))
    start_keras()
    from tan_ntm_tf.apps.topics.model.keras_network import KerasNetwork

    return KerasNetwork(archive, config.get("encoder"))


def proportions(network: Network, corpus: Corpus) -> Floats:
    latent = np.zeros((len(corpus), len(network.word_distributions())))
    for rows in like_lengths(corpus):
        latent[rows] = network.latent(corpus.select(rows))
    return np.asarray(softmax(latent, axis=1))


class ArrayNetwork:
    """`TanPlus.call` with an LSTM, in NumPy. A test holds it to the Keras model.

    It computes nothing for padding: T below is the number of tokens in all B documents.
    """

    def __init__(self, archive: bytes, config: dict[str, Any], arrays: dict[str, Any]) -> None:
        self.archive = archive
        (self.embeddings,), (self.idf,) = arrays["encoder/embedding/vars"], arrays["vars"]
        kernel, recurrent, bias = arrays["encoder/lstm/cell/vars"]
        # One exp serves all gates: sigmoid(x) = 1 / (1 + exp -x), and tanh x = 2 sigmoid(2x) - 1.
        factors = np.array([-1, -1, -2, -1], np.float32)[:, None, None]
        self.inputs, self.recurrent = (  # (4, V, H) and (4, H, H)
            factors * np.stack(np.hsplit(weights, 4))
            for weights in (self.embeddings @ kernel + bias, recurrent)
        )

        # Sums over the topics go in an order of their own, so that renumbering changes no digit.
        (decoder, *_) = arrays["decoder/vars"]
        order = np.argsort(decoder[:, 1], kind="stable")
        centred, self.places = decoder[order] - decoder[order].mean(axis=0), np.argsort(order)
        variances = np.mean(centred**2, axis=0)
        affinities = centred / np.sqrt(variances + variances.mean() / len(centred))
        self.preferences = config["word_preference"] * affinities
        logits = affinities - config["frequency_weight"] * self.idf
        self.distributions = softmax(logits[self.places, 1:].astype(float), axis=1)
        averages = softmax(affinities, axis=1) @ self.embeddings
        self.topics = config["vector_length"] * averages / np.linalg.norm(averages, axis=1)[:, None]

        kernel, score_vector = arrays["attention/vars"]
        topic_kernel, self.state_kernel = np.split(kernel, [self.topics.shape[1]])
        # tanh(q + k) = 1 - 2a / (a + exp 2k) with a = exp -2q, which is far quicker.
        self.queries = _exp_of_twice(-self.topics @ topic_kernel)  # a, (K, P)
        self.numerators = -2 * score_vector * self.queries  # the softmax cancels the 1
        self.kernel, self.bias = arrays["latent/mean_dense/vars"]
        if norm := arrays.get("latent/mean_norm/vars"):
            *scale, shift, mean, variance = norm
            factor = np.prod(scale, axis=0) / np.sqrt(variance + NORM_EPSILON)
            self.kernel, self.bias = self.kernel * factor, (self.bias - mean) * factor + shift

    def word_distributions(self) -> Floats:
        return np.asarray(self.distributions)

    def latent(self, documents: Corpus) -> Floats:
        bags = documents.sparse_counts().astype(np.float32).log1p().multiply(self.idf).tocsr()
        embeddings = bags @ self.embeddings / bags.sum(axis=1)[:, None]
        topic_weights = softmax(self.topics @ embeddings.T, axis=0)  # (K, B)

        read = documents.cut(READ_LENGTH)
        states, alignment = self._attend(read)
        attention = np.einsum("kt,kt->t", np.repeat(topic_weights, read.lengths, axis=1), alignment)
        context = np.add.reduceat(attention[:, None] * states, read.offsets[:-1])
        return np.asarray(context.astype(float) @ self.kernel + self.bias)

    def alignments(self, documents: Corpus) -> list[Floats]:
        read = documents.cut(READ_LENGTH)
        return np.split(
            self._attend(read)[1][self.places].astype(float), read.offsets[1:-1], axis=1
        )

    def _attend(self, documents: Corpus) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """The states, (T, H), and each topic's attention, (K, T)."""
        states, scores = self._states(documents), self.preferences.take(documents.tokens, axis=1)
        for start in range(0, len(states), BLOCK):
            keys = _exp_of_twice(self.state_kernel.T @ states[start : start + BLOCK].T)
            hidden = np.empty_like(keys)
            for topic, own in enumerate(scores[:, start : start + BLOCK]):
                np.add(keys, self.queries[topic, :, None], out=hidden)  # (P, BLOCK)
                own += self.numerators[topic] @ np.divide(1, hidden, out=hidden)

        def by_document(reduction: np.ufunc) -> Any:
            reduced = reduction.reduceat(scores, documents.offsets[:-1], axis=1)
            return np.repeat(reduced, documents.lengths, axis=1)

        scores = np.exp(scores - by_document(np.maximum))
        return states, scores / by_document(np.add)

    @np.errstate(over="ignore")  # an infinite denominator gives the right 0
    def _states(self, documents: Corpus) -> NDArray[np.float32]:
        """The longest document is the first, so those that go on are always the first few."""
        width, lengths = self.recurrent.shape[1], documents.lengths
        states = np.empty((len(documents.tokens), width), np.float32)
        state = cell = np.zeros((len(documents), width), np.float32)
        for position, going in enumerate(np.searchsorted(-lengths, -np.arange(lengths[0]))):
            places = documents.offsets[:going] + position
            gates = state[:going] @ self.recurrent
            gates += self.inputs.take(documents.tokens[places], axis=1)
            admit, keep, content, show = np.add(1, np.exp(gates, out=gates), out=gates)
            cell = cell[:going] / keep + (2 / content - 1) / admit
            states[places] = state = (2 / (1 + np.exp(-2 * cell)) - 1) / show
        return states


def _exp_of_twice(values: Any) -> Any:
    return np.exp(2 * np.clip(values, -40, 40))  # float32 ends at exp 88


def _arrays(weights: bytes) -> dict[str, list[Any]]:
    """Each layer's weights in their order, by the path under which Keras saves them."""
    arrays = {}

    def note(path: str, item: Any) -> None:
        if Path(path).name == "vars":
            arrays[path] = [item[str(number)][()] for number in range(len(item))]

    with h5py.File(io.BytesIO(weights)) as file:
        file.visititems(note)
    return arrays
