"""The `tan-ntm` command. NumPy and TensorFlow are imported late, so that `--help` is instant."""

import io
import signal
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperOption

from tan_ntm_tf import __version__
from tan_ntm_tf.cli import apply, fit, keyphrases, keywords, review, scores, topics
from tan_ntm_tf.errors import TanNtmError, complain, leave_at_once


class _Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """A second column or list of words would silently replace the first."""
        flags = [argument.partition("=")[0] for argument in args]
        for option in (each for each in self.params if isinstance(each, TyperOption)):
            is_single = option.metavar in ("NAME", "WORDS", "OLD") and not option.multiple
            if is_single and flags.count(flag := option.opts[0]) > 1:
                how = "as one list, a,b,c" if option.metavar == "WORDS" else "once"
                raise TanNtmError(f"{flag} is given twice, and takes one value. Give it {how}.")
        return super().parse_args(ctx, args)


def _group(**commands: Callable[..., None]) -> typer.Typer:
    group = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    for name, command in commands.items():
        group.command(name, cls=_Command)(command)
    return group


app = _group(
    demo=fit.demo,
    fit=fit.fit,
    sweep=fit.sweep,
    topics=topics.topics,
    review=review.review,
    add=review.add,
    search=topics.search,
    why=topics.why,
    transform=apply.transform,
    explain=apply.explain,
    report=apply.report,
    export=apply.export,
    coherence=scores.coherence,
)
app.add_typer(
    _group(fit=keyphrases.fit, generate=keyphrases.generate, score=scores.keyphrases),
    name="keyphrases",
    help="Learn your tags, and give them to new posts.",
)
app.add_typer(
    _group(
        find=keywords.find,
        fit=keywords.fit,
        extract=keywords.extract,
        surprisal=keywords.surprisal,
        score=scores.keywords,
    ),
    name="keywords",
    help="Pick keywords out of documents.",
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
    """Find what your documents mention, how often, and how sure that count is.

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
    # By default these signals end a process at once, and its drafts of the documents would stay.
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
            signal.signal(getattr(signal, name), lambda number, _: sys.exit(128 + number))
    try:
        with _own_temporary_folder():
            main()
    except SystemExit as ending:
        if ending.code and isinstance(ending.code, int) and "tensorflow" in sys.modules:
            leave_at_once(ending.code)
        raise


@contextmanager
def _own_temporary_folder() -> Iterator[None]:
    """openpyxl writes each sheet to a temporary file, and removes it only at an ordinary exit."""
    with ExitStack() as stack:
        with suppress(OSError):  # most commands need none
            folder = tempfile.TemporaryDirectory(prefix="tan-ntm-", ignore_cleanup_errors=True)
            tempfile.tempdir = stack.enter_context(folder)
        yield
