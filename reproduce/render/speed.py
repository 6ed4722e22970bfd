"""The table of `speed.sh`."""

from reproduce.catalogue import METHOD_LABELS, dataset_label
from reproduce.records import Record, describe_hardware
from reproduce.render.table import Row, Table

FORMS = ("literal", "fast")


def speed_table(results: dict[str, Record]) -> Table:
    rows: list[Row] = [
        [
            METHOD_LABELS[method],
            *(f"{r[f'{form}_seconds']:.2f} s, {r[f'{form}_peak_gb']:.1f} GB" for form in FORMS),
            f"{r['speedup']:.1f}×",
        ]
        for method, r in results.items()
    ]
    first = next(iter(results.values()))
    note = (
        f"Medians of {first['rounds']} interleaved steps in float32, and each process's peak "
        f"memory, on {describe_hardware({**first['hardware'], 'gpu': None})}."
    )
    return Table(
        "speed",
        "One training step on a CPU, at the paper's sizes",
        ["Method", "Literal", "Fast path", "Speed-up"],
        {dataset_label(first["data"]["name"]): rows},
        [note],
    )
