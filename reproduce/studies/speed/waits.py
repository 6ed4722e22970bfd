"""What a user waits for: small commands, a large report in a browser, and a large corpus."""

import json
import random
import resource
import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from reproduce.engine.processes import THREAD_VARIABLES, Process
from reproduce.engine.provenance import provenance
from reproduce.records import Record
from reproduce.studies.speed.generated import SHAPES, generated_corpus, write_reviews
from reproduce.studies.speed.waits_tables import waits_tables
from reproduce.studies.speed.watching import TAN_NTM, sampled, watched
from tan_ntm_tf.corpus.demo import news_texts

ROUNDS, FITTED, DOCUMENTS = 5, 5_000, 50_000
QUERIES = ("the", "government", '"prime minister" said')
TYPE = """query => new Promise(done => {
  const box = document.getElementById("search"), started = performance.now();
  box.value = query;
  box.dispatchEvent(new Event("input"));
  requestAnimationFrame(() => setTimeout(() => done((performance.now() - started) / 1000)));
})"""


def main(as_json: bool, documents: int | None) -> int:
    sentences = [each for text in news_texts() for each in text.split(". ") if len(each) > 40]
    with TemporaryDirectory() as name:
        folder = Path(name)
        for count in (10, FITTED, DOCUMENTS):
            lines = random.Random(0).choices(sentences, k=count)
            (folder / f"{count}.txt").write_text("\n".join(lines))
        _seconds(folder, TAN_NTM, "demo", "--out", "model")
        record = {"rounds": ROUNDS, "seconds": _commands(folder), "page": _page(folder)}
        record["small"] = {"documents": FITTED, **watched(folder, ["fit", f"{FITTED}.txt"])}
        record["large"] = _large(folder, documents := documents or SHAPES["yelp"].documents)
        record["transform"] = _profile(folder, documents // 10)
    record |= provenance()
    tables = (table.text() for table in waits_tables(record))
    print(json.dumps(record, indent=2) if as_json else "\n".join(tables))
    return 0


def _commands(folder: Path) -> dict[str, float]:
    def commands(turn: int) -> dict[str, list[str]]:
        ours = {
            "transform, ten rows": "transform model 10.txt --out out.csv",
            "explain": "explain model bushfire",
            "report, ten rows": "report model 10.txt --out report.html",
            "an edit, with its report on 300 stories": f"topics model --rename 0=name{turn}",
        }
        whole = {name: [TAN_NTM, *flags.split()] for name, flags in ours.items()}
        return {"import tensorflow": ["import tensorflow"], **whole}

    rounds = [
        {name: _seconds(folder, *command) for name, command in commands(turn).items()}
        for turn in range(ROUNDS)
    ]
    return {name: round(median(each[name] for each in rounds), 2) for name in rounds[0]}


def _seconds(folder: Path, code: str, *arguments: str) -> float:
    """Of processor time."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    command = [sys.executable, "-P", "-c", code, *arguments]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def _large(folder: Path, documents: int) -> list[Record]:
    for size in (documents, documents // 10):
        write_reviews(folder / f"{size}.csv", generated_corpus("yelp", size))
    runs = [
        ("fit --topics 50", documents // 10, "fit {0}.csv --topics 50 --out tenth"),
        ("fit --topics 50", documents, "fit {0}.csv --topics 50 --out large"),
        ("transform", documents // 10, "transform large {0}.csv --out {0}-out.csv"),
        ("transform", documents, "transform large {0}.csv --out {0}-out.csv"),
    ]
    return [
        {"command": name, "documents": size, **watched(folder, flags.format(size).split())}
        for name, size, flags in runs
    ]


def _profile(folder: Path, documents: int) -> dict[str, float]:
    """Of `transform`, with one thread and so without workers."""
    paths = folder / "large", folder / f"{documents}.csv", "--out", folder / "profiled.csv"
    with Process(dict.fromkeys(THREAD_VARIABLES, "1")) as process:
        return process.call(sampled, ["transform", *map(str, paths)])


def _page(folder: Path) -> Record | None:
    if not (chromium := shutil.which("chromium")):
        return None
    path, steps = folder / "large.html", list[dict[str, float]]()
    _seconds(folder, TAN_NTM, "report", "model", f"{DOCUMENTS}.txt", "--out", path.name)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        for _ in range(ROUNDS):
            page, started = browser.new_page(), time.perf_counter()
            page.goto(path.as_uri())
            opening, first = time.perf_counter() - started, page.evaluate(TYPE, "fire")
            later = max(page.evaluate(TYPE, query) for query in QUERIES)
            steps.append({"opening": opening, "the first search": first, "a later search": later})
            page.close()
    seconds = {name: round(median(each[name] for each in steps), 2) for name in steps[0]}
    return {
        "documents": DOCUMENTS,
        "megabytes": round(path.stat().st_size / 1e6),
        "seconds": seconds,
    }
