"""`tan-ntm keyphrases fit` and `generate`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from tan_ntm_tf.apps.keyphrases.settings import (
    LIKELY,
    MAX_TOP,
    TAGGER_FOLDER,
    Embeddings,
    Preset,
    TaggerSettings,
    require_limits,
    tagged_rows,
)
from tan_ntm_tf.apps.tags import read_tags, required_tags_column
from tan_ntm_tf.cli import options, shell
from tan_ntm_tf.cli.shell import Input
from tan_ntm_tf.devices import start_keras
from tan_ntm_tf.errors import warn
from tan_ntm_tf.sheets.table import Table
from tan_ntm_tf.sheets.write import require_writable
from tan_ntm_tf.takg.config import TopicEncoder

GENERATED = ("keyphrases", "keyphrase_probabilities")  # the columns that `generate` adds
WHY = ("keyphrase_words", "similar_rows")


def fit(
    source: options.Source,
    out: Annotated[
        Path | None, Option(metavar="MODEL", help="The folder to write. Default: INPUT-tagger.")
    ] = None,
    text_column: options.TextColumns = None,
    tags_column: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="The column that has the tags. Default: one named like tags or keywords.",
        ),
    ] = None,
    separator: options.Separator = None,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    embeddings: Annotated[
        Embeddings | None,
        Option(help="Give builtin to download nothing. Default: use a sentence model."),
    ] = None,
    preset: Annotated[
        Preset,
        Option(
            help="tan-plus ranks your tags, and paper is the paper's generator, which is far "
            "slower."
        ),
    ] = "tan-plus",
    topic_encoder: Annotated[
        TopicEncoder | None,
        Option(help="Train the paper's generator, with this topic model inside it."),
    ] = None,
    epochs: Annotated[
        int | None, Option(metavar="N", help="Train the paper's generator for this many epochs.")
    ] = None,
    seed: options.Seed = 0,
    overwrite: options.Overwrite = False,
) -> None:
    """Learn to tag posts, from a table of posts and their tags."""
    settings = TaggerSettings(topic_encoder, epochs, seed, preset, embeddings)
    given = Input(source, text_column, sheet, encoding)
    out = out or given.default_out("-tagger")
    TAGGER_FOLDER.require_replaceable(out, overwrite)
    table = given.table(also=[tags_column or "tags"]).loaded()
    column = required_tags_column(table, tags_column, "--tags-column")
    documents = given.documents(table, other=column)
    tags = read_tags(table, column, separator)
    usable = len(tagged_rows(documents.texts, tags))
    shell.say_example(table, column, tags, "Tags")
    if usable < len(tags):
        warn(
            f"{len(tags) - usable:,} of {len(tags):,} rows lack text or tags, so they are left out."
        )

    with shell.resumable(out, has_epochs=settings.is_generator) as checkpoints:
        from tan_ntm_tf.apps.keyphrases.kinds import fit

        tagger = fit(*_as_in_the_file(table, documents.texts, tags), settings, checkpoints, True)
        TAGGER_FOLDER.save(tagger := shell.remembering(tagger, documents), out, overwrite)
    for note in tagger.summary.notes:
        warn(note)
    shell.print_choices(tagger.summary, {"Tags column": table.columns[column], "Saved in": out})


def generate(
    model: options.Folder,
    source: options.Source,
    out: options.OutTable,
    top: Annotated[
        int | None,
        Option(
            min=1,
            max=MAX_TOP,
            help="Give each post this many tags. Default: those that are likely.",
        ),
    ] = None,
    threshold: Annotated[
        float | None,
        Option(
            metavar="0..1",
            help=f"The lowest probability of a tag. Default: {LIKELY}, or 0 with --top.",
        ),
    ] = None,
    why: Annotated[
        bool,
        Option(
            "--why",
            help="Add the words that suggest each tag, and similar training rows that have it.",
        ),
    ] = False,
    text_column: options.TextColumns = None,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Write the input's rows with keyphrases added."""
    require_limits(top, threshold)
    remembered = TAGGER_FOLDER.summary(model).text_columns
    output = shell.claim_table(out, "keyphrases generate", overwrite, source)
    documents = Input(source, text_column, sheet, encoding).documents(None, remembered)
    require_writable(out, documents.table)
    from tan_ntm_tf.apps.keyphrases import kinds

    tagger, texts = kinds.load(TAGGER_FOLDER.open(model), start_keras), documents.texts
    results: Sequence[Sequence[Any]]
    if why:
        results = kinds.explain(tagger, texts, top, threshold, verbose=True)
    else:
        results = tagger.generate(texts, top, threshold, verbose=True)
    if blank := sum(not own for own in results):
        has_bar = threshold is not None or (not top and tagger.summary.preset != "paper")
        cause = "no likely tag" if has_bar else "no known word, or only function words"
        warn(f"{blank:,} of {len(results):,} posts have {cause}. They get no tags.")
    shell.write_lists(output, documents.table, GENERATED + WHY if why else GENERATED, results)


def _as_in_the_file(
    table: Table, texts: Sequence[str], tags: Sequence[list[str]]
) -> tuple[list[str], list[list[str]]]:
    """With its blank rows put back, so that `--why` cites the rows that the user sees."""
    places = {number: row for row, number in enumerate(table.numbers or range(1, len(texts) + 1))}
    rows = [places.get(number) for number in range(1, max(places) + 1)]
    return (
        ["" if row is None else texts[row] for row in rows],
        [[] if row is None else tags[row] for row in rows],
    )
