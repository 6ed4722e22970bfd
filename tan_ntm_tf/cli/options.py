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
        help="A table (CSV, TSV, xlsx, JSON or Parquet), a RIS or mbox file, a text file "
        "with a document on each line, or a folder of text, PDF and Word files.",
        metavar="INPUT",
    ),
]
TextColumns = Annotated[
    list[str] | None,
    Option(
        "--text-column",
        metavar="NAME",
        help="The column that has the text. Repeat it to join several.",
    ),
]
IdColumn = Annotated[
    str | None, Option(metavar="NAME", help="The column that names documents in the report.")
]
Sheet = Annotated[
    str | None,
    Option(metavar="NAME", help="The sheet of a workbook to read. Default: the longest."),
]
Encoding = Annotated[
    str | None,
    Option(metavar="NAME", help="The file's encoding, such as cp1252. Default: detected."),
]
Separator = Annotated[
    str | None,
    Option(metavar="TEXT", help="What separates a row's tags or keywords. Default: detected."),
]
OutTable = Annotated[
    Path, Option(metavar="FILE", help="The table to write, as .csv, .tsv or .xlsx.")
]
Overwrite = Annotated[
    bool,
    Option(
        "--overwrite",
        help="Replace --out even if this command did not write it, or you changed it.",
    ),
]
Language = Annotated[
    str,
    Option(
        metavar="CODE",
        help="The texts' language, such as en or de, or none to keep every word as it is.",
    ),
]
StopWords = Annotated[
    str | None,
    Option(
        metavar="WORDS", help="More words to ignore, as a,b,c or in a file with one on each line."
    ),
]
KeepWords = Annotated[
    str | None,
    Option(
        metavar="WORDS",
        help="Words to keep however rare or common they are, as a,b,c or in a file.",
    ),
]
Synonyms = Annotated[
    list[str] | None,
    Option(
        metavar="GROUP",
        help="Count some words as another, as in delivery=shipping,dispatch. Repeat it, or "
        "give a file with a group on each line.",
    ),
]
Vectors = Annotated[
    Path | None,
    Option(
        metavar="FILE", help="A GloVe or word2vec file of word vectors. Default: the built-in ones."
    ),
]
Embeddings = Annotated[
    str | None,
    Option(
        metavar="MODEL",
        help="How to tell which documents are alike. Give a sentence model's name or folder, "
        "a .npy file with a vector for each document, or builtin to download nothing. "
        "Default: a sentence model for the texts' language.",
    ),
]
Epochs = Annotated[
    int | None,
    Option(metavar="N", help="The most epochs to train for. Default: until the loss settles."),
]
Seed = Annotated[
    int, Option(metavar="N", help="The random seed. On a CPU, the same seed gives the same model.")
]
Preset = Annotated[
    settings.Preset,
    Option(help="tan-plus is our own model, and paper is the paper's T-TAN, which is far slower."),
]
GroupBy = Annotated[
    str | None, Option(metavar="NAME", help="Show topics by this column's values in the report.")
]
DateColumn = Annotated[
    str | None, Option(metavar="NAME", help="Show topics over this column's dates in the report.")
]
DateFormat = Annotated[
    str | None,
    Option(metavar="FORM", help="The form of the dates, such as %d/%m/%Y, if they are ambiguous."),
]
ValueColumn = Annotated[
    str | None, Option(metavar="NAME", help="Show each topic's mean of this column in the report.")
]
NoDocuments = Annotated[
    bool,
    Option("--no-documents", help="Leave texts, ids and names out of the report and workbook."),
]
KeywordColumn = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="The column that has the keywords. Default: one named like keywords or tags.",
    ),
]
TopKeywords = Annotated[
    int | None,
    Option(
        min=1,
        max=MAX_KEYWORDS,
        help="How many keywords each document gets. Default: their scores decide.",
    ),
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Clauses = Annotated[
    bool | None,
    Option(
        "--clauses/--no-clauses",
        help="Find the topics in the texts' clauses, which suits reviews that raise several "
        "subjects. Default: decided from the texts.",
    ),
]
Mentions = Annotated[
    Path | None,
    Option(
        metavar="FILE",
        help="Also write a table with a row for each mention, its clause and its tone.",
    ),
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
    str | None, Option(metavar="NAME", help="The model to ask on that server. Default: its first.")
]
OwnDocuments = Annotated[
    Path | None,
    Option(
        metavar="INPUT",
        help="The file that the model was fitted on, if labelled.csv no longer has its rows.",
    ),
]
EditAnyway = Annotated[
    bool,
    Option(
        "--overwrite", help="Go on even if you typed notes in the topics' columns of labelled.csv."
    ),
]
