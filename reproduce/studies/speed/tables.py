"""The tables of `speed.sh` and `scale.sh`."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from reproduce.catalogue import METHOD_LABELS, dataset_label
from reproduce.records import Record, describe_processor
from reproduce.render.results import setting_notes
from reproduce.render.table import Row, Table

PARTS = ("recurrent products", "gates", "other products", "optimiser", "the rest")
RIVALS = {  # each one's column, and the field for its time over the fast path's
    "literal": ("Literal", "speedup"),
    "torch": ("PyTorch", "torch_speedup"),
    "bfloat16": ("bfloat16", "bfloat16_share"),
}


def speed_tables(results: dict[str, Record]) -> list[Table]:
    records = list(results.values())
    top_topic = [record for record in records if "share_of_peak" in record]
    first = records[0]
    method = (
        f"Seconds for a batch of 100 in float32, on {describe_processor(first)}. Medians of "
        f"{first['rounds']} rounds in which all take turns. × is how many times as long "
        "as the fast path."
    )
    shapes = "A shape is a generated corpus with that benchmark's vocabulary size and mean length."
    rivals = [rival for rival in RIVALS if f"{rival}_seconds" in first]
    versions = {f"PyTorch {r['torch_version']}." for r in records if "torch_version" in r}
    return [
        Table(
            "speed",
            "One step on a CPU, at the paper's sizes",
            ["Method", "Step", "Fast", *(RIVALS[rival][0] for rival in rivals)],
            _by_data(records, lambda record: _times(record, rivals)),
            [" ".join([method, *versions]), shapes],
        ),
        Table(
            "speed-peak",
            "A training step against the processor's peak, and its memory",
            ["Method", "GFLOP", "Peak GFLOP/s", "Share of peak", "GB", "Literal GB"],
            _by_data(records, _costs),
            [
                "GFLOP: the matrix products that the step needs. Peak: the quickest large product "
                "in the same rounds. GB: the process's peak memory."
            ],
        ),
        Table(
            "speed-profile",
            "Where T-TAN's fast path spends its time",
            ["Step", *map(str.capitalize, PARTS)],
            _by_data(top_topic, _profile),
            ["Shares of the operations' summed time, by TensorFlow's profiler."],
        ),
    ]


def scale_table(record: Record) -> Table:
    small, full = record["sizes"]
    rows: list[Row] = [
        [
            stage,
            *(f"{size['stages'][stage]['seconds']:.1f}" for size in (small, full)),
            *(f"{size['stages'][stage]['peak_gb']:.2f}" for size in (small, full)),
        ]
        for stage in full["stages"]
    ]
    return Table(
        "scale",
        "Time and peak memory, at a tenth of the corpus and at all of it",
        ["Stage", "Tenth, s", "All, s", "Tenth, GB", "All, GB"],
        {"Yelp's shape": rows},
        [
            f"{small['documents']:,} and {full['documents']:,} generated documents, "
            f"{full['megabytes']:,} MB of text at full size, on {describe_processor(record)}. "
            f"Each stage has a process of its own, which takes {record['idle_gb']:.2f} GB before "
            "it begins."
        ],
    )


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
        ["Products", "Seed", "NPMI", "Held out", "Diversity", "Last loss"],
        {dataset_label(rounded["data"]["name"]): rows},
        [*setting_notes("Ours", plain), f"bfloat16 ran on {describe_processor(rounded)}."],
    )


def _by_data(
    records: Iterable[Record], rows: Callable[[Record], list[Row]]
) -> dict[str, list[Row]]:
    sections: dict[str, list[Row]] = defaultdict(list)
    for record in records:
        label = dataset_label(record["data"]["name"]) + " shape" * record.get("is_generated", False)
        sections[label] += rows(record)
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
