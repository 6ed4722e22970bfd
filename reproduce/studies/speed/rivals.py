"""Whole commands by the clock, in turn: a fit beside other tools', and both beside a release's."""

import json
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from reproduce.catalogue import ROOT
from reproduce.data.downloads import default_data_folder
from reproduce.data.inputs import Inputs
from reproduce.engine.environment import ensure_peers_environment
from reproduce.engine.provenance import provenance
from reproduce.records import Record
from reproduce.studies.plus.labelled import labelled_corpus, labelled_path, with_our_words
from reproduce.studies.plus.peers import run_step, steps_of
from reproduce.studies.speed.rivals_tables import rivals_tables
from reproduce.studies.speed.watching import USERS_ENVIRONMENT
from tan_ntm_tf.corpus.demo import news_texts
from tan_ntm_tf.errors import TanNtmError, say

SHORT_TEXTS = ("agnews-raw", "stackoverflow", "banking77")  # long ones are slow to embed
PEERS = {"lda": "tomotopy-lda", "bertopic": "bertopic"}
# A clone runs its own code, and installs as on a new machine.
ENVIRONMENT = {**USERS_ENVIRONMENT, "PYTHONPATH": "", "PIP_NO_CACHE_DIR": "1"}


def main(as_json: bool, data_dir: Path | None, release: str | None) -> int:
    ensure_peers_environment(ROOT)
    commits = {"ours": "HEAD", **({"release": release} if release else {})}
    with TemporaryDirectory() as name:
        folder = Path(name)
        inputs = Inputs("cpu", data_dir or default_data_folder(), folder)
        for dataset in (*SHORT_TEXTS, "bbc"):  # a missing one is named before the long steps
            labelled_corpus(dataset, inputs)
        clones = {side: _clone(commit, folder / side) for side, commit in commits.items()}
        record: Record = {
            "release": release,
            "first_command": {side: _first_command(clone) for side, clone in clones.items()},
            "fits": {dataset: _fits(dataset, inputs, clones) for dataset in (*SHORT_TEXTS, "bbc")},
            **provenance(),
        }
    tables = (table.text() for table in rivals_tables(record))
    print(json.dumps(record, indent=2) if as_json else "\n".join(tables))
    return 0


def _clone(commit: str, folder: Path) -> Path:
    _seconds(ROOT, ["git", "clone", "--no-checkout", ROOT, folder])
    _seconds(folder, ["git", "checkout", commit])
    return folder


def _first_command(clone: Path) -> Record:
    started = time.time()
    seconds = _seconds(clone, ["bash", "reproduce/table2.sh", "--profile", "demo"])
    packages = [*clone.glob(".venv/lib/*/site-packages/*.dist-info")]
    installing = round(max(each.stat().st_ctime for each in packages) - started, 1)
    # Or the first fit would compile its modules, and download a model.
    _seconds(clone, ["bash", "reproduce/launch.sh", "install", "checks"])
    (clone / "news.txt").write_text("\n".join(news_texts()))
    _seconds(clone, [clone / ".venv/bin/tan-ntm", "fit", "news.txt", "--epochs", "1"])
    return {"seconds": seconds, "installing": installing, "packages": len(packages)}


def _fits(dataset: str, inputs: Inputs, clones: dict[str, Path]) -> Record:
    texts, labels = labelled_corpus(dataset, inputs)
    topics, source = len(set(labels)), labelled_path(dataset, inputs).resolve()
    flags = ["--text-column", "text", "--topics", str(topics), "--out", dataset]
    seconds = {
        side: _seconds(clone, [clone / ".venv/bin/tan-ntm", "fit", source, *flags])
        for side, clone in clones.items()
    }
    if dataset in SHORT_TEXTS:
        ours = clones["ours"] / ".venv/bin/tan-ntm"
        builtin: list[str | Path] = [ours, "fit", source, *flags, "--embeddings", "builtin"]
        seconds["builtin"] = _seconds(clones["ours"], builtin)
        (work := inputs.out / dataset).mkdir()
        task = {**with_our_words(texts), "name": dataset, "topics": topics, "raw": {"train": texts}}
        (work / "job.json").write_text(json.dumps(task))
        for peer, method in PEERS.items():
            started = time.perf_counter()
            for step in steps_of(method):
                run_step(step, work, 0)
            seconds[peer] = round(time.perf_counter() - started, 1)
    return {"documents": len(texts), "seconds": seconds}


def _seconds(folder: Path, command: Sequence[str | Path]) -> float:
    say(shown := " ".join(map(str, command)))
    started = time.perf_counter()
    if subprocess.call(command, cwd=folder, env=ENVIRONMENT, stdout=sys.stderr):
        raise TanNtmError(f"{shown} failed, for the reason above.")
    return round(time.perf_counter() - started, 1)
