"""The commands that apply a saved topic model to texts."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from tan_ntm_tf.apps.checks import as_texts
from tan_ntm_tf.apps.outputs import Output
from tan_ntm_tf.apps.topics.model.summary import ReportColumns
from tan_ntm_tf.apps.topics.storage.folder import TOPIC_FOLDER
from tan_ntm_tf.cli import options, shell
from tan_ntm_tf.cli.mentions import claim_mentions, write_mentions
from tan_ntm_tf.cli.revising import load
from tan_ntm_tf.cli.shell import Input
from tan_ntm_tf.devices import start_keras
from tan_ntm_tf.errors import TanNtmError, printable, say, warn
from tan_ntm_tf.sheets.documents import Documents
from tan_ntm_tf.sheets.filters import rows_where
from tan_ntm_tf.sheets.write import require_writable
from tan_ntm_tf.text.entities import unescape

if TYPE_CHECKING:
    from tan_ntm_tf.apps.topics.model.fitted import Fitted


def explain(
    model: options.Folder,
    text: Annotated[str, Argument(metavar="TEXT", help="One document, in quotation marks.")],
) -> None:
    """Show one text's topics, and the words behind them."""

    from rich.console import Console
    from rich.text import Text

    fitted, (text,) = load(model), as_texts([text])
    explanation = fitted.explain(text)
    if explanation.name is None:
        print("No topic: the model knows no word of this text.")
        return
    if not explanation.fits:
        is_dropped = fitted.read([text]).choices[0] < 0
        cause = (
            "this text's topic was dropped"
            if is_dropped
            else "this text is unlike the model's documents"
        )
        print(f"No topic: {cause}. The nearest is this one.")
    print(
        printable(f"Topic {explanation.topic}: {explanation.name} ({explanation.proportion:.0%})")
    )

    coloured = Text()
    for piece, strength in explanation.pieces():
        amber = f"black on rgb(255,{240 - round(70 * strength)},{200 - round(200 * strength)})"
        lines = re.sub(r"[^\S\n]", " ", unescape(piece)).split("\n")
        coloured.append("\n".join(map(printable, lines)), amber if strength else "")
    print()
    Console(soft_wrap=True).print(coloured)
    words = (
        f"{' '.join(unescape(w.word).split())} {w.weight:.0%}" for w in explanation.most_attended(8)
    )
    print("\n" + printable(f"Attention: {', '.join(words)}"))
    if fitted.mention_table:
        _print_mentions(fitted, text)


def _print_mentions(model: "Fitted", text: str) -> None:
    from tan_ntm_tf.apps.topics.model.tone import judge_or_note
    from tan_ntm_tf.apps.topics.report.mentions_table import Mentions

    judge, mentions = judge_or_note(model.summary)[0], Mentions()
    mentions.add(model.read([text]))
    print("\nMentions:" if len(mentions) else "\nIt mentions no topic.")
    for _, _, topic, name, chance, clause, tone in mentions.rows(model, [text], [], judge):
        verdict = f"{chance:.0%}, {tone}" if tone else f"{chance:.0%}"
        quote = " ".join(unescape(str(clause)).split())
        print(printable(f"{topic:5}  {name} ({verdict}): “{quote}”"))


def transform(
    model: options.Folder,
    source: options.Source,
    out: options.OutTable,
    mentions: options.Mentions = None,
    tone: Annotated[
        bool | None,
        Option(
            "--tone/--no-tone",
            help="Judge whether each mention is praise or a complaint. Default: as in the fit.",
        ),
    ] = None,
    text_column: options.TextColumns = None,
    id_column: options.IdColumn = None,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Write the input's rows with their topics added."""
    from tan_ntm_tf.apps.topics.report.labelled_table import say_tally, write_labelled
    from tan_ntm_tf.apps.topics.report.mentions_table import Mentions

    summary = TOPIC_FOLDER.summary(model)
    remembered = summary.text_columns
    output = shell.claim_table(out, "transform", overwrite, source)
    mentions_output = claim_mentions(mentions, overwrite, source, out)
    given = Input(source, text_column, sheet, encoding, id_column)
    table = given.table(remembered)
    if not id_column and summary.report_columns.id_column in table.columns:
        given = replace(given, id_column=summary.report_columns.id_column)
    documents = given.documents(table, remembered)
    require_writable(out, table)
    fitted, found = load(model, with_corrections=True), Mentions()
    chunks = fitted.read_in_chunks(documents.each_text, len(table.rows))
    if mentions_output:
        fitted.require_mentions()
        chunks = map(found.add, chunks)
    with shell.writing(output) as draft:
        say_tally(fitted, write_labelled(draft, fitted, table, chunks))
    if mentions_output:
        write_mentions(mentions_output, fitted, documents, found, tone)


def report(
    model: options.Folder,
    source: options.Source,
    out: Annotated[Path, Option(metavar="FILE", help="The .html file to write.")],
    group_by: options.GroupBy = None,
    date_column: options.DateColumn = None,
    date_format: options.DateFormat = None,
    value_column: options.ValueColumn = None,
    compare: Annotated[
        Path | None, Option(metavar="OLD", help="An earlier file to compare with.")
    ] = None,
    where: Annotated[
        list[str] | None,
        Option(
            metavar="COLUMN=VALUE",
            help="Report only on the rows that have this value. You can repeat this.",
        ),
    ] = None,
    with_documents: Annotated[
        bool | None,
        Option(
            "--with-documents/--no-documents",
            help="Include the texts and their ids in the report and its workbook. Default: as in "
            "the fit.",
        ),
    ] = None,
    text_column: options.TextColumns = None,
    id_column: options.IdColumn = None,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Write a report on the topics in a file.

    The report is one HTML file, with summary.xlsx beside it.
    It uses the columns that `fit` was given, unless you name others.
    """
    import numpy as np

    from tan_ntm_tf.apps.topics.report.analysis import Analysis
    from tan_ntm_tf.apps.topics.report.breakdowns import Breakdowns
    from tan_ntm_tf.apps.topics.report.labelled_table import say_tally
    from tan_ntm_tf.apps.topics.storage.report_files import ReportFiles

    summary = TOPIC_FOLDER.summary(model)
    remembered, known = summary.text_columns, summary.report_columns
    has_documents = summary.report_has_documents if with_documents is None else with_documents
    files = ReportFiles.claim(out, overwrite, has_documents)
    for path in filter(None, (source, compare)):
        shell.require_distinct(files.page.path, path)
        shell.require_distinct(files.workbook.path, path)
    table = Input(source, text_column, sheet, encoding).table(remembered).loaded()
    id_column = id_column or next((name for name in table.columns if name == known.id_column), None)
    documents = Input(source, text_column, id_column=id_column).documents(table, remembered)
    columns = ReportColumns(id_column, group_by, date_column, date_format, value_column)
    chosen, breakdowns = rows_where(table, where or ()), Breakdowns.read(table, columns, known)
    old = None
    if compare:  # it is read alike if it is of the same kind
        alike = (sheet, encoding) if compare.suffix == source.suffix else (None, None)
        old = Input(compare, None, *alike).documents(None, documents.text_columns)
    fitted = load(model, with_corrections=True)

    def analysed(own: Documents, parts: Breakdowns, rows: Sequence[int] | None) -> Analysis:
        output = fitted.run(own.texts, verbose=True)
        whole = Analysis(fitted, output, own.table.name, own.given_ids, parts)
        if rows is None:
            return whole
        # A value may be a person's name.
        shown = [
            each if has_documents else f"{each.partition('=')[0]} is limited"
            for each in where or ()
        ]
        return whole.select(np.array(rows), f"{own.table.name} where {', '.join(shown)}")

    analysis = analysed(documents, breakdowns, chosen)
    say_tally(fitted, fitted.topics_of(analysis.output).tally)
    if old:
        parts = Breakdowns.read(old.table, ReportColumns(), breakdowns.columns_in(old.table))
        analysis = replace(
            analysis, earlier=analysed(old, parts, rows_where(old.table, where or ()))
        )
    for given, own in ((source, analysis), (compare, analysis.earlier)):
        if own and not own.is_counted.any():
            raise TanNtmError(f"{given} has no text to report on. Check its text column.")
    if analysis.doubt_of_comparison:
        warn(analysis.doubt_of_comparison)
    files.write(analysis if has_documents else analysis.without_documents(), model)
    say(f"Wrote {files.page.path} and {files.workbook.path}")


def export(
    model: options.Folder,
    out: Annotated[Path, Option(metavar="DIR", help="The folder to write.")],
    overwrite: options.Overwrite = False,
) -> None:
    """Write a SavedModel for TensorFlow Serving."""
    fitted = load(model)
    start_keras()
    from tan_ntm_tf.apps.topics.export import export as write_saved_model

    write_saved_model(fitted, Output(out, "export", overwrite))
    say(f"Wrote {out}")
