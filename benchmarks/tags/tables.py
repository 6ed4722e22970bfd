"""The tables of the taggers' scores, and of how often our probabilities come true."""

from reproduce.records import Record, describe_processor
from reproduce.render.table import Row, Table

CORPORA = {
    "stackexchange": ("StackExchange", "f1@3"),
    "weibo": ("Weibo", "f1@1"),
    "patients": ("Patients", "f1@3"),
    "www-kdd": ("Abstracts", "f1@3"),
    "news": ("News", "f1@5"),
}
METHODS = {
    "ours": "Ours",
    "builtin": "Ours with the built-in vectors",
    "annif": "Annif",
    "linear": "Ridge regression on tf-idf",
}
BANDS = ("0.1 to 0.3", "0.3 to 0.5", "0.5 to 0.8", "0.8 to 1")


def taggers_tables(record: Record) -> list[Table]:
    corpora = record["corpora"]

    def cell(corpus: str, method: str) -> str:
        own = corpora[corpus]["methods"].get(method)
        return f"{100 * own[CORPORA[corpus][1]]:.1f} ({own['seconds']:.0f} s)" if own else ""

    rows: list[Row] = [
        [label, *(cell(c, name) for c in corpora)] for name, label in METHODS.items()
    ]
    rows.append(["Training posts", *(f"{own['posts']:,}" for own in corpora.values())])
    header = ["Method", *(f"{CORPORA[c][0]}, {CORPORA[c][1].upper()}" for c in corpora)]
    sizes = " and ".join(
        f"{own['seconds']:.0f} s ({own['peak_gb']:.1f} GB) for {own['posts']:,} posts"
        for own in record["large"]
    )
    notes = [
        "Each cell is one run, scored on other posts. StackExchange and Weibo are our subsets. We "
        "chose our settings on the training posts of the first three corpora, and kept the last "
        f"two back. The seconds are processor time, on {describe_processor(record)}.",
        "Annif is the ensemble of its backends MLLM and Omikuji. Neither it nor the regression "
        "was tuned, and its time includes starting it three times.",
        f"With the built-in vectors and {record['large'][-1]['tags']:,} tags, a fit of generated "
        f"posts takes {sizes}.",
    ]
    counts = zip(*(own["methods"]["ours"]["calibration"] for own in corpora.values()), strict=True)
    sums = [map(sum, zip(*band, strict=True)) for band in counts]
    bands: list[Row] = [
        [band, f"{count:,.0f}", f"{chances / count:.2f}", f"{right / count:.2f}"]
        for band, (count, chances, right) in zip(BANDS, sums, strict=True)
    ]
    columns = ["Probability", "Tags", "Their mean probability", "The share that is right"]
    return [
        Table("taggers", "F1 of each tagger, and the time of its fit", header, {"": rows}, notes),
        Table("tagger-chances", "Our probabilities, on all five corpora", columns, {"": bands}, []),
    ]
