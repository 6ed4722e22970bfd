"""The part of `TopicModel` that is for looking: tables, figures, questions and the report."""

import warnings
from html import escape
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from tan_ntm_tf.apps.base import Estimator
from tan_ntm_tf.apps.checks import PathLike, Texts, as_texts, require_whole
from tan_ntm_tf.apps.topics.editing import tree
from tan_ntm_tf.apps.topics.model import questions
from tan_ntm_tf.apps.topics.model.fitted import Fitted
from tan_ntm_tf.apps.topics.model.results import NetworkOutput
from tan_ntm_tf.apps.topics.model.summary import ReportColumns
from tan_ntm_tf.apps.topics.model.tone import judge_or_note
from tan_ntm_tf.apps.topics.report import figures, frames
from tan_ntm_tf.apps.topics.report.analysis import Analysis, CrossTable
from tan_ntm_tf.apps.topics.report.breakdowns import Breakdowns, by_group
from tan_ntm_tf.apps.topics.storage.report_files import ReportFiles
from tan_ntm_tf.errors import InputError, printable


class Exploring(Estimator[Fitted]):
    def hierarchy(self) -> tree.Theme:
        """The root of a tree of broader themes, which prints as one."""
        return tree.hierarchy(self._model)

    def find_topics(self, query: str, n: int = 5) -> list[questions.Match]:
        """The `n` nearest in meaning, the best first."""
        require_whole("n", n, 1, 10**9)
        return questions.find_topics(self._model, query)[:n]

    def why(self, word: str) -> str:
        """Where a word is in the topics, or why it is missing."""
        return questions.why(self._model, word)

    def topic_table(self, X: Texts | None = None) -> Any:
        """With each topic's typical `sentence`, from `X` or from the documents of the fit."""
        output = self._documents_at_hand(X)
        analysis = Analysis(self._model, output) if output else None
        return frames.topic_table(self._model, analysis.typical_sentences if analysis else None)

    def mentions(self, X: Texts, *, tone: bool | None = None) -> Any:
        """A row for each topic that a text raises. `row` counts from 1, and `id` is X's index.

        None `tone` follows the fit, and False leaves it blank, which is quicker.
        """
        texts = as_texts(X)
        self._model.require_mentions()
        judge, note = judge_or_note(self._model.summary, tone)
        if note:
            warnings.warn(note, stacklevel=2)
        return frames.mentions_table(self._model, texts, getattr(X, "index", None), judge)

    def document_table(self, X: Texts) -> Any:
        """Each text with the columns of `labelled.csv`. A series keeps its index."""
        return frames.document_table(self._model, as_texts(X), getattr(X, "index", None))

    def over_time(
        self,
        X: Texts,
        dates: Any,
        *,
        date_format: str | None = None,
        counts: bool = False,
        mentions: bool = False,
    ) -> Any:
        """A row for each period, with each topic's share of its texts, or their number.

        A text counts for its top topic, or with `mentions` for every topic that it raises.
        """
        return frames.crossed(self._model, self._periods(X, dates, date_format, mentions), counts)

    def by_group(
        self, X: Texts, groups: Any, *, counts: bool = False, mentions: bool = False
    ) -> Any:
        """A row for each group, in the manner of `over_time`."""
        texts = _some_texts(X)
        table, _ = frames.as_table(X, len(texts), groups=() if groups is None else groups)
        parts = by_group(table.columns[0], table.texts(0), most=len(texts))
        analysis = Analysis(self._model, self._model.run(texts))
        return frames.crossed(self._model, analysis.counting(mentions).cross(parts), counts)

    def plot_topics(self) -> Figure:
        return figures.plot_topics(self._model)

    def plot_map(self, X: Texts | None = None) -> Figure:
        analysis = None if X is None else self._analysis(X)
        return figures.plot_map(self._model, analysis)

    def plot_tree(self) -> Figure:
        return figures.plot_tree(self._model)

    def plot_over_time(
        self, X: Texts, dates: Any, *, date_format: str | None = None, mentions: bool = False
    ) -> Figure:
        periods = self._periods(X, dates, date_format, mentions)
        return figures.plot_over_time(self._model, periods)

    def report(
        self,
        X: Texts,
        path: PathLike,
        *,
        groups: Any = None,
        dates: Any = None,
        values: Any = None,
        date_format: str | None = None,
        documents: bool | None = None,
        overwrite: bool = False,
    ) -> Path:
        """Writes the page, and its workbook beside it. Without `documents` they quote none.

        By default they have them, unless the model was fitted with `--no-documents`.
        """
        if documents is None:
            documents = self._model.summary.report_has_documents
        files = ReportFiles.claim(Path(path).expanduser(), overwrite, documents)
        analysis = self._analysis(X, groups, dates, values, date_format)
        files.write(analysis if documents else analysis.without_documents())
        return files.page.path

    def _repr_mimebundle_(self, **options: Any) -> dict[str, str]:
        """A notebook shows a fitted model's topics, where scikit-learn would show its settings."""
        if not self.__sklearn_is_fitted__():
            return dict(super()._repr_mimebundle_(**options))
        summary = self._model.summary
        title = f"TopicModel: {len(summary.topics)} topics in {summary.documents:,} documents"
        rows = [
            (str(t.topic), f"{t.share:.0%}", t.name, ", ".join(t.words)) for t in summary.topics
        ]
        cells = "".join(
            "<tr>"
            + "".join(f'<{tag} style="text-align:left">{escape(c)}</{tag}>' for c in row)
            + "</tr>"
            for tag, row in [
                ("th", ("topic", "share", "name", "words")),
                *(("td", row) for row in rows),
            ]
        )
        return {
            "text/plain": "\n".join(
                [title, *(printable(f"{a:>4} {b:>4}  {c}") for a, b, c, _ in rows)]
            ),
            "text/html": f'<table class="tex2jax_ignore mathjax_ignore">'
            f"<caption>{title}</caption>{cells}</table>",
        }

    def _repr_html_(self) -> str:
        bundle = self._repr_mimebundle_()
        return bundle.get("text/html") or escape(bundle["text/plain"])

    def _documents_at_hand(self, documents: Texts | None) -> NetworkOutput | None:
        raise NotImplementedError

    def _periods(
        self, documents: Texts, dates: Any, form: str | None, mentions: bool
    ) -> CrossTable:
        if not (
            periods := self._analysis(documents, dates=dates, form=form).counting(mentions).periods
        ):
            raise InputError("Give a date for each document.")
        return periods

    def _analysis(
        self,
        documents: Texts,
        groups: Any = None,
        dates: Any = None,
        values: Any = None,
        form: str | None = None,
    ) -> Analysis:
        texts = _some_texts(documents)
        table, names = frames.as_table(
            documents, len(texts), groups=groups, dates=dates, values=values
        )
        columns = ReportColumns(
            None, names.get("groups"), names.get("dates"), form, names.get("values")
        )
        breakdowns = Breakdowns.read(table, columns)
        return Analysis(self._model, self._model.run(texts), breakdowns=breakdowns)


def _some_texts(documents: Texts) -> list[str]:
    if not (texts := as_texts(documents)):
        raise InputError("There are no documents. Give some.")
    return texts
