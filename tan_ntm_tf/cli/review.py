"""The commands that take in people's codes, and next week's file."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from tan_ntm_tf.apps.topics.model.summary import TopicSummary
from tan_ntm_tf.apps.topics.storage.companions import LABELLED, REPORT, WORKBOOK
from tan_ntm_tf.cli import options, revising, shell
from tan_ntm_tf.cli.shell import Input
from tan_ntm_tf.cli.topics import print_checked, print_offers, print_topics
from tan_ntm_tf.errors import TanNtmError, printable, say, warn

if TYPE_CHECKING:
    from tan_ntm_tf.apps.topics.model.fitted import Fitted
    from tan_ntm_tf.apps.topics.storage.editing_in_place import Revision


def review(
    model: options.Folder,
    out: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write a sheet of rows for you to code, as .xlsx or .csv."),
    ] = None,
    rows: Annotated[
        int | None, Option(metavar="N", help="How many rows the sheet has. Default: 200.")
    ] = None,
    uncertain: Annotated[
        bool,
        Option(
            "--uncertain",
            help="Draw the rows that the model is least sure of. They teach it, but they are no "
            "random sample and so do not correct the shares.",
        ),
    ] = False,
    seed: Annotated[
        int, Option(metavar="N", help="The random seed. Another one draws other rows.")
    ] = 0,
    read: Annotated[
        Path | None,
        Option(metavar="FILE", help="Read the codes from a sheet that you have filled in."),
    ] = None,
    new: Annotated[
        list[str] | None,
        Option(
            metavar="NAME",
            help="Accept this code as a new topic, although it looks like a typo. You can repeat "
            "this.",
        ),
    ] = None,
    undo: Annotated[bool, Option("--undo", help="Reverse the last command's edits.")] = False,
    documents: options.OwnDocuments = None,
    encoding: options.Encoding = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Correct the shares with a sample that you code.

    Write a sheet with --out, fill in its column `codes`, and give it back with --read.
    The model also learns from your codes.
    """
    if bool(out) + bool(read) + undo != 1 or (not out and (rows is not None or uncertain)):
        raise TanNtmError(
            "Give --out FILE to draw a sheet, or --read FILE alone to take its codes."
        )
    source = Input(documents) if documents else None
    if out:
        _draw(model, source, out, 200 if rows is None else rows, uncertain, seed, overwrite)
        return
    revision = revising.revise(model, source)
    if read:
        after = _read(revision, read, new or (), encoding)
        revising.save(revision, after, overwrite)
    else:
        after = revising.undo(revision, overwrite)
    _print_outcome(after.summary)


def _draw(
    folder: Path,
    source: Input | None,
    out: Path,
    rows: int,
    uncertain: bool,
    seed: int,
    overwrite: bool,
) -> None:
    from tan_ntm_tf.apps.topics.review.sheet import draw
    from tan_ntm_tf.apps.topics.storage.review_sheet import HOW, write_sheet

    if out.resolve() in [(folder / name).resolve() for name in (LABELLED, WORKBOOK)]:
        raise TanNtmError(f"{out} belongs to the model. Give another --out.")
    output = shell.claim_table(out, "review", overwrite, source.path if source else folder)
    revision = revising.revise(folder, source)
    revision.model.require_mentions()
    model = revising.corrected(revision)
    drawn = draw(model, revision.own_output, rows, uncertain, seed)
    if not drawn:
        raise TanNtmError("Every row is coded, so there is none to draw.")
    say(f"Only {len(drawn):,} rows are left to code.", verbose=len(drawn) < rows)
    with shell.writing(output) as draft:
        write_sheet(draft, drawn, model.summary)
    say(f"{HOW} Then give the file to `tan-ntm review` as --read.")


def _read(revision: "Revision", path: Path, new: Sequence[str], encoding: str | None) -> "Fitted":
    from tan_ntm_tf.apps.topics.report.labelled_table import TOP
    from tan_ntm_tf.apps.topics.review.recording import with_answers
    from tan_ntm_tf.apps.topics.review.sheet import PLACE, read_sheet
    from tan_ntm_tf.apps.topics.storage.review_sheet import open_sheet

    revision.model.require_mentions()
    table, output = open_sheet(path, None, encoding), revision.own_output
    if TOP in table.columns and PLACE not in table.columns:
        return revision.with_table(table, new)
    model = revising.corrected(revision)
    filled = read_sheet(table, model, output, new)
    if filled.warning:
        warn(filled.warning)
    return with_answers(model, output, filled.answers, filled.origin, is_typed=True)


def _print_outcome(summary: TopicSummary) -> None:
    from tan_ntm_tf.apps.topics.review.examples import FEWEST

    if summary.reviewed:
        print_checked(summary)
    else:
        print_topics(summary)
        say(f"The shares are unchecked until {FEWEST} or more rows of a random sheet are coded.")


def add(
    model: options.Folder,
    source: options.Source,
    text_column: options.TextColumns = None,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    date_format: options.DateFormat = None,
    documents: options.OwnDocuments = None,
    overwrite: options.EditAnyway = False,
) -> None:
    """Add a later file to a model's table and report. The topics stay as they are."""
    from tan_ntm_tf.apps.topics.report.findings import findings
    from tan_ntm_tf.apps.topics.storage.history import added

    revision = revising.revise(model, Input(documents) if documents else None)
    rows, before = revision.rows, revising.corrected(revision)
    new = Input(source, text_column, sheet, encoding).documents(None, rows[0].text_columns)
    if not (found := added(before, rows, new, date_format)):
        say(f"The model has every row of {new.table.name} already, so nothing was changed.")
        return
    after, rows, output = found
    revision.extend(rows, output)
    revising.save(revision, after, overwrite)

    assert revision.analysis
    analysis = revision.analysis.countings[0]
    changes = [each for each in findings(analysis)[0] if each.kind == "file"]
    for change in changes:
        print(printable(f"{change.subject} {change.sentence}"))
    if analysis.doubt_of_comparison or not changes:
        print(printable(analysis.doubt_of_comparison or "No change stands out from chance."))
    print_offers(after.summary)
    print("\n" + printable(f"Report: {model / REPORT}"))
