"""Records of runs: where they lie, and how they are read. Needs the standard library alone.

docs/architecture.md describes the format.
"""

import json
from pathlib import Path
from typing import Any

from tan_ntm_tf.errors import TanNtmError, plural
from tan_ntm_tf.files import damaged, write_text

FORMAT_VERSION = 1

Record = dict[str, Any]


def write_record(path: Path, record: Record) -> None:
    """One field a line, and one topic a line, so that a record can be read and compared."""

    def show(value: Any) -> str:
        return json.dumps(value, ensure_ascii=False, allow_nan=False)

    fields = {name: show(value) for name, value in record.items()}
    if "topics" in record:
        fields["topics"] = "[\n    " + ",\n    ".join(map(show, record["topics"])) + "\n  ]"
    lines = [f'"format_version": {FORMAT_VERSION}']
    lines += [f'"{name}": {text}' for name, text in fields.items() if name != "format_version"]
    write_text(path, "{\n  " + ",\n  ".join(lines) + "\n}\n")


def read_record(path: Path) -> Record:
    try:
        record = dict(json.loads(path.read_bytes()))
        is_newer = record["format_version"] > FORMAT_VERSION
    except (ValueError, TypeError, KeyError) as error:
        raise damaged(path, "it is not a record") from error
    if is_newer:
        raise TanNtmError(f"{path} was written by a newer version. Update this clone to read it.")
    return record


def read_records(folder: Path, pattern: str = "*-seed*") -> list[Record]:
    """Those in the data-set folders of `folder`. The default pattern takes the training runs."""
    paths = sorted(folder.glob(f"*/{pattern}.json"))
    return [read_record(path) for path in paths if not path.name.startswith(".")]


def score(record: Record, measure: str) -> float | None:
    """A field such as `npmi`, or one within another such as `accuracy.context`."""
    field, _, part = measure.partition(".")
    value = record.get(field, {}).get(part) if part else record.get(field)
    return None if value is None else float(value)


def required_score(record: Record, measure: str) -> float:
    if (value := score(record, measure)) is None:
        raise TanNtmError(f"The record of {record['method']} has no {measure}. Delete it to rerun.")
    return value


def is_converged(record: Record) -> bool:
    """Release 0.1.0 stopped its classifier early, and had no second one."""
    return "accuracy_standardised" in record


def vectors_name(record: Record) -> str | None:
    vectors = record["config"]["vectors"]
    return str(vectors["name"]) if vectors else None


def describe_hardware(hardware: dict[str, Any]) -> str:
    cores = plural(hardware["cores"], "core")
    return str(hardware["gpu"] or f"{hardware['processor']}, {cores}")


def describe_processor(record: Record) -> str:
    """For a benchmark that keeps to the CPU, whether or not the machine has a GPU."""
    return describe_hardware({**record["hardware"], "gpu": None})
