"""Scores a tool's topics on the paper's data, as the paper's own methods are scored."""

from pathlib import Path

import numpy as np

from benchmarks.catalogue import PEER_LABELS
from benchmarks.topics.raw_texts import as_strings, raw_texts
from benchmarks.topics.running import run_tool, tool_settings
from reproduce.catalogue import dataset_label
from reproduce.data.inputs import Inputs, describe_data
from reproduce.engine.cells import Cell, Job
from reproduce.records import Record
from reproduce.studies.topics.evaluation import evaluate
from reproduce.studies.topics.methods import settings_for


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
