"""Our default tagger beside Annif and a linear classifier, on the same posts."""

import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.stopwatch import TAN_NTM, timed
from benchmarks.tags import rivals
from reproduce.data.downloads import default_data_folder
from reproduce.data.posts import POST_BENCHMARKS
from reproduce.engine.provenance import provenance
from reproduce.records import Record
from tan_ntm_tf import KeyphraseGenerator
from tan_ntm_tf.apps.tags import read_tags
from tan_ntm_tf.errors import TanNtmError
from tan_ntm_tf.metrics.keyphrases import judge, scores
from tan_ntm_tf.sheets.read import read_table
from tan_ntm_tf.sheets.write import write_rows

# Of each table of tags, the first rows train and so many of the rest test.
TABLES = {"patients": (1_000, 2_000), "www-kdd": (700, 262), "news": (350, 128)}
BARS = (0.1, 0.3, 0.5, 0.8, 1.01)  # between which chances are held to how often they are right
SIZES, MANY_TAGS = (25_000, 100_000), 5_000

Tags = list[list[str]]


@dataclass(frozen=True)
class Split:
    texts: list[str]
    tags: Tags
    new_texts: list[str]
    new_tags: Tags
    language: str


def measure(data_dir: Path | None, annif: Path | None) -> Record:
    folder = data_dir or default_data_folder()
    corpora = {name: compare(_split(name, folder), annif) for name in (*POST_BENCHMARKS, *TABLES)}
    return {"corpora": corpora, "large": [*map(_large, SIZES)], **provenance()}


def compare(split: Split, annif: Path | None, embeddings: Any = None) -> Record:
    """For each method, its scores and the processor seconds of its fit."""
    record = {"posts": len(split.texts), "new_posts": len(split.new_texts)}
    found = {"ours": _ours(split, embeddings), "builtin": _ours(split, "builtin")}
    others: dict[str, Callable[..., tuple[Tags, float]]] = {"linear": rivals.linear}
    if annif:
        others["annif"] = partial(rivals.annif, annif)
    for name, method in others.items():
        tags, seconds = method(split.texts, split.tags, split.new_texts, split.language)
        found[name] = {**_scores(tags, split), "seconds": round(seconds, 1)}
    return {**record, "methods": found}


def _ours(split: Split, embeddings: Any) -> Record:
    started = time.process_time()
    tagger = KeyphraseGenerator(embeddings=embeddings).fit(split.texts, split.tags)
    seconds = time.process_time() - started
    for note in tagger._model.summary.notes:
        raise TanNtmError(note)
    found = tagger.generate(split.new_texts, 10)
    pairs = [
        (own.probability, judge([_phrase(own.text)], map(_phrase, right)).hits == [True])
        for tags, right in zip(found, split.new_tags, strict=True)
        for own in tags
    ]
    chances, is_right = np.array(pairs).T
    bands = [(low <= chances) & (chances < high) for low, high in pairwise(BARS)]
    calibration = [
        [int(b.sum()), round(chances[b].sum(), 1), int(is_right[b].sum())] for b in bands
    ]
    own = _scores([[each.text for each in tags] for tags in found], split)
    return {**own, "seconds": round(seconds, 1), "calibration": calibration}


def _scores(found: Tags, split: Split) -> Record:
    pairs = zip(found, split.new_tags, strict=True)
    every = scores([judge([*map(_phrase, own)], map(_phrase, right)) for own, right in pairs])
    return {name: round(every[name], 4) for name in ("f1@1", "f1@3", "f1@5", "map@5")}


def _phrase(tag: str) -> Sequence[str]:
    return tag.replace(",", "").split()  # the scorer would drop a tag that has a comma


def _split(name: str, folder: Path) -> Split:
    if name in TABLES:
        table, (count, more) = read_table(folder / "tags" / f"{name}.csv.gz"), TABLES[name]
        texts, tags = table.texts(0), read_tags(table, 1, ";")
        order = np.random.default_rng(0).permutation(len(texts)).tolist()
        if name == "patients":  # a random sample already, on whose first rows we chose settings
            order.sort()
        parts = [
            [(texts[n], tags[n]) for n in rows] for rows in (order[:count], order[count:][:more])
        ]
    else:
        data = POST_BENCHMARKS[name].load(folder)
        parts = [
            [
                (" ".join(p.tokens).replace(" <eos> ", "\n"), [*map(" ".join, p.phrases)])
                for p in posts
            ]
            for posts in (data.train, data.test)
        ]
    (texts, tags), (new_texts, new_tags) = ([*map(list, zip(*own, strict=True))] for own in parts)
    return Split(texts, tags, new_texts, new_tags, "zh" if name == "weibo" else "en")


def _large(posts: int) -> Record:
    """Made-up posts of 60 words, a sixth of which depend on their three tags."""
    chance = np.random.default_rng(0)
    words = np.array(["".join(chance.choice([*"abcdefghilmnoprstu"], 7)) for _ in range(40_000)])
    weights = 1 / np.arange(10, 10 + len(words))
    tags = chance.choice(MANY_TAGS, (posts, 3), p=weights[:MANY_TAGS] / weights[:MANY_TAGS].sum())
    common = chance.choice(len(words), (posts, 51), p=weights / weights.sum())
    own = (7 * np.repeat(tags, 3, axis=1) + chance.integers(7, size=(posts, 9))) % len(words)
    texts = map(" ".join, words[np.hstack([own, common])])
    rows: Any = zip(texts, ("; ".join(f"tag{n}" for n in each) for each in tags), strict=True)
    with tempfile.TemporaryDirectory() as name:
        write_rows(Path(name, "posts.csv"), iter([["text", "tags"], *rows]))
        command = ["keyphrases", "fit", "posts.csv", "--embeddings", "builtin"]
        cost = timed(Path(name), [*TAN_NTM, *command])
    return {"posts": posts, "tags": len(np.unique(tags)), **cost}
