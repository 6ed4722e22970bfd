"""A CPU step of the fast path at the paper's sizes, against the literal model and PyTorch.

They take turns on the same batches, so a busy moment slows all. Each has its own process, so that
each has its own peak memory.
"""

import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import cache, partial
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from benchmarks.memory import peak_gigabytes
from benchmarks.speed.generated import generated_corpus
from benchmarks.speed.step_references import matmul_gflops, necessary_gflop, shares, torch_copy
from benchmarks.speed.step_tables import RIVALS
from reproduce.catalogue import METHOD_LABELS, dataset_label
from reproduce.data.downloads import default_data_folder
from reproduce.data.inputs import describe_data, load_benchmark
from reproduce.engine.processes import NO_GPU, Process
from reproduce.engine.provenance import provenance
from reproduce.paper.settings import VARIANTS
from reproduce.records import Record
from reproduce.studies.topics.methods import authors_settings
from tan_ntm_tf.config import TanNtmConfig, TrainingConfig
from tan_ntm_tf.corpus import Dataset
from tan_ntm_tf.corpus.corpus import Batch
from tan_ntm_tf.layers.cpu.bfloat16 import has_bfloat16
from tan_ntm_tf.models import TanNtm
from tan_ntm_tf.training.batches import shuffled_batches
from tan_ntm_tf.training.optimizer import make_optimizer

WARM_UP = 2  # steps that trace and compile
PAUSE = 0.2  # seconds, in which the threads of the process before stop spinning
STEPS = ("training", "inference")


def measure(rounds: int, data_dir: Path | None, torch: Path | None) -> Record:
    newsgroups = load_benchmark("20ng", data_dir or default_data_folder())
    results = {method: compare(method, newsgroups, rounds, torch) for method in ("t-tan", "w-tan")}
    for name in ("agnews", "yelp"):
        corpus = generated_corpus(name, 5_000)
        record = compare("t-tan", Dataset(name, corpus, corpus), rounds, torch)
        results[f"t-tan-{name}"] = {**record, "is_generated": True}
    return results


def compare(method: str, dataset: Dataset, rounds: int, torch: Path | None) -> Record:
    print(f"Timing {METHOD_LABELS[method]} on {dataset_label(dataset.name)}", file=sys.stderr)
    epoch = shuffled_batches(dataset.train, authors_settings(method, dataset).training, 0, 0)
    batches = list(islice(cycle(epoch), WARM_UP + rounds))
    record: Record = {"method": method, "rounds": rounds, "data": describe_data(dataset)}

    with ExitStack() as stack:
        forms = ["literal", "fast", "bfloat16"] if has_bfloat16() else ["literal", "fast"]
        workers = {form: stack.enter_context(Process(NO_GPU)) for form in forms}

        def ours(form: str, step: str, number: int) -> float:
            return workers[form].call(_timed, method, form, step, batches[number])

        timers: dict[str, Callable[[str, int], float]] = {f: partial(ours, f) for f in workers}
        if torch and method == "t-tan":
            model = TanNtm(len(dataset.train.vocabulary))
            copy = stack.enter_context(torch_copy(torch, model, batches))
            timers["torch"], record["torch_version"] = copy.seconds, copy.version

        peak = stack.enter_context(Process(NO_GPU))
        turns: dict[str, list[dict[str, float]]] = {step: [] for step in STEPS}
        peaks = []
        for number in range(len(batches)):
            for step in STEPS:
                turns[step].append({f: _after_pause(timers[f], step, number) for f in timers})
            peaks.append(peak.call(matmul_gflops))

        summaries = {step: _summary(turns[step][WARM_UP:]) for step in STEPS}
        for form, worker in workers.items():
            record[f"{form}_peak_gb"] = round(worker.call(peak_gigabytes), 2)
        if method == "t-tan":
            for step in STEPS:
                summaries[step]["profile"] = workers["fast"].call(_profile, method, step, batches)
            work = [necessary_gflop(batch, TanNtmConfig()) for batch in batches]
            rates = [own / turn["fast"] for own, turn in zip(work, turns["training"], strict=True)]
            record["necessary_gflop"] = round(median(work), 1)
            record["matmul_gflops"] = round(max(peaks), 1)
            record["share_of_peak"] = round(median(rates[WARM_UP:]) / max(peaks), 3)
    return {**summaries["training"], "inference": summaries["inference"], **record, **provenance()}


def _summary(turns: list[dict[str, float]]) -> Record:
    """A ratio is the median of those within a turn."""
    seconds = {f"{form}_seconds": round(median(t[form] for t in turns), 4) for form in turns[0]}
    ratios = {
        RIVALS[form][1]: round(median(turn[form] / turn["fast"] for turn in turns), 2)
        for form in turns[0]
        if form in RIVALS
    }
    return {**ratios, **seconds}


def _after_pause(timer: Callable[[str, int], float], step: str, number: int) -> float:
    time.sleep(PAUSE)
    return timer(step, number)


def _timed(method: str, form: str, step: str, batch: Batch) -> float:
    model = _model(method, form, batch["counts"].shape[1])
    started = time.perf_counter()
    (model.train_on_batch if step == "training" else model.predict_on_batch)(batch)
    return time.perf_counter() - started


def _profile(method: str, step: str, batches: list[Batch]) -> dict[str, float]:
    return shares(lambda: [_timed(method, "fast", step, batch) for batch in batches[:5]])


@cache
def _model(method: str, form: str, vocabulary_size: int) -> TanNtm:
    config, fast = TanNtmConfig(attention=VARIANTS[method].attention), form != "literal"
    model = TanNtm(vocabulary_size, config, fast=fast, bfloat16=form == "bfloat16")
    model.compile(make_optimizer(TrainingConfig(), steps_per_epoch=1, fast=fast))
    return model
