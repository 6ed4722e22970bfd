"""`tan-ntm keywords score`: a model's keywords or anyone's, scored as the poster scores its own."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from tan_ntm_tf.cli import keywords, options
from tan_ntm_tf.errors import warn
from tan_ntm_tf.keywords import folder


def score(
    predicted: Annotated[
        Path, Argument(help="A model, or a table with a column of keywords, as extract writes.")
    ],
    gold: Annotated[Path, Argument(help="A table of the documents and their right keywords.")],
    top: keywords.Top = None,
    text_column: options.TextColumns = None,
    keyword_column: keywords.KeywordColumn = None,
    predicted_column: keywords.KeywordColumn = None,
    separator: options.Separator = None,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    language: options.Language = "auto",
    as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False,
) -> None:
    """Score keywords against all gold keywords, and against those that occur in the text."""
    from tan_ntm_tf.cli import steps
    from tan_ntm_tf.keyphrases.tags import as_tag_lists
    from tan_ntm_tf.keywords.columns import matching_rows, required_keyword_column, was_extracted
    from tan_ntm_tf.keywords.scoring import score_keywords
    from tan_ntm_tf.keywords.text import Reader
    from tan_ntm_tf.metrics.keywords import MEASURES

    summary = folder.load_summary(predicted) if predicted.is_dir() else None
    table = steps.read_input(gold, sheet, encoding, [keyword_column or "keywords"])
    column = required_keyword_column(table, keyword_column, is_gold=True)
    wanted = as_tag_lists(table.texts(column), separator)
    known = summary.text_columns if summary else ()
    texts = keywords.documents_in(table, text_column, column, known).texts

    if summary:
        results = keywords.counted(keywords.load(predicted, texts).extract(texts, top), len(texts))
        found = [[keyword.text for keyword in own] for own in results]
        language = summary.language if language == "auto" else language
    else:
        own = steps.read_input(predicted, None, None, [predicted_column or "keywords"])
        own_column = required_keyword_column(own, predicted_column, is_gold=False)
        is_ours = was_extracted(own) and not predicted_column
        listed = as_tag_lists(own.texts(own_column), ";" if is_ours else separator)
        found = [listed[row][:top] for row in matching_rows(own, table, (own_column, column))]

    reader = Reader.for_texts(texts, language)
    scores = score_keywords(reader, found, wanted, texts)
    if without := sum(not reader.keys(own) for own in wanted):
        warn(f"Left out {without:,} documents that have no gold keyword.")
    if as_json:
        print(json.dumps({"documents": len(texts) - without, **scores}))
        return
    print(f"Means over {len(texts) - without:,} documents, in the language {reader.language}.\n")
    print(f"{'':10}{'all':>10}{'occurring':>11}")
    for name in MEASURES:
        present = f"{scores[f'{name}_present']:11.4f}" if "f1_present" in scores else ""
        print(f"{name:10}{scores[name]:10.4f}{present}")
