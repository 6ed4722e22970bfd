"""The `tan-ntm` command. Each subcommand imports what it needs, so that `--help` is instant."""

import io
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from tan_ntm_tf import __version__
from tan_ntm_tf.cli import keyphrase_scores, keyphrases, keyword_scores, keywords
from tan_ntm_tf.cli.apply import export, report, transform
from tan_ntm_tf.cli.coherence import coherence
from tan_ntm_tf.cli.fit import demo, fit
from tan_ntm_tf.cli.show import explain, topics
from tan_ntm_tf.cli.sweep import sweep
from tan_ntm_tf.errors import TanNtmError, complain, leave_at_once


def _group(*commands: Callable[..., None]) -> typer.Typer:
    group = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    for command in commands:
        group.command()(command)
    return group


app = _group(demo, fit, sweep, topics, transform, explain, report, export, coherence)
app.add_typer(
    _group(keyphrases.fit, keyphrases.generate, keyphrase_scores.score),
    name="keyphrases",
    help="Learn to tag posts, tag them, or score keyphrases.",
)
app.add_typer(
    _group(keywords.fit, keywords.extract, keywords.surprisal, keyword_scores.score),
    name="keywords",
    help="Pick keywords out of documents, score them, or measure each word's surprisal.",
)


def _print_version(asked: bool) -> None:
    if asked:
        print(__version__)
        raise typer.Exit


@app.callback()
def tan_ntm(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Find the topics in your documents, and see why each document has its topic.

    Start with `tan-ntm demo`, or `tan-ntm fit reviews.csv`.
    """


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console may lack a word's letters
    try:
        app()
    except (TanNtmError, OSError) as error:
        complain(error)
        sys.exit(1)


def run() -> None:
    """The installed command. Unlike `main`, it may end the process abruptly."""
    try:
        main()
    except SystemExit as ending:
        if ending.code and isinstance(ending.code, int) and "tensorflow" in sys.modules:
            leave_at_once(ending.code)
        raise
