"""Where a step's time goes, by TensorFlow's profiler."""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import tensorflow as tf
from tensorflow.tsl.profiler.protobuf.xplane_pb2 import XSpace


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
