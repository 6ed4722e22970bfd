"""The commands that score anyone's topics, keyphrases or keywords, as the papers score theirs."""

import json
from pathlib import Path
from statistics import fmean
from typing import Annotated, Any

from typer import Argument, Option

from tan_ntm_tf.apps.keywords.columns import extracted_column, matching_rows
from tan_ntm_tf.apps.keywords.settings import EXTRACTOR_FOLDER, Wishes
from tan_ntm_tf.apps.tags import read_tags, required_tags_column
from tan_ntm_tf.cli import options
from tan_ntm_tf.cli.keyphrase_files import aligned_lines
from tan_ntm_tf.cli.keywords import load, titled_documents
from tan_ntm_tf.cli.shell import Input
from tan_ntm_tf.errors import TanNtmError, abridged, printable, warn
from tan_ntm_tf.sheets.lines import read_lines
from tan_ntm_tf.training.progress import counted

MEASURES = {"precision": "P", "recall": "R", "f1": "F1", "micro_f1": "micro F1", "map": "MAP"}


def coherence(
    topics: Annotated[
        Path, Argument(help="A file with one topic on each line, as its words in order of rank.")
    ],
    reference: Annotated[Path, Argument(help="A file with one tokenised document on each line.")],
    window: Annotated[
        int, Option(min=0, max=10**6, help="The window in tokens, or 0 for whole documents.")
    ] = 20,
    top: Annotated[int, Option(min=2, help="How many of each topic's words to score.")] = 10,
    encoding: options.Encoding = None,
    as_json: options.Json = False,
) -> None:
    """Score any tool's topics by NPMI and by diversity.

    NPMI is that of Lau, Newman and Baldwin (2014).
    White space separates words, and they must match exactly, in case too.
    """
    from tan_ntm_tf.corpus import Corpus
    from tan_ntm_tf.metrics import Coherence, diversity

    word_lists = _read_topics(topics, top, encoding)
    documents = [line.split() for line in read_lines(reference, encoding)]
    known = dict.fromkeys(token for tokens in documents for token in tokens)
    if not known:
        raise TanNtmError(f"{reference} has no words. Give one tokenised document a line.")
    _check_words_occur(word_lists, set(known), reference)

    scores = Coherence(Corpus.from_documents(documents, list(known)), window).per_topic(word_lists)
    npmi, distinct = fmean(scores), diversity(word_lists)
    if as_json:
        result = {"npmi": npmi, "per_topic": scores, "diversity": distinct}
        print(json.dumps({**result, "window": window, "top": top}))
        return
    for score, words in zip(scores, word_lists, strict=True):
        print(f"{score:6.3f}  {printable(' '.join(words))}")
    unit = f"window {window}" if window else "whole documents"
    print(f"\nNPMI {npmi:.3f} ({unit}, top {top} words), diversity {distinct:.3f}")


def _read_topics(path: Path, top: int, encoding: str | None) -> list[list[str]]:
    lines = {
        number: line.split()[:top]
        for number, line in enumerate(read_lines(path, encoding), start=1)
    }
    for number, words in lines.items():
        if len(set(words)) == 1:
            raise TanNtmError(
                f"Line {number} of {path} has only one word. Give two or more, separated by spaces."
            )
    if not any(lines.values()):
        raise TanNtmError(f"{path} has no topics. Give one a line, its words separated by spaces.")
    return [words for words in lines.values() if words]


def _check_words_occur(topics: list[list[str]], known: set[str], reference: Path) -> None:
    """An absent word scores 0, so commas or capitals would otherwise lower the score unseen."""
    words = dict.fromkeys(word for topic in topics for word in topic)
    if absent := [word for word in words if word not in known]:
        examples = abridged([word[:30] for word in absent], 3)
        warn(
            f"{len(absent)} of the {len(words)} topic words never occur in {reference.name}, "
            f"and score 0: {examples}"
        )


def keyphrases(
    predictions: Annotated[
        Path,
        Argument(
            help="The table that generate wrote, or a file with each post's ranked phrases on a "
            "line, as a;b;c."
        ),
    ],
    gold: Annotated[
        Path,
        Argument(help="A table with the right tags, or a file with each post's tags on a line."),
    ],
    source: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="A text file with each post's words on a line, separated by spaces. Phrases "
            "that occur in the post are then scored apart from the others.",
        ),
    ] = None,
    encoding: options.Encoding = None,
    as_json: options.Json = False,
) -> None:
    """Score ranked keyphrases by F1@k and MAP@k. Any file may be gzipped."""
    from tan_ntm_tf.metrics import keyphrases as measures

    lines = aligned_lines(predictions, gold, source, encoding)
    rows = [row for row in zip(*lines, strict=True) if row[1].replace(";", "").strip()]
    if not rows:
        raise TanNtmError(f"{gold} has no keyphrases. Give one post a line, with ; between them.")
    if len(rows) < len(lines[1]):
        warn(f"Left out {len(lines[1]) - len(rows):,} posts whose line in {gold.name} is empty.")
    ranked, wanted = ([[p.split() for p in row[n].split(";")] for row in rows] for n in (0, 1))

    overall = measures.scores([*map(measures.judge, ranked, wanted)])
    texts = [row[-1].split() for row in rows]
    classes = measures.scores_by_presence(ranked, wanted, texts) if source else {}
    if as_json:
        result: dict[str, Any] = {"posts": len(rows), **overall, **classes}
        print(json.dumps(result))
        return
    print(f"{len(rows):,} posts. P, R and F1 are macro averages.")
    for name, scores in {"all": overall, **classes}.items():
        print(f"\n{name:8}" + "".join(f"{label:>10}" for label in MEASURES.values()))
        for k in measures.CUTOFFS:
            print(f"  @{k:<5}" + "".join(f"{scores[f'{m}@{k}']:10.5f}" for m in MEASURES))


def keywords(
    predicted: Annotated[
        Path, Argument(help="A model, or a table with a column of keywords, as extract writes.")
    ],
    gold: Annotated[Path, Argument(help="A table of the documents and their right keywords.")],
    top: options.TopKeywords = None,
    text_column: options.TextColumns = None,
    keyword_column: options.KeywordColumn = None,
    predicted_column: options.KeywordColumn = None,
    separator: options.Separator = None,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    language: options.Language = "auto",
    as_json: options.Json = False,
) -> None:
    """Score keywords against the right ones."""
    from tan_ntm_tf.apps.keywords.evaluation import score_keywords
    from tan_ntm_tf.apps.keywords.text import Reader

    summary = EXTRACTOR_FOLDER.summary(predicted) if predicted.is_dir() else None
    given = Input(gold, text_column, sheet, encoding)
    table = given.table(also=[keyword_column or "keywords"]).loaded()
    column = required_tags_column(
        table, keyword_column, "--keyword-column", extracted_column(table)
    )
    wanted = read_tags(table, column, separator)
    texts = titled_documents(given, table, column, summary.text_columns if summary else ()).texts

    if summary:
        results = counted(load(predicted, texts).extract(texts, Wishes(top)), len(texts))
        found = [[keyword.text for keyword in own] for own in results]
        language = summary.language if language == "auto" else language
    else:
        own = Input(predicted).table(also=[predicted_column or "keywords"]).loaded()
        own_column = None if predicted_column else extracted_column(own)
        separator = separator if own_column is None else ";"
        if own_column is None:
            own_column = required_tags_column(own, predicted_column, "--predicted-column")
        listed = read_tags(own, own_column, separator)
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
    for name in (name for name in scores if not name.endswith("_present")):
        present = f"{scores[f'{name}_present']:11.4f}" if "f1_present" in scores else ""
        print(f"{name:10}{scores[name]:10.4f}{present}")
