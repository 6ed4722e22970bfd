"""The scripts' flags. Needs the standard library alone, so `--help` answers before any install."""

import argparse
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NoReturn

from reproduce.catalogue import DEMO_DATASETS, METHOD_LABELS, PROFILES, ROOT
from reproduce.engine.options import Options, Script
from reproduce.scripts import SCRIPTS, TABLE_SCRIPTS, TOOLS
from tan_ntm_tf.errors import TanNtmError


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise TanNtmError(f"{message[0].upper()}{message[1:]}. See `{self.prog} --help`.")


def parse(name: str, arguments: Sequence[str]) -> Options:
    return parse_for(SCRIPTS[name], arguments, f"bash reproduce/{name}.sh")


def parse_for(script: Script, arguments: Sequence[str], command: str) -> Options:
    flags = _parser(script, command).parse_args(arguments)
    methods = _choose("method", flags.methods, script.methods or METHOD_LABELS)
    datasets = _choose("data set", flags.datasets, script.accepts)
    if wrong := [name for name in datasets if (name in DEMO_DATASETS) != (flags.profile == "demo")]:
        raise TanNtmError(
            f"The data set {wrong[0]} is not in this profile. Choose from {_datasets(script)}."
        )
    if flags.recorded and flags.profile == "demo":
        raise TanNtmError("We keep no records of the demo. Leave out --recorded to run it.")
    if flags.vectors and not flags.vectors.is_file():
        raise TanNtmError(f"There is no file {flags.vectors}. Check the path after --vectors.")
    seeds = _split(flags.seeds) or [*map(str, script.seeds)]
    if not all(seed.isdecimal() and int(seed) < 2**31 for seed in seeds):
        raise TanNtmError("Seeds are whole numbers from 0, as in --seeds 0 1 2.")
    return Options(
        **{**vars(flags), "methods": methods, "datasets": datasets, "seeds": [*map(int, seeds)]},
        scripts=TABLE_SCRIPTS if script.name == "all" else [script],
    )


def _parser(script: Script, command: str) -> Parser:
    parser = Parser(
        prog=command,
        description=f"{script.summary} Finished runs are reused, and broken ones resume.",
    )
    parser.add_argument(
        "--profile",
        choices=PROFILES,
        help="demo: tiny and offline, in minutes; cpu: a smaller TAN-NTM, the default without a "
        "GPU; paper: the paper's sizes, the default with one",
    )
    lists = {
        "--datasets": _datasets(script),
        "--methods": ", ".join(script.methods) or "no effect on this table",
        "--seeds": "the seeds to run, such as 0 1 2",
    }
    for flag, text in lists.items():
        parser.add_argument(flag, nargs="+", default=[], metavar=flag[2:-1].upper(), help=text)
    paths = {
        "--vectors": ("FILE", None, "a GloVe or word2vec file to use in place of GloVe 6B"),
        "--data-dir": ("DIR", None, "where data is kept (default: $TAN_NTM_DATA, or your cache)"),
        "--out": ("DIR", ROOT / "runs", "where your runs go (default: runs/ in this clone)"),
    }
    for flag, (metavar, default, text) in paths.items():
        parser.add_argument(flag, type=path, default=default, metavar=metavar, help=text)
    parser.add_argument("--recorded", action="store_true", help="show our results; run nothing")
    parser.add_argument(
        "--bfloat16",
        action="store_true",
        help="train TAN-NTM's LSTM in bfloat16, which is faster on recent CPUs",
    )
    parser.add_argument(
        "--epochs", type=count, metavar="N", help="train each topic model for N epochs"
    )
    where = parser.add_mutually_exclusive_group()
    where.add_argument(
        "--jobs",
        type=count,
        default=1,
        metavar="N",
        help="train N models side by side (default: 1)",
    )
    where.add_argument("--scheduler", metavar="ADDRESS", help="train on a dask cluster")
    where.add_argument(
        "--mirrored", action="store_true", help="split each of TAN-NTM's batches over the GPUs"
    )
    return parser


def _datasets(script: Script) -> str:
    real, made_up = (
        ", ".join(name for name in script.accepts if (name in DEMO_DATASETS) == is_demo)
        for is_demo in (False, True)
    )
    return f"{real}; in the demo, {made_up}"


def count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"give a whole number from 1, not {text!r}")
    return int(text)


def path(text: str) -> Path:
    return Path(text).expanduser()


def _split(values: list[str]) -> list[str]:
    """Spaces and commas both separate."""
    return list(dict.fromkeys(" ".join(values).replace(",", " ").lower().split()))


def _choose(kind: str, values: list[str], known: Collection[str]) -> list[str]:
    names = _split(values)
    if unknown := [name for name in names if name not in known]:
        raise TanNtmError(
            f"This script has no {kind} {unknown[0]!r}. Choose from {', '.join(known)}."
        )
    return names


def tool_parser(script: str) -> Parser:
    parser = Parser(prog=f"bash reproduce/{script}.sh", description=TOOLS[script][1])
    add = parser.add_argument
    if script == "worker":
        add("address", help="the scheduler's, such as tcp://HOST:8786")
        add("--data-dir", type=path, metavar="DIR", help="where data is kept")
        add("--jobs", type=count, metavar="N", help="how many workers (default: one a GPU, or 1)")
        add("--out", type=path, default=ROOT / "runs", metavar="DIR", help="where models go")
    return parser
