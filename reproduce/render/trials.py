"""The tables of the search: the open points, and T-TAN at the paper's sizes."""

from collections.abc import Sequence

from reproduce.catalogue import METHOD_LABELS, dataset_label, published
from reproduce.records import Record, required_score, vectors_name
from reproduce.render.results import Results, runs_of, setting_notes
from reproduce.render.table import Estimate, Row, Table
from reproduce.trials import PAPER_SIZES, describe

LAST_EPOCHS = 10


def search_tables(trials: Sequence[Record], results: Results) -> list[Table]:
    large = [record for record in trials if record["trial"] == PAPER_SIZES]
    tables = [search_table([record for record in trials if record not in large], results.methods)]
    if large and "t-tan" in results.methods and large[0]["profile"] != "demo":
        tables.append(sizes_table(runs_of(results.ours, "20ng", "t-tan"), large))
    return tables


def search_table(records: Sequence[Record], methods: Sequence[str]) -> Table:
    """Held-out scores and accuracies are left out, because no choice may rest on them."""
    sections: dict[str, list[Row]] = {}
    shown = [record for method in methods for record in records if record["method"] == method]
    for record in sorted(shown, key=lambda r: (methods.index(r["method"]), -r["npmi"])):
        label = f"{METHOD_LABELS[record['method']]}, {dataset_label(record['data']['name'])}"
        changes = {name: value for name, value in record["trial"].items() if name != "epochs"}
        curve = record["history"]["npmi"]
        peak = f"{max(curve):.3f} at {curve.index(max(curve)) + 1}"
        scores = [f"{record['npmi']:.3f}", peak, f"{record['diversity']:.2f}"]
        sections.setdefault(label, []).append(
            [describe(changes) or "none", str(len(curve)), *scores]
        )

    seeds = ", ".join(map(str, sorted({record["seed"] for record in shown})))
    notes = [f"One run a row, with seed {seeds}." if shown else "No trial has been run."]
    header = ["Change", "Epochs", "NPMI", "Peak", "Diversity"]
    title = "The search: training NPMI after the last epoch, and at its peak"
    return Table("search", title, header, sections, notes + setting_notes("Setting", shown))


def sizes_table(*groups: Sequence[Record]) -> Table:
    """A column for the runs of each size. Nothing is chosen by it, so it has test scores too."""
    groups = tuple(filter(None, groups))

    def scores(label: str, measure: str, digits: int) -> Row:
        paper = published(measure, "t-tan", "20ng")
        cells = (Estimate([required_score(r, measure) for r in runs], digits) for runs in groups)
        return [label, "" if paper is None else f"{paper:.{digits}f}", *cells]

    def last_gain(run: Record) -> float:
        curve = run["history"]["npmi"][-1 - LAST_EPOCHS :]
        return float(curve[-1] - curve[0])

    firsts = [runs[0] for runs in groups]
    widths = ["{hidden_width}, {attention_width}".format(**r["config"]["model"]) for r in firsts]
    rows: list[Row] = [
        ["H, P", "450, 350", *widths],
        ["Vectors", "GloVe 200d", *(str(vectors_name(run)) for run in firsts)],
        ["Epochs", "200", *(str(run["config"]["training"]["epochs"]) for run in firsts)],
        scores("NPMI", "npmi", 3),
        [
            f"Its gain in the last {LAST_EPOCHS}",
            "",
            *(Estimate([*map(last_gain, runs)], 3) for runs in groups),
        ],
        scores("Held-out NPMI", "npmi_heldout", 3),
        scores("Diversity", "diversity", 2),
        scores("Accuracy, latent", "accuracy.latent", 2),
        scores("Accuracy, context", "accuracy.context", 2),
    ]
    header = ["Measure", "Paper", *("Trial" if "trial" in run else "Our tables" for run in firsts)]
    sections = {dataset_label(firsts[-1]["data"]["name"]): rows}
    notes = ["Cells show the mean ± standard deviation (number of seeds)."]
    return Table("sizes", "T-TAN at the paper's H and P", header, sections, notes)
