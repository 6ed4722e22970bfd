"""Where every script starts. What needs no packages is answered first; the rest runs in `.venv`.

`python -m reproduce table2 [FLAGS]` installs nothing, and runs in whichever Python it is given.
"""

import os
import sys
from importlib import import_module
from types import ModuleType

from reproduce.catalogue import ROOT
from reproduce.environment import ensure_environment
from reproduce.options import SCRIPTS, Parser, count, parse, path
from reproduce.render.recorded import print_recorded
from tan_ntm_tf.errors import TanNtmError, complain, leave_at_once
from tan_ntm_tf.training.devices import start_keras

# The scripts that do not take the flags of table2.sh. Each is a module with a `main`.
TOOLS = {
    "speed": "Times the fast path against the literal model, PyTorch and the processor's peak.",
    "check": "Prints versions and devices, and compares one step on the GPU with the CPU's.",
    "scale": "Measures time and memory on generated corpora of Yelp's size, and a tenth of it.",
    "durations": "Times each script's demo, from an empty output folder, and prints JSON.",
    "worker": "Lends this machine to a cluster: a worker for each GPU, or one for the processor.",
    "docs": "Renders the committed records into README.md and docs/.",
}


def main(script: str, *arguments: str) -> int:
    is_inside = not sys.flags.isolated  # launch.sh starts the system's Python with -I
    if script in SCRIPTS:
        options = parse(script, arguments)
        if is_inside and not options.recorded:
            return int(_load("runner").run(options))
        if options.profile != "demo":
            print_recorded(options)
        if options.recorded:
            return 0
    elif script in TOOLS:
        flags = _tool_parser(script).parse_args(arguments)
        if is_inside:
            return int(_load(script).main(**vars(flags)))

    sys.stdout.flush()
    python = ensure_environment(ROOT)
    if script == "install":
        return 0
    # -P keeps the working directory off the import path: it may hold another `baselines`.
    command = [str(python), "-P", "-m", "reproduce", script, *arguments]
    return os.execve(python, command, {**os.environ, "PYTHONPATH": str(ROOT)})


def _load(module: str) -> ModuleType:
    start_keras()  # quietly, before the module imports it
    return import_module(f"reproduce.{module}")


def _tool_parser(script: str) -> Parser:
    parser = Parser(prog=f"bash reproduce/{script}.sh", description=TOOLS[script])
    add = parser.add_argument
    if script in ("speed", "scale"):
        add("--json", dest="as_json", action="store_true", help="print JSON")
    if script in ("speed", "scale", "worker"):
        add("--data-dir", type=path, metavar="DIR", help="where data is kept")
    if script == "speed":
        add("--rounds", type=count, default=10, help="timed steps of each model (default: 10)")
        add("--torch", type=path, metavar="PYTHON", help="a Python that has PyTorch and NumPy")
    if script == "scale":
        add("--documents", type=count, metavar="N", help="the full size (default: Yelp's)")
    if script == "worker":
        add("address", help="the scheduler's, such as tcp://HOST:8786")
        add("--jobs", type=count, metavar="N", help="how many workers (default: one a GPU, or 1)")
        add("--out", type=path, default=ROOT / "runs", metavar="DIR", help="where models go")
    return parser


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
