"""A CPU training step of the literal model against the fast path, at the paper's sizes on 20NG.

The two take turns on the same batches, so a busy moment slows both. Each has its own process, so
that each has its own peak memory.
"""

import json
import sys
import time
from functools import cache
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from typing import Any

from reproduce.catalogue import METHOD_LABELS
from reproduce.cells import describe_data
from reproduce.memory import peak_gigabytes
from reproduce.methods import ATTENTION
from reproduce.provenance import provenance
from reproduce.render.speed import speed_table
from reproduce.workers import worker
from tan_ntm_tf.config import TanNtmConfig, TrainingConfig
from tan_ntm_tf.corpus.benchmarks import load_benchmark
from tan_ntm_tf.corpus.downloads import default_data_folder
from tan_ntm_tf.errors import TanNtmError
from tan_ntm_tf.models import TanNtm
from tan_ntm_tf.training.batches import Batch, shuffled_batches
from tan_ntm_tf.training.optimizer import make_optimizer

WARM_UP = 2  # steps that trace and compile


def main(as_json: bool, rounds: int, data_dir: str | None) -> int:
    if rounds < 1:
        raise TanNtmError(f"--rounds must be at least 1, not {rounds}.")
    dataset = load_benchmark("20ng", Path(data_dir) if data_dir else default_data_folder())
    epoch = shuffled_batches(dataset.train, TrainingConfig(), seed=0, epoch=0)
    batches = list(islice(cycle(epoch), WARM_UP + rounds))
    results = {
        method: {**compare(method, batches), "data": describe_data(dataset), **provenance()}
        for method in ("t-tan", "w-tan")
    }
    print(json.dumps(results, indent=2) if as_json else speed_table(results).text())
    return 0


def compare(method: str, batches: list[Batch]) -> dict[str, Any]:
    print(f"Timing {METHOD_LABELS[method]}, {len(batches)} steps each way", file=sys.stderr)
    with worker(hide_gpu=True) as literal, worker(hide_gpu=True) as fast:
        turns = [
            [
                process.submit(_timed_step, method, process is fast, batch).result()
                for process in (literal, fast)
            ]
            for batch in batches
        ]
        peaks = [process.submit(peak_gigabytes).result() for process in (literal, fast)]
    literal_seconds, fast_seconds = zip(*turns[WARM_UP:], strict=True)
    return {
        "speedup": round(median(slow / quick for slow, quick in turns[WARM_UP:]), 2),
        "literal_seconds": round(median(literal_seconds), 3),
        "fast_seconds": round(median(fast_seconds), 3),
        "literal_peak_gb": round(peaks[0], 2),
        "fast_peak_gb": round(peaks[1], 2),
        "rounds": len(fast_seconds),
    }


def _timed_step(method: str, fast: bool, batch: Batch) -> float:
    model = _model(method, fast, batch["counts"].shape[1])
    started = time.perf_counter()
    model.train_on_batch(batch)
    return time.perf_counter() - started


@cache
def _model(method: str, fast: bool, vocabulary_size: int) -> TanNtm:
    model = TanNtm(vocabulary_size, TanNtmConfig(attention=ATTENTION[method]), fast=fast)
    model.compile(make_optimizer(TrainingConfig(), steps_per_epoch=1))
    return model
