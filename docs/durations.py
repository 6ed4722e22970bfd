"""How long each of the paper's scripts takes, worked out from our records."""

from itertools import product
from statistics import fmean

from reproduce.catalogue import BENCHMARKS, DATASET_LABELS, TABLE_2, published
from reproduce.flags import parse
from reproduce.paper.settings import TRAINING
from reproduce.records import Record
from reproduce.render.results import runs_of
from reproduce.render.table import Row, Table
from reproduce.scripts import SCRIPTS, TABLE_SCRIPTS

TRAINS_NOTHING = ("table1", "runtime")


def durations_table(steps: dict[str, Record]) -> Table:
    scripts = (script.name for script in TABLE_SCRIPTS if script.name not in TRAINS_NOTHING)
    hours = (f"{_paper_hours(name, steps):.0f} on {DATASET_LABELS[name]}" for name in BENCHMARKS)
    notes = [
        "The hours are the sum of our records, nearly all from one core of a busy machine, with "
        "our subsets of the larger data sets.",
        "At the paper's sizes and on the whole data sets, we estimate from the time of a step that "
        f"two cores need these hours for one T-TAN: {', '.join(hours)}.",
    ]
    header = ["Script", "Hours", "Runs that we timed"]
    title = "Each script by itself in the cpu profile, with one seed"
    return Table("durations", title, header, {"": [*map(_row, scripts)]}, notes)


def _row(script: str) -> Row:
    results = parse(script, ["--profile", "cpu"]).results(SCRIPTS[script])
    cells = list(product(results.datasets, results.methods))
    timed = [runs[0] for cell in cells if (runs := runs_of(results.ours, *cell))]
    hours = sum(record.get("seconds", 0) for record in timed) / 3600
    return [f"{script}.sh", f"{hours:.1f}", f"{len(timed)} of {len(cells)}"]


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
        "`table2.sh` installs 3 GB into `.venv` and downloads 1.1 GB. Without a GPU it uses a "
        f"smaller network. All its models then took us {hours('20ng'):.1f} hours of one core on 20 "
        f"Newsgroups, and {hours(*BENCHMARKS):.0f} hours with our parts of AG News and Yelp.\n"
    )
