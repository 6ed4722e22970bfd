"""Where every script starts. What needs no packages is answered first; the rest runs in `.venv`.

`python -m reproduce table2 [FLAGS]` installs nothing, and runs in whichever Python it is given.
"""

from reproduce.catalogue import ROOT
from reproduce.engine.environment import OPTIONAL, ensure_environment
from reproduce.engine.start import call, has_packages, restart_in_venv, run_main
from reproduce.flags import parse, tool_parser
from reproduce.scripts import TOOLS, print_recorded


def main(script: str, *arguments: str) -> int:
    if script == "install":
        ensure_environment(ROOT, [*OPTIONAL, *arguments])
        return 0
    if script in TOOLS:
        flags = tool_parser(script).parse_args(arguments)
        if has_packages():
            return int(call(TOOLS[script][0], **vars(flags)))
        restart_in_venv("reproduce", [script, *arguments], OPTIONAL if script == "worker" else [])

    options = parse(script, arguments)
    if has_packages() and not options.recorded:
        return int(call("reproduce.engine.run:run", options))
    if options.profile != "demo":
        print_recorded(options)
    if not options.recorded:
        methods = {method for each in options.parts for method in options.methods_of(each)}
        is_needed = {"lda": "lda" in methods, "cluster": options.scheduler}
        restart_in_venv("reproduce", [script, *arguments], filter(is_needed.get, is_needed))
    return 0


if __name__ == "__main__":
    run_main(main)
