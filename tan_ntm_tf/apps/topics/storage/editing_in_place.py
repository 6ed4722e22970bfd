"""Editing a saved model, and bringing the table and the report in its folder up to date.

Those are rebuilt from exactly the rows that were fitted, or the edit is refused.
"""

import shutil
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

from tan_ntm_tf.apps.saved import Saved, manifest_or_nothing
from tan_ntm_tf.apps.topics.model.fitted import Fitted
from tan_ntm_tf.apps.topics.model.fitted_rows import NotFittedRowsError, fitted_documents
from tan_ntm_tf.apps.topics.model.results import NetworkOutput
from tan_ntm_tf.apps.topics.model.summary import ReportColumns, TopicSummary
from tan_ntm_tf.apps.topics.report.analysis import Analysis
from tan_ntm_tf.apps.topics.report.breakdowns import Breakdowns
from tan_ntm_tf.apps.topics.report.html_page import lacks_documents, render
from tan_ntm_tf.apps.topics.report.labelled_table import (
    TOP,
    as_it_was_given,
    read_labelled,
    typed_cells,
    write_labelled,
)
from tan_ntm_tf.apps.topics.report.workbook import write_workbook
from tan_ntm_tf.apps.topics.storage import companions
from tan_ntm_tf.apps.topics.storage.companions import LABELLED, REPORT, WORKBOOK, Writers
from tan_ntm_tf.apps.topics.storage.corrections import Typed, corrections, obstacle
from tan_ntm_tf.apps.topics.storage.folder import TOPIC_FOLDER
from tan_ntm_tf.errors import TanNtmError, plural, say, warn
from tan_ntm_tf.sheets.documents import Documents
from tan_ntm_tf.sheets.table import Table

Rows = tuple[Documents, ReportColumns]


def analysis_of(
    model: Fitted, documents: Documents, output: NetworkOutput, breakdowns: Breakdowns, folder: Path
) -> Analysis:
    title, added = model.summary.source or folder.resolve().name, len(model.summary.files) - 1
    title += f" and {plural(added, 'added file')}" if added else ""
    return Analysis(model, output, title, documents.given_ids, breakdowns)


def writers(
    analysis: Analysis,
    documents: Documents,
    folder: Path,
    has_documents: bool,
    delimiter: str = ",",
) -> Writers:
    model, output = analysis.model, analysis.output
    shown = analysis if has_documents else analysis.without_documents()
    return {
        LABELLED: lambda path: write_labelled(
            path, model, documents.table, [model.topics_of(output)], delimiter
        ),
        REPORT: lambda path: path.write_bytes(render(shown, folder)),
        WORKBOOK: lambda path: write_workbook(path, shown),
    }


class Revision:
    """`model` is the one that is `saved`. The folder's table, or else `given`, has its rows."""

    def __init__(
        self, saved: Saved[TopicSummary], model: Fitted, given: Documents | None = None
    ) -> None:
        self.saved, self.model, self.folder = saved, model, saved.folder
        self._checksums = companions.checksums(self.folder)
        self._given = given
        self._table: Table | None = None  # the folder's, if the rows come from it
        self._rows = self._find_rows()
        self.analysis: Analysis | None = None  # of the report that it saved
        self._grown: tuple[Rows, NetworkOutput] | None = None
        self._is_taken, self.obstacle = False, ""  # of what is typed in that table

    @cached_property
    def output(self) -> NetworkOutput | None:
        return self.model.run(self._rows[0].texts) if self._rows else None

    @property
    def evidence(self) -> NetworkOutput | None:
        """What an edit is learned from. A folder with nothing to rebuild may take any documents."""
        if self._given and not self._rows:
            return self.model.run(self._given.texts)
        return self.output

    @property
    def rows(self) -> Rows:
        if not self._rows:
            raise TanNtmError(
                f"{self.folder} has no {LABELLED}, and so no texts. Give {self._source} as "
                "--documents."
            )
        return self._rows

    @property
    def own_output(self) -> NetworkOutput:
        assert self.rows
        assert self.output
        return self.output

    def corrected(self, onto: Fitted | None = None) -> Fitted:
        """With the corrections in the folder's table as codes, but for any `obstacle`.

        The model does not learn from them here, so that an edit changes no other row.
        """
        model = onto or self.model
        if self._is_taken or not self._typed:
            return model
        found, good = self.model.topics_of(self.own_output), {}
        verdicts: dict[tuple[tuple[str, str], ...], str] = {}
        for row, cells in self._typed.items():
            if (typed := tuple(cells.items())) not in verdicts:
                verdicts[typed] = obstacle({row: cells}, self.model, found, model.summary)
            if not verdicts[typed]:
                good[row] = cells
        self.obstacle = next(filter(None, verdicts.values()), "")
        return self._taking(good, model, learns=False) if good else model

    def with_table(self, table: Table, new: Collection[str]) -> Fitted:
        """It takes and learns the corrections in its table, or in a copy of that."""
        if self._table and table.source.samefile(self._table.source):
            return self._taking(self._typed, self.model, learns=True, new=new)
        try:
            fitted_documents(as_it_was_given(table, self.model), self.model.summary)
        except NotFittedRowsError as error:
            raise TanNtmError(
                f"{table.source} does not have the model's rows: {error}. Nothing was changed."
            ) from error
        return self._taking(self._typed_in(table), self.corrected(), learns=True, new=new)

    def extend(self, rows: Rows, output: NetworkOutput) -> None:
        """With an added file's."""
        self._grown = rows, output

    def save(self, edited: Fitted, overwrite: bool = False) -> list[str]:
        """Gives the names of the files that it wrote anew."""
        TOPIC_FOLDER.require_writable(self.folder, overwrite)
        theirs, fresh = companions.users_own(self.folder), self._writers(edited)
        listed = manifest_or_nothing(self.folder).get("companions", {})
        unlike = {name for name, now in self._checksums.items() if now != listed.get(name)}
        loses_rows = LABELLED in theirs and edited.summary.documents < self.model.summary.documents
        if self._table and not (self._typed or loses_rows):
            unlike.discard(LABELLED)
        elif self._typed and not (self._is_taken or overwrite):
            self._leave_table(edited)
            del fresh[LABELLED]
        for name in self._checksums.keys() - fresh.keys() - {LABELLED}:
            warn(f"{name} still has the old topics. Write it again with `tan-ntm report`.")
        for name in sorted(unlike & fresh.keys()):
            copy = f"earlier-{self._checksums[name][:6]}-{name}"
            shutil.copy2(self.folder / name, self.folder / copy)
            warn(
                f"{name} was not as the model left it, so it is kept as {copy}. Delete that too "
                "before you share the folder."
            )

        kept = {name: partial(shutil.copyfile, self.folder / name) for name in self._checksums}
        still_theirs = {name for name in theirs if name == LABELLED or name not in fresh}
        TOPIC_FOLDER.update(self.saved, edited, {**kept, **fresh}, still_theirs, self._checksums)
        return [*fresh]

    def _find_rows(self) -> Rows | None:
        given = self._given_rows(self._given.table) if self._given else None
        if LABELLED not in self._checksums:
            return given
        path = self.folder / LABELLED
        try:
            table = read_labelled(path)
            rows = fitted_documents(as_it_was_given(table, self.model), self.model.summary)
        except (NotFittedRowsError, TanNtmError) as error:
            if given:
                return given
            cause = error if isinstance(error, NotFittedRowsError) else "it cannot be read"
            raise TanNtmError(
                f"{path} no longer has the rows that were fitted: {cause}. Nothing was changed. "
                "To keep any corrections in it, undo the sorting or save it as UTF-8. Otherwise "
                f"give {self._source} to `tan-ntm topics` as --documents, or move that table out "
                "of the folder."
            ) from error
        self._table = table
        return rows

    def _given_rows(self, table: Table) -> Rows | None:
        with suppress(NotFittedRowsError):  # it may be a copy of the folder's table
            if TOP in table.columns:
                return fitted_documents(as_it_was_given(table, self.model), self.model.summary)
        try:
            return fitted_documents(table, self.model.summary)
        except NotFittedRowsError as error:
            if self._checksums:
                raise TanNtmError(
                    f"{table.source} does not have the rows that were fitted: {error}. Nothing "
                    f"was changed. Give {self._source} as it was then, with any --sheet "
                    "or --encoding that the fit had."
                ) from error
        say("These are not the documents that were fitted, so they only guide this edit.")
        return None

    @property
    def _source(self) -> str:
        name = self.model.summary.source
        if len(self.model.summary.files) > 1:
            return f"a copy of {LABELLED} that has the added rows"
        return f"the fitted file ({name})" if name else "the fitted file"

    def _writers(self, edited: Fitted) -> dict[str, Callable[[Path], object]]:
        """A report that has no documents never gains them."""
        if not self._rows:
            return {}
        (documents, columns), summary = self._rows_of(edited), edited.summary
        has_documents = summary.report_has_documents and not lacks_documents(self.folder / REPORT)
        breakdowns = Breakdowns.read(documents.table, ReportColumns(), columns)
        delimiter = self._table.delimiter if self._table else ","  # as the user saved it
        analysis = analysis_of(edited, documents, self._output_of(edited), breakdowns, self.folder)
        self.analysis = analysis
        found = writers(analysis, documents, self.folder, has_documents, delimiter)
        are_wanted = self._table or self._grown  # only the table can keep an added file's rows
        return {name: found[name] for name in found if are_wanted or name in self._checksums}

    def _rows_of(self, edited: Fitted) -> Rows:
        """Undoing an added file takes its rows out again."""
        if self._grown:
            return self._grown[0]
        (documents, columns), count = self.rows, edited.summary.documents
        kept = [edit.file for edit in edited.summary.edits if edit.file]
        files = [edit.file for edit in self.model.summary.edits if edit.file]
        if kept != files[: len(kept)]:
            raise TanNtmError(
                f"{self.folder} has a table, which lacks the added texts. Save the model in "
                "another folder, or add the file with `tan-ntm add`."
            )
        if count == self.model.summary.documents:
            return documents, columns
        brought = [name for file in files[len(kept) :] for name in file.columns]
        return documents.first(count, without=brought), edited.summary.report_columns

    def _output_of(self, edited: Fitted) -> NetworkOutput:
        if self._grown:
            return self._grown[1]
        is_alike = edited.summary.accepted == self.model.summary.accepted  # which bring words
        if is_alike and edited.summary.documents == self.model.summary.documents:
            return self.own_output
        return edited.run(self._rows_of(edited)[0].texts)

    @cached_property
    def _typed(self) -> Typed:
        is_theirs = self._table and LABELLED in companions.users_own(self.folder)
        return self._typed_in(self._table) if self._table and is_theirs else {}

    def _typed_in(self, table: Table) -> Typed:
        return typed_cells(table, self.model, self.model.topics_of(self.own_output))

    def _taking(
        self, typed: Typed, model: Fitted, learns: bool, new: Collection[str] = ()
    ) -> Fitted:
        # scikit-learn is slow to import.
        from tan_ntm_tf.apps.topics.review.recording import with_answers

        shown, summary = self.model, model.summary
        answers = corrections(typed, shown, shown.topics_of(self.own_output), summary, new)
        self._is_taken |= typed == self._typed
        codes = {row: own for row, own in answers.codes.items() if row < summary.documents}
        answers = replace(answers, codes=codes)
        return with_answers(model, self._output_of(model), answers, "corrected", learns, True)

    def _leave_table(self, edited: Fitted) -> None:
        """Its numbers stay right if only the names change."""
        cause = f"{self.folder / LABELLED} has your corrections or notes in its topics' columns"
        before, after = ([t.without_names() for t in m.topics] for m in (self.model, edited))
        if before != after or len(edited.coded) != len(self.model.coded):
            raise TanNtmError(
                f"{cause}, so nothing was changed. {self.obstacle}. Mend that, move notes to a "
                "column of your own, or give --overwrite (in Python, overwrite=True), which keeps "
                "a copy."
            )
        warn(f"{cause}, so it keeps the old names.")
