"""A step's profile, and what it is held against: the peak, the work that it needs, and PyTorch."""

import subprocess
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import tensorflow as tf
from tensorflow.tsl.profiler.protobuf.xplane_pb2 import XSpace

from tan_ntm_tf.config import TanNtmConfig
from tan_ntm_tf.corpus.corpus import Batch
from tan_ntm_tf.errors import TanNtmError
from tan_ntm_tf.models import TanNtm

SQUARE = 2048  # large enough to reach the peak


def matmul_gflops() -> float:
    """Of one large float32 product, by NumPy or TensorFlow, whichever is quicker."""
    square, seconds = np.ones((SQUARE, SQUARE), np.float32), []
    for multiply, matrix in ((tf.matmul, tf.constant(square)), (np.matmul, square)):
        started = time.perf_counter()
        multiply(matrix, matrix)
        seconds.append(time.perf_counter() - started)
    return 2 * SQUARE**3 / min(seconds) / 1e9


def necessary_gflop(batch: Batch, config: TanNtmConfig) -> float:
    """The matrix products of T-TAN's training step, on real tokens, with each word projected once.

    A product costs two operations for each multiplication, and two more products going backward.
    """
    words = batch["token_ids"][batch["token_ids"] != 0]
    documents, vocabulary = batch["counts"].shape
    embedding, hidden = config.embedding_width, config.hidden_width
    multiplications = (
        len(np.unique(words)) * embedding * 4 * hidden
        + len(words) * hidden * (4 * hidden + config.attention_width)
        + config.topics * vocabulary * (embedding + documents)
    )
    return float(6 * multiplications / 1e9)


@dataclass(frozen=True)
class Torch:
    process: Any
    version: str

    def seconds(self, step: str, batch_number: int) -> float:
        print(step, batch_number, file=self.process.stdin, flush=True)
        return float(self.process.stdout.readline())


@contextmanager
def torch_copy(python: Path, model: TanNtm, batches: Sequence[Batch]) -> Iterator[Torch]:
    """`plain_torch.py` with the weights of `model`, once it has given the same output."""
    cell, latent = model.encoder.lstm.cell, model.latent
    weights = {
        "embedding": model.encoder.word_embeddings,
        "kernel": cell.kernel,
        "recurrent": cell.recurrent_kernel,
        "bias": cell.bias,
        "attention": model.attention.kernel,
        "score_vector": model.attention.score_vector,
        "mean": latent.mean_dense.kernel,
        "log_variance": latent.log_variance_dense.kernel,
        "decoder": model.decoder.kernel,
    }
    arrays: dict[str, Any] = {
        f"{name}_{n}": a for n, batch in enumerate(batches) for name, a in batch.items()
    }
    with TemporaryDirectory() as folder:
        path = Path(folder, "weights.npz")
        np.savez(path, **arrays, **{name: weight.numpy() for name, weight in weights.items()})
        command: list[str | Path] = [python, "-I", Path(__file__).with_name("plain_torch.py"), path]
        pipe = subprocess.PIPE
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as process:
            greeting = process.stdout.readline().split() if process.stdout else []
            if not greeting:
                raise TanNtmError(f"{python} could not run PyTorch. Install torch and numpy in it.")
            theirs, ours = np.array(greeting[1:], float), model(batches[0])["latent"][0]
            if not np.linalg.norm(theirs - ours) < 1e-3 * np.linalg.norm(ours):
                raise TanNtmError("The PyTorch model differs from ours. Leave out --torch.")
            yield Torch(process, greeting[0])


def operation_seconds(run: Callable[[], object]) -> dict[tuple[str, str], float]:
    """By the name and the type of each operation of the graph."""
    with TemporaryDirectory() as folder:
        with tf.profiler.experimental.Profile(folder):
            run()
        trace = XSpace.FromString(next(Path(folder).rglob("*.xplane.pb")).read_bytes())
    seconds: dict[tuple[str, str], float] = defaultdict(float)
    for plane in trace.planes:
        for event in (event for line in plane.lines for event in line.events):
            label = plane.event_metadata[event.metadata_id].name
            if label.count(":") == 1 and " " not in label:
                name, kind = label.split(":")
                seconds[name, kind] += event.duration_ps / 1e12
    return seconds


def shares(run: Callable[[], object]) -> dict[str, float]:
    parts: dict[str, float] = defaultdict(float)
    for (name, kind), seconds in operation_seconds(run).items():
        parts[_part(name, kind)] += seconds
    return {part: round(seconds / sum(parts.values()), 3) for part, seconds in parts.items()}


def _part(name: str, kind: str) -> str:
    is_in_loop = "while/" in name  # T-TAN has no loops but the LSTM's
    if "MatMul" in kind:
        return "recurrent products" if is_in_loop else "other products"
    if is_in_loop:
        return "gates"
    return "optimiser" if "adam" in name.lower() else "the rest"
