"""Figure 2 as a picture: each pair of topics, with the words that they share in bold."""

from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.offsetbox import AnnotationBbox, HPacker, TextArea

from reproduce.catalogue import METHOD_LABELS
from reproduce.records import Record
from reproduce.render.canvas import COLOURS, save
from reproduce.render.results import data_heading, setting_notes
from reproduce.render.topic_pairs import RULE, pair_topics

PAIR_HEIGHT = 2.8  # in lines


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
