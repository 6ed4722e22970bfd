"""The part of `TopicModel` that takes in people's codes and later texts.

What learns is imported late, since scikit-learn's models change environment variables on import.
"""

import os
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

from tan_ntm_tf.apps.checks import Texts, as_texts
from tan_ntm_tf.apps.topics.editing.edits import Choice, as_choices
from tan_ntm_tf.apps.topics.model.results import NetworkOutput
from tan_ntm_tf.apps.topics.notebook import Exploring
from tan_ntm_tf.apps.topics.report import frames
from tan_ntm_tf.apps.topics.review import sheet as sheets
from tan_ntm_tf.apps.topics.storage.review_sheet import open_sheet
from tan_ntm_tf.errors import InputError


class Reviewing(Exploring):
    """A method's `X` stands in for the model's own documents, if it no longer has them."""

    # For edits: its own documents, or a folder that has them.
    _documents: NetworkOutput | Path | None = None

    def review(
        self,
        rows: int = sheets.ROWS,
        *,
        uncertain: bool = False,
        seed: int = 0,
        X: Texts | None = None,
    ) -> Any:
        """A data frame of random uncoded rows, whose column `codes` is for you to fill in.

        With `uncertain` they are the rows that would teach it most, and check nothing.
        """
        self._model.require_mentions()
        drawn = sheets.draw(self._model, self._own_output(X), rows, uncertain, seed)
        return frames.as_frame(sheets.COLUMNS, drawn).astype({sheets.CODES: object})

    def read_review(self, sheet: Any, *, new: Iterable[str] = (), X: Texts | None = None) -> Self:
        """Takes the codes in that data frame, or in a file. `undo` reverses it.

        A name in `new` becomes a topic even if it looks like a slip for another.
        """
        from tan_ntm_tf.apps.topics.review.recording import with_answers

        self._model.require_mentions()
        if isinstance(sheet, str | os.PathLike):
            table = open_sheet(Path(sheet).expanduser())
        elif hasattr(sheet, "columns"):
            table = frames.from_frame(sheet)
        else:
            raise InputError("Give the data frame that `review` gave, or the path of a sheet.")
        output = self._own_output(X)
        filled = sheets.read_sheet(table, self._model, output, as_choices(new))
        if filled.warning:
            warnings.warn(filled.warning, stacklevel=2)
        return self._adopt(with_answers(self._model, output, filled.answers, filled.origin))

    def checked_table(self) -> Any:
        """Each topic's corrected share, its interval, its precision and its recall."""
        return frames.checked_table(self._model)

    def add(self, new: Texts, name: str = "added texts", *, X: Texts | None = None) -> Self:
        """Adds later texts to its own, less any that it has. The topics stay as they are."""
        from tan_ntm_tf.apps.topics.review.adding import file_name, unseen_rows, with_file

        own, texts = self._own_output(X).documents, as_texts(new)
        if unseen := [texts[place] for place in unseen_rows([*zip(own)], [*zip(texts)])]:
            name = file_name(self._model.summary, str(name))
            model, self._documents = with_file(self._model, [*own, *unseen], name)
            self._adopt(model)
        return self

    def offered_topics(self) -> Any:
        """A data frame of the groups of added texts that fit no topic."""
        return frames.offer_table(self._model)

    def accept(
        self, topics: Choice | Iterable[Choice], *more: Choice, X: Texts | None = None
    ) -> Self:
        """Makes topics of those groups, by their numbers or names."""
        from tan_ntm_tf.apps.topics.review.offers import accepted

        model, self._documents = accepted(
            self._model, self._own_output(X), as_choices(topics, *more)
        )
        return self._adopt(model)

    def codebook(self) -> Any:
        """The topics as a data frame that `seeds` takes."""
        names, *rows = self._model.summary.codebook()
        return frames.as_frame(names, rows)

    def _required_output(self, documents: Texts | None) -> NetworkOutput:
        raise NotImplementedError

    def _own_output(self, documents: Texts | None) -> NetworkOutput:
        output, summary = self._required_output(documents), self._model.summary
        # A model of format 1 or 2 has no checksum.
        is_own = (
            self._model.has_rows(output)
            if summary.checksums
            else len(output.documents) == summary.documents
        )
        if not is_own:
            raise InputError(
                "These are not the model's own documents. Give as X those that it was fitted on, "
                "in their order, and then any that were added."
            )
        return output
