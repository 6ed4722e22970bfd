"""The tables of the commands' times."""

from benchmarks.catalogue import LABELLED
from reproduce.records import Record, describe_processor
from reproduce.render.table import Row, Table

FITS = {
    "ours": "tan-ntm fit",
    "no-tone": "with --no-tone",
    "builtin": "with --embeddings builtin",
    "tomotopy-lda": "tomotopy LDA",
    "bertopic": "BERTopic",
}


def fit_tables(record: Record) -> list[Table]:
    corpora = record["corpora"]
    rows: list[Row] = [
        [label, *(f"{own['costs'][method]['seconds']:.1f}" for own in corpora.values())]
        for method, label in FITS.items()
    ]
    notes = [
        f"Each cell is one run of the whole command, on {describe_processor(record)}.",
        "Our times include tokenising and writing the report. The other tools start from our "
        "tokens and write no report. LDA runs 1,000 sweeps on one core, and BERTopic's time "
        "includes embedding the texts.",
    ]
    header = ["Tool", *(f"{LABELLED[n]} ({own['documents']:,})" for n, own in corpora.items())]
    return [Table("fit-times", "Seconds to fit a corpus", header, {"": rows}, notes)]


def small_tables(record: Record) -> list[Table]:
    rows: list[Row] = [[name, f"{cost['seconds']:.1f}"] for name, cost in record["costs"].items()]
    note = (
        f"Each is the median of {record['rounds']} runs with the demo's model, on "
        f"{describe_processor(record)}. The report is opened in Chromium."
    )
    return [Table("small", "Applying a model", ["Task", "Seconds"], {"": rows}, [note])]


def large_tables(record: Record) -> list[Table]:
    sizes = record["sizes"]

    def cell(cost: Record) -> str:
        return f"{cost['seconds']:.0f} s, {cost['peak_gb']:.1f} GB"

    rows: list[Row] = [
        [task, *(cell(size["costs"][task]) for size in sizes)] for task in sizes[0]["costs"]
    ]
    note = (
        f"Each cell is one run, on {describe_processor(record)}. The reviews are generated and "
        f"have no topics. The larger file has {sizes[-1]['megabytes']} MB. The last three rows "
        "include starting TensorFlow."
    )
    header = ["Task", *(f"{size['documents']:,} reviews" for size in sizes)]
    return [Table("large", "Time and peak memory for a large file", header, {"": rows}, [note])]


def install_tables(record: Record) -> list[Table]:
    rows: list[Row] = [
        ["the install", f"{record['installing']:.0f}"],
        ["the demo's nine models", f"{record['seconds'] - record['installing']:.0f}"],
    ]
    title = "table2.sh --profile demo in a fresh clone"
    note = (
        f"This is one run, on {describe_processor(record)}. The installer had no cache, and "
        "fetched from a nearby mirror."
    )
    return [Table("install", title, ["Task", "Seconds"], {"": rows}, [note])]
