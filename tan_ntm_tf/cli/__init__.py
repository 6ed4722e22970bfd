"""The `tan-ntm` command. Each subcommand imports what it needs, so that `--help` is instant."""

import sys

import typer

from tan_ntm_tf.cli.coherence import coherence
from tan_ntm_tf.errors import TanNtmError, complain

app = typer.Typer(add_completion=False, no_args_is_help=True, rich_markup_mode=None)
app.command()(coherence)


@app.callback()
def tan_ntm() -> None:
    """Topic modelling with TAN-NTM."""


def main() -> None:
    try:
        app()
    except (TanNtmError, OSError) as error:
        complain(error)
        sys.exit(1)
