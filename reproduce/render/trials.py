"""The table of the search."""

from collections.abc import Sequence

from reproduce.catalogue import METHOD_LABELS, dataset_label
from reproduce.records import Record
from reproduce.render.results import setting_notes
from reproduce.render.table import Row, Table
from reproduce.trials import describe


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
