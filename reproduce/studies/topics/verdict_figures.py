"""The reproducibility report's figures: one for each claim that we test, and one for selection."""

from collections.abc import Callable, Sequence
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from reproduce.catalogue import (
    METHOD_LABELS,
    TABLE_2,
    TABLE_3,
    dataset_label,
    features,
    published,
    reported_epoch,
)
from reproduce.data.inputs import Inputs
from reproduce.records import Record, required_score
from reproduce.render.results import Results, data_heading, runs_of, setting_notes
from reproduce.studies.topics.figures import COLOURS, add_legend, save, tidy
from reproduce.studies.topics.selection import (
    CAVEAT,
    SETTINGS_TRIED,
    best_of_normal,
    best_of_observed,
    repeated_cells,
)

Line = tuple[str, float | None, list[float]]  # a label, the paper's score, and each of our seeds'

ATTENTION_ROWS = {
    "t-tan": "T-TAN, with the decay",
    "w-tan-decay": "W-TAN, with the decay",
    "constant-query": "Constant query, with the decay",
    "vanilla-attention-decay": "Vanilla attention, with the decay",
    "w-tan": "W-TAN, no decay",
    "vanilla-attention": "Vanilla attention, no decay",
}


def draw_claims(results: Results, folder: Path) -> None:
    _draw_coherence(results.ours, folder / "claim-coherence.png")
    _draw_attention(results, folder / "claim-attention.png")
    _draw_accuracy(results.ours, folder / "claim-accuracy.png")


def finish_selection(results: Results, inputs: Inputs, folder: Path) -> None:
    draw_selection(results, folder / "figures" / "selection.png")


def _draw_coherence(records: Sequence[Record], path: Path) -> None:
    def lines(method: str, runs: Sequence[Record]) -> list[Line]:
        label, scores = METHOD_LABELS[method], [run["npmi"] for run in runs]
        if reported_epoch(method) == "best":
            label, scores = f"{label}, best epoch", [max(run["history"]["npmi"]) for run in runs]
        return [(label, published("npmi", method, "20ng"), scores)]

    _draw_on_20ng(records, TABLE_2, lines, "NPMI", path)


def _draw_accuracy(records: Sequence[Record], path: Path) -> None:
    def lines(method: str, runs: Sequence[Record]) -> list[Line]:
        def line(label: str, measure: str, papers: str) -> Line:
            scores = [required_score(run, measure) for run in runs]
            return label, published(f"accuracy.{papers}", method, "20ng"), scores

        own = line(METHOD_LABELS[method], f"accuracy.{features(method)}", "latent")
        if method != "t-tan":
            return [own]
        return [
            line("Context vector, L2 penalty", "accuracy_standardised.context", "context"),
            line("Context vector", "accuracy.context", "context"),
            own,
        ]

    _draw_on_20ng(records, TABLE_3, lines, "Accuracy (%)", path)


def _draw_on_20ng(
    records: Sequence[Record],
    methods: Sequence[str],
    lines: Callable[[str, Sequence[Record]], list[Line]],
    measure: str,
    path: Path,
) -> None:
    cells = {m: runs for m in reversed(methods) if (runs := runs_of(records, "20ng", m))}
    figure = Figure(figsize=(7.5, 3.2), layout="constrained")
    axes = figure.subplots()
    _dots(axes, [line for cell in cells.items() for line in lines(*cell)])
    axes.set_xlabel(f"{measure} on 20 Newsgroups")
    add_legend(figure)
    save(figure, path, setting_notes("Ours", [run for runs in cells.values() for run in runs]))


def _draw_attention(results: Results, path: Path) -> None:
    """A row of panels for each profile, and a column for each data set."""
    figure = Figure(figsize=(11, 5.2), layout="constrained")
    shown: list[Record] = []
    grid = figure.subplots(2, len(results.datasets), sharex="col", sharey=True, squeeze=False)
    for panels, profile in zip(grid, ("paper", "cpu"), strict=True):
        records = [run for run in results.ours if run["profile"] == profile]
        for axes, dataset in zip(panels, results.datasets, strict=True):
            cells = {method: runs_of(records, dataset, method) for method in ATTENTION_ROWS}
            lines = [
                (ATTENTION_ROWS[m], published("npmi", m, dataset), [run["npmi"] for run in runs])
                for m, runs in cells.items()
            ]
            _dots(axes, lines)
            if drawn := [run for runs in cells.values() for run in runs]:
                model = "smaller model†" if profile == "cpu" else "full-size LSTM"
                axes.set_title(f"{data_heading(drawn[0])}, {model}", fontsize=10)
            else:
                axes.set_title(f"{dataset_label(dataset)}, not run", fontsize=10)
            shown += drawn
    for axes in grid[-1]:
        axes.set_xlabel("NPMI")
    add_legend(figure)
    save(figure, path, setting_notes("Ours", shown))


def _dots(axes: Axes, lines: Sequence[Line]) -> None:
    for row, (_, paper, seeds) in enumerate(lines):
        if paper is not None:
            axes.scatter(paper, row, s=55, marker="D", fc="white", ec="#222222", label="The paper")
        axes.scatter(seeds, [row] * len(seeds), s=28, c="#0060a8", alpha=0.6, label="A run of ours")
    axes.set_yticks(range(len(lines)), [label for label, _, _ in lines])
    axes.set_ylim(len(lines) - 0.5, -0.5)
    tidy(axes)


def draw_selection(results: Results, path: Path) -> None:
    if not (cells := repeated_cells(results)):
        return
    figure = Figure(figsize=(7.5, 3.4), layout="constrained")
    axes = figure.subplots()
    for runs in cells:
        method, scores = runs[0]["method"], [run["npmi"] for run in runs]
        colour, label = COLOURS[method], METHOD_LABELS[method]
        draws = range(1, max(SETTINGS_TRIED, len(runs)) + 1)
        expected = [best_of_normal(scores, count) for count in draws]
        observed = [best_of_observed(scores, count) for count in draws[: len(runs)]]
        axes.plot(draws, expected, color=colour, lw=1.2, label=f"{label} ({len(runs)} runs)")
        axes.scatter(draws[: len(runs)], observed, s=16, color=colour)
        if paper := published("npmi", method, runs[0]["data"]["name"]):
            axes.axhline(paper, color=colour, linestyle=":", label=f"{label} in the paper")
    axes.set(xlabel="Number of runs, of which the best is kept", ylabel="Expected NPMI of the best")
    axes.set_title(data_heading(cells[0][0]))
    tidy(axes)
    add_legend(figure)
    method = (
        "Dots are averages over all subsets of the runs. Lines assume normally distributed scores, "
        f"with the runs' mean and standard deviation. {CAVEAT}"
    )
    save(figure, path, [method, *setting_notes(results.owner, [r for runs in cells for r in runs])])
