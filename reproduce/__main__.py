"""Where every script starts. What needs no packages is answered first; the rest runs in `.venv`.

`python -m reproduce table2 [FLAGS]` installs nothing, and runs in whichever Python it is given.
"""

import os
import sys
from pkgutil import resolve_name

from reproduce.catalogue import ROOT
from reproduce.engine.environment import OPTIONAL, ensure_environment
from reproduce.flags import parse, tool_parser
from reproduce.scripts import SCRIPTS, TOOLS, print_recorded
from tan_ntm_tf.devices import start_keras
from tan_ntm_tf.errors import TanNtmError, complain, leave_at_once


def main(script: str, *arguments: str) -> int:
    is_inside = not sys.flags.isolated  # launch.sh starts the system's Python with -I
    wanted = {
        "install": [*OPTIONAL, *arguments],
        "worker": [*OPTIONAL],
        "waits": ["checks", "cluster", "sentences"],
        "rivals": ["cluster"],
        **{name: ["sentences"] for name in ("sample", "names", "mention-times")},
    }
    parts = wanted.get(script, [])
    if script in SCRIPTS:
        options = parse(script, arguments)
        if is_inside and not options.recorded:
            return _call("reproduce.engine.run:run", options)
        if options.profile != "demo":
            print_recorded(options)
        if options.recorded:
            return 0
        methods = {method for each in options.parts for method in options.methods_of(each)}
        needs = (
            "lda" in methods,
            options.scheduler,
            script in ("labelled", "plus", "peers", "mentions", "review"),
        )
        parts = [part for part, is_needed in zip(OPTIONAL, needs, strict=True) if is_needed]
    elif script in TOOLS:
        flags = tool_parser(script).parse_args(arguments)
        if is_inside:
            return _call(TOOLS[script][0], **vars(flags))

    sys.stdout.flush()
    python = ensure_environment(ROOT, parts)
    if script == "install":
        return 0
    # -P keeps the working directory off the import path: it may hold another `baselines`.
    command = [str(python), "-P", "-m", "reproduce", script, *arguments]
    return os.execve(python, command, {**os.environ, "PYTHONPATH": str(ROOT)})


def _call(function: str, *arguments: object, **flags: object) -> int:
    start_keras()  # quietly, before the function's module imports it
    return int(resolve_name(function)(*arguments, **flags))


if __name__ == "__main__":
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
