"""Which records fill a cell, and the words that name their setting."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from reproduce.catalogue import (
    DATASET_LABELS,
    KEYWORD_BENCHMARKS,
    METHOD_LABELS,
    RESULTS,
    dataset_label,
    record_pattern,
    whole,
)
from reproduce.paper.settings import GAMMA_EPOCHS, LONGER_EPOCHS, TRAINING, VARIANTS
from reproduce.records import Record, read_records, vectors_name

NTM_R_AS_PUBLISHED = "ntm-r", "GloVe 50d"
PAPERS_VECTORS = "GloVe 200d"
COMMON_SEEDS = range(3)


@dataclass(frozen=True)
class Results:
    """What a table is drawn from: our committed records, and those of the user's command."""

    datasets: Sequence[str]
    methods: Sequence[str]
    ours: Sequence[Record]
    yours: Sequence[Record] | None = None  # None: the table has no such column

    @property
    def columns(self) -> dict[str, Sequence[Record]]:
        """The demo has no column of ours."""
        ours = {"Ours": self.ours} if self.ours or self.yours is None else {}
        return ours if self.yours is None else {**ours, "Yours": self.yours}

    @property
    def owner(self) -> str:
        """Of the `newest` records."""
        return list(self.columns)[-1]

    @property
    def newest(self) -> Sequence[Record]:
        return self.ours if self.yours is None else self.yours


def our_records(profile: str | None = None, script: str = "table2") -> list[Record]:
    """The `cpu` profile's stand in wherever the `paper` profile has none."""
    if script == "search":
        return read_records(RESULTS / "search")
    profiles = {"demo": [], "cpu": ["cpu"]}.get(profile or "", ["paper", "cpu"])
    records = (r for name in profiles for r in read_records(RESULTS / name, record_pattern(script)))
    own = [
        r for r in records if (r["data"]["name"] in KEYWORD_BENCHMARKS) == (script == "keywords")
    ]
    return own if script == "selection" else with_common_seeds(own)


def with_common_seeds(records: Iterable[Record]) -> list[Record]:
    """Two variants find nearly the same topics from one seed, so further seeds on one side of a
    comparison would open a gap that neither variant has earned."""
    return [record for record in records if record.get("seed", 0) in COMMON_SEEDS]


def runs_of(
    records: Iterable[Record], dataset: str, method: str | None = None, seeds: int = 1
) -> list[Record]:
    """One cell's runs, in the setting nearest to the paper's of those that have `seeds`, if any."""

    def distance(record: Record) -> tuple[bool, bool]:
        return record["data"]["name"] != dataset, record["profile"] != "paper"

    runs = [r for r in records if whole(r["data"]["name"]) == dataset]
    runs = [r for r in runs if method in (None, r.get("method"))]
    sizes = Counter(map(distance, runs))
    nearest = min(sizes, key=lambda key: (key[0], sizes[key] < seeds, key), default=None)
    return sorted((r for r in runs if distance(r) == nearest), key=lambda r: r.get("seed", 0))


def in_one_profile(records: Sequence[Record], dataset: str, methods: Sequence[str]) -> list[Record]:
    """For rows that are compared with each other: the profile that has most of them."""
    runs = [r for r in records if whole(r["data"]["name"]) == dataset and r["method"] in methods]
    rows = Counter(profile for profile, _ in {(run["profile"], run["method"]) for run in runs})
    fullest = max(rows, key=lambda profile: (rows[profile], profile == "paper"), default=None)
    return [run for run in runs if run["profile"] == fullest]


def epochs_of(runs: Sequence[Record]) -> str:
    return " or ".join(map(str, sorted({run["config"]["training"]["epochs"] for run in runs})))


def is_shrunk(record: Record) -> bool:
    """Whether the `cpu` profile changed anything. On 20NG it leaves most baselines alone."""
    method = record.get("method")
    is_capped = record["data"]["name"] != "20ng" or method in (*VARIANTS, *GAMMA_EPOCHS)
    return record["profile"] == "cpu" and is_capped


def marks(runs: Sequence[Record], table: Sequence[Record]) -> str:
    """Those that `setting_notes` explains, for one cell of a table."""
    dagger = "†" if is_shrunk(runs[0]) and _has_paper(table) else ""
    return subset_mark(runs[0]) + dagger


def subset_mark(record: Record) -> str:
    return "*" if is_subset(record) else ""


def is_subset(record: Record) -> bool:
    return bool(record["data"]["name"].endswith("-subset"))


def setting(record: Record) -> str:
    parts = [f"{record['profile']} profile", dataset_label(record["data"]["name"])]
    rounding = "bfloat16" if "bfloat16" in record["config"] else None
    epochs = f"{record['epochs']} epochs" if "epochs" in record else None
    return ", ".join(filter(None, [*parts, vectors_name(record), epochs, rounding]))


def data_heading(record: Record) -> str:
    """A subset gets the asterisk that `setting_notes` explains."""
    return dataset_label(record["data"]["name"]) + subset_mark(record)


def setting_notes(owner: str, records: Sequence[Record], mark_cpu: bool = False) -> list[str]:
    """Names every way in which these records' setting is not the paper's."""
    mark_cpu = mark_cpu or _has_paper(records)
    notes = []
    for profile in sorted({record["profile"] for record in records}, reverse=True):
        group = [record for record in records if record["profile"] == profile]
        if mark_cpu and profile == "cpu":
            group = [*filter(is_shrunk, group)]
        if group:
            mark = "† " if mark_cpu and profile == "cpu" else ""
            notes.append(f"{mark}{owner}: {_describe_profile(profile, group)}")
    if unusual := dict.fromkeys(filter(None, (_unusual_training(r, records) for r in records))):
        notes.append(f"{owner}: {'; '.join(unusual)}.")
    subsets = {r["data"]["name"]: r["data"]["train"] for r in records if is_subset(r)}
    if subsets:
        sizes = [f"{DATASET_LABELS[whole(name)]} ({size:,})" for name, size in subsets.items()]
        notes.append(
            f"* {owner}: a subset of the documents of {' and '.join(sizes)}, "
            "so not comparable with the paper."
        )
    return notes


def _has_paper(records: Sequence[Record]) -> bool:
    return any(record["profile"] == "paper" for record in records)


def _unusual_training(record: Record, table: Sequence[Record]) -> str:
    changes = [_unusual_length(record, table)] if "epochs" in record else []
    if "bfloat16" in record["config"]:
        changes.append("with --bfloat16")
    if not changes:
        return ""
    # A table of several data sets names this one, and speaks once for variants trained alike.
    name, who = record["data"]["name"], METHOD_LABELS[record["method"]]
    alike = [r for r in table if r["profile"] == record["profile"] and r["method"] in VARIANTS]
    here = [run for run in alike if run["data"]["name"] == name]
    if record in here and len(here) < len(alike):
        trainings = {(run.get("epochs"), "bfloat16" in run["config"]) for run in here}
        is_shared = len(trainings) == 1 and len({run["method"] for run in here}) > 1
        if is_shared:
            who = f"the {record['profile']} profile's variants"
        who += f" on {dataset_label(name)}"
    return f"{who} trained {' '.join(changes)}"


def _unusual_length(record: Record, table: Sequence[Record]) -> str:
    alike = [run for run in table if run["profile"] == record["profile"]]
    cell = runs_of(alike, whole(record["data"]["name"]), record["method"])
    lengths = {run["seed"]: run.get("epochs") for run in cell}
    count = [*lengths.values()].count(record["epochs"])
    text = f"for {record['epochs']} epochs"
    if count < len(lengths):
        text += f" in {count} of {len(lengths)} seeds"
    if record["method"] in VARIANTS and record["profile"] == "paper":
        text += f" (the paper: {TRAINING.epochs})"
    return text


def _cap(records: Sequence[Record]) -> str:
    cells = LONGER_EPOCHS.keys() & {(run.get("method"), run["data"]["name"]) for run in records}
    spared = []
    for dataset in sorted({dataset for _, dataset in cells}):
        labels = [METHOD_LABELS[method] for method, name in cells if name == dataset]
        who = labels[0] if len(labels) == 1 else f"{len(labels)} methods"
        spared.append(f"{who} on {dataset_label(dataset)}")
    return f"capped training (except {' and '.join(spared)})" if spared else "capped training"


def _describe_profile(profile: str, records: Sequence[Record]) -> str:
    models = [record["config"]["model"] for record in records]
    sizes = next((model for model in models if "attention_width" in model), None)
    with_vectors = [r for r in records if (r.get("method"), vectors_name(r)) != NTM_R_AS_PUBLISHED]
    names = sorted({name for record in with_vectors if (name := vectors_name(record))})
    listed = " and ".join(names)
    if profile == "demo":
        no_glove = (
            "" if "GloVe" in listed else " It has no GloVe" + (f", but {listed}." if names else ".")
        )
        return f"the demo, with tiny models and {models[0]['topics']} topics.{no_glove}"

    is_trained = any("training" in record["config"] for record in records)
    details = [_cap(records)] if is_trained and profile == "cpu" else []
    if sizes and profile == "cpu":
        widths = f"H = {sizes['hidden_width']}, P = {sizes['attention_width']}"
        details.append(f"a smaller TAN-NTM ({widths})")
    if others := [name for name in names if name != PAPERS_VECTORS]:
        users = (
            dataset_label(r["data"]["name"]) for r in with_vectors if vectors_name(r) in others
        )
        where = f" on {' and '.join(dict.fromkeys(users))}" if others != names else ""
        details.append(f"{' and '.join(others)} in place of the paper's {PAPERS_VECTORS}{where}")
    covered = (
        f"{vectors['words_covered']:,} of the {r['data']['vocabulary'] - 1:,} words of "
        + dataset_label(r["data"]["name"])
        for r in with_vectors
        if "words_covered" in (vectors := r["config"]["vectors"] or {})
        and "vocabulary" in r["data"]
    )
    coverage = ", ".join(dict.fromkeys(covered))
    text = f"the {profile} profile{', with ' if details else ''}{'; '.join(details)}."
    return f"{text} The vectors cover {coverage}." if coverage else text
