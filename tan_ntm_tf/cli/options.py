"""The arguments that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from tan_ntm_tf.apps.keywords.settings import MAX_KEYWORDS
from tan_ntm_tf.apps.topics.model import settings

Folder = Annotated[Path, Argument(help="The folder that `fit` wrote.", metavar="MODEL")]
Source = Annotated[
    Path,
    Argument(
        help="CSV, TSV, xlsx, JSON, JSON Lines, Parquet, RIS, one document a line (any of them "
        "gzipped), or a folder of text, PDF or Word (.docx) files.",
        metavar="INPUT",
    ),
]
TextColumns = Annotated[
    list[str] | None,
    Option(
        "--text-column", metavar="NAME", help="The column with the text. Repeat to join several."
    ),
]
IdColumn = Annotated[
    str | None, Option(metavar="NAME", help="The column that names documents in the report.")
]
Sheet = Annotated[
    str | None, Option(metavar="NAME", help="A workbook's sheet. Default: the longest.")
]
Encoding = Annotated[str | None, Option(metavar="NAME", help="Such as cp1252. Default: detected.")]
Separator = Annotated[
    str | None, Option(metavar="TEXT", help="Between a row's tags or keywords. Default: detected.")
]
OutTable = Annotated[Path, Option(metavar="FILE", help="A .csv, .tsv or .xlsx file.")]
Overwrite = Annotated[
    bool, Option("--overwrite", help="Replace --out even if it is not this command's own output.")
]
Language = Annotated[
    str, Option(metavar="CODE", help="For stop words and lemmas: en, de, fr, es, … or none.")
]
StopWords = Annotated[
    str | None,
    Option(metavar="WORDS", help="More words to ignore: a,b,c or a file with one a line."),
]
KeepWords = Annotated[
    str | None,
    Option(metavar="WORDS", help="Words to keep however rare or common: a,b,c or a file."),
]
Synonyms = Annotated[
    list[str] | None,
    Option(
        metavar="GROUP",
        help="Words that count as the first: delivery=shipping,dispatch, or a file with "
        "a group a line. Repeatable.",
    ),
]
Vectors = Annotated[
    Path | None, Option(metavar="FILE", help="GloVe or word2vec. Default: built in.")
]
Embeddings = Annotated[
    str | None,
    Option(
        metavar="MODEL",
        help="A sentence model's name or folder, a .npy file with a row for each document, or "
        "builtin, which downloads nothing. Default: a sentence model for the texts' language.",
    ),
]
Epochs = Annotated[int | None, Option(metavar="N", help="Default: until converged.")]
Seed = Annotated[int, Option(metavar="N", help="The same seed gives the same model, on a CPU.")]
Preset = Annotated[
    settings.Preset, Option(help="Our recipe, or the paper's T-TAN, which is far slower.")
]
GroupBy = Annotated[
    str | None, Option(metavar="NAME", help="Show topics by this column's values in the report.")
]
DateColumn = Annotated[
    str | None, Option(metavar="NAME", help="Show topics over this column's dates in the report.")
]
DateFormat = Annotated[
    str | None, Option(metavar="FORM", help="Such as %d/%m/%Y, where dates are ambiguous.")
]
ValueColumn = Annotated[
    str | None, Option(metavar="NAME", help="Show each topic's mean of this column in the report.")
]
NoDocuments = Annotated[
    bool,
    Option("--no-documents", help="Leave texts, ids and names out of the report and workbook."),
]
KeywordColumn = Annotated[
    str | None, Option(metavar="NAME", help="Default: one named like keywords or tags.")
]
TopKeywords = Annotated[
    int | None,
    Option(min=1, max=MAX_KEYWORDS, help="Keywords for each document. Default: the model chooses."),
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Clauses = Annotated[
    bool | None,
    Option(
        "--clauses/--no-clauses",
        help="Find the topics in clauses, which suits reviews. Default: if the texts call for it.",
    ),
]
Mentions = Annotated[
    Path | None,
    Option(metavar="FILE", help="Also write a row for each mention, with its clause and its tone."),
]
NameWith = Annotated[
    str | None,
    Option(
        metavar="URL",
        help="Send each topic's words and six texts to your language model, for a name and a "
        "definition. Ollama is at http://localhost:11434.",
    ),
]
NameModel = Annotated[
    str | None, Option(metavar="NAME", help="Which of its models. Default: the first.")
]
OwnDocuments = Annotated[
    Path | None, Option(metavar="INPUT", help="The fitted file, if labelled.csv lacks its rows.")
]
EditAnyway = Annotated[
    bool, Option("--overwrite", help="Go on although labelled.csv has notes in our columns.")
]
