"""Runs one tool in a process of its own."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.catalogue import (
    EMBEDDING_PEERS,
    FIT_LABELS,
    STEERED_LABELS,
    step_settings,
)
from reproduce.catalogue import ROOT
from reproduce.data.inputs import Inputs
from reproduce.engine.cells import Job, fingerprint
from reproduce.engine.environment import ensure_venv
from reproduce.engine.provenance import provenance
from reproduce.records import Record
from tan_ntm_tf.errors import TanNtmError
from tan_ntm_tf.files import locked, write_text


def rivals_python() -> Path:
    """The other tools have an environment of their own, since they bring PyTorch."""
    pins = ROOT / "benchmarks" / "rivals.txt"
    return ensure_venv(ROOT, ROOT / ".venv-peers", pins, gigabytes=6, has_clone=False)


def tool_settings(method: str, dataset: str) -> Record:
    steps = (step_settings(step, dataset) for step in steps_of(method))
    return {name: value for settings in steps for name, value in settings.items()}


def run_tool(job: Job, task: Record, data: Record, inputs: Inputs) -> tuple[dict[str, Any], Record]:
    """Its arrays, and the record's fields on what it cost. `task` has a `tools.Task`'s data."""
    method, seed = job.method, job.seed
    work = (
        inputs.cache / f"peers-{fingerprint({**data, **step_settings('embeddings', job.dataset)})}"
    )
    with locked(work / "lock", "Another process is timing the other tools. Wait for it to end."):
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
        python = sys.executable if is_installed else rivals_python()
        print(f"Running {step}. To watch: tail -f '{log}'", file=sys.stderr)
        command = [python, "-P", "-m", "benchmarks.topics.tools", step, work, seed]
        # On the CPU, so that times compare.
        environment = {**os.environ, "PYTHONPATH": str(ROOT), "CUDA_VISIBLE_DEVICES": ""}
        with log.open("w") as output:
            if subprocess.call([*map(str, command)], env=environment, stdout=output, stderr=output):
                raise TanNtmError(f"Running {step} failed. See {log}.")
    with np.load(result) as arrays:
        return dict(arrays)
