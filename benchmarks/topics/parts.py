"""What each part of the default model adds, on texts that a fit saw and on texts that it did not.

A seed divides a corpus into fifths, and holds one back. NMI rises as a sample shrinks, so the
fitted texts are scored a fifth at a time too.
"""

import time
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any
from unittest.mock import patch

import numpy as np
from sklearn.metrics import normalized_mutual_info_score

from benchmarks.catalogue import LABELLED
from benchmarks.topics.subjects import describe_corpus, labelled_corpus, recipe
from benchmarks.topics.variants import ALONE, BUILTIN, VARIANTS, WHOLE
from reproduce.data.inputs import Inputs
from reproduce.engine.cells import Cell, Job
from reproduce.engine.provenance import provenance
from reproduce.records import Record
from tan_ntm_tf.apps.topics.fitting import neighbours
from tan_ntm_tf.apps.topics.fitting.attention_training import train_attention
from tan_ntm_tf.apps.topics.fitting.codebook import Known
from tan_ntm_tf.apps.topics.fitting.document_vectors import document_vectors
from tan_ntm_tf.apps.topics.fitting.sample import take_sample
from tan_ntm_tf.apps.topics.fitting.stages import grouping_of
from tan_ntm_tf.apps.topics.model import settings as choices
from tan_ntm_tf.errors import TanNtmError

FOLDS = 5


def plan(job: Job, inputs: Inputs) -> Cell:
    texts, labels = labelled_corpus(job.dataset, inputs)
    identity: Record = {
        "method": job.method,
        "profile": inputs.profile,
        "seed": job.seed,
        "config": {"model": {"topics": len(set(labels)), "recipe": recipe()}, "vectors": None},
        "data": describe_corpus(job.dataset, texts, labels),
    }

    def embedded() -> tuple[Any, float]:
        """Once for all seeds. Each of these corpora is its own pool, and has no passages."""
        sample = take_sample(texts, choices.TopicSettings(), Known())
        started = time.process_time()
        found = document_vectors(sample, len(texts), choices.TopicSettings(), False)
        if found.sentences is None:
            raise TanNtmError(found.notes[0])
        vectors = np.zeros((len(texts), found.sentences.shape[1]), np.float32)
        vectors[sample.pool.ids] = found.sentences
        return vectors, time.process_time() - started

    def run(checkpoint: Path) -> tuple[Record, None]:
        sentences, seconds = inputs.once(("sentences", job.dataset), embedded)
        scores = score_variants(texts, labels, sentences, job.seed)
        for name in scores.keys() - {BUILTIN}:
            scores[name]["seconds"] = round(scores[name]["seconds"] + seconds * (1 - 1 / FOLDS), 2)
        return {"nmi": scores[WHOLE]["fitted"], "variants": scores, **provenance()}, None

    path = inputs.out / inputs.profile / job.dataset / "plus" / f"{job.method}-seed{job.seed}.json"
    return Cell(f"The parts on {LABELLED[job.dataset]}, seed {job.seed}", path, identity, run)


def score_variants(
    texts: Sequence[str], labels: Sequence[str], sentences: Any, seed: int
) -> dict[str, Record]:
    """`seconds` are those of the groups and the attention."""
    folds, count = np.random.default_rng(seed).permutation(len(texts)) % FOLDS, len(set(labels))
    seen, true = np.flatnonzero(folds > 0), np.array(labels)
    settings = choices.TopicSettings(count, seed=seed, embeddings=sentences[seen])
    sample = take_sample([texts[row] for row in seen.tolist()], settings, Known())
    usual = document_vectors(sample, len(seen), settings, False)
    special = {
        BUILTIN: document_vectors(sample, 0, replace(settings, embeddings=choices.BUILTIN), False),
        ALONE: replace(usual, weights=neighbours.SENTENCES_ALONE),
    }
    corpus, scores = sample.lexicon.encode(texts), {}
    for name, constants in VARIANTS.items():
        with ExitStack() as changes:
            for constant, value in constants.items():
                changes.enter_context(patch(constant, value))
            started = time.process_time()
            grouping = grouping_of(sample, special.get(name, usual), settings)
            targets = grouping.proportions(grouping.groups(count), count)
            network = train_attention(sample, targets, settings).network
            seconds = round(time.process_time() - started, 2)
        tops = network.proportions(corpus).argmax(axis=1)
        unseen, *fitted = (
            normalized_mutual_info_score(true[folds == fold], tops[folds == fold])
            for fold in range(FOLDS)
        )
        nmi = {"fitted": round(fmean(fitted), 4), "unseen": round(unseen, 4)}
        scores[name] = {**nmi, "seconds": seconds}
    return scores
