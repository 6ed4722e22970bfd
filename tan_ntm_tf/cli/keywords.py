"""`tan-ntm keywords find`, `fit`, `extract` and `surprisal`."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from tan_ntm_tf.apps.checks import require_short
from tan_ntm_tf.apps.keywords.columns import ADDED, extracted_column, text_columns
from tan_ntm_tf.apps.keywords.settings import (
    EXTRACTOR_FOLDER,
    ContextName,
    ExtractorSettings,
    Keyword,
    Wishes,
    WordSurprisal,
)
from tan_ntm_tf.apps.outputs import Output
from tan_ntm_tf.apps.tags import read_tags, tags_column
from tan_ntm_tf.cli import options, shell
from tan_ntm_tf.cli.shell import Input
from tan_ntm_tf.errors import TanNtmError, printable, say, warn
from tan_ntm_tf.sheets.documents import Documents, find_documents
from tan_ntm_tf.sheets.read import TEXT_SUFFIXES, open_document, suffix_of
from tan_ntm_tf.sheets.table import Cell, Table
from tan_ntm_tf.sheets.write import require_room, require_writable, write_rows
from tan_ntm_tf.training.progress import counted

if TYPE_CHECKING:
    from tan_ntm_tf.apps.keywords.extractor import Extractor

MinWords = Annotated[int, Option(metavar="N", help="The fewest words of a keyword, up to 4.")]
MaxWords = Annotated[int | None, Option(metavar="N", help="The most words of a keyword.")]
Variety = Annotated[
    float, Option(metavar="0..1", help="How far to mark down a keyword that is like a better one.")
]


def find(
    source: Annotated[
        Path,
        Argument(
            metavar="INPUT",
            help="A table or a folder, as for `fit`, or one text, PDF, Word or e-mail file.",
        ),
    ],
    out: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="The table to write, as .csv, .tsv or .xlsx. Default: print the keywords.",
        ),
    ] = None,
    top: options.TopKeywords = None,
    min_words: MinWords = 1,
    max_words: MaxWords = None,
    variety: Variety = 0,
    lines: Annotated[
        bool, Option("--lines", help="Read a text file as one document a line.")
    ] = False,
    text_column: options.TextColumns = None,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    language: options.Language = "auto",
    overwrite: options.Overwrite = False,
) -> None:
    """Find the keywords of one document or of many, without a fit."""
    wishes = Wishes(top, min_words, max_words, variety)
    output = shell.claim_table(out, "keywords find", overwrite, source) if out else None
    given = Input(source, text_column, sheet, encoding)
    if not (lines or text_column or sheet) and (table := open_document(source, encoding)):
        documents = find_documents(table)
        require_short(documents.texts)
        advice = " If each line is one, give --lines." if suffix_of(source) in TEXT_SUFFIXES else ""
        say(f"Read {source} as one document.{advice}")
    else:
        documents = titled_documents(given, given.table().loaded(), None)
    if out:
        require_writable(out, documents.table)

    _import_nltk_alone()
    from tan_ntm_tf.apps.keywords.finder import Finder
    from tan_ntm_tf.apps.keywords.text import Reader

    finder = Finder(Reader.for_texts(documents.texts, language))
    say(f"Language: {finder.reader.language}", verbose=language == "auto")
    _hand_over(output, documents, (finder.find(text, wishes) for text in documents.texts))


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
    context: Annotated[
        ContextName, Option(help="The topic model under which surprisal is measured.")
    ] = "lsa",
    topics: Annotated[
        int | None, Option(metavar="N", help="How many topics that model has. Default: up to 20.")
    ] = None,
    seed: options.Seed = 0,
    overwrite: options.Overwrite = False,
) -> None:
    """Learn to extract keywords like those in a column."""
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
        say("Without keywords to learn from, `tan-ntm keywords find` suits more kinds of text.")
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
    min_words: MinWords = 1,
    max_words: MaxWords = None,
    variety: Variety = 0,
    text_column: options.TextColumns = None,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Write the input's rows with their keywords added."""
    wishes = Wishes(top, min_words, max_words, variety)
    output = shell.claim_table(out, "keywords extract", overwrite, source)
    documents = _read(model, Input(source, text_column, sheet, encoding))
    require_writable(out, documents.table)
    _hand_over(output, documents, load(model, documents.texts).extract(documents.texts, wishes))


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


def _hand_over(output: Output | None, documents: Documents, found: Iterable[list[Keyword]]) -> None:
    results = [*counted(found, len(documents.texts))]
    if blank := results.count([]):
        warn(f"{blank:,} of {len(results):,} documents have no keyword. They keep their rows.")
    if output:
        shell.write_lists(output, documents.table, ADDED, results)
    elif len(results) == 1:
        for text, score in results[0]:
            print(printable(f"{score:.3f}  {text}"))
    else:
        for name, own in zip(documents.ids, results, strict=True):
            print(printable(f"{name}: {'; '.join(keyword.text for keyword in own)}"))


def _import_nltk_alone() -> None:
    """It imports these if it can, which takes over a second, and its stemmers need neither."""
    hidden: dict[str, Any] = {
        name: None for name in ("scipy.stats", "sklearn") if name not in sys.modules
    }
    sys.modules.update(hidden)
    try:
        import_module("nltk")
    finally:
        for name in hidden:
            del sys.modules[name]


def _read(model: Path, given: Input) -> Documents:
    known = EXTRACTOR_FOLDER.summary(model).text_columns
    return titled_documents(given, given.table(known).loaded(), None, known)
