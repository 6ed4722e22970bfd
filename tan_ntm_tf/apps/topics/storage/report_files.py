"""Where a report goes: its page, and the workbook beside it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from tan_ntm_tf.apps.outputs import Output
from tan_ntm_tf.apps.topics.report.analysis import Analysis
from tan_ntm_tf.apps.topics.report.html_page import render
from tan_ntm_tf.apps.topics.report.workbook import has_quotes, write_workbook
from tan_ntm_tf.apps.topics.storage.companions import REPORT, WORKBOOK, as_output
from tan_ntm_tf.errors import TanNtmError, warn


@dataclass(frozen=True)
class ReportFiles:
    page: Output
    workbook: Output

    @classmethod
    def claim(cls, path: Path, overwrite: bool, has_documents: bool = True) -> Self:
        """If `summary.xlsx` is another report's or the user's, the page's name goes before it."""
        if path.suffix.lower() not in (".html", ".htm") or path.is_dir():
            raise TanNtmError(f"A browser would not open {path}. End its name in .html.")
        workbook = _workbook_of(path, overwrite)
        is_foreign = workbook.path.exists() and not workbook.is_untouched()
        if is_foreign and not has_documents and path.exists() and has_quotes(workbook.path):
            # This page's earlier workbook must go even if it was edited, unless it is another's.
            pages = (page for page in path.parent.glob("*.htm*") if page != path)
            is_foreign = any(_workbook_of(page).is_untouched() for page in pages)
        own = Output(path.with_name(f"{path.stem}-{WORKBOOK}"), workbook.command, overwrite)
        if own.path.exists() or is_foreign:
            workbook = own
        files = cls(as_output(path, "report", overwrite), workbook)
        files.page.require_replaceable()
        files.workbook.require_replaceable()
        return files

    def write(self, analysis: Analysis, folder: Path = Path("MODEL")) -> None:
        with self.page.writing() as page, self.workbook.writing() as workbook:
            page.write_bytes(render(analysis, folder))
            write_workbook(workbook, analysis)
        if not analysis.has_documents:
            warn_of_quotes(self.page.path.parent)


def warn_of_quotes(folder: Path) -> None:
    """Other reports' workbooks are not ours to remove, and may be passed on by mistake."""
    for path in filter(has_quotes, sorted(folder.glob(f"*{WORKBOOK}"))):
        warn(f"{path} is of another report, and quotes documents. Do not pass it on with this one.")


def _workbook_of(page: Path, overwrite: bool = False) -> Output:
    command = "report" if page.name == REPORT else f"report --out {page.name}"
    return as_output(page.with_name(WORKBOOK), command, overwrite)
