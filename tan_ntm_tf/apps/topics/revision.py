"""Editing a saved model, and bringing the table and the report in its folder up to date."""

import shutil
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

from tan_ntm_tf.apps.saved import Saved, manifest_or_nothing
from tan_ntm_tf.apps.topics import companions
from tan_ntm_tf.apps.topics.companions import LABELLED, REPORT, WORKBOOK, Writers
from tan_ntm_tf.apps.topics.folder import TOPIC_FOLDER
from tan_ntm_tf.apps.topics.labelled import TOP, has_corrections, without_labels, write_labelled
from tan_ntm_tf.apps.topics.model import Fitted
from tan_ntm_tf.apps.topics.reading import Scan
from tan_ntm_tf.apps.topics.report import Analysis, Breakdowns, render, write_workbook
from tan_ntm_tf.apps.topics.report.html_page import lacks_documents
from tan_ntm_tf.apps.topics.summary import ReportColumns, TopicSummary
from tan_ntm_tf.errors import TanNtmError, warn
from tan_ntm_tf.sheets.documents import Documents, find_documents
from tan_ntm_tf.sheets.read import open_table
from tan_ntm_tf.sheets.table import Table


def writers(
    model: Fitted,
    documents: Documents,
    scan: Scan,
    breakdowns: Breakdowns,
    folder: Path,
    has_documents: bool,
) -> Writers:
    name = folder.resolve().name
    analysis = Analysis(model, scan, model.summary.source or name, documents.ids, breakdowns)
    return {
        LABELLED: lambda path: write_labelled(
            path, model, documents.table, [model.view.read(scan)]
        ),
        REPORT: lambda path: path.write_bytes(render(analysis, has_documents, name)),
        WORKBOOK: lambda path: write_workbook(path, analysis, has_documents),
    }


class Revision:
    """`model` is the one that is `saved`. The folder's table supplies its documents."""

    def __init__(
        self, saved: Saved[TopicSummary], model: Fitted, given: Documents | None = None
    ) -> None:
        self.saved, self.model, self.folder = saved, model, saved.folder
        self._checksums = companions.checksums(self.folder)
        self._own = self._read_documents()
        self._given, self._documents = given, self._own or given

    @cached_property
    def scan(self) -> Scan | None:
        return self.model.scan(self._documents.texts) if self._documents else None

    @property
    def evidence(self) -> Scan | None:
        """What an edit is learned from: the documents that were given, or else the folder's."""
        return self.model.scan(self._given.texts) if self._given and self._own else self.scan

    def save(self, edited: Fitted, overwrite: bool = False) -> list[str]:
        """Gives the names of the files that it wrote anew."""
        TOPIC_FOLDER.require_writable(self.folder, overwrite)
        theirs, fresh = companions.users_own(self.folder), self._writers(edited)
        listed = manifest_or_nothing(self.folder).get("companions", {})
        unlike = {name for name, now in self._checksums.items() if now != listed.get(name)}
        if LABELLED not in theirs or not self._is_corrected():
            unlike.discard(LABELLED)
        elif not (overwrite and LABELLED in fresh):
            self._leave_table(edited, overwrite)
            fresh.pop(LABELLED, None)
        for name in self._checksums.keys() - fresh.keys() - {LABELLED}:
            warn(f"{name} still has the old topics. Write it again with `tan-ntm report`.")
        for name in sorted(unlike & fresh.keys()):
            copy = f"earlier-{self._checksums[name][:6]}-{name}"
            shutil.copy2(self.folder / name, self.folder / copy)
            warn(f"{name} was not as the model left it, so it is kept as {copy}.")

        kept = {name: partial(shutil.copyfile, self.folder / name) for name in self._checksums}
        still_theirs = {name for name in theirs if name == LABELLED or name not in fresh}
        TOPIC_FOLDER.update(self.saved, edited, {**kept, **fresh}, still_theirs, self._checksums)
        return [*fresh]

    def _writers(self, edited: Fitted) -> dict[str, Callable[[Path], object]]:
        """A report that has no documents never gains them."""
        if not (self._documents and self.scan):
            return {}
        summary = edited.summary
        has_documents = summary.report_has_documents and not lacks_documents(self.folder / REPORT)
        known, table = summary.report_columns, self._documents.table
        breakdowns = Breakdowns.read(table, ReportColumns(), known, has_documents)
        found = writers(edited, self._documents, self.scan, breakdowns, self.folder, has_documents)
        return {n: found[n] for n in found if self._own or n in self._checksums.keys() - {LABELLED}}

    @cached_property
    def _table(self) -> Table | None:
        expected = [*self.model.summary.text_columns, TOP]
        try:
            return open_table(self.folder / LABELLED, expected=expected).loaded()
        except TanNtmError:
            return None

    def _read_documents(self) -> Documents | None:
        if self._table is None:
            return None
        summary, table = self.model.summary, without_labels(self._table, self.model)
        if summary.report_columns.delimiter == ";":  # its cells are as the input had them
            table = replace(table, delimiter=";")
        named = summary.report_columns.id_column
        try:
            return find_documents(
                table, (), named if named in table.columns else None, summary.text_columns
            )
        except TanNtmError:
            return None

    def _is_corrected(self) -> bool:
        if self._table is None or self._own is None or self.scan is None:
            return True
        return has_corrections(self._table, self.model, self.model.view.read(self.scan))

    def _leave_table(self, edited: Fitted, overwrite: bool) -> None:
        """Its numbers stay right if only the names change."""
        path = self.folder / LABELLED
        before, after = ([replace(t, name="") for t in m.topics] for m in (self.model, edited))
        if before != after and not overwrite:
            raise TanNtmError(
                f"{path} may hold your corrections to its topics, so nothing was changed. Copy it "
                "elsewhere, then give --overwrite (in Python, overwrite=True)."
            )
        warn(f"{path} may hold your corrections, so it keeps the old topics.")
