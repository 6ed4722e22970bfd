"""The tables of a training step's time, and of training in bfloat16."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from reproduce.catalogue import METHOD_LABELS, dataset_label
from reproduce.records import Record, describe_processor
from reproduce.render.results import setting_notes
from reproduce.render.table import Row, Table

PARTS = ("recurrent products", "gates", "other products", "optimiser", "the rest")
RIVALS = {  # each one's column, and the field for its time over the fast path's
    "literal": ("Literal equations", "speedup"),
    "torch": ("PyTorch", "torch_speedup"),
    "bfloat16": ("bfloat16", "bfloat16_share"),
}


def step_tables(results: dict[str, Record]) -> list[Table]:
    records = list(results.values())
    top_topic = [record for record in records if "share_of_peak" in record]
    first = records[0]
    method = (
        f"Each cell gives the seconds for a batch of 100 in float32, on {describe_processor(first)}"
        f". It is the median of {first['rounds']} rounds, in which the models take turns. In "
        "brackets is how many times as long it takes as our default."
    )
    shapes = "A generated corpus has that benchmark's vocabulary size and mean length."
    rivals = [rival for rival in RIVALS if f"{rival}_seconds" in first]
    versions = {f"PyTorch {r['torch_version']}." for r in records if "torch_version" in r}
    return [
        Table(
            "speed",
            "One step on a CPU, at the paper's sizes",
            ["Method", "Step", "Default", *(RIVALS[rival][0] for rival in rivals)],
            _by_data(records, lambda record: _times(record, rivals)),
            [" ".join([method, *versions]), shapes],
        ),
        Table(
            "speed-peak",
            "A training step against the processor's peak, and its memory",
            [
                "Method",
                "GFLOP",
                "Peak GFLOP/s",
                "Share of the peak",
                "Memory (GB)",
                "Memory if literal (GB)",
            ],
            _by_data(records, _costs),
            [
                "GFLOP counts the matrix products that a step needs. The peak is the rate of the "
                "quickest large product in the same rounds."
            ],
        ),
        Table(
            "speed-profile",
            "Where T-TAN spends its time",
            ["Step", *map(str.capitalize, PARTS)],
            _by_data(top_topic, _profile),
            ["The shares are of the time that TensorFlow's profiler gives to all operations."],
        ),
    ]


def bfloat16_table(rounded: Record, plain: Sequence[Record]) -> Table:
    """`plain` has the float32 seeds of the same cell."""
    rows: list[Row] = [
        [
            "bfloat16" if run is rounded else "float32",
            str(run["seed"]),
            *(f"{run[score]:.3f}" for score in ("npmi", "npmi_heldout", "diversity")),
            f"{run['history']['loss'][-1]:.1f}",
        ]
        for run in (rounded, *plain)
    ]
    return Table(
        "bfloat16",
        f"{METHOD_LABELS[rounded['method']]} trained in either precision",
        ["Products", "Seed", "NPMI", "NPMI on the test split", "Diversity", "Last loss"],
        {dataset_label(rounded["data"]["name"]): rows},
        [*setting_notes("Ours", plain), f"bfloat16 ran on {describe_processor(rounded)}."],
    )


def _by_data(
    records: Iterable[Record], rows: Callable[[Record], list[Row]]
) -> dict[str, list[Row]]:
    sections: dict[str, list[Row]] = defaultdict(list)
    for record in records:
        label = dataset_label(record["data"]["name"])
        sections[f"{label}, generated" if record.get("is_generated") else label] += rows(record)
    return sections


def _steps(record: Record) -> list[tuple[str, Record]]:
    return [("training", record), ("inference", record["inference"])]


def _times(record: Record, rivals: list[str]) -> list[Row]:
    def against(step: Record, rival: str) -> str:
        ratio = step.get(RIVALS[rival][1])
        return f"{step[f'{rival}_seconds']:.3f} ({ratio:.1f}×)" if ratio else ""

    return [
        [
            METHOD_LABELS[record["method"]],
            name,
            f"{step['fast_seconds']:.3f}",
            *(against(step, rival) for rival in rivals),
        ]
        for name, step in _steps(record)
    ]


def _costs(record: Record) -> list[Row]:
    formats = {"necessary_gflop": ".1f", "matmul_gflops": ".0f", "share_of_peak": ".0%"}
    formats |= {"fast_peak_gb": ".1f", "literal_peak_gb": ".1f"}
    cells = (format(record[name], form) if name in record else "" for name, form in formats.items())
    return [[METHOD_LABELS[record["method"]], *cells]]


def _profile(record: Record) -> list[Row]:
    return [
        [name, *(f"{step['profile'].get(part, 0):.0%}" for part in PARTS)]
        for name, step in _steps(record)
    ]
