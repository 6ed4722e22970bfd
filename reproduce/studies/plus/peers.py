"""Runs one tool in its own process, and scores it as every other method is scored."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np

from reproduce.catalogue import (
    EMBEDDING_PEERS,
    FIT_LABELS,
    PEER_LABELS,
    ROOT,
    STEERED_LABELS,
    dataset_label,
    step_settings,
)
from reproduce.data.inputs import Inputs, describe_data
from reproduce.data.raw_texts import as_strings, raw_texts
from reproduce.engine.cells import Cell, Job, fingerprint
from reproduce.engine.environment import ensure_peers_environment
from reproduce.engine.provenance import provenance
from reproduce.records import Record
from reproduce.studies.topics.evaluation import evaluate
from reproduce.studies.topics.methods import settings_for
from tan_ntm_tf.errors import TanNtmError
from tan_ntm_tf.files import locked, write_text


def plan(job: Job, inputs: Inputs) -> Cell:
    """An unfinished run starts again, but keeps the embeddings."""
    dataset, method, seed = inputs.dataset(job.dataset), job.method, job.seed
    ours = settings_for(inputs.profile, "prodlda", dataset, {})  # for its number of topics
    identity: Record = {
        "method": method,
        "profile": inputs.profile,
        "seed": seed,
        "config": {
            "model": {"topics": ours.model.topics, **tool_settings(method, dataset.name)},
            "vectors": None,
        },
        "data": describe_data(dataset),
    }
    path = inputs.out / inputs.profile / dataset.name / "peers" / f"{method}-seed{seed}.json"

    def run(checkpoint: Path) -> tuple[Record, None]:
        task = {
            "topics": ours.model.topics,
            "words": dataset.train.vocabulary[1:],
            "prepared": {"train": as_strings(dataset.train), "test": as_strings(dataset.test)},
            "raw": raw_texts(dataset, inputs.data_folder),
        }
        result, costs = run_tool(job, task, identity["data"], inputs)
        scores = evaluate(
            np.pad(result["weights"], [(0, 0), (1, 0)]),  # by id
            lambda split: {"proportions": result["test" if split is dataset.test else "train"]},
            dataset.train,
            dataset.test,
        )
        return scores | costs, None

    title = f"{PEER_LABELS[method]} on {dataset_label(dataset.name)}, seed {seed}"
    return Cell(title, path, identity, run)


def tool_settings(method: str, dataset: str) -> Record:
    steps = (step_settings(step, dataset) for step in steps_of(method))
    return {name: value for settings in steps for name, value in settings.items()}


def run_tool(job: Job, task: Record, data: Record, inputs: Inputs) -> tuple[dict[str, Any], Record]:
    """Its arrays, and the record's fields on what it cost. `task` has a `tools.Task`'s data."""
    method, seed = job.method, job.seed
    work = (
        inputs.cache / f"peers-{fingerprint({**data, **step_settings('embeddings', job.dataset)})}"
    )
    with locked(work / "lock", "Another process is timing the peers. Wait for it to end."):
        write_text(work / "job.json", json.dumps({**task, "name": job.dataset}))
        (work / f"{method}-{seed}.npz").unlink(missing_ok=True)
        results = [run_step(step, work, seed if step == method else 0) for step in steps_of(method)]
    costs = [json.loads(str(each["cost"])) for each in results]
    return results[-1], {
        "seconds": round(sum(cost["seconds"] for cost in costs), 1),
        "peak_gb": round(max(cost["peak_gb"] for cost in costs), 2),
        **provenance(),
        "versions": {name: v for cost in costs for name, v in cost["versions"].items()},
    }


def steps_of(method: str) -> list[str]:
    return ["embeddings", method] if method in EMBEDDING_PEERS else [method]


def run_step(step: str, work: Path, seed: int) -> dict[str, Any]:
    result, log = work / f"{step}-{seed}.npz", work / f"{step}-{seed}.log"
    if not result.exists():
        is_installed = step in ("tan-plus", "nmf", *FIT_LABELS, *STEERED_LABELS)
        python = sys.executable if is_installed else ensure_peers_environment(ROOT)
        print(f"Running {step}. To watch: tail -f '{log}'", file=sys.stderr)
        command = [python, "-P", "-m", "reproduce.studies.plus.tools", step, work, seed]
        # On the CPU, so that times compare.
        environment = {**os.environ, "PYTHONPATH": str(ROOT), "CUDA_VISIBLE_DEVICES": ""}
        with log.open("w") as output:
            if subprocess.call([*map(str, command)], env=environment, stdout=output, stderr=output):
                raise TanNtmError(f"Running {step} failed. See {log}.")
    with np.load(result) as arrays:
        return dict(arrays)
