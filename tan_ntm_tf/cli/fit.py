"""The commands that find topics: `demo`, `fit` and `sweep`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from tan_ntm_tf.apps.outputs import Output
from tan_ntm_tf.apps.topics.model.settings import BUILTIN, TopicSettings, describe_preset
from tan_ntm_tf.apps.topics.model.summary import ReportColumns
from tan_ntm_tf.apps.topics.storage.companions import LABELLED, REPORT, WORKBOOK
from tan_ntm_tf.apps.topics.storage.folder import TOPIC_FOLDER
from tan_ntm_tf.cli import options, shell
from tan_ntm_tf.cli.mentions import claim_mentions, write_mentions
from tan_ntm_tf.cli.revising import load
from tan_ntm_tf.cli.shell import Input
from tan_ntm_tf.cli.topics import chosen_language_model, described, print_topics
from tan_ntm_tf.devices import start_keras
from tan_ntm_tf.errors import TanNtmError, printable, say
from tan_ntm_tf.sheets.documents import Documents, find_documents
from tan_ntm_tf.sheets.table import Table

if TYPE_CHECKING:
    from tan_ntm_tf.apps.topics.editing.language_model import LanguageModel
    from tan_ntm_tf.apps.topics.fitting.codebook import Known


def demo(
    out: Annotated[Path, Option(metavar="MODEL", help="The folder to write.")] = Path(
        "demo-topics"
    ),
    preset: options.Preset = "tan-plus",
    overwrite: options.Overwrite = False,
) -> None:
    """Find the topics of 300 news stories, and write a report."""
    from tan_ntm_tf.apps.topics.fitting.codebook import Known
    from tan_ntm_tf.corpus.demo import news_texts

    TOPIC_FOLDER.require_replaceable(out, overwrite)
    source = Path("Australian news (Lee, Pincombe and Welsh 2005)")
    table = Table(source, ["text"], [[text] for text in news_texts()])
    settings = TopicSettings(n_topics=10, preset=preset, embeddings=BUILTIN)
    _fit(find_documents(table), settings, Known(), ReportColumns(), True, out, overwrite)


def fit(
    source: options.Source,
    out: Annotated[
        Path | None, Option(metavar="MODEL", help="The folder to write. Default: INPUT-topics.")
    ] = None,
    text_column: options.TextColumns = None,
    id_column: options.IdColumn = None,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    topics: Annotated[
        int | None,
        Option(metavar="N", help="How many topics to find. Default: chosen from the texts."),
    ] = None,
    seeds: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="A codebook of topics that you expect. It needs a column called name, and may "
            "have one called words.",
        ),
    ] = None,
    label_column: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="A column in which you have coded some rows, with their topics or the word none.",
        ),
    ] = None,
    earlier: Annotated[
        Path | None,
        Option(
            "--from",
            metavar="MODEL",
            help="An earlier model, whose topics keep their numbers and names.",
        ),
    ] = None,
    clauses: options.Clauses = None,
    mentions: options.Mentions = None,
    tone: Annotated[
        bool | None,
        Option(
            "--tone/--no-tone",
            help="Judge whether each mention is praise or a complaint, which needs a download. "
            "Default: on, except with --embeddings builtin.",
        ),
    ] = None,
    name_with: options.NameWith = None,
    name_model: options.NameModel = None,
    language: options.Language = "auto",
    stop_words: options.StopWords = None,
    keep_words: options.KeepWords = None,
    synonyms: options.Synonyms = None,
    vectors: options.Vectors = None,
    embeddings: options.Embeddings = None,
    epochs: options.Epochs = None,
    seed: options.Seed = 0,
    preset: options.Preset = "tan-plus",
    group_by: options.GroupBy = None,
    date_column: options.DateColumn = None,
    date_format: options.DateFormat = None,
    value_column: options.ValueColumn = None,
    no_documents: options.NoDocuments = False,
    overwrite: options.Overwrite = False,
) -> None:
    """Find topics, and write a model, a report and a table."""
    from tan_ntm_tf.apps.topics.fitting.codebook import Known, as_seeds
    from tan_ntm_tf.apps.topics.fitting.codes import read_codes

    unwanted = shell.read_words(stop_words)
    settings = TopicSettings(
        topics,
        language,
        unwanted,
        vectors,
        epochs,
        seed,
        preset,
        embeddings,
        shell.read_words(keep_words),
        shell.read_synonyms(synonyms),
        clauses,
        tone,
    )
    language_model = chosen_language_model(name_with, name_model)
    if mentions and preset == "paper":
        raise TanNtmError("The paper's model has no mentions. Leave out --mentions or the preset.")
    given = Input(source, text_column, sheet, encoding, id_column)
    out = out or given.default_out("-topics")
    TOPIC_FOLDER.require_replaceable(out, overwrite)
    shell.require_distinct(out / LABELLED, source)
    own_files = out, out / LABELLED, out / WORKBOOK, *filter(None, [seeds])
    mentions_output = claim_mentions(mentions, overwrite, source, *own_files)
    codebook, before = as_seeds(seeds), load(earlier, with_corrections=True) if earlier else None
    remembered = before.summary.text_columns if before else []
    table = given.table(remembered, [label_column] if label_column else []).loaded()
    coded = table.find(label_column) if label_column else None
    documents = given.documents(table, remembered, coded)
    known = Known(codebook, [] if coded is None else read_codes(table, coded, codebook), before)
    known.require_usable(settings, len(table.rows))
    columns = ReportColumns(id_column, group_by, date_column, date_format, value_column)
    has_documents = not no_documents and (not before or before.summary.report_has_documents)
    _fit(
        documents,
        settings,
        known,
        columns,
        has_documents,
        out,
        overwrite,
        mentions_output,
        language_model,
    )


def _fit(
    documents: Documents,
    settings: TopicSettings,
    known: "Known",
    columns: ReportColumns,
    has_documents: bool,
    out: Path,
    overwrite: bool,
    mentions_output: Output | None = None,
    language_model: "LanguageModel | None" = None,
) -> None:
    from tan_ntm_tf.apps.topics.model.fitted_rows import with_checksums
    from tan_ntm_tf.apps.topics.report.breakdowns import Breakdowns
    from tan_ntm_tf.apps.topics.report.labelled_table import say_tally
    from tan_ntm_tf.apps.topics.report.mentions_table import Mentions
    from tan_ntm_tf.apps.topics.storage.editing_in_place import analysis_of, writers
    from tan_ntm_tf.apps.topics.storage.report_files import warn_of_quotes

    inherited = known.earlier.summary.report_columns if known.earlier else ReportColumns()
    breakdowns = Breakdowns.read(documents.table, columns, inherited)
    with shell.resumable(out, has_epochs=settings.preset == "paper") as checkpoints:
        from tan_ntm_tf.apps.topics.review.refitting import fit

        model, output = fit(documents.texts, settings, checkpoints, True, known)
        summary = replace(
            model.summary,
            text_columns=documents.text_columns,
            source=documents.table.name,
            report_columns=_remembered(documents.table, columns, inherited),
            report_has_documents=has_documents,
        )
        if language_model:
            summary = replace(summary, topics=described(language_model, model, output))
        model = replace(model, summary=with_checksums(summary, documents))
        row_topics = model.topics_of(output)
        say_tally(model, row_topics.tally, are_new=False)
        say("Writing the table and the report")
        analysis = analysis_of(model, documents, output, breakdowns, out)
        TOPIC_FOLDER.save(model, out, overwrite, writers(analysis, documents, out, has_documents))
    if mentions_output:
        (found := Mentions()).add(row_topics)
        write_mentions(mentions_output, model, documents, found, settings.tone)
    if not has_documents:
        warn_of_quotes(out)

    print_topics(summary, analysis.typical_sentences if has_documents else ())
    print()
    if summary.notes:
        print(*map(printable, summary.notes), sep="\n", end="\n\n")
    written = {"Labelled table": out / LABELLED, "Report": out / REPORT, "Workbook": out / WORKBOOK}
    shell.print_choices(summary, {"Saved in": out, **written})


def _remembered(table: Table, given: ReportColumns, inherited: ReportColumns) -> ReportColumns:
    """By name, since another table may have another column at that number."""
    names = {
        field: table.columns[table.find(name)] if name else None
        for field in ("id_column", "group_by", "date_column", "value_column")
        if (name := getattr(given, field)) is not None
    }
    form = given.date_format_after(inherited)
    return replace(inherited, **names, date_format=form, delimiter=table.delimiter)


def sweep(
    source: options.Source,
    topics: Annotated[
        str, Option(metavar="N,N,…", help="The numbers of topics to try.")
    ] = "10,20,40",
    out: Annotated[
        Path | None, Option(metavar="FILE", help="The picture to write. Default: INPUT-sweep.png.")
    ] = None,
    text_column: options.TextColumns = None,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    clauses: options.Clauses = None,
    language: options.Language = "auto",
    stop_words: options.StopWords = None,
    keep_words: options.KeepWords = None,
    synonyms: options.Synonyms = None,
    vectors: options.Vectors = None,
    embeddings: options.Embeddings = None,
    epochs: options.Epochs = None,
    seed: options.Seed = 0,
    preset: options.Preset = "tan-plus",
    overwrite: options.Overwrite = False,
) -> None:
    """Try several numbers of topics, and recommend one."""
    unwanted = shell.read_words(stop_words)
    settings = TopicSettings(
        None,
        language,
        unwanted,
        vectors,
        epochs,
        seed,
        preset,
        embeddings,
        shell.read_words(keep_words),
        shell.read_synonyms(synonyms),
        clauses,
    )
    counts = _counts(topics, settings)
    given = Input(source, text_column, sheet, encoding)
    out = out or given.default_out("-sweep.png")
    if out.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise TanNtmError(f"Cannot tell the format of {out}. End its name in .png, .svg or .pdf.")
    output = shell.claim(out, "sweep", overwrite, source)
    documents = given.documents()
    if preset == "paper":
        start_keras()
    from tan_ntm_tf.apps.topics.fitting.sweep import draw_sweep, recommend, try_counts

    trials = sorted(try_counts(documents.texts, counts, settings), key=lambda trial: trial.topics)

    print(f"Preset: {describe_preset(preset)}\n\ntopics  separation  held-out NPMI  diversity")
    for each in trials:
        print(f"{each.topics:6}  {each.separation:10.3f}  {each.npmi:13.3f}  {each.diversity:9.2f}")
    reason = "whose groups of documents stand furthest apart"
    print(f"\nRecommended: --topics {recommend(trials).topics}, {reason}.", flush=True)
    with output.writing() as draft:
        draw_sweep(trials, describe_preset(preset), draft)
    print(printable(f"Plot: {out}"))


def _counts(given: str, settings: TopicSettings) -> list[int]:
    parts = given.replace(",", " ").split()
    if not parts or not all(part.isdecimal() and len(part) < 10 for part in parts):
        raise TanNtmError(f"Cannot read --topics {given!r}. Write it as --topics 10,20,40.")
    counts = sorted({int(part) for part in parts})
    for count in counts:
        replace(settings, n_topics=count)  # refuses one out of range
    return counts
