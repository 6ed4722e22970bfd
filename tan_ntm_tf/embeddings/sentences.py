"""A sentence model, as a function from texts to vectors. It runs on ONNX Runtime."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

import numpy as np
from safetensors.numpy import load_file

from tan_ntm_tf.devices import cores
from tan_ntm_tf.embeddings.model_files import (
    ENGLISH,
    MULTILINGUAL,
    TOKENIZER,
    WEIGHTS,
    MissingFileError,
    ModelFiles,
)
from tan_ntm_tf.embeddings.pieces import Vectors
from tan_ntm_tf.errors import TanNtmError

PIECES = 96  # that are read of a text
WINDOWS = 4  # in which they lie, from a longer text's start to its end
BATCH = 32  # texts that a thread takes at a time

Progress = Callable[[Iterable[Vectors], int], Iterable[Vectors]]


class SentenceModel:
    """A text's vector is the mean of its pieces' states, or the first where the model says so."""

    def __init__(self, files: ModelFiles) -> None:
        from tokenizers import Tokenizer

        self.name = files.name
        try:
            tokenizer = Tokenizer.from_file(files.path(TOKENIZER))
            tokenizer.padding = tokenizer.truncation = None
            self._encode = tokenizer.compile().encode
            self._network = _network(files)
            pooling = files.settings("1_Pooling/config.json")
            self._is_first = bool(
                pooling.get("pooling_mode_cls_token") or pooling.get("pooling_mode") == "cls"
            )
            self._vector("")
        except TanNtmError:
            raise
        except Exception as error:  # ONNX Runtime's have no common class
            raise TanNtmError(
                f"{files.place} cannot be run as a sentence model ({str(error)[:200]}). Choose one "
                "such as all-MiniLM-L6-v2, whose first output has a state for each token."
            ) from error

    def embed(
        self, texts: Sequence[str], progress: Progress = lambda items, count: items
    ) -> Vectors:
        """A row for each text. One that recurs is read once."""
        distinct = list(dict.fromkeys(texts))
        found = dict(zip(distinct, progress(self.vectors(distinct), len(distinct)), strict=True))
        return np.array([found[text] for text in texts])

    def vectors(self, texts: Sequence[str]) -> Iterator[Vectors]:
        """One for each text, on every core."""
        batches = [texts[start : start + BATCH] for start in range(0, len(texts), BATCH)]
        with ThreadPoolExecutor(cores()) as threads:
            for vectors in threads.map(lambda batch: [*map(self._vector, batch)], batches):
                yield from vectors

    def _vector(self, text: str) -> Vectors:
        """Alone, since a model in whole numbers scales its states by all that it is given."""
        pieces = self._encode(text.encode(errors="replace").decode()).ids
        states = self._network(spread(pieces))
        return np.asarray(states[0] if self._is_first else states.mean(axis=0), np.float32)


def default_model(is_english: bool) -> tuple[SentenceModel | None, str]:
    """If it cannot be had, a note says so for the user."""
    files = ENGLISH if is_english else MULTILINGUAL
    try:
        return SentenceModel(files), ""
    except TanNtmError as error:
        if isinstance(error, MissingFileError):
            cause = "could not be downloaded. Fit again with a network for better results."
        else:  # as where ONNX Runtime has no package for the system
            cause = f"could not be run ({error.__cause__})."
    return None, f"The built-in vectors were used, because the sentence model {files.name} {cause}"


def spread(pieces: list[int]) -> list[int]:
    """`PIECES` of them at most. The first and the last, which frame a text, are among them."""
    if len(pieces) <= PIECES:
        return pieces
    width = PIECES // WINDOWS
    starts = np.linspace(0, len(pieces) - width, WINDOWS).astype(int)
    return [piece for start in starts for piece in pieces[start : start + width]]


class OnnxNetwork:
    """From one text's pieces to their states. `constants` are inputs that never change."""

    def __init__(self, graph: bytes, constants: dict[str, Any] | None = None) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # it reports to Microsoft otherwise
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # a text is too little to share out
        options.log_severity_level = 4  # its exceptions say the same
        self._session = onnxruntime.InferenceSession(
            graph,
            options,
            ["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion"],  # whose kernel is slower than its parts
        )
        self._names = [each.name for each in self._session.get_inputs()]
        self._constants = constants or {}

    def __call__(self, pieces: list[int]) -> Any:
        ids = np.array([pieces], np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
            "position_ids": np.arange(len(pieces), dtype=np.int64)[None],
            **self._constants,
        }
        return self._session.run(None, {name: inputs[name] for name in self._names})[0][0]


def _network(files: ModelFiles) -> OnnxNetwork:
    config = files.settings("config.json")
    if (config.get("model_type"), config.get("hidden_act")) == ("bert", "gelu"):
        from tan_ntm_tf.embeddings.bert_graph import bert_graph

        with suppress(MissingFileError):
            return OnnxNetwork(*bert_graph(config, load_file(files.path(WEIGHTS))))
    return OnnxNetwork(files.path(files.graph).read_bytes())
