"""The tables of `waits.sh` and `sample.sh`."""

from reproduce.records import Record, describe_processor
from reproduce.render.table import Estimate, Row, Table


def waits_tables(record: Record) -> list[Table]:
    tables = [_commands(record), _large(record), _stages(record), _transform(record)]
    return [*tables, _page(record)] if record["page"] else tables


def _commands(record: Record) -> Table:
    seconds = record["seconds"]
    rows: list[Row] = [
        [name, f"{own:.2f}", f"{own / seconds['import tensorflow']:.2f}"]
        for name, own in seconds.items()
    ]
    title = "Applying a model: processor time of the whole command"
    notes = [f"With the demo's model. {_medians(record)}"]
    return Table("waits", title, ["Command", "Seconds", "Ratio"], {"": rows}, notes)


def _large(record: Record) -> Table:
    rows: list[Row] = [
        [run["command"], f"{run['documents']:,}", f"{run['seconds']:.0f}", f"{run['peak_gb']:.1f}"]
        for run in record["large"]
    ]
    note = (
        f"One run each, by the clock, on {describe_processor(record)}. GB: the peak of the "
        "command and its workers together. The reviews are generated, in Yelp's shape, and have "
        "no topics."
    )
    header = ["Command", "Reviews", "Seconds", "GB"]
    return Table("waits-large", "A large corpus", header, {"": rows}, [note])


def _stages(record: Record) -> Table:
    small, large = record["small"], _runs(record, "fit")[-1]

    def cells(run: Record, name: str) -> list[str]:
        stage = run["stages"].get(name)
        return [f"{stage['seconds']:.1f}", f"{stage['peak_gb']:.1f}"] if stage else ["", ""]

    rows: list[Row] = [[name, *cells(small, name), *cells(large, name)] for name in large["stages"]]
    note = (
        f"Small: {small['documents']:,} sentences of news. Large: the {large['documents']:,} "
        f"reviews. One run each, by the clock, on {describe_processor(record)}."
    )
    header = ["Stage", "Small, s", "Small, GB", "Large, s", "Large, GB"]
    return Table("waits-stages", "Where a fit spends its time", header, {"": rows}, [note])


def _transform(record: Record) -> Table:
    rows: list[Row] = [[part, f"{share:.0%}"] for part, share in record["transform"].items()]
    reviews = _runs(record, "transform")[0]["documents"]
    notes = [f"Of its processor time on {reviews:,} reviews, in one thread."]
    title = "Where transform spends its time"
    return Table("waits-transform", title, ["Part", "Share"], {"": rows}, notes)


def _page(record: Record) -> Table:
    page = record["page"]
    rows: list[Row] = [[name, f"{own:.2f}"] for name, own in page["seconds"].items()]
    title = f"A report of {page['documents']:,} sentences, {page['megabytes']} MB, in Chromium"
    note = "The first search also parses the texts. A later one is the slowest of three. "
    return Table("waits-page", title, ["Step", "Seconds"], {"": rows}, [note + _medians(record)])


def sample_table(record: Record) -> Table:
    rows: list[Row] = [
        [f"{int(size):,}", Estimate(scores, 3)] for size, scores in record["nmi"].items()
    ]
    note = (
        f"{record['topics']} topics, in {record['documents']:,} of AG News's 120,000 training "
        "stories. All of those are scored. Mean ± standard deviation (number of seeds)."
    )
    header = ["Learned from", "NMI with the labels"]
    return Table("sample", "What a sample loses", header, {"": rows}, [note])


def _runs(record: Record, command: str) -> list[Record]:
    """On the generated reviews, from the fewest to the most."""
    runs = (run for run in record["large"] if run["command"].startswith(command))
    return sorted(runs, key=lambda run: run["documents"])


def _medians(record: Record) -> str:
    return f"Medians of {record['rounds']} rounds, on {describe_processor(record)}."
