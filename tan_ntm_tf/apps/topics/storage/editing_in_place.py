"""Editing a saved model, and bringing the table and the report in its folder up to date.

Those are rebuilt from exactly the rows that were fitted, or the edit is refused.
"""

import shutil
from collections.abc import Callable
from contextlib import suppress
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
    has_corrections,
    read_labelled,
    write_labelled,
)
from tan_ntm_tf.apps.topics.report.workbook import write_workbook
from tan_ntm_tf.apps.topics.storage import companions
from tan_ntm_tf.apps.topics.storage.companions import LABELLED, REPORT, WORKBOOK, Writers
from tan_ntm_tf.apps.topics.storage.folder import TOPIC_FOLDER
from tan_ntm_tf.errors import TanNtmError, say, warn
from tan_ntm_tf.sheets.documents import Documents
from tan_ntm_tf.sheets.table import Table

Rows = tuple[Documents, ReportColumns]


def analysis_of(
    model: Fitted, documents: Documents, output: NetworkOutput, breakdowns: Breakdowns, folder: Path
) -> Analysis:
    title = model.summary.source or folder.resolve().name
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
            path, model, documents.table, [model.edited_topics.read(output)], delimiter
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

    @cached_property
    def output(self) -> NetworkOutput | None:
        return self.model.run(self._rows[0].texts) if self._rows else None

    @property
    def evidence(self) -> NetworkOutput | None:
        """What an edit is learned from. A folder with nothing to rebuild may take any documents."""
        if self._given and not self._rows:
            return self.model.run(self._given.texts)
        return self.output

    def save(self, edited: Fitted, overwrite: bool = False) -> list[str]:
        """Gives the names of the files that it wrote anew."""
        TOPIC_FOLDER.require_writable(self.folder, overwrite)
        theirs, fresh = companions.users_own(self.folder), self._writers(edited)
        listed = manifest_or_nothing(self.folder).get("companions", {})
        unlike = {name for name, now in self._checksums.items() if now != listed.get(name)}
        if self._table and (LABELLED not in theirs or not self._is_corrected(self._table)):
            unlike.discard(LABELLED)
        elif self._table and not overwrite:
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
                f"Give {self._source} to `tan-ntm topics` as --documents, or move that table out "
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
        return f"the fitted file ({name})" if name else "the fitted file"

    def _writers(self, edited: Fitted) -> dict[str, Callable[[Path], object]]:
        """A report that has no documents never gains them."""
        if not (self._rows and self.output):
            return {}
        (documents, columns), summary = self._rows, edited.summary
        has_documents = summary.report_has_documents and not lacks_documents(self.folder / REPORT)
        breakdowns = Breakdowns.read(documents.table, ReportColumns(), columns)
        delimiter = self._table.delimiter if self._table else ","  # as the user saved it
        analysis = analysis_of(edited, documents, self.output, breakdowns, self.folder)
        found = writers(analysis, documents, self.folder, has_documents, delimiter)
        return {name: found[name] for name in found if self._table or name in self._checksums}

    def _is_corrected(self, table: Table) -> bool:
        assert self.output
        return has_corrections(table, self.model, self.model.edited_topics.read(self.output))

    def _leave_table(self, edited: Fitted) -> None:
        """Its numbers stay right if only the names change."""
        cause = f"{self.folder / LABELLED} has your corrections or notes in its topics' columns"
        before, after = ([t.without_names() for t in m.topics] for m in (self.model, edited))
        if before != after:
            raise TanNtmError(
                f"{cause}, so nothing was changed. Move them to a column of your own, or give "
                "--overwrite (in Python, overwrite=True), which keeps a copy."
            )
        warn(f"{cause}, so it keeps the old names.")
