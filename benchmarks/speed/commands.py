"""Times whole commands, as a user waits for them."""

import json
import random
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from operator import itemgetter
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from benchmarks.speed import paper_pipeline
from benchmarks.speed.generated import SHAPES, generated_corpus, write_reviews
from benchmarks.stopwatch import TAN_NTM, stopwatch, timed
from benchmarks.topics.running import rivals_python, run_step, steps_of
from benchmarks.topics.subjects import labelled_corpus, labelled_path, with_our_words
from reproduce.catalogue import ROOT
from reproduce.data.downloads import default_data_folder
from reproduce.data.inputs import Inputs
from reproduce.data.wordnet import WORDNET
from reproduce.engine.provenance import provenance
from reproduce.records import Record
from tan_ntm_tf.corpus.demo import news_texts
from tan_ntm_tf.errors import say

FITTED = ("agnews-raw", "stackoverflow", "banking77")
OUR_FITS = {"ours": [], "no-tone": ["--no-tone"], "builtin": ["--embeddings", "builtin"]}
ROUNDS, REPORTED = 5, 50_000
SEARCH = """query => new Promise(done => {
  const box = document.getElementById("search");
  box.value = query;
  box.dispatchEvent(new Event("input"));
  requestAnimationFrame(() => setTimeout(done));
})"""


def fits(data_dir: Path | None) -> Record:
    rivals_python()
    with _scratch() as folder:
        inputs = Inputs("cpu", data_dir or default_data_folder(), folder)
        # A first run downloads the models and compiles the modules, so it is not timed.
        _fits(FITTED[0], inputs, folder / "warm-up")
        corpora = {name: _fits(name, inputs, folder / name) for name in FITTED}
    return {"corpora": corpora, **provenance()}


def _fits(dataset: str, inputs: Inputs, folder: Path) -> Record:
    say(f"Fitting {dataset}")
    texts, labels = labelled_corpus(dataset, inputs)
    topics, source = len(set(labels)), labelled_path(dataset, inputs).resolve()
    fit = [*TAN_NTM, "fit", str(source), "--text-column", "text", "--topics", str(topics)]
    folder.mkdir()
    costs = {name: timed(folder, [*fit, *flags, "--out", name]) for name, flags in OUR_FITS.items()}

    task = {**with_our_words(texts), "name": dataset, "topics": topics, "raw": {"train": texts}}
    (folder / "job.json").write_text(json.dumps(task))
    for method in ("tomotopy-lda", "bertopic"):
        with stopwatch() as costs[method]:
            for step in steps_of(method):
                run_step(step, folder, 0)
    return {"documents": len(texts), "costs": costs}


def small() -> Record:
    sentences = [each for text in news_texts() for each in text.split(". ") if len(each) > 40]
    commands = {
        "transform of ten rows": "transform model 10.txt --out out.csv",
        "explain": "explain model bushfire",
        "report on ten rows": "report model 10.txt --out report.html",
        "an edit, with its report on 300 stories": "topics model --rename 0=name{turn}",
    }
    with _scratch() as folder:
        for count in (10, REPORTED):
            lines = random.Random(0).choices(sentences, k=count)
            (folder / f"{count}.txt").write_text("\n".join(lines))
        _tan_ntm(folder, "demo --out model")
        costs = {name: _median(partial(_tan_ntm, folder, own)) for name, own in commands.items()}
        importing = [sys.executable, "-c", "import tensorflow"]
        costs["import tensorflow, for comparison"] = _median(lambda _: timed(folder, importing))
        _tan_ntm(folder, f"report model {REPORTED}.txt --out large.html")
        costs |= _in_browser(folder / "large.html")
    return {"rounds": ROUNDS, "costs": costs, **provenance()}


def _in_browser(report: Path) -> dict[str, Record]:
    if not (chromium := shutil.which("chromium")):
        return {}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)

        def open_and_search(turn: int) -> Record:
            with browser.new_page() as page, stopwatch() as cost:
                page.goto(report.as_uri())
                page.evaluate(SEARCH, "fire")
            return cost

        return {f"opening and searching a report on {REPORTED:,} texts": _median(open_and_search)}


def large(data_dir: Path | None) -> Record:
    wordnet = WORDNET.fetch(data_dir or default_data_folder()).resolve()
    sizes = []
    for documents in (SHAPES["yelp"].documents // 10, SHAPES["yelp"].documents):
        say(f"Timing {documents:,} reviews")
        with _scratch() as folder:
            reviews = folder / paper_pipeline.REVIEWS
            reviews.parent.mkdir()
            write_reviews(reviews, generated_corpus("yelp", documents))
            own = paper_pipeline.REVIEWS
            costs = {
                "fit --topics 50": _tan_ntm(folder, f"fit {own} --topics 50 --out model"),
                "transform": _tan_ntm(folder, f"transform model {own} --out out.csv"),
                **paper_pipeline.costs(folder, wordnet),
            }
            megabytes = round(reviews.stat().st_size / 1e6)
        sizes.append({"documents": documents, "megabytes": megabytes, "costs": costs})
    return {"sizes": sizes, **provenance()}


def install() -> Record:
    with _scratch() as folder:
        timed(folder, ["git", "clone", ROOT, "."])
        started, demo = time.time(), ["bash", "reproduce/table2.sh", "--profile", "demo"]
        cost = timed(folder, demo, PYTHONPATH="", PIP_NO_CACHE_DIR="1")  # as on a new machine
        installing = (folder / ".venv/installed").stat().st_mtime - started
    return {**cost, "installing": round(installing, 1), **provenance()}


@contextmanager
def _scratch() -> Iterator[Path]:
    with TemporaryDirectory() as name:
        yield Path(name)


def _tan_ntm(folder: Path, arguments: str, turn: int = 0) -> Record:
    return timed(folder, [*TAN_NTM, *arguments.format(turn=turn).split()])


def _median(run: Callable[[int], Record]) -> Record:
    return sorted(map(run, range(ROUNDS)), key=itemgetter("seconds"))[ROUNDS // 2]
