"""`tan-ntm keyphrases fit` and `generate`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from tan_ntm_tf.apps.keyphrases.settings import (
    DEFAULT_ENCODER,
    MAX_TOP,
    TAGGER_FOLDER,
    TaggerSettings,
    split_rows,
)
from tan_ntm_tf.apps.tags import read_tags, required_tags_column
from tan_ntm_tf.cli import options, shell
from tan_ntm_tf.cli.shell import Input
from tan_ntm_tf.errors import warn
from tan_ntm_tf.sheets.write import require_writable
from tan_ntm_tf.takg.config import TopicEncoder

GENERATED = ("keyphrases", "keyphrase_probabilities")  # the columns that `generate` adds


def fit(
    source: options.Source,
    out: Annotated[
        Path | None, Option(metavar="MODEL", help="The folder to write. Default: INPUT-tagger.")
    ] = None,
    text_column: options.TextColumns = None,
    tags_column: Annotated[
        str | None, Option(metavar="NAME", help="Default: one named like tags or keywords.")
    ] = None,
    separator: options.Separator = None,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    topic_encoder: Annotated[
        TopicEncoder, Option(help="The topic model that guides the generator.")
    ] = DEFAULT_ENCODER,
    epochs: options.Epochs = None,
    seed: options.Seed = 0,
    overwrite: options.Overwrite = False,
) -> None:
    """Learn to tag posts, from a table of posts and their tags.

    An interrupted fit resumes when the same command is run again.
    """
    settings = TaggerSettings(topic_encoder, epochs, seed)
    given = Input(source, text_column, sheet, encoding)
    out = out or given.default_out("-tagger")
    TAGGER_FOLDER.require_replaceable(out, overwrite)
    table = given.table(also=[tags_column or "tags"]).loaded()
    column = required_tags_column(table, tags_column, "--tags-column")
    documents = given.documents(table, other=column)
    tags = read_tags(table, column, separator)
    usable = sum(map(len, split_rows(documents.texts, tags, settings)))
    shell.say_example(table, column, tags, "Tags")
    if usable < len(tags):
        warn(f"{len(tags) - usable:,} of {len(tags):,} rows lack text or tags, and teach nothing.")

    with shell.resumable(out) as checkpoints:
        from tan_ntm_tf.apps.keyphrases.fit import fit

        tagger = fit(documents.texts, tags, settings, checkpoints, verbose=True)
        TAGGER_FOLDER.save(tagger := shell.remembering(tagger, documents), out, overwrite)
    shell.print_choices(tagger.summary, {"Tags column": table.columns[column], "Saved in": out})


def generate(
    model: options.Folder,
    source: options.Source,
    out: options.OutTable,
    top: Annotated[int, Option(min=1, max=MAX_TOP, help="Keyphrases for each post, at most.")] = 5,
    text_column: options.TextColumns = None,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Write the input's rows with keyphrases added."""
    remembered = TAGGER_FOLDER.summary(model).text_columns
    output = shell.claim_table(out, "keyphrases generate", overwrite, source)
    documents = Input(source, text_column, sheet, encoding).documents(None, remembered)
    require_writable(out, documents.table)
    saved = shell.open_model(TAGGER_FOLDER, model)
    from tan_ntm_tf.apps.keyphrases.tagger import Tagger

    results = Tagger.load(saved).generate(documents.texts, top, verbose=True)
    if blank := results.count([]):
        warn(f"{blank:,} of {len(results):,} posts have no known word. They keep a blank row.")
    shell.write_phrases(output, documents.table, GENERATED, results)
