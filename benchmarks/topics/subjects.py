"""Whether a tool's topics are true of the documents: raw texts whose subjects people gave."""

import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import normalized_mutual_info_score

from benchmarks.catalogue import CROSSED, LABELLED, LABELLED_LABELS, STEERED_LABELS
from benchmarks.topics.running import run_tool, tool_settings
from reproduce.data.inputs import Inputs
from reproduce.engine.cells import Cell, Job, digest_of_constants
from reproduce.records import Record
from tan_ntm_tf.apps.topics.fitting import anchors, groups, neighbours, topic_words
from tan_ntm_tf.apps.topics.model.summary import NAME_WORDS
from tan_ntm_tf.attention import fitting, word_attention
from tan_ntm_tf.embeddings import sentences
from tan_ntm_tf.errors import TanNtmError
from tan_ntm_tf.metrics import diversity, top_words
from tan_ntm_tf.sheets.read import read_table
from tan_ntm_tf.text.boilerplate import without_boilerplate
from tan_ntm_tf.text.vocabulary import learn_lexicon

FOREIGN_ROWS = 200  # of each other corpus
NAMES = {"sci-tech": "Sci/Tech", "osx": "OS X"}  # as a user would write them
KEPT_ROWS = 500  # whose topics a record has, to compare seeds and check names by


def plan(job: Job, inputs: Inputs) -> Cell:
    texts, labels = labelled_corpus(job.dataset, inputs)
    is_ours, topics = job.method.startswith("fit"), len(set(labels))
    model = {"topics": topics, **({"recipe": recipe()} if is_ours else {})}
    identity: Record = {
        "method": job.method,
        "profile": inputs.profile,
        "seed": job.seed,
        "config": {"model": model | tool_settings(job.method, job.dataset), "vectors": None},
        "data": describe_corpus(job.dataset, texts, labels),
    }

    def our_words() -> Record:
        return inputs.once(("task", job.dataset), lambda: with_our_words(texts))

    def later_scores(record: Record) -> Record:
        if "described" in record:
            return {}
        documents = _spread(our_words()["prepared"]["train"], KEPT_ROWS)
        return {"described": described(record["topics"], record["some_rows"], documents)}

    def run(checkpoint: Path) -> tuple[Record, None]:
        has_fit_score = job.method == "fit" and job.dataset in CROSSED
        others = [name for name in CROSSED if has_fit_score and name != job.dataset]
        foreign = {name: _spread(labelled_corpus(name, inputs)[0], FOREIGN_ROWS) for name in others}
        task = {**our_words(), "topics": topics, "raw": {"train": texts, **foreign}}
        names = [NAMES.get(label, label.replace("-", " ").title()) for label in labels]
        task |= {"labels": names} if job.method in STEERED_LABELS else {}
        result, costs = run_tool(job, task, identity["data"], inputs)

        proportions = result["train"][:, : len(result["weights"])]
        found = proportions.argmax(axis=1)
        words = top_words(np.pad(result["weights"], [(0, 0), (1, 0)]), ["", *task["words"]])
        scores = {
            "topics": words,
            "nmi": float(normalized_mutual_info_score(labels, found)),
            "size_error": size_error(found, np.unique(labels, return_inverse=True)[1]),
            "diversity": diversity(words),
            "some_rows": _spread(found.tolist(), KEPT_ROWS),
        }
        if job.method in STEERED_LABELS:  # a text with no topic counts as wrong
            tops = result["train"][:, -1] if is_ours else found
            scores["agreement"] = float(np.mean(tops == np.unique(names, return_inverse=True)[1]))
        if is_ours:
            blank = {name: float(np.mean(result[name][:, -1] < 0)) for name in task["raw"]}
            scores |= {"no_topic": blank.pop("train"), "no_topic_foreign": blank}
        return scores | costs, None

    name = f"{job.method}-seed{job.seed}.json"
    title = f"{LABELLED_LABELS[job.method]} on {LABELLED[job.dataset]}, seed {job.seed}"
    path = inputs.out / inputs.profile / job.dataset / "labelled" / name
    return Cell(title, path, identity, run, later_scores)


def describe_corpus(name: str, texts: list[str], labels: list[str]) -> Record:
    checksum = hashlib.sha256(json.dumps([texts, labels]).encode()).hexdigest()
    return {"name": name, "train": len(texts), "checksum": checksum}


def recipe() -> str:
    modules = neighbours, groups, anchors, topic_words, fitting, word_attention, sentences
    return digest_of_constants(modules, int | float | tuple)


def described(topics: list[list[str]], tops: list[int], documents: list[str]) -> Record:
    """The share of texts that have a word of their topic's name, and one of its ten words.

    A common word would describe them all, so `others` is the share of other topics' texts that
    have a word of that name.
    """

    def has_one(count: int) -> NDArray[np.bool_]:
        words = [{*topic[:count]} for topic in topics]
        return np.array([[not own.isdisjoint(text.split()) for own in words] for text in documents])

    is_own, has_name = np.eye(len(topics), dtype=bool)[tops], has_one(NAME_WORDS)
    elsewhere = (has_name & ~is_own).sum(axis=0) / np.maximum(1, (~is_own).sum(axis=0))
    return {
        "name": float(has_name[is_own].mean()),
        "words": float(has_one(len(topics[0]))[is_own].mean()),
        "others": float(elsewhere[tops].mean()),
    }


def size_error(found: NDArray[np.int64], labels: NDArray[np.int64]) -> float:
    """Half the L1 distance between the sorted shares of both."""
    count = max(found.max(), labels.max()) + 1
    ours, true = (np.sort(np.bincount(each, minlength=count)) for each in (found, labels))
    return float(np.abs(ours - true).sum() / 2 / len(labels))


def labelled_path(name: str, inputs: Inputs) -> Path:
    return inputs.data_folder / "labelled" / f"{name.removesuffix('-raw')}.csv.gz"


def labelled_corpus(name: str, inputs: Inputs) -> tuple[list[str], list[str]]:
    if not (path := labelled_path(name, inputs)).exists():
        raise TanNtmError(f"There is no {path}. docs/data.md says how to make it.")
    table = inputs.once(("labelled", name), lambda: read_table(path))
    return table.texts(table.find("text")), table.texts(table.find("label"))


def with_our_words(texts: list[str]) -> Record:
    """Every tool gets the words and phrases that `tan-ntm fit` finds."""
    lexicon, _ = learn_lexicon(own := without_boilerplate(texts)[0], "auto")
    corpus = lexicon.encode(own)
    names = np.array([word.replace(" ", "_") for word in corpus.vocabulary])
    documents = [" ".join(names[ids]) for ids in np.split(corpus.tokens, corpus.offsets[1:-1])]
    return {"words": names[1:].tolist(), "prepared": {"train": documents}}


def _spread(rows: list[Any], count: int) -> list[Any]:
    return rows[:: max(1, len(rows) // count)][:count]
