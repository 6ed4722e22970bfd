"""Three views of Table 2's runs, with a panel for each data set, and Figure 2."""

import textwrap
from collections.abc import Callable, Sequence
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.offsetbox import AnnotationBbox, HPacker, TextArea

from reproduce.catalogue import BENCHMARKS, METHOD_LABELS, TABLE_2, published
from reproduce.data.inputs import Inputs
from reproduce.records import Record
from reproduce.render.means import is_still_rising
from reproduce.render.results import Results, data_heading, marks, runs_of, setting_notes
from reproduce.studies.topics.topic_pairs import RULE, compared_runs, pair_topics, pairs_as_text
from tan_ntm_tf.errors import printable
from tan_ntm_tf.files import replacing

Runs = dict[str, list[Record]]  # one data set's, by method
SHOWN_TOPICS = 6

PAIR_HEIGHT = 2.8  # in lines

# TAN-NTM is warm and the baselines are cool or grey.
COLOURS = {
    "t-tan": "#c1272d",
    "w-tan": "#e69f00",
    "prodlda": "#0060a8",
    "prodlda-cut": "#001f4d",
    "nvlda": "#56b4e9",
    "w-lda": "#009e73",
    "nb-ntm": "#7b52ab",
    "gnb-ntm": "#cc79a7",
    "lda": "#555555",
}


def finish_table2(results: Results, inputs: Inputs, folder: Path) -> None:
    _print_topics(results)
    draw_all(results, folder / "figures")


def draw_all(results: Results, folder: Path) -> None:
    cells = (
        {m: seeds for m in TABLE_2 if (seeds := runs_of(results.newest, dataset, m))}
        for dataset in results.datasets
    )
    panels = [runs for runs in cells if runs]
    if not panels:
        return
    plots: dict[str, Callable[[Axes, Runs], None]] = {
        "coherence-diversity": _against_diversity,
        "coherence-epochs": _over_epochs,
    }
    if results.datasets[0] in BENCHMARKS:
        plots["coherence-paper"] = _against_paper

    for name, draw in plots.items():
        # An unfinished run's score would mislead, but its curve shows what it is.
        shown, rising = (panels, []) if draw is _over_epochs else _without_rising(panels)
        if shown:
            _draw_panels(shown, draw, results.owner, rising, folder / f"{name}.png")


def _without_rising(panels: Sequence[Runs]) -> tuple[list[Runs], list[str]]:
    """The runs that have levelled off, and the names of the others."""
    level = (
        {m: seeds for m, seeds in runs.items() if not is_still_rising(seeds)} for runs in panels
    )
    rising = [
        f"{METHOD_LABELS[method]} on {data_heading(seeds[0])}"
        for runs in panels
        for method, seeds in runs.items()
        if is_still_rising(seeds)
    ]
    return [runs for runs in level if runs], rising


def _draw_panels(
    panels: Sequence[Runs],
    draw: Callable[[Axes, Runs], None],
    owner: str,
    rising: Sequence[str],
    path: Path,
) -> None:
    figure = Figure(figsize=(max(6.5, 4.2 * len(panels)), 4), layout="constrained")
    row = figure.subplots(1, len(panels), squeeze=False)[0]
    for axes, runs in zip(row, panels, strict=True):
        draw(axes, runs)
        axes.set_title(data_heading(next(iter(runs.values()))[0]))
        tidy(axes)
    add_legend(figure)
    shown = [run for runs in panels for seeds in runs.values() for run in seeds]
    epoch = "" if draw is _over_epochs else ", at its last epoch"
    caption = [f"One point or line for each seed{epoch}.", *setting_notes(owner, shown)]
    if rising:
        caption.insert(1, f"Left out, because they were still rising: {', '.join(rising)}.")
    if marked := [*filter(None, (_marked(runs, shown) for runs in panels))]:
        caption.append(f"† applies to {'; '.join(marked)}.")
    save(figure, path, caption)


def tidy(axes: Axes) -> None:
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="#eeeeee")
    axes.set_axisbelow(True)


def _marked(runs: Runs, shown: Sequence[Record]) -> str:
    """The methods of one panel that the `cpu` profile shrank."""
    names = [METHOD_LABELS[method] for method, seeds in runs.items() if "†" in marks(seeds, shown)]
    which = "all" if len(names) == len(runs) else ", ".join(names)
    return f"{which} on {data_heading(next(iter(runs.values()))[0])}" if names else ""


def add_legend(figure: Figure) -> None:
    """One entry for each label, however many seeds and panels have it."""
    drawn = [artist for axes in figure.axes for artist in axes.get_legend_handles_labels()[0]]
    handles = {artist.get_label(): artist for artist in drawn}
    figure.legend(handles=handles.values(), loc="outside right upper", frameon=False)


def _against_paper(axes: Axes, runs: Runs) -> None:
    for method, seeds in runs.items():
        if paper := published("npmi", method, seeds[0]["data"]["name"]):
            _points(axes, method, [paper] * len(seeds), [run["npmi"] for run in seeds])
    axes.axline((0.2, 0.2), slope=1, color="#999999", linestyle=":", label="equal")
    top = 0.02 + max(*axes.get_xlim(), *axes.get_ylim())
    axes.set(xlabel="NPMI in the paper", ylabel="NPMI measured", xlim=(0, top), ylim=(0, top))


def _against_diversity(axes: Axes, runs: Runs) -> None:
    for method, seeds in runs.items():
        _points(axes, method, [run["diversity"] for run in seeds], [run["npmi"] for run in seeds])
    axes.set(xlabel="Diversity (share of distinct top words)", ylabel="NPMI", xlim=(0, 1.03))


def _over_epochs(axes: Axes, runs: Runs) -> None:
    for method, seeds in runs.items():
        for run in seeds:
            curve = run["history"]["npmi"]
            epochs = range(1, len(curve) + 1)
            axes.plot(
                epochs,
                curve,
                lw=1,
                color=COLOURS.get(method, "#8c564b"),
                label=METHOD_LABELS[method],
            )
    axes.set(xlabel="Epoch (LDA: 20 sweeps)", ylabel="NPMI")


def _points(axes: Axes, method: str, x: list[float], y: list[float]) -> None:
    axes.scatter(
        x,
        y,
        s=45,
        color=COLOURS.get(method, "#8c564b"),
        edgecolor="white",
        label=METHOD_LABELS[method],
    )


def _print_topics(results: Results) -> None:
    """T-TAN's most coherent topics on the first data set, skipping any that repeats one shown."""
    runs = runs_of(results.newest, results.datasets[0], "t-tan")
    if not runs:
        return
    print("T-TAN's most coherent topics, without near repeats:")
    shown: list[set[str]] = []
    for npmi, words in sorted(zip(runs[0]["npmi_per_topic"], runs[0]["topics"], strict=True))[::-1]:
        if len(shown) < SHOWN_TOPICS and all(len(other.intersection(words)) < 4 for other in shown):
            shown.append(set(words))
            line = f"{npmi:6.2f}  {printable(' '.join(words))}"
            print(textwrap.fill(line, 80, subsequent_indent=" " * 8))
    print()


def finish_figure2(results: Results, inputs: Inputs, folder: Path) -> None:
    print(pairs_as_text(results))
    for dataset in results.datasets:
        if runs := compared_runs(results, dataset):
            draw_figure2(*runs, folder / "figures" / f"figure2-{dataset}.png")


def draw_figure2(prodlda: Record, t_tan: Record, path: Path) -> None:
    pairs = pair_topics(prodlda["topics"], t_tan["topics"])
    figure = Figure(figsize=(10, 0.7 + 0.7 * len(pairs)), layout="constrained")
    axes = figure.subplots()
    axes.set(xlim=(0, 1), ylim=(PAIR_HEIGHT * len(pairs) - 0.9, -1.6))
    axes.set_axis_off()
    axes.set_title(f"Matching topics: {data_heading(t_tan)}", loc="left")
    for x, heading in ((0.005, "Model"), (0.085, "NPMI"), (0.145, "Top words (shared in bold)")):
        axes.text(x, -1.35, heading, va="center", fontsize=9, color="#555555")

    for number, pair in enumerate(pairs):
        top = number * PAIR_HEIGHT
        axes.axhspan(top - 0.7, top + 1.7, color="#f3f3f3", linewidth=0)
        shared = {*prodlda["topics"][pair[0]]} & {*t_tan["topics"][pair[1]]}
        for line, (run, topic) in enumerate(zip((prodlda, t_tan), pair, strict=True)):
            _draw_topic(axes, top + line, run, topic, shared)
    save(figure, path, [RULE, *setting_notes("Setting", [prodlda, t_tan])])


def _draw_topic(axes: Axes, y: float, run: Record, topic: int, shared: set[str]) -> None:
    colour = COLOURS[run["method"]]
    axes.text(0.005, y, METHOD_LABELS[run["method"]], va="center", color=colour, weight="bold")
    axes.text(0.085, y, f"{run['npmi_per_topic'][topic]:.2f}", va="center")
    styles = {True: {"weight": "bold"}, False: {"color": colour}}
    words = [
        TextArea(word, textprops={"size": 9, "parse_math": False, **styles[word in shared]})
        for word in run["topics"][topic]
    ]
    line = HPacker(children=[*words], sep=6, pad=0, align="baseline")
    axes.add_artist(AnnotationBbox(line, (0.145, y), box_alignment=(0, 0.5), frameon=False))


def save(figure: Figure, path: Path, caption: Sequence[str]) -> None:
    width = round(figure.get_figwidth() * 16)
    text = "\n".join(textwrap.fill(line, width) for line in caption)
    figure.text(0.01, -0.01, text, va="top", fontsize=8, color="#555555", parse_math=False)
    with replacing(path) as draft:
        figure.savefig(draft, dpi=130, bbox_inches="tight", metadata={"Software": None})
