"""A script, and the flags that it was given. Needs the standard library alone."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from reproduce.catalogue import BENCHMARKS, DEMO_DATASETS
from reproduce.records import Record
from reproduce.render.results import Results, our_records
from reproduce.render.table import Table


@dataclass(frozen=True)
class Study:
    module: str  # that has its `plan`; the engine imports it only to run
    labels: Mapping[str, str]  # of its methods, in the order in which to run them
    measure: str  # by which a finished cell is reported
    is_timed: bool = False  # its cells then take turns on one machine
    runs_on: Callable[[str, str], bool] = lambda dataset, method: True


@dataclass(frozen=True)
class Script:
    """`measures` and `finish` name functions, as `module:function`, that need the packages."""

    name: str
    summary: str
    study: Study
    methods: Sequence[str] = ()
    datasets: Sequence[str] = BENCHMARKS
    demo_dataset: str = "news"
    accepts: Sequence[str] = (*BENCHMARKS, *DEMO_DATASETS)
    seeds: Sequence[int] = (0,)
    tables: Callable[[Results], list[Table]] = lambda results: []
    text: Callable[[Results], str] | None = None  # of our records, where that is no table
    measures: str | None = None  # gives records without training, in place of cells
    finish: str | None = None  # prints and draws what follows the tables of a user's run
    our_records: Callable[[str | None, str], list[Record]] = our_records  # by profile and name


@dataclass(frozen=True)
class Options:
    """An empty list or None is a flag that was not given."""

    scripts: Sequence[Script]
    profile: str | None
    datasets: list[str]
    methods: list[str]
    seeds: list[int]
    vectors: Path | None
    data_dir: Path | None
    out: Path
    recorded: bool
    jobs: int = 1
    scheduler: str | None = None
    mirrored: bool = False
    bfloat16: bool = False
    epochs: int | None = None

    @property
    def parts(self) -> list[Script]:
        """The scripts that have something to do."""
        return [script for script in self.scripts if self.datasets_of(script)]

    def has(self, name: str) -> bool:
        return any(script.name == name for script in self.parts)

    def methods_of(self, script: Script) -> list[str]:
        """In the order in which to run them."""
        methods = [name for name in script.study.labels if name in script.methods]
        return [name for name in methods if name in (self.methods or methods)]

    def datasets_of(self, script: Script) -> list[str]:
        usual = [script.demo_dataset] if self.profile == "demo" else script.datasets
        return [name for name in self.datasets or usual if name in script.accepts]

    def results(self, script: Script, yours: Sequence[Record] | None = None) -> Results:
        ours = script.our_records(self.profile, script.name)
        return Results(self.datasets_of(script), self.methods_of(script), ours, yours)
