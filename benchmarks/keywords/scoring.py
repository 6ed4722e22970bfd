"""Scores `tan-ntm keywords find` beside YAKE and KeyBERT, and times it."""

import json
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.keywords.asking import TOP, WORDS, ask, keywords_of
from benchmarks.keywords.corpora import SCORED, Part, load_parts
from benchmarks.keywords.weights import Examples, fit_weights
from benchmarks.stopwatch import TAN_NTM, timed
from benchmarks.topics.running import rivals_python
from reproduce.data.abstracts import load_abstracts
from reproduce.data.downloads import default_data_folder
from reproduce.engine.provenance import provenance
from reproduce.records import Record
from reproduce.studies.resampling import resamples
from tan_ntm_tf import KeywordExtractor
from tan_ntm_tf.apps.keywords.finder import Finder
from tan_ntm_tf.apps.keywords.phrases import Values
from tan_ntm_tf.apps.keywords.settings import Wishes
from tan_ntm_tf.apps.keywords.text import Reader
from tan_ntm_tf.apps.keywords.weights import WEIGHTS
from tan_ntm_tf.metrics.keywords import judge

DEFAULTS = Wishes(TOP)
LENGTHS = {"any": DEFAULTS, "up to 1": Wishes(TOP, max_words=1), "from 2": Wishes(TOP, min_words=2)}
ROUNDS = 3
ARTICLE = 800  # words


def measure(data_dir: Path | None) -> Record:
    folder, rivals = data_dir or default_data_folder(), rivals_python()
    parts = {name: load_parts(name, folder) for name in SCORED}
    examples = {name: Examples.of(fitted) for name, (fitted, _) in parts.items()}
    abstracts = load_abstracts("inspec", folder).texts["train"]
    article = min(parts["news"][1].texts, key=lambda text: abs(len(text.split()) - ARTICLE))
    return {
        "corpora": {
            name: compare(*own, [examples[n] for n in parts if n != name], rivals)
            for name, own in parts.items()
        },
        "weights": WEIGHTS,
        "times": timings(abstracts, article, rivals),
        **provenance(),
    }


def compare(fitted: Part, part: Part, others: Sequence[Examples], rivals: Path) -> Record:
    reader = Reader.for_texts(part.texts, part.language)
    gold = [*map(reader.keys, part.keywords)]

    def f1(found: Sequence[Sequence[str]]) -> Values:
        pairs = zip(map(reader.keys, found), gold, strict=True)
        return np.array([judge(own, wanted)["f1"] for own, wanted in pairs if wanted])

    def ours(finder: Finder, wishes: Wishes = DEFAULTS) -> Values:
        return f1([[found.text for found in finder.find(text, wishes)] for text in part.texts])

    answers = {tool: keywords_of(rivals, tool, part) for tool in WORDS}
    theirs = {
        tool: {setting: f1(own["keywords"]) for setting, own in answer["settings"].items()}
        for tool, answer in answers.items()
    }
    best = max((own for tool in theirs.values() for own in tool.values()), key=lambda f: f.mean())
    finder = Finder(reader, fit_weights(others))
    left_out, draws = ours(finder), resamples(len(best), 1000)
    ratios = left_out[draws].mean(axis=1) / best[draws].mean(axis=1)
    extractor = KeywordExtractor(language=part.language).fit([*fitted.texts, *part.texts])
    return {
        "documents": len(best),
        "extractor": _mean(f1(extractor.predict(part.texts, TOP))),
        "left_out": _mean(left_out),
        "lengths": {name: _mean(ours(finder, wishes)) for name, wishes in LENGTHS.items()},
        "shipped": _mean(ours(Finder(reader))),
        "ratio_interval": np.quantile(ratios, [0.025, 0.975]).round(4).tolist(),
        "rivals": {tool: {s: _mean(f) for s, f in own.items()} for tool, own in theirs.items()},
        "versions": {tool: answer["version"] for tool, answer in answers.items()},
    }


def timings(abstracts: list[str], article: str, rivals: Path) -> Record:
    """The least of a few rounds. Ours is the whole command, and YAKE's only the extraction."""
    part = Part("en", abstracts, [])
    answers = [ask(rivals, "yake", part, [1])["settings"] for _ in range(ROUNDS)]
    with tempfile.TemporaryDirectory() as scratch:
        many, one = Path(scratch, "many.json"), Path(scratch, "one.txt")
        many.write_text(json.dumps([{"text": text} for text in abstracts]), encoding="utf-8")
        one.write_text(article, encoding="utf-8")
        return {
            "documents": len(abstracts),
            "ours": min(_seconds(many) for _ in range(ROUNDS)),
            "yake": round(min(own["seconds"] for answer in answers for own in answer.values()), 2),
            "article_words": len(article.split()),
            "article": min(_seconds(one) for _ in range(ROUNDS)),
        }


def _seconds(source: Path) -> float:
    command = [*TAN_NTM, "keywords", "find", source.name, "--top", str(TOP)]
    return float(timed(source.parent, command)["processor_seconds"])


def _mean(scores: Values) -> float:
    return round(float(scores.mean()), 5)
