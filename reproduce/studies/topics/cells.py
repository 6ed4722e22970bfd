"""One cell of a table: a topic model trained on a data set with one seed, and scored."""

import time
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from reproduce.catalogue import METHOD_LABELS, USES_VECTORS, dataset_label
from reproduce.data.inputs import Inputs, describe_data
from reproduce.engine.cells import Cell, Job, Save
from reproduce.engine.provenance import provenance
from reproduce.paper.settings import CHOSEN, OTHER_READINGS, VARIANTS
from reproduce.paper.trials import describe
from reproduce.records import Record
from reproduce.studies.topics.evaluation import evaluate
from reproduce.studies.topics.later_scores import missing_scores
from reproduce.studies.topics.methods import MethodSettings, make_learner, settings_for
from tan_ntm_tf.corpus import Dataset
from tan_ntm_tf.corpus.vectors import WordVectors
from tan_ntm_tf.devices import usable_gpu
from tan_ntm_tf.errors import TanNtmError
from tan_ntm_tf.metrics import Coherence, top_words
from tan_ntm_tf.training.neural import train
from tan_ntm_tf.training.progress import Progress


def plan(job: Job, inputs: Inputs) -> Cell:
    job = replace(job, bfloat16=job.bfloat16 and job.method in VARIANTS)
    dataset, settings, vectors = setting_of(job, inputs)
    label = METHOD_LABELS[job.method] + (f" ({describe(job.trial)})" if job.trial else "")
    title = f"{label} on {dataset_label(dataset.name)}, seed {job.seed}"

    def run(checkpoint: Path) -> tuple[Record, Save]:
        if job.bfloat16 and (job.is_mirrored or usable_gpu()):
            raise TanNtmError("--bfloat16 is not for a GPU or for --mirrored. Leave it out.")
        started = time.monotonic()
        learner = make_learner(job, settings, dataset.train, vectors)
        preparing = time.monotonic() - started
        with Progress(title, settings.training.epochs) as progress:
            history = train(learner, checkpoint, progress)
        return {
            **evaluate(learner.topic_word_weights(), learner.features, dataset.train, dataset.test),
            **(_ranked_after_batch_norm(learner) if job.method in OTHER_READINGS else {}),
            "history": {
                "loss": [float(f"{loss:.5g}") for loss in history.loss],
                "npmi": [round(scores["NPMI"], 4) for scores in history.scores],
            },
            "seconds": round(preparing + history.seconds, 1),
            **provenance(),
        }, learner.save

    def later_scores(record: Record) -> Record:
        is_trial = job.trial is not None
        return {} if is_trial else missing_scores(record, dataset, inputs)

    usual = setting_of(replace(job, epochs=None), inputs)[1] if job.epochs else settings
    described = vectors and {
        "name": vectors.name,
        "words_covered": vectors.words_covered,
        "checksum": vectors.checksum(),
    }
    rounding = {"bfloat16": True} if job.bfloat16 else {}
    identity = {
        "method": job.method,
        "profile": inputs.profile,
        "seed": job.seed,
        **({} if job.trial is None else {"trial": job.trial}),
        **({} if settings == usual else {"epochs": job.epochs}),
        "config": {**asdict(settings), "vectors": described, **rounding},
        "data": describe_data(dataset),
    }
    folder = inputs.out / (inputs.profile if job.trial is None else "search") / dataset.name
    name = "+".join([job.method, *(f"{key}={value}" for key, value in (job.trial or {}).items())])
    return Cell(title, folder / f"{name}-seed{job.seed}.json", identity, run, later_scores)


def setting_of(job: Job, inputs: Inputs) -> tuple[Dataset, MethodSettings, WordVectors | None]:
    """Without a trial, it has the settings of the tables."""
    dataset, method = inputs.dataset(job.dataset), job.method
    changes = dict(CHOSEN.get(method, {}) if job.trial is None else job.trial)
    if share := changes.pop("held_back", None):
        dataset = _held_back(dataset, share)
    settings = settings_for(inputs.profile, method, dataset, changes)
    if job.epochs:
        settings = settings.changed(epochs=job.epochs)
    vectors = inputs.vectors(dataset, method) if method in USES_VECTORS else None
    # E follows the file, in the ablation without vectors too, so that they alone differ.
    if hasattr(settings.model, "embedding_width") and (vectors or inputs.vectors_file):
        settings = settings.changed(embedding_width=inputs.vectors(dataset, method).width)
    return dataset, settings, vectors


def _ranked_after_batch_norm(learner: Any) -> Record:
    """The paper does not say whether it ranks words by D, or by D over batch norm's σ."""
    norm = learner.model.decoder.output_norm
    weights = learner.topic_word_weights() / np.sqrt(
        np.asarray(norm.moving_variance) + norm.epsilon
    )
    topics = top_words(weights, learner.corpus.vocabulary)
    return {"npmi_after_batch_norm": Coherence(learner.corpus).mean(topics)}


def _held_back(dataset: Dataset, share: float) -> Dataset:
    """The training documents alone, of which `share` stand in for the test split."""
    order = np.random.RandomState(0).permutation(len(dataset.train))  # a frozen stream
    test, train = map(np.sort, np.split(order, [round(share * len(order))]))
    return Dataset(dataset.name, dataset.train.select(train), dataset.train.select(test))
