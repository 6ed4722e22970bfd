"""One fit on a corpus whose subjects people coded, scored beside its rivals and its control."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np

from benchmarks.catalogue import CODED, CODED_ROWS, MENTION_LABELS, SEVERAL_CODES
from benchmarks.mentions import scores
from benchmarks.mentions.rivals import rivals
from benchmarks.topics.subjects import describe_corpus
from reproduce.data.inputs import Inputs
from reproduce.engine.cells import Cell, Job, digest_of_constants
from reproduce.engine.provenance import provenance
from reproduce.records import Record
from tan_ntm_tf.apps.topics.fitting import mention_training, subjects
from tan_ntm_tf.apps.topics.fitting.codebook import Known
from tan_ntm_tf.apps.topics.fitting.codes import as_codes
from tan_ntm_tf.apps.topics.fitting.fit import fit
from tan_ntm_tf.apps.topics.model import tone
from tan_ntm_tf.apps.topics.model.fitted import Fitted
from tan_ntm_tf.apps.topics.model.quotes import Quote, quotes
from tan_ntm_tf.apps.topics.model.settings import TopicSettings
from tan_ntm_tf.attention import mentions
from tan_ntm_tf.embeddings.sentences import SentenceModel
from tan_ntm_tf.errors import TanNtmError
from tan_ntm_tf.sheets.read import read_table
from tan_ntm_tf.training.checkpoint import Checkpoints

TOPICS = 20  # without a codebook
SCALES = (12, 30, 75)  # for the control, whose evidence is fainter
_remembered = cache(SentenceModel._vector)  # every cell of a corpus embeds the same texts
_models: dict[str, SentenceModel] = {}


@dataclass(frozen=True, eq=False)
class CodedCorpus:
    """`has` is true where a text has a name among its codes."""

    texts: list[str]
    cells: list[str]
    tones: list[str]
    names: list[str]
    has: Any

    @classmethod
    def read(cls, path: Path) -> "CodedCorpus":
        if not path.exists():
            raise TanNtmError(f"There is no {path}. docs/data.md says how to make it.")
        table = read_table(path)
        columns = {name: table.texts(n) for n, name in enumerate(table.columns)}
        cells = columns.get("codes") or columns["label"]
        names = sorted({code for cell in cells for code in cell.split("; ")} - {"none"})
        has = np.array([[name in cell.split("; ") for name in names] for cell in cells])
        return cls(columns["text"], cells, columns.get("tones", []), names, has)


def plan(job: Job, inputs: Inputs) -> Cell:
    folder = "mentions" if job.dataset in SEVERAL_CODES else "labelled"
    source = inputs.data_folder / folder / f"{job.dataset}.csv.gz"
    corpus = inputs.once(("coded", job.dataset), lambda: CodedCorpus.read(source))
    identity: Record = {
        "method": job.method,
        "profile": inputs.profile,
        "seed": job.seed,
        "config": {"model": {"recipe": recipe()}, "vectors": None},
        "data": describe_corpus(job.dataset, corpus.texts, corpus.cells),
    }

    def run(checkpoint: Path) -> tuple[Record, None]:
        with patch.object(SentenceModel, "_vector", _vector):
            return {**measure(corpus, job.method, job.seed), **provenance()}, None

    name = f"{job.method}-seed{job.seed}.json"
    title = f"{MENTION_LABELS[job.method]} on {CODED[job.dataset]}, seed {job.seed}"
    return Cell(title, inputs.out / inputs.profile / job.dataset / "mentions" / name, identity, run)


def recipe() -> str:
    return digest_of_constants([mentions, mention_training, subjects, tone])


def measure(corpus: CodedCorpus, given: str, seed: int, embeddings: Any = None) -> Record:
    """The seed draws the coded rows, and all the others are scored."""
    order = np.random.default_rng(seed).permutation(len(corpus.texts))
    coded, scored = np.split(order, [CODED_ROWS.get(given, 0)])
    cells = [cell if row in coded else None for row, cell in enumerate(corpus.cells)]
    seeds = dict.fromkeys(corpus.names, "") if given == "names" else {}
    known = Known(seeds, as_codes(cells) if len(coded) else ())
    settings = TopicSettings(None if known.names else TOPICS, seed=seed, embeddings=embeddings)
    teachers, table = [], mention_training.MentionTeacher.table

    def noting(*arguments: Any) -> Any:
        teachers.append(arguments)
        return table(*arguments)

    with patch.object(mention_training.MentionTeacher, "table", noting):
        model, output = fit(corpus.texts, settings, Checkpoints(), known=known)
    if embeddings is None and model.summary.embeddings == "builtin":
        raise TanNtmError(model.summary.notes[0])
    row_topics, true = model.edited_topics.read(output), corpus.has[scored]

    def f1(found: Any) -> float:
        if not known.names:
            return scores.best_three(true, found[scored])
        return scores.macro_f1(true, _by_name(found, known.names, corpus.names)[scored])

    is_top = row_topics.tops[:, None] == np.arange(len(model.topics))
    control = _without_attention(output.corpus, *teachers[0])
    rows = {
        "ours": f1(row_topics.mentions),
        "no-attention": max(f1(chances >= t) for chances in control for t in scores.cuts(chances)),
        "top-topic": f1(is_top),
        **(rivals(corpus.texts, corpus.has, coded, scored, model) if len(coded) else {}),
    }
    record: Record = {"f1": {name: round(value, 4) for name, value in rows.items()}}
    record |= {"in_clauses": model.summary.in_clauses}
    if known.names:
        found = _by_name(row_topics.mentions, known.names, corpus.names)[scored]
        record["share_error"] = round(float(np.abs(found.mean(0) - true.mean(0)).mean()), 4)
    if given == "coded-300" and any(corpus.tones):
        record["tone"] = _tones(corpus, model, scored)
    return record


def _vector(model: SentenceModel, text: str) -> Any:
    return _remembered(_models.setdefault(model.name, model), text)


def _by_name(found: Any, ours: Sequence[str], names: Sequence[str]) -> Any:
    """The user's topics come first. A code that no coded row had is never found."""
    blank = np.zeros(len(found), bool)
    return np.column_stack([found[:, ours.index(n)] if n in ours else blank for n in names])


def _without_attention(texts: Any, teacher: Any, network: Any, given: Any) -> list[Any]:
    """The chances of the same model with β = 0, in which every word of a text counts alike."""
    found = []
    for scale in SCALES:
        with patch.multiple(mentions, SHARPNESS=0, SCALE=scale, EVEN=mentions.EVEN * 12 / scale):
            anew = type(teacher)(teacher.sample, teacher.vectors, teacher.grouping, teacher.known)
            found.append(anew.table(network, given).by_words(texts))
    return found


def _tones(corpus: CodedCorpus, model: Fitted, scored: Any) -> Record:
    """Of the mentions that people found positive or negative, whether or not we found them."""
    names, kinds = [topic.name for topic in model.topics], {"positive": 0, "negative": 1}
    rows, columns, true = np.array(
        [
            (row, names.index(code), kinds[own])
            for row in scored.tolist()
            for code, own in zip(
                corpus.cells[row].split("; "), corpus.tones[row].split("; "), strict=True
            )
            if own in kinds and code in names
        ]
    ).T
    judge = tone.tone_judge(model.summary, True)
    whole = [Quote(corpus.texts[row], corpus.texts[row]) for row in rows]
    clauses = quotes(model, corpus.texts, rows, columns)
    found = {"clause": judge.tones(clauses), "text": judge.tones(whole)}
    with patch.object(tone, "NEITHER", -100):
        found["two-tones"] = judge.tones(clauses)
    return {
        name: round(scores.balanced_accuracy(true, np.array([*map(tone.TONES.index, own)])), 4)
        for name, own in found.items()
    }
