"""Where `quality.sh` and `speed.sh` start. `--help` and `--recorded` need no packages."""

import json
import textwrap
from collections.abc import Sequence

from benchmarks.scripts import BENCHMARKS, Measurement
from reproduce.catalogue import ROOT
from reproduce.engine.options import Script
from reproduce.engine.start import call, has_packages, restart_in_venv, run_main
from reproduce.flags import Parser, parse_for, path
from reproduce.scripts import print_recorded
from tan_ntm_tf.errors import TanNtmError
from tan_ntm_tf.files import write_text

PARTS = ("sentences", "cluster", "checks")  # the last two have psutil and Playwright


def main(kind: str, name: str = "--help", *arguments: str) -> int:
    command, known = f"bash benchmarks/{kind}.sh", {each.name: each for each in BENCHMARKS[kind]}
    if name in ("-h", "--help"):
        print(f"usage: {command} NAME [--recorded] [--help]\n")
        for each in known.values():
            print(textwrap.fill(f"  {each.name:<11}{each.summary}", 80, subsequent_indent=" " * 13))
        return 0
    if name not in known:
        raise TanNtmError(f"There is no benchmark {name!r}. Choose from {', '.join(known)}.")
    if isinstance(benchmark := known[name], Script):
        return _run_script(benchmark, kind, arguments)
    return _run_measurement(benchmark, kind, arguments)


def _run_script(script: Script, kind: str, arguments: Sequence[str]) -> int:
    options = parse_for(script, arguments, f"bash benchmarks/{kind}.sh {script.name}")
    if options.recorded:
        print_recorded(options)
        return 0
    if not has_packages():
        restart_in_venv("benchmarks", [kind, script.name, *arguments], PARTS)
    return int(call("reproduce.engine.run:run", options))


def _run_measurement(measurement: Measurement, kind: str, arguments: Sequence[str]) -> int:
    name = measurement.name
    parser = Parser(prog=f"bash benchmarks/{kind}.sh {name}", description=measurement.summary)
    add = parser.add_argument
    add("--recorded", action="store_true", help="show our results; run nothing")
    add("--out", type=path, default=ROOT / "runs", metavar="DIR", help="where your record goes")
    for flag, settings in measurement.flags.items():
        add(flag, **settings)
    flags = vars(parser.parse_args(arguments))

    target = flags.pop("out") / f"{name}.json"
    if flags.pop("recorded"):
        record = measurement.our_record()
    elif has_packages():
        record = call(measurement.function, **flags)
        write_text(target, json.dumps(record, ensure_ascii=False, indent=1) + "\n")
        print(f"The record is in {target}\n")
    else:
        restart_in_venv("benchmarks", [kind, name, *arguments], PARTS)
    for table in measurement.tables(record):
        print(table.text())
    return 0


if __name__ == "__main__":
    run_main(main)
