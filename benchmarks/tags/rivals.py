"""Other ways to tag posts. Each gives ten tags for each new post, and the seconds of its fit."""

import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import MultiLabelBinarizer

from benchmarks.stopwatch import timed

Tags = list[list[str]]

# Annif's documentation advises an ensemble of a lexical and an associative backend.
BACKENDS = {"mllm": "mllm", "omikuji": "omikuji", "both": "ensemble\nsources=mllm,omikuji"}


def linear(
    texts: Sequence[str], tags: Tags, new: Sequence[str], language: str
) -> tuple[Tags, float]:
    """Ridge regression on tf-idf, one tag against the rest."""
    started, names = time.process_time(), MultiLabelBinarizer(sparse_output=True)
    options = {"analyzer": "char", "ngram_range": (1, 2)} if language == "zh" else {}
    terms = TfidfVectorizer(sublinear_tf=True, dtype=np.float32, **options)
    seen, has = terms.fit_transform(texts), names.fit_transform(tags)
    squares = (seen @ seen.T).toarray() + np.eye(len(texts), dtype=np.float32)
    weights = np.linalg.solve(squares, has.toarray().astype(np.float32))
    seconds = time.process_time() - started
    scores = (terms.transform(new) @ seen.T).toarray() @ weights
    return names.classes_[np.argsort(-scores, axis=1)[:, :10]].tolist(), seconds


def annif(
    program: Path, texts: Sequence[str], tags: Tags, new: Sequence[str], language: str
) -> tuple[Tags, float]:
    """`program` is its command, in an environment of its own."""
    names = sorted({tag for own in tags for tag in own})
    addresses = {name: f"<http://example.org/{number}>" for number, name in enumerate(names)}
    analyzer = "snowball(english)" if language == "en" else "simple(token_min_length=1)"
    settings = f"language=en\nvocab=tags\nanalyzer={analyzer}\n"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def run(*arguments: str) -> float:
            cost = timed(folder, [program.absolute(), *arguments], ANNIF_DATADIR=name)
            return float(cost["processor_seconds"])

        projects = (f"[{own}]\nname={own}\n{settings}backend={b}\n" for own, b in BACKENDS.items())
        _write(folder / "projects.cfg", projects)
        _write(folder / "tags.tsv", (f"{address}\t{tag}" for tag, address in addresses.items()))
        pairs = zip(texts, tags, strict=True)
        lines = (
            f"{' '.join(t.split())}\t{' '.join(map(addresses.__getitem__, own))}"
            for t, own in pairs
        )
        _write(folder / "posts.tsv", lines)
        (folder / "new").mkdir()
        for number, text in enumerate(new):
            _write(folder / "new" / f"{number}.txt", [text])

        seconds = run("load-vocab", "tags", "tags.tsv", "--language", "en")
        for project in ("mllm", "omikuji"):
            seconds += run("train", project, "posts.tsv", "--jobs", "1")
        run("index", "both", "new", "--limit", "10")
        found = ((folder / "new" / f"{n}.annif").read_text("utf-8") for n in range(len(new)))
        return [[line.split("\t")[1] for line in own.splitlines()] for own in found], seconds


def _write(path: Path, lines: Any) -> None:
    path.write_text("\n".join(lines) + "\n", "utf-8")
