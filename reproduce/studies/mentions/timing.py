"""What mentions and their tones add to the processor time of the commands, without the imports."""

import csv
import io
import json
import tempfile
import time
from collections.abc import Sequence
from contextlib import nullcontext, redirect_stderr, redirect_stdout
from itertools import cycle, islice
from pathlib import Path
from unittest.mock import patch

from reproduce.data.downloads import default_data_folder
from reproduce.engine.provenance import provenance
from reproduce.records import Record
from reproduce.studies.mentions.cells import CodedCorpus
from reproduce.studies.mentions.tables import times_table
from tan_ntm_tf.apps.topics.fitting.mention_training import MentionTeacher
from tan_ntm_tf.cli import app

CORPORA = ("hotels", "patients")  # whose topics are found in clauses, and in whole texts
ROUNDS, MANY = 2, 50_000  # rows for `transform`


def main(as_json: bool, data_dir: Path | None) -> int:
    folder = (data_dir or default_data_folder()) / "mentions"
    corpora = {name: CodedCorpus.read(folder / f"{name}.csv.gz") for name in CORPORA}
    record = {
        "seconds": {name: timings(own.texts) for name, own in corpora.items()},
        **provenance(),
    }
    print(json.dumps(record, indent=2) if as_json else times_table(record).text())
    return 0


def timings(texts: Sequence[str]) -> Record:
    """The least seconds of each. A model without mentions is one whose table was never made."""
    seconds: dict[str, float] = {}
    with tempfile.TemporaryDirectory() as scratch:
        few, many = (Path(scratch, name) for name in ("few.csv", "many.csv"))
        for path, count in ((few, len(texts)), (many, MANY)):
            with path.open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows(zip(["text", *islice(cycle(texts), count)]))
        plain, full, out, table = (f"{scratch}/{n}" for n in ("plain", "full", "a.csv", "b.csv"))
        commands = {
            "fit-without": ["fit", few, "--out", plain, "--no-tone"],
            "fit": ["fit", few, "--out", full, "--no-tone"],
            "fit-tone": ["fit", few, "--out", full, "--tone"],
            "transform-without": ["transform", plain, many, "--out", out],
            "transform": ["transform", full, many, "--out", out],
            "table": ["transform", full, few, "--out", out, "--mentions", table, "--no-tone"],
            "table-tone": ["transform", full, few, "--out", out, "--mentions", table],
        }
        for name, command in [*commands.items()] * ROUNDS:
            without = patch.object(MentionTeacher, "table", lambda *arguments: None)
            with without if name == "fit-without" else nullcontext():
                taken = _seconds([*map(str, command), "--overwrite"])
            seconds[name] = min(seconds.get(name, taken), taken)
    return seconds


def _seconds(command: list[str]) -> float:
    with (
        patch("tan_ntm_tf.apps.topics.model.runner.MAX_WORKERS", 1),  # whose time is not ours
        redirect_stdout(io.StringIO()),
        redirect_stderr(io.StringIO()),
    ):
        started = time.process_time()
        app(command, standalone_mode=False)
        return round(time.process_time() - started, 2)
