"""How a script starts: in the system's Python, and then again in `.venv` if it needs packages."""

import os
import sys
from collections.abc import Callable, Iterable, Sequence
from pkgutil import resolve_name
from typing import Any, NoReturn

from reproduce.catalogue import ROOT
from reproduce.engine.environment import ensure_environment
from tan_ntm_tf.devices import start_keras
from tan_ntm_tf.errors import TanNtmError, complain, leave_at_once


def has_packages() -> bool:
    return not sys.flags.isolated  # launch.sh starts the system's Python with -I


def restart_in_venv(package: str, arguments: Sequence[str], parts: Iterable[str]) -> NoReturn:
    sys.stdout.flush()
    python = ensure_environment(ROOT, parts)
    # -P keeps the working directory off the import path: it may hold another `baselines`.
    command = [str(python), "-P", "-m", package, *arguments]
    os.execve(python, command, {**os.environ, "PYTHONPATH": str(ROOT)})


def call(function: str, *arguments: object, **flags: object) -> Any:
    """`function` is named as `module:function`."""
    start_keras()  # quietly, before the function's module imports it
    return resolve_name(function)(*arguments, **flags)


def run_main(main: Callable[..., int]) -> None:
    try:
        if status := main(*sys.argv[1:]):
            leave_at_once(status)
    except KeyboardInterrupt:
        print("\nStopped. Run the same command again to resume.", file=sys.stderr)
        leave_at_once(130)
    except BrokenPipeError:  # as after `| head`
        os._exit(141)
    except (TanNtmError, OSError) as error:
        complain(error)
        leave_at_once(1)
