"""The scripts whose cells are not our topic models: which cells they run, and how."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from reproduce.catalogue import KEYPHRASE_LABELS, PEER_LABELS, dataset_label
from reproduce.comparison import compare
from reproduce.inputs import Inputs
from reproduce.keyphrases.cells import run_tagger
from reproduce.keywords.cells import run_row
from reproduce.keywords.rows import METHODS
from reproduce.options import Options
from reproduce.peers.compare import run_peer
from reproduce.records import Record, required_score


@dataclass(frozen=True)
class Kind:
    run: Callable[[Inputs, str, str, int, Path], Record]  # data set, method, seed, output folder
    labels: Mapping[str, str]
    measure: str
    is_compared: bool = True

    def outcome(self, record: Record, ours: Sequence[Record]) -> str:
        cell = f"{self.labels[record['method']]} on {dataset_label(record['data']['name'])}"
        value = f"{self.measure.split('.')[-1].upper()} {required_score(record, self.measure):.3f}"
        is_compared = self.is_compared and record["profile"] != "demo"
        verdict = f", {compare(record, ours, self.measure)}" if is_compared else ""
        return f"{cell}, seed {record['seed']}: {value}{verdict}"


KINDS = {
    **dict.fromkeys(("table5", "table7"), Kind(run_tagger, KEYPHRASE_LABELS, "scores.map@5")),
    "keywords": Kind(run_row, {name: method.label for name, method in METHODS.items()}, "f1"),
    "peers": Kind(run_peer, PEER_LABELS, "npmi", is_compared=False),
}


def cells_of(script: str, options: Options) -> list[tuple[str, str, int]]:
    cells = product(options.seeds, options.datasets_of(script), options.methods_of(script))
    return [
        (dataset, method, seed)
        for seed, dataset, method in cells
        if script != "keywords" or METHODS[method].runs_on(dataset)
    ]
