"""The arguments that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Model = Annotated[Path, Argument(help="The folder that `fit` wrote.", metavar="MODEL")]
Input = Annotated[
    Path,
    Argument(
        help="CSV, TSV, xlsx, JSON, JSON Lines, Parquet, one document a line (any of them "
        "gzipped), or a folder of text files.",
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
GroupBy = Annotated[
    str | None, Option(metavar="NAME", help="Show topics by this column's values in the report.")
]
DateColumn = Annotated[
    str | None, Option(metavar="NAME", help="Show topics over this column's dates in the report.")
]
DateFormat = Annotated[
    str | None, Option(metavar="FORM", help="Such as %d/%m/%Y, where dates are ambiguous.")
]
