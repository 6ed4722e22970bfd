"""The report's tables as a workbook, with real numbers and Excel's own charts."""

import zipfile
from contextlib import suppress
from dataclasses import astuple
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from openpyxl import Workbook
from openpyxl.chart import BarChart, LineChart, Reference

from tan_ntm_tf.apps.topics.fitting.codes import NONE
from tan_ntm_tf.apps.topics.model.tone import TONES
from tan_ntm_tf.apps.topics.report.analysis import Analysis, CrossTable
from tan_ntm_tf.apps.topics.report.checks import checked_rows, status
from tan_ntm_tf.apps.topics.report.excerpts import best_excerpts, shortened
from tan_ntm_tf.apps.topics.report.findings import findings
from tan_ntm_tf.sheets.styled import add_note, add_table
from tan_ntm_tf.sheets.workbook import DAMAGE

CHARTED = 8  # topics, beyond which colours cannot be told apart
CODED_ROWS = 2_000
SHARE, COUNT = "0.0%", "#,##0"


def write_workbook(path: Path, analysis: Analysis) -> None:
    book = Workbook()
    _topics(book.active, analysis)
    _counts(book, analysis, "Findings", "By")
    if analysis.quoted:
        _mentions(book.create_sheet("Mentions"), analysis)
        _counts(book, analysis.counting(mentions=True), "Findings on mentions", "Mentions by")
    if analysis.model.summary.reviewed:
        _checked(book.create_sheet("Checked shares"), analysis.counting(mentions=True))
        # It opens there, or a reader would quote the unchecked counts of the first sheet.
        book.active.sheet_view.tabSelected = False
        book.active = book["Checked shares"]
    if np.any(analysis.row_topics.is_coded) and analysis.has_documents:
        _coded(book.create_sheet("Coded rows"), analysis)
    book.save(path)


def _counts(book: Any, analysis: Analysis, findings_title: str, by: str) -> None:
    """The sheets that there are for each way of counting."""
    rows = [[each.subject, each.sentence] for each in findings(analysis)[0]]
    add_table(book.create_sheet(findings_title), ["Topic", "Finding"], rows, [36, 120])
    tables = {"group": analysis.groups, "period": analysis.periods, "file": analysis.comparison}
    for title, table in tables.items():
        if table:
            _crossed(book.create_sheet(f"{by} {title}"), analysis, table, is_time=title == "period")
    if analysis.means and analysis.breakdowns.values:
        _values(book.create_sheet(f"{by} value"), analysis, analysis.breakdowns.values.title)


def has_quotes(path: Path) -> bool:
    with suppress(*DAMAGE), zipfile.ZipFile(path) as book:
        parts = (name for name in book.namelist() if name.endswith(("Strings.xml", "/sheet1.xml")))
        return any(b">Quote 1<" in book.read(name) for name in parts)
    return False


def _topics(sheet: Any, analysis: Analysis) -> None:
    has_documents = analysis.has_documents
    row_topics, unit = analysis.row_topics, f"{analysis.unit.title()}s"
    excerpts = best_excerpts(analysis) if has_documents else {}
    rows: list[list[Any]] = []
    for column in analysis.order:
        topic, best = (
            analysis.model.topics[column],
            analysis.best_rows[column] if has_documents else [],
        )
        quotes = ["".join(text for text, _ in excerpts[row]).strip() for row in best]
        size = int(row_topics.sizes[column]), float(row_topics.shares[column])
        rows.append([topic.topic, topic.name, *size, ", ".join(topic.words), *quotes])
    rest = analysis.without_topic
    rows.append([None, "No topic", rest, rest / max(1, int(row_topics.is_counted.sum()))])
    header = ["Topic", "Name", unit, "Share", "Words"]
    if has_documents:
        header += ["Quote 1", "Quote 2", "Quote 3"]
    sheet.title = "Topics"
    add_table(sheet, header, rows, [7, 32, 12, 8, 40, 70, 70, 70], {3: COUNT, 4: SHARE})
    sheet.freeze_panes = "C2"
    add_note(sheet, status(analysis))
    _left_out(sheet, analysis.documents - int(analysis.is_counted.sum()), "no text to go by")
    _bars(sheet, f"Share of the {unit.lower()}, {_how(analysis)}", 2, 4, len(rows), "0%")


def _mentions(sheet: Any, analysis: Analysis) -> None:
    counting, quoted, unit = analysis.counting(mentions=True), analysis.quoted, analysis.unit
    assert quoted
    rows: list[list[Any]] = []
    for column in counting.order:
        topic, tones = analysis.model.topics[column], quoted.tones(column)
        size = int(counting.sizes[column]), float(counting.shares[column])
        texts = topic.definition, analysis.typical_sentences[column]
        rows.append([topic.topic, topic.name, *size, *map(tones.get, TONES), *texts])
    sizes = f"{unit.title()}s that mention it", "Share"
    tones_header = ["Of them, praise", "Of them, complaint", "Of them, neither"]
    header = ["Topic", "Name", *sizes, *tones_header, "Definition", "Typical sentence"]
    formats = {3: COUNT} | dict.fromkeys(range(4, 8), SHARE)
    add_table(sheet, header, rows, [7, 32, 14, 8, 11, 11, 11, 30, 70], formats)
    sheet.freeze_panes = "C2"
    add_note(sheet, status(counting))
    if quoted.note or quoted.is_sample:
        add_note(sheet, quoted.note or "The tones of the larger topics are from a random sample.")
    _bars(sheet, f"Share of the {unit}s that mention it", 2, 4, len(rows), "0%")


def _checked(sheet: Any, analysis: Analysis) -> None:
    header = ["Topic", "Name", "The model's share", "Corrected share", "95% from", "95% to"]
    header += ["Precision", "Recall", "Rows reviewed", "More rows to halve the interval"]
    rows = [[*astuple(own)[1:]] for own in checked_rows(analysis)]
    formats = dict.fromkeys(range(3, 9), SHARE) | {9: COUNT, 10: COUNT}
    add_table(sheet, header, rows, [7, 32, *[12] * 8], formats)
    add_note(sheet, status(analysis))


def _coded(sheet: Any, analysis: Analysis) -> None:
    coding, topics = analysis.model.coding(analysis.output), analysis.model.topics
    rows = [
        [
            int(analysis.numbers[row]) + 1,
            analysis.ids[row] if analysis.ids else None,
            shortened(analysis.output.documents[row], 300),
            "; ".join(topics[column].name_in_a_list for column in columns) or NONE,
        ]
        for row, columns in islice(coding.columns().items(), CODED_ROWS)
    ]
    add_table(sheet, ["Row", "Id", "Text", "Your codes"], rows, [8, 14, 90, 40])
    if len(coding.rows) > CODED_ROWS:
        add_note(sheet, f"These are the first {CODED_ROWS:,}. The labelled table has them all.")


def _how(analysis: Analysis) -> str:
    return "by mentions" if analysis.of_mentions else "by top topic"


def _crossed(sheet: Any, analysis: Analysis, table: CrossTable, is_time: bool) -> None:
    """A row for each part: first the shares, which the chart shows, and below it the counts."""
    order, unit = analysis.order, f"{analysis.unit.title()}s"
    names, parts = [analysis.model.topics[column].name for column in order], len(table.labels)
    counts = [
        [*own, other]
        for own, other in zip(table.counts[order].T.tolist(), table.without.tolist(), strict=True)
    ]
    rows = [*zip(table.labels, table.sizes.tolist(), counts, strict=True)]
    header, widths = [table.title, unit, *names, "No topic"], [24, 12, *[16] * (len(names) + 1)]
    of_parts = np.vstack([table.shares[order], table.without / np.maximum(table.sizes, 1)]).T
    shares = [
        [label, size, *(own.tolist() if size else [None] * len(own))]
        for (label, size, _), own in zip(rows, of_parts, strict=True)
    ]
    add_table(
        sheet, header, shares, widths, {2: COUNT} | dict.fromkeys(range(3, len(header) + 1), SHARE)
    )
    sheet.append([])
    formats = dict.fromkeys(range(2, len(header) + 1), COUNT)
    add_table(
        sheet,
        [f"{table.title} (counts)", *header[1:]],
        [[a, b, *own] for a, b, own in rows],
        widths,
        formats,
    )
    _left_out(sheet, table.left_out, "no date, or one far from all others")
    if table is analysis.comparison and analysis.doubt_of_comparison:
        add_note(sheet, analysis.doubt_of_comparison)

    chart = LineChart() if is_time else BarChart(grouping="stacked", overlap=100)
    if analysis.of_mentions and not is_time:  # their shares do not add up
        chart = BarChart()
    shown = min(CHARTED, len(names))
    chart.add_data(Reference(sheet, 3, 1, 2 + shown, 1 + parts), titles_from_data=True)
    chart.set_categories(Reference(sheet, 1, 2, 1, 1 + parts))
    for series in chart.series if is_time else ():
        series.smooth = False
    _place(sheet, chart, f"Shares of the {shown} largest topics, {_how(analysis)}", "0%", 12)


def _values(sheet: Any, analysis: Analysis, title: str) -> None:
    header = [
        "Topic",
        "Documents",
        f"Mean {title}",
        "95% from",
        "95% to",
        "Effect on the mean of all",
    ]
    rows = [[analysis.model.topics[column].name, *numbers] for column, *numbers in analysis.means]
    add_table(
        sheet, header, rows, [32, *[14] * 5], {2: COUNT} | dict.fromkeys(range(3, 7), "0.00#")
    )
    _left_out(sheet, analysis.without_value, "no value")
    _bars(sheet, f"Effect on the mean of all, {_how(analysis)}", 1, 6, len(rows), "General")


def _left_out(sheet: Any, count: int, cause: str) -> None:
    if count:
        noun = "document" if count == 1 else "documents"
        add_note(sheet, f"This leaves out {count:,} {noun} with {cause}.")


def _bars(sheet: Any, title: str, names: int, values: int, rows: int, form: str) -> None:
    chart = BarChart(barDir="bar", varyColors=False)
    chart.add_data(Reference(sheet, values, 1, values, 1 + rows), titles_from_data=True)
    chart.set_categories(Reference(sheet, names, 2, names, 1 + rows))
    chart.x_axis.scaling.orientation, chart.x_axis.tickLblPos = "maxMin", "low"
    chart.legend, chart.series[0].invertIfNegative = None, False
    _place(sheet, chart, title, form, 4 + 0.6 * rows)


def _place(sheet: Any, chart: Any, title: str, form: str, height: float) -> None:
    chart.title, chart.width, chart.height = title, 24, height
    chart.title.overlay = chart.x_axis.delete = chart.y_axis.delete = False
    chart.y_axis.number_format = form
    sheet.add_chart(chart, f"A{sheet.max_row + 2}")
