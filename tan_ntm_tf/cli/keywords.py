"""`tan-ntm keywords fit`, `extract` and `surprisal`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from tan_ntm_tf.apps.keywords.columns import ADDED, extracted_column, text_columns
from tan_ntm_tf.apps.keywords.settings import (
    EXTRACTOR_FOLDER,
    ContextName,
    ExtractorSettings,
    WordSurprisal,
)
from tan_ntm_tf.apps.tags import read_tags, tags_column
from tan_ntm_tf.cli import options, shell
from tan_ntm_tf.cli.shell import Input
from tan_ntm_tf.errors import TanNtmError, say, warn
from tan_ntm_tf.sheets.documents import Documents
from tan_ntm_tf.sheets.table import Cell, Table
from tan_ntm_tf.sheets.write import require_room, require_writable, write_rows
from tan_ntm_tf.training.progress import counted

if TYPE_CHECKING:
    from tan_ntm_tf.apps.keywords.extractor import Extractor


def fit(
    source: options.Source,
    out: Annotated[
        Path | None, Option(metavar="MODEL", help="The folder to write. Default: INPUT-keywords.")
    ] = None,
    text_column: options.TextColumns = None,
    keyword_column: options.KeywordColumn = None,
    separator: options.Separator = None,
    no_labels: Annotated[bool, Option("--no-labels", help="Ignore a keyword column.")] = False,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    language: options.Language = "auto",
    context: Annotated[ContextName, Option(help="The topic model behind surprisal.")] = "lsa",
    topics: Annotated[
        int | None, Option(metavar="N", help="Of that model. Default: up to 20.")
    ] = None,
    seed: options.Seed = 0,
    overwrite: options.Overwrite = False,
) -> None:
    """Learn to extract keywords from documents, and from their keywords if a column has them."""
    from tan_ntm_tf.apps.keywords.material import read_material

    settings = ExtractorSettings(language, context, topics, seed)
    if no_labels and keyword_column:
        raise TanNtmError("--no-labels ignores the keyword column. Give only one of the two.")
    given = Input(source, text_column, sheet, encoding)
    out = out or given.default_out("-keywords")
    EXTRACTOR_FOLDER.require_replaceable(out, overwrite)
    table = given.table(also=[keyword_column or "keywords"]).loaded()
    column = None
    if not no_labels:
        column = tags_column(table, keyword_column, "--keyword-column", extracted_column(table))
    documents = titled_documents(given, table, column)
    keywords = None if column is None else read_tags(table, column, separator)
    if column is not None and keywords and any(keywords):
        shell.say_example(table, column, keywords, "Keywords")
    elif not keyword_column:
        advice = "Found no keywords to learn from. If a column has them, give --keyword-column."
        say(advice, verbose=not no_labels)
        keywords = None
    material = read_material(documents.texts, keywords, settings)

    with shell.resumable(out) as checkpoints:
        from tan_ntm_tf.apps.keywords.fit import fit

        extractor = shell.remembering(fit(material, settings, checkpoints, True), documents)
        EXTRACTOR_FOLDER.save(extractor, out, overwrite)
    shell.print_choices(extractor.summary, {"Saved in": out})


def extract(
    model: options.Folder,
    source: options.Source,
    out: options.OutTable,
    top: options.TopKeywords = None,
    text_column: options.TextColumns = None,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Write the input's rows with their keywords added."""
    output = shell.claim_table(out, "keywords extract", overwrite, source)
    documents = _read(model, Input(source, text_column, sheet, encoding))
    require_writable(out, documents.table)
    texts = documents.texts
    results = [*counted(load(model, texts).extract(texts, top), len(texts))]
    if blank := results.count([]):
        warn(f"{blank:,} of {len(results):,} documents have no keyword. They keep their rows.")
    shell.write_phrases(output, documents.table, ADDED, results)


def surprisal(
    model: options.Folder,
    source: options.Source,
    out: options.OutTable,
    text_column: options.TextColumns = None,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Write a row for every word, with its surprisal in bits."""

    output = shell.claim_table(out, "keywords surprisal", overwrite, source)
    documents = _read(model, Input(source, text_column, sheet, encoding))
    extractor = load(model, documents.texts)
    if out.suffix.lower() == ".xlsx":
        read = extractor.knowledge.reader.read
        require_room(out, sum(len(read(text)) or 1 for text in documents.texts))
    fields = WordSurprisal._fields[: None if extractor.summary.context == "tan-ntm" else -1]

    def rows() -> Iterator[list[Cell]]:
        yield ["document", "id", "position", *fields]
        results = counted(extractor.surprisal(documents.texts), len(documents.texts))
        for number, (name, words) in enumerate(zip(documents.ids, results, strict=True), start=1):
            if not words:
                yield [number, name, None, *[None] * len(fields)]
            for position, word in enumerate(words, start=1):
                own = (round(v, 5) if isinstance(v, float) else v for v in word[: len(fields)])
                yield [number, name, position, *own]

    with shell.writing(output) as draft:
        write_rows(draft, rows())


def titled_documents(
    given: Input, table: Table, keywords: int | None, known: Sequence[str] = ()
) -> Documents:
    """`known` are the text columns on which a model was fitted."""
    if given.text_columns:
        return given.documents(table)
    return replace(given, text_columns=text_columns(table, keywords, known)).documents(table)


def load(model: Path, texts: Sequence[str]) -> "Extractor":
    saved = shell.open_model(EXTRACTOR_FOLDER, model)
    from tan_ntm_tf.apps.keywords.extractor import Extractor

    extractor = Extractor.load(saved)
    if found := extractor.other_language(texts):
        own = saved.summary.language
        warn(f"The model is for the language {own}, and these look like {found}. Fit one on them.")
    return extractor


def _read(model: Path, given: Input) -> Documents:
    known = EXTRACTOR_FOLDER.summary(model).text_columns
    return titled_documents(given, given.table(known).loaded(), None, known)
