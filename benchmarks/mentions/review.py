"""People's labels play the reviewer of a model that was given only their names, many times over."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.catalogue import REVIEWED, SEVERAL_CODES
from benchmarks.mentions import scores
from benchmarks.mentions.cells import CodedCorpus
from benchmarks.topics.subjects import describe_corpus, labelled_path
from reproduce.data.inputs import Inputs
from reproduce.engine.cells import Cell, Job, digest_of_constants
from reproduce.engine.provenance import provenance
from reproduce.records import Record
from tan_ntm_tf.apps.topics.fitting.codebook import Known
from tan_ntm_tf.apps.topics.fitting.fit import fit
from tan_ntm_tf.apps.topics.model.coded_rows import CodedRows
from tan_ntm_tf.apps.topics.model.fitted import Fitted
from tan_ntm_tf.apps.topics.model.results import NetworkOutput
from tan_ntm_tf.apps.topics.model.settings import TopicSettings
from tan_ntm_tf.apps.topics.review import checking, examples, learning
from tan_ntm_tf.apps.topics.review.names import Answers
from tan_ntm_tf.apps.topics.review.recording import with_answers
from tan_ntm_tf.apps.topics.review.sheet import draw
from tan_ntm_tf.errors import TanNtmError
from tan_ntm_tf.metrics.intervals import wilson
from tan_ntm_tf.training.checkpoint import Checkpoints

ROWS, DRAWS = 200, 200
LEARNING_DRAWS = 10  # for the F1, which varies far less


def plan(job: Job, inputs: Inputs) -> Cell:
    source = labelled_path(job.dataset, inputs)
    if job.dataset in SEVERAL_CODES:
        source = inputs.data_folder / "mentions" / source.name
    corpus = inputs.once(("coded", job.dataset), lambda: CodedCorpus.read(source))
    model = {"recipe": recipe(), "rows": ROWS, "draws": DRAWS}
    identity: Record = {
        "method": job.method,
        "profile": inputs.profile,
        "seed": job.seed,
        "config": {"model": model, "vectors": None},
        "data": describe_corpus(job.dataset, corpus.texts, corpus.cells),
    }

    def run(checkpoint: Path) -> tuple[Record, None]:
        return {**measure(corpus, job.seed), **provenance()}, None

    path = (
        inputs.out / inputs.profile / job.dataset / "review" / f"{job.method}-seed{job.seed}.json"
    )
    return Cell(f"{DRAWS} reviews of {REVIEWED[job.dataset]}, seed {job.seed}", path, identity, run)


def recipe() -> str:
    return digest_of_constants([checking, examples, learning])


def measure(
    corpus: CodedCorpus, seed: int, rows: int = ROWS, draws: int = DRAWS, embeddings: Any = None
) -> Record:
    """Each of the `codes` has its means over the draws."""
    names = {name.replace("_", " ").replace("-", " "): "" for name in corpus.names}
    settings = TopicSettings(seed=seed, embeddings=embeddings)
    model, output = fit(corpus.texts, settings, Checkpoints(), known=Known(names))
    if embeddings is None and model.summary.embeddings == "builtin":
        raise TanNtmError(model.summary.notes[0])
    before, count = model.topics_of(output), len(names)
    true, total = corpus.has[before.is_counted].mean(axis=0), int(before.is_counted.sum())
    learner, found, plain = learning.Learner.of(model, output), [], []
    for number in range(draws):
        codes = _answers(model, output, corpus, rows, number)
        sample = CodedRows.of("random", 0, codes, output.keys, len(model.topics))
        topics = checking.checked(replace(model, coded=[sample]), output, learner).topics
        found.append([(own.share, own.low, own.high) for t in topics[:count] if (own := t.checked)])
        plain.append(corpus.has[[*codes]].mean(axis=0))

    share, low, high = np.moveaxis(np.array(found), 2, 0)
    widths = np.mean(high - low, axis=0)
    figures = {
        "share": true,
        "held": np.mean((low <= true) & (true <= high), axis=0),
        "width": widths,
        "plain_rows": [plain_rows(*own, total) for own in zip(true, widths, strict=True)],
        "error_before": np.abs(before.mentions[before.is_counted, :count].mean(axis=0) - true),
        "error": np.abs(share - true).mean(axis=0),
        "error_plain": np.abs(np.array(plain) - true).mean(axis=0),
    }
    return {
        "codes": {name: np.round(own, 5).tolist() for name, own in figures.items()},
        "held": round(float(np.mean(figures["held"])), 4),
        "f1": _learning(model, output, corpus, rows, min(draws, LEARNING_DRAWS)),
    }


def plain_rows(share: float, width: float, total: int) -> int:
    """The fewest of `total` rows whose own share has so narrow an interval, by Wilson's method."""
    for rows in range(1, total):
        effective = 1 / (1 / rows - 1 / total)  # since no row is drawn twice
        low, high = wilson(share * effective, effective)
        if high - low <= width:
            return rows
    return total


def _answers(
    model: Fitted,
    output: NetworkOutput,
    corpus: CodedCorpus,
    count: int,
    seed: int,
    uncertain: bool = False,
) -> dict[int, list[int]]:
    rows = (int(str(line[0])) - 1 for line in draw(model, output, count, uncertain, seed))
    return {row: np.flatnonzero(corpus.has[row]).tolist() for row in rows}


def _learning(
    model: Fitted, output: NetworkOutput, corpus: CodedCorpus, rows: int, draws: int
) -> Record:
    """Before a review, after it, and after as many more rows, both random and uncertain."""

    def taught(start: Fitted, seed: int, uncertain: bool = False) -> Fitted:
        answers = Answers(_answers(start, output, corpus, rows, seed, uncertain), {})
        return with_answers(start, output, answers, "chosen")

    found = []
    for seed in range(draws):
        first = taught(model, seed)
        models = model, first, taught(first, seed), taught(first, seed, uncertain=True)
        reads = [own.topics_of(output) for own in models]
        # On the same rows for all, or uncertain rows would gain by leaving the easy ones.
        is_scored = ~(reads[2].is_coded | reads[3].is_coded)
        true, count = corpus.has[is_scored], len(corpus.names)
        found.append([scores.macro_f1(true, own.mentions[is_scored, :count]) for own in reads])
    names = "before", "after", "more_random", "more_uncertain"
    return dict(zip(names, np.mean(found, axis=0).round(4).tolist(), strict=True))
