"""The names of methods and data sets, and the paper's numbers. Needs the standard library alone."""

import ast
import json
from functools import cache
from pathlib import Path
from typing import Any

from reproduce.paper.settings import OTHER_READINGS, VARIANTS
from tan_ntm_tf.takg.config import TopicEncoder

ROOT = Path(__file__).resolve().parent.parent
RESULTS = ROOT / "reproduce" / "results"

# The scripts whose records lie apart, and their folder within a data set's.
APART = {"runtime": "runtime", "table5": "keyphrases", "table7": "keyphrases"}
PROFILES = ("demo", "cpu", "paper")
BENCHMARKS = ("20ng", "agnews", "yelp")
KEYPHRASE_BENCHMARKS = ("stackexchange", "weibo")
KEYWORD_BENCHMARKS = ("german-keywords", "inspec")
DEMO_DATASETS = ("news", "planted")
DATASET_LABELS = {
    "20ng": "20NG",
    "agnews": "AG News",
    "yelp": "Yelp",
    "stackexchange": "StackExchange",
    "weibo": "Weibo",
    "german-keywords": "German abstracts",
    "inspec": "Inspec",
    "news": "News stories",
    "planted": "Planted topics",
}

NEWSGROUPS = (
    "alt.atheism", "comp.graphics", "comp.os.ms-windows.misc", "comp.sys.ibm.pc.hardware",
    "comp.sys.mac.hardware", "comp.windows.x", "misc.forsale", "rec.autos", "rec.motorcycles",
    "rec.sport.baseball", "rec.sport.hockey", "sci.crypt", "sci.electronics", "sci.med",
    "sci.space", "soc.religion.christian", "talk.politics.guns", "talk.politics.mideast",
    "talk.politics.misc", "talk.religion.misc",
)  # fmt: skip


def _constants(path: Path) -> dict[str, Any]:
    """Read from the source, because `--recorded` runs before Keras is installed."""
    return {
        ast.unparse(line).partition("=")[0].partition(":")[0].strip(): line.value.value
        for line in ast.parse(path.read_bytes()).body
        if isinstance(line, ast.Assign | ast.AnnAssign) and isinstance(line.value, ast.Constant)
    }


# Every file in baselines/ that has a LABEL is a method, named after the file.
BASELINE_FILES = {
    path.stem.replace("_", "-"): constants
    for path in sorted((ROOT / "baselines").glob("*.py"))
    if "LABEL" in (constants := _constants(path))
}

KEYPHRASE_LABELS = {
    "frequent-tags": "Frequent tags",
    "found-tags": "Tags in the post",
    "takg-no-topics": "No topics",
    "takg": "TAKG",
    "takg-w-tan": "TAKG + W-TAN",
    "takg-t-tan": "TAKG + T-TAN",
}
TOPIC_ENCODERS: dict[str, TopicEncoder] = {
    "takg-no-topics": "none",
    "takg": "gsm",
    "takg-w-tan": "w-tan",
    "takg-t-tan": "t-tan",
}

# The paper's tables, in the order of their rows. The last three of Table 2 have the cut bag.
BASELINES = ("lda", "nvlda", "prodlda", "w-lda", "nb-ntm", "gnb-ntm", "ntm-r")
_ADDED = [name for name in BASELINE_FILES if name not in (*BASELINES, "prodlda-cut")]
TABLE_2 = (*BASELINES[:-1], *_ADDED, "prodlda-cut", "w-tan", "t-tan")
TABLE_3 = ("lda", "prodlda", "ntm-r", "w-lda", "nb-ntm", "gnb-ntm", *_ADDED, "t-tan")
TABLE_4 = ("only-lstm", "vanilla-attention", "w-tan", "t-tan", "t-tan-no-glove")
CONTROLS = tuple(name for name in VARIANTS if name not in (*TABLE_4, *OTHER_READINGS))
TIMED = ("prodlda", "w-lda", "gnb-ntm", "only-lstm", "vanilla-attention", "t-tan")

_LABELS: dict[str, str] = {
    **{name: constants["LABEL"] for name, constants in BASELINE_FILES.items()},
    **{name: variant.label for name, variant in VARIANTS.items()},
}
# In the order in which they are run, so that whoever stops early has the headline.
METHOD_LABELS = {
    name: _LABELS[name]
    for name in ("t-tan", "prodlda-cut", "prodlda", "w-tan", *BASELINES, *_LABELS)
}
USES_VECTORS = {
    *(name for name, variant in VARIANTS.items() if variant.has_vectors),
    *(name for name, constants in BASELINE_FILES.items() if "VECTOR_WIDTH" in constants),
}


def record_pattern(script: str) -> str:
    return f"{APART[script]}/*" if script in APART else "*-seed*"


def features(method: str) -> str:
    """What Table 3 classifies. NB-NTM's paper has no latent vector but the proportions."""
    return "proportions" if method in ("nb-ntm", "gnb-ntm") else "latent"


def reported_epoch(method: str) -> str:
    """Whether a method's authors report its last epoch or its best."""
    return str(BASELINE_FILES.get(method, {}).get("REPORTED_EPOCH", "unknown"))


def whole(dataset: str) -> str:
    """The benchmark of which `dataset` is all or a part."""
    return dataset.removesuffix("-subset")


def dataset_label(dataset: str) -> str:
    return DATASET_LABELS[whole(dataset)] + (" subset" if dataset != whole(dataset) else "")


def published(measure: str, row: str, dataset: str) -> float | None:
    """The paper's value, which is always for the whole benchmark."""
    return _published().get(measure, {}).get(row, {}).get(whole(dataset))


@cache
def _published() -> dict[str, dict[str, dict[str, float]]]:
    return dict(json.loads((ROOT / "reproduce/paper/published.json").read_text(encoding="utf-8")))
