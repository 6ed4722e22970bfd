"""A model's topics as matplotlib figures. A user's dollar signs are no mathematics."""

import io
import math
import textwrap
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Circle
from matplotlib.ticker import PercentFormatter

from tan_ntm_tf.apps.topics.editing.tree import Theme, hierarchy, likeness
from tan_ntm_tf.apps.topics.model.fitted import Fitted
from tan_ntm_tf.apps.topics.model.summary import Topic
from tan_ntm_tf.apps.topics.report.analysis import Analysis, CrossTable
from tan_ntm_tf.apps.topics.report.excerpts import shortened
from tan_ntm_tf.apps.topics.report.topic_map import draw_map, similarities

BLUE, TINT, GREY = "#2563a8", "#e3edf8", "#868e9b"
PLAIN: dict[str, Any] = {"parse_math": False, "fontsize": 9}
DOTS = 10_000


class ShownFigure(Figure):
    """A notebook shows it without pyplot."""

    def _repr_png_(self) -> bytes:
        self.savefig(buffer := io.BytesIO(), format="png")
        return buffer.getvalue()


def plot_topics(model: Fitted) -> Figure:
    figure, panels = _grid(len(model.topics), 2.3)
    for axes, topic, weights in zip(panels, model.topics, model.edited_topics.words, strict=False):
        places = range(len(topic.words))
        axes.barh(places, -np.sort(-weights)[: len(places)], color=BLUE)
        axes.set_yticks(places, [shortened(word, 20) for word in topic.words], **PLAIN)
        axes.set(xticks=[], ylim=(9.6, -0.6))
        axes.set_title(
            f"{_title(topic)} ({topic.share:.0%})", loc="right", fontweight="bold", **PLAIN
        )
        axes.spines[:].set_visible(False)
        axes.tick_params(length=0)
    return figure


def plot_map(model: Fitted, analysis: Analysis | None) -> Figure:
    """With documents, each is a dot on its topic's island."""
    shares = np.array([topic.share for topic in model.topics])
    sizes = np.rint(1000 * np.append(shares, 1 - shares.sum())).astype(np.int64)
    drawn = analysis.map if analysis else draw_map(similarities(likeness(model)), sizes)
    figure = ShownFigure((drawn.width / 100, drawn.height / 100))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, drawn.width), ylim=(drawn.height, 0))
    has_rest = bool(analysis.without_topic if analysis else sizes[-1])
    names = [*map(_title, model.topics)]
    if has_rest:
        names.append("No topic")
    for (x, y), radius, name in zip(drawn.centres, drawn.radii, names, strict=False):
        axes.add_patch(Circle((x, y), radius + 3, color=TINT))
        axes.text(x, y + radius + 6, textwrap.fill(name, 19), ha="center", va="top", **PLAIN)
    if analysis:
        row_topics = analysis.row_topics
        rows = np.random.default_rng(0).permutation(np.flatnonzero(row_topics.is_counted))[:DOTS]
        rows = rows[np.argsort(-model.typicality(row_topics)[rows])]
        dots = drawn.dots(row_topics.proportions[rows], row_topics.tops[rows])
        axes.scatter(
            dots[:, 0],
            dots[:, 1],
            s=4,
            c=np.where(row_topics.tops[rows] < 0, GREY, BLUE),
            linewidths=0,
        )
    axes.axis("off")
    return figure


def plot_tree(model: Fitted) -> Figure:
    figure = ShownFigure((8, 0.9 + 0.26 * len(model.topics)), layout="constrained")
    axes, names = figure.subplots(), list[str]()

    def draw(theme: Theme) -> float:
        """Gives its height."""
        if not theme.children:
            names.append(
                f"{_title(model.topics[model.summary.column(theme.topics[0])])} ({theme.share:.0%})"
            )
            return len(names) - 1
        (first, second), (a, b) = theme.children, map(draw, theme.children)
        axes.plot([first.level, theme.level, theme.level, second.level], [a, a, b, b], color=BLUE)
        return (a + b) / 2

    draw(hierarchy(model))
    axes.set_yticks(range(len(names)), names, **PLAIN)
    axes.set(xlabel="Themes left", xlim=(len(names), 0.5), ylim=(len(names) - 0.5, -0.5))
    axes.xaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
    axes.spines[["top", "right", "left"]].set_visible(False)
    return figure


def plot_over_time(model: Fitted, periods: CrossTable) -> Figure:
    figure, panels = _grid(len(model.topics), 1.7)
    ends = sorted({0, len(periods.labels) - 1})
    for axes, topic, shares in zip(panels, model.topics, periods.shares, strict=False):
        axes.bar(range(len(shares)), shares, color=np.where(periods.sizes < 10, "#b3c8e1", BLUE))
        axes.set_xticks(ends, [periods.labels[end] for end in ends])
        axes.set_ylim(0, 1.05 * periods.highest)
        axes.yaxis.set_major_formatter(PercentFormatter(1, 0))
        axes.set_title(_title(topic), **PLAIN)
        axes.tick_params(labelsize=8)
        axes.spines[["top", "right"]].set_visible(False)
    figure.supxlabel(
        f"Share of each {periods.title}'s texts. Pale bars rest on fewer than ten.", fontsize=9
    )
    return figure


def _grid(count: int, height: float) -> tuple[Figure, Any]:
    columns = min(4, count)
    rows = math.ceil(count / columns)
    figure = ShownFigure((max(5, 3.1 * columns), 0.3 + height * rows), layout="constrained")
    panels = figure.subplots(rows, columns, squeeze=False).ravel()
    for axes in panels[count:]:
        axes.remove()
    return figure, panels


def _title(topic: Topic) -> str:
    return f"{topic.topic}: {shortened(topic.name, 32)}"
