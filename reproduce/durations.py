"""How long each script takes: its demo by the clock, and the other profiles by their records."""

import json
import subprocess
import sys
import time
from itertools import product
from statistics import fmean
from tempfile import TemporaryDirectory

from reproduce.catalogue import BENCHMARKS, DATASET_LABELS, TABLE_2, TABLE_4, published
from reproduce.engine.provenance import provenance
from reproduce.flags import parse
from reproduce.paper.settings import TRAINING
from reproduce.records import Record, describe_hardware
from reproduce.render.results import runs_of
from reproduce.render.table import Row, Table
from reproduce.scripts import SCRIPTS, TABLE_SCRIPTS
from tan_ntm_tf.errors import TanNtmError

TRAINS_NOTHING = ("table1", "runtime")


def main() -> int:
    seconds = {script.name: _demo_seconds(script.name) for script in TABLE_SCRIPTS}
    print(json.dumps({"seconds": seconds, **provenance()}, indent=2))
    return 0


def _demo_seconds(script: str) -> int:
    print(f"Timing {script}.sh", file=sys.stderr)
    with TemporaryDirectory() as out:
        command = [sys.executable, "-P", "-m", "reproduce", script, "--profile", "demo"]
        started = time.monotonic()
        if subprocess.run([*command, "--out", out], capture_output=True).returncode:
            raise TanNtmError(f"{script}.sh --profile demo failed. Run it alone to see why.")
        return round(time.monotonic() - started)


def durations_table(demo: Record, speed: dict[str, Record]) -> Table:
    rows: list[Row] = [
        [f"{script}.sh", f"{seconds / 60:.1f} min", *_other_profiles(script, speed)]
        for script, seconds in demo["seconds"].items()
        if SCRIPTS[script] in TABLE_SCRIPTS
    ]
    cells = (f"{_paper_hours(name, speed):.0f} h on {DATASET_LABELS[name]}" for name in BENCHMARKS)
    return Table(
        "durations",
        "Each script by itself, with one seed",
        ["Script", "demo", "cpu", "cpu cells timed", "paper, on a CPU"],
        {"Default": rows},
        [
            f"demo: the whole command, on {describe_hardware(demo['hardware'])}.",
            "cpu: the sum of our records' seconds, nearly all on one core of a busy machine, and "
            "on our subsets of the larger data sets.",
            "paper: an estimate, for TAN-NTM's cells alone: their steps times T-TAN's step above. "
            f"One cell takes {', '.join(cells)}. Empty: we have nothing to estimate from.",
        ],
    )


def _other_profiles(script: str, speed: dict[str, Record]) -> list[str]:
    if script in TRAINS_NOTHING:
        return ["no training", "", "no training"]
    results = parse(script, ["--profile", "cpu"]).results(SCRIPTS[script])
    cells = list(product(results.datasets, results.methods))
    timed = [runs[0] for cell in cells if (runs := runs_of(results.ours, *cell))]
    cpu = sum(record.get("seconds", 0) for record in timed) / 3600
    paper = sum(_paper_hours(dataset, speed) for dataset, method in cells if method in TABLE_4)
    return [f"{cpu:.1f} h", f"{len(timed)} of {len(cells)}", f"{paper:.0f} h" if paper else ""]


def _paper_hours(dataset: str, speed: dict[str, Record]) -> float:
    schedule, documents = TRAINING, int(published("corpora", "train", dataset) or 0)
    step = speed.get(f"t-tan-{dataset}", speed["t-tan"])["fast_seconds"]
    return float(schedule.epochs * schedule.steps_per_epoch(documents) * step / 3600)


def cost_of_table2(records: list[Record]) -> str:
    """Of the bare command, from our records of the `cpu` profile."""

    def hours(*datasets: str) -> float:
        cells = (runs_of(records, *cell) for cell in product(datasets, TABLE_2))
        return sum(fmean(run["seconds"] for run in runs) for runs in cells if runs) / 3600

    return (
        "`table2.sh` installs 3 GB into `.venv` and downloads 1.1 GB. Without a GPU it trains "
        f"a smaller TAN-NTM:\n20 Newsgroups comes first, and took us {hours('20ng'):.1f} hours on "
        f"one core, or {hours(*BENCHMARKS):.0f} with our subsets of AG News and Yelp.\n"
        "With a GPU it trains at the paper's sizes, which we have not timed there.\n"
    )
