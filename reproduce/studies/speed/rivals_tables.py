"""The tables of `rivals.sh`."""

from reproduce.catalogue import LABELLED
from reproduce.records import Record, describe_processor
from reproduce.render.table import Row, Table


def rivals_tables(record: Record) -> list[Table]:
    return [_fits(record), _first_command(record)]


def _fits(record: Record) -> Table:
    def row(dataset: str, fit: Record) -> Row:
        seconds = fit["seconds"]
        others = map(seconds.get, ("builtin", "lda", "bertopic", "release"))
        times = (f"{each:.1f} ({each / seconds['ours']:.1f}×)" if each else "" for each in others)
        return [LABELLED[dataset], f"{fit['documents']:,}", f"{seconds['ours']:.1f}", *times]

    note = (
        f"Seconds of the whole command. {_setting(record)} × is how many times as long as ours. "
        "Built in is ours with --embeddings builtin. "
        "LDA is tomotopy's, for 1,000 sweeps on one core. "
        "BERTopic's includes embedding the texts. Those two get our words, and write no report."
    )
    header = ["Corpus", "Texts", "Ours", "Built in", "LDA", "BERTopic", "Release"]
    rows = [row(*fit) for fit in record["fits"].items()]
    return Table("fit-times", "A default fit", header, {"": rows}, [note])


def _first_command(record: Record) -> Table:
    rows: list[Row] = [
        [side.title(), f"{run['seconds']:.0f}", f"{run['installing']:.0f}", str(run["packages"])]
        for side, run in record["first_command"].items()
    ]
    title = "A fresh clone: the install and `table2.sh --profile demo`"
    note = f"{_setting(record)} The installers had no cache, and fetched from a nearby mirror."
    header = ["Code", "Seconds", "Of those, installing", "Packages"]
    return Table("first-command", title, header, {"": rows}, [note])


def _setting(record: Record) -> str:
    release = f" The release is commit {record['release']}." * bool(record["release"])
    return f"One run each, by the clock, on {describe_processor(record)}.{release}"
