"""Fills the page's templates, and puts its styles and scripts inside it."""

import os
import re
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
from markupsafe import Markup

from tan_ntm_tf.apps.topics.editing.tree import hierarchy
from tan_ntm_tf.apps.topics.model.fitted import Fitted
from tan_ntm_tf.apps.topics.report import excerpts
from tan_ntm_tf.apps.topics.report.analysis import Analysis
from tan_ntm_tf.apps.topics.report.checks import checked_rows, status
from tan_ntm_tf.apps.topics.report.findings import RISK, findings, foremost
from tan_ntm_tf.apps.topics.report.outcomes import outcomes
from tan_ntm_tf.apps.topics.report.topic_map import CELL_WIDTH, related
from tan_ntm_tf.apps.topics.report.wording import number_format, percent, points
from tan_ntm_tf.apps.topics.review.sheet import COLUMNS, draw
from tan_ntm_tf.errors import plural
from tan_ntm_tf.metrics import diversity
from tan_ntm_tf.sheets.write import defused
from tan_ntm_tf.text.entities import unescape

SCRIPTS = (
    "dom",
    "search",
    "corpus",
    "address",
    "csv",
    "documents",
    "map",
    "edits",
    "review",
    "views",
)
WITHOUT_DOCUMENTS = "This page contains none of the documents."
HEAD = 100_000  # bytes, within which the styles and that notice end
MODULE_SYNTAX = re.compile(r"^import [^;]*;\n|^export ", re.MULTILINE)


def render(analysis: Analysis, folder: Path = Path("MODEL")) -> bytes:
    """`folder` is the model's, as the user typed it, for the commands that the page suggests."""
    has_documents = analysis.has_documents
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "page"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        cut=excerpts.shortened,
        percent=percent,
        points=points,
        plural=plural,
        number="{:,}".format,
    )
    model, assets = analysis.model, files(__package__) / "page"
    has_values = any(counting.means for counting in analysis.countings)
    # A file that a browser opens from disk cannot import modules, so they become one.
    script = "\n".join((assets / f"{name}.js").read_text("utf-8") for name in SCRIPTS)
    environment.globals.update(
        _documents(analysis) if has_documents else {"held": 0, "excerpts": {}, "is_sample": False},
        analysis=analysis,
        topics=model.topics,
        summary=model.summary,
        without_documents=WITHOUT_DOCUMENTS,
        sizes=analysis.sizes.tolist(),
        shares=analysis.shares.tolist(),
        total=analysis.total,
        weights=_weights(model),
        nearest=[related(analysis.similarities, column) for column in range(len(model.topics))],
        tree=hierarchy(model),
        findings={counting: findings(counting) for counting in analysis.countings},
        foremost=foremost,
        risk=RISK,
        has_values=has_values,
        show=number_format(analysis.values) if has_values else None,
        overall=float(np.nanmean(analysis.values)) if has_values else None,
        file_intervals=_file_intervals,
        status=status,
        checked_rows=checked_rows,
        sheet=_sheet(analysis),
        offers=model.summary.offers if has_documents and analysis.has_own_rows else [],
        diversity=diversity([topic.words for topic in model.topics if topic.words] or [[""]]),
        cell_width=CELL_WIDTH,
        folder=folder if has_documents else _without_home(folder),
        style=Markup((assets / "report.css").read_text("utf-8")),
        script=Markup(MODULE_SYNTAX.sub("", script)),
    )
    return environment.get_template("report.html").render().encode(errors="replace")


def _weights(model: Fitted) -> list[list[float]]:
    columns = {word: column for column, word in enumerate(model.lexicon.words)}
    pairs = zip(model.topics, model.edited_topics.words, strict=True)
    return [[float(own[columns[word]]) for word in topic.words] for topic, own in pairs]


def _without_home(folder: Path) -> str:
    """A whole path may have its owner's name in it."""
    try:
        return os.path.relpath(folder)
    except ValueError:  # on another of Windows's drives
        return folder.name


def lacks_documents(page: Path) -> bool:
    """The page itself has to tell, since `report` may have replaced the one that `fit` wrote."""
    if not page.exists():
        return False
    with page.open("rb") as file:
        return WITHOUT_DOCUMENTS.encode() in file.read(HEAD)


def _documents(analysis: Analysis) -> dict[str, Any]:
    rows = excerpts.held_rows(analysis)
    return {
        "held": len(rows),
        "is_sample": len(rows) < sum(bool(text.strip()) for text in analysis.output.passages.texts),
        "excerpts": excerpts.best_excerpts(analysis),
        "corpus": Markup(excerpts.as_json(analysis, rows, analysis.map)),
    }


def _file_intervals(analysis: Analysis) -> list[tuple[float, float]]:
    """Of each topic's change. A document's passages are not independent, and get none."""
    if not analysis.files or analysis.unit != "document":
        return []
    old, new = analysis.files
    is_new = np.repeat([False, True], [old.documents, new.documents])
    is_counted = np.append(old.is_counted, new.is_counted)
    compared = outcomes(old, new)[: len(analysis.model.topics)]
    return [own.difference(is_counted & is_new, is_counted & ~is_new)[1:3] for own in compared]


def _sheet(analysis: Analysis) -> Markup | None:
    """The rows that `review` would draw. `review.js` reads it."""
    model = analysis.model
    if not (analysis.has_documents and model.mention_table and analysis.has_own_rows):
        return None
    rows = draw(model, analysis.output)
    names = [topic.name_in_a_list for topic in model.topics]
    fields = {
        "columns": COLUMNS,
        "rows": [[*map(defused, row)] for row in rows],
        "texts": [unescape(str(row[1])) for row in rows],
        "suggested": [[name for name in str(row[2]).split("; ") if name in names] for row in rows],
        "topics": [[t.topic, t.name_in_a_list, ", ".join(t.words[:5])] for t in model.topics],
    }
    return Markup(excerpts.in_a_script(fields)) if rows else None
