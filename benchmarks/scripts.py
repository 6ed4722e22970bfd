"""Each benchmark: what it runs, and which tables it draws. Needs the standard library alone."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from benchmarks import catalogue
from benchmarks.catalogue import CODED, LABELLED, LABELLED_LABELS, MENTION_LABELS, PEER_LABELS
from benchmarks.keywords.tables import keyword_tables
from benchmarks.mentions.review_tables import review
from benchmarks.mentions.tables import mentions, names_tables
from benchmarks.speed import tables as speed
from benchmarks.speed.step_tables import step_tables
from benchmarks.tags.tables import taggers_tables
from benchmarks.topics.subjects_tables import subjects
from benchmarks.topics.tables import coherence, parts, sample_tables
from reproduce.engine.options import Script, Study
from reproduce.flags import count, path
from reproduce.records import Record, read_records
from reproduce.render.table import Table

# The folder of a script's records within a data set's, where that is not its name.
FOLDERS = {"subjects": "labelled", "parts": "plus", "coherence": "peers"}
DATA_DIR = {"--data-dir": {"type": path, "metavar": "DIR", "help": "where data is kept"}}


@dataclass(frozen=True)
class Measurement:
    """A benchmark that gives one record, where a `Script` gives one for each corpus and method."""

    name: str
    summary: str
    function: str  # as `module:function`; it takes the flags and returns the record
    tables: Callable[[Record], list[Table]]
    flags: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)

    def our_record(self) -> Record:
        return dict(json.loads((catalogue.RESULTS / f"{self.name}.json").read_bytes()))


def our_records(profile: str | None, name: str) -> list[Record]:
    """The profiles change nothing of these tools, so all ours are filed under `cpu`."""
    if profile == "demo":
        return []
    return read_records(catalogue.RESULTS / "cpu", f"{FOLDERS.get(name, name)}/*")


def _script(name: str, summary: str, study: Study, corpora: Sequence[str], tables: Any) -> Script:
    return Script(
        name,
        summary,
        study,
        [*study.labels],
        corpora,
        accepts=corpora,
        tables=tables,
        our_records=our_records,
    )


QUALITY: list[Script | Measurement] = [
    _script(
        "subjects",
        "Scores the topics of tan-ntm fit and of other tools against subjects that people gave.",
        Study("benchmarks.topics.subjects", LABELLED_LABELS, "nmi", is_timed=True),
        [*LABELLED],
        subjects,
    ),
    Script(
        "coherence",
        "Scores the coherence of the same tools on 20 Newsgroups, as the paper prepares it.",
        Study("benchmarks.topics.coherence", PEER_LABELS, "npmi", is_timed=True),
        [*PEER_LABELS],
        ["20ng"],
        tables=coherence,
        our_records=our_records,
    ),
    _script(
        "parts",
        "Fits our model again without each of its parts.",
        Study("benchmarks.topics.parts", {"tan-plus": "tan-ntm fit"}, "nmi", is_timed=True),
        [*LABELLED],
        parts,
    ),
    Measurement(
        "sample",
        "Fits AG News from samples of three sizes, and scores the topics of all its stories.",
        "benchmarks.topics.sample:measure",
        sample_tables,
        DATA_DIR,
    ),
    _script(
        "mentions",
        "Scores our mentions against the codes that people gave.",
        Study("benchmarks.mentions.cells", MENTION_LABELS, "f1.ours"),
        [*CODED],
        mentions,
    ),
    _script(
        "review",
        "Simulates reviews with people's labels, and compares the corrected and the true shares.",
        Study("benchmarks.mentions.review", {"names": MENTION_LABELS["names"]}, "held"),
        [*catalogue.REVIEWED],
        review,
    ),
    Measurement(
        "names",
        "Writes the names of topics with some of their texts, for a reader to judge.",
        "benchmarks.mentions.names:measure",
        names_tables,
        DATA_DIR,
    ),
    Measurement(
        "tags",
        "Scores and times our tagger beside a linear classifier and Annif.",
        "benchmarks.tags.scoring:measure",
        taggers_tables,
        {**DATA_DIR, "--annif": {"type": path, "metavar": "PROGRAM", "help": "Annif's command"}},
    ),
    Measurement(
        "keywords",
        "Scores and times tan-ntm keywords find beside YAKE and KeyBERT.",
        "benchmarks.keywords.scoring:measure",
        keyword_tables,
        DATA_DIR,
    ),
]
STEP = Measurement(
    "step",
    "Times a training step of TAN-NTM beside the literal equations and PyTorch.",
    "benchmarks.speed.step:measure",
    step_tables,
    {
        **DATA_DIR,
        "--rounds": {"type": count, "default": 10, "help": "timed steps (default: 10)"},
        "--torch": {"type": path, "metavar": "PYTHON", "help": "a Python that has PyTorch"},
    },
)
SPEED: list[Script | Measurement] = [
    Measurement(
        "fit",
        "Times tan-ntm fit beside LDA and BERTopic.",
        "benchmarks.speed.commands:fits",
        speed.fit_tables,
        DATA_DIR,
    ),
    Measurement(
        "small",
        "Times the commands that apply a model, and a report in a browser.",
        "benchmarks.speed.commands:small",
        speed.small_tables,
    ),
    Measurement(
        "large",
        "Times our commands and the paper's pipeline on generated reviews, as many as Yelp has.",
        "benchmarks.speed.commands:large",
        speed.large_tables,
        DATA_DIR,
    ),
    Measurement(
        "install",
        "Times the install and the demo in a fresh clone.",
        "benchmarks.speed.commands:install",
        speed.install_tables,
    ),
    STEP,
]
BENCHMARKS = {"quality": QUALITY, "speed": SPEED}
