"""The corpora and the tools that are compared. Needs the standard library alone."""

from reproduce.catalogue import ROOT

RESULTS = ROOT / "benchmarks" / "results"

# Raw texts with known subjects. The default model's settings were chosen on the first half alone.
TUNING = {
    "agnews-raw": "AG News",
    "bbc": "BBC",
    "banking77": "Banking77",
    "airline": "Airline tweets",
    "finance-complaints": "Finance complaints",
    "bills": "US bills",
    "biomedical": "Biomedical titles",
    "agnews-skewed": "Skewed AG News",
    "gnad": "German news",
}
KEPT_BACK = {
    "stackoverflow": "Stack Overflow",
    "20ng-raw": "20NG",
    "yahoo": "Yahoo Answers",
    "snippets": "Search snippets",
    "clinc": "CLINC",
    "home-assistant": "Home assistant",
    "patient-feedback": "Patient feedback",
    "stackoverflow-skewed": "Skewed Stack Overflow",
    "abstracts-zh": "Chinese abstracts",
}
LABELLED = {**TUNING, **KEPT_BACK}
SKEWED = ("agnews-skewed", "stackoverflow-skewed")  # with subjects of very unequal size
NOT_ENGLISH = ("gnad", "abstracts-zh")
ENGLISH = tuple(name for name in LABELLED if name not in (*SKEWED, *NOT_ENGLISH))
# Each is also given the others' texts, which should get no topic.
CROSSED = ("agnews-raw", "stackoverflow", "bbc", "banking77", "gnad", "20ng-raw")
# Texts with people's codes. The settings of mentions were chosen on those that have several.
SEVERAL_CODES = {"hotels": "Hotels", "restaurants": "Restaurants", "patients": "Patients"}
CODED = {**SEVERAL_CODES, "bills": "US bills", "abstracts-zh": "Chinese"}
CODED_ROWS = {"coded-100": 100, "coded-300": 300}
MENTION_LABELS = {
    "names": "The codes' names",
    "coded-100": "100 coded rows",
    "coded-300": "300 coded rows",
    "nothing": "No codebook",
}
# A review's settings were chosen on the first of these alone.
REVIEW_TUNING = (
    "hotels",
    "restaurants",
    "agnews-skewed",
    "airline",
    "banking77",
    "20ng-raw",
    "patient-feedback",
    "stackoverflow-skewed",
)
REVIEW_KEPT_BACK = (
    "patients",
    "bbc",
    "bills",
    "clinc",
    "finance-complaints",
    "home-assistant",
    "gnad",
    "abstracts-zh",
)
REVIEWED = {name: (LABELLED | CODED)[name] for name in (*REVIEW_TUNING, *REVIEW_KEPT_BACK)}
# The rules for names were chosen on other corpora than these.
NAMED = ("20ng-raw", "clinc", "home-assistant", "patient-feedback", "snippets")

PEER_LABELS = {
    "tan-plus": "tan-ntm fit",
    "bertopic": "BERTopic",
    "fastopic": "FASTopic",
    "tomotopy-lda": "tomotopy LDA",
    "nmf": "NMF",
}
FIT_LABELS = {
    "fit-any-count": "tan-ntm fit",
    "fit": "with --topics",
    "fit-builtin": "with --topics and built-in vectors",
}
STEERED_LABELS = {
    "fit-seeds": "tan-ntm fit --seeds",
    "fit-coded": "tan-ntm fit --label-column",
    "tf-idf-coded": "Regression on tf-idf",
}
LABELLED_LABELS = {
    **FIT_LABELS,
    "bertopic": "BERTopic",
    "bertopic-k-means": "BERTopic with k-means",
    **{name: label for name, label in PEER_LABELS.items() if name != "tan-plus"},
    **STEERED_LABELS,
}
EMBEDDING_PEERS = ("bertopic", "bertopic-k-means", "fastopic")
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# The rest are each tool's defaults. docs/appendix/benchmarks.md gives the reasons.
PEER_SETTINGS: dict[str, dict[str, object]] = {
    "tan-plus": {},
    "fit": {},
    "fit-any-count": {"n_topics": None},
    "fit-builtin": {"embeddings": "builtin"},
    "fit-seeds": {"is_seeded": True, "n_topics": None},
    "fit-coded": {"coded_rows": 10, "n_topics": None},
    "tf-idf-coded": {"coded_rows": 10},
    "embeddings": {"model": "sentence-transformers/all-MiniLM-L6-v2"},
    "bertopic": {"reduce_frequent_words": True},
    "bertopic-k-means": {"reduce_frequent_words": True, "k_means": True},
    "fastopic": {"epochs": 200},
    "tomotopy-lda": {"sweeps": 1000},
    "nmf": {"sublinear_tf": True},
}


def step_settings(step: str, dataset: str) -> dict[str, object]:
    """BERTopic's manual advises the multilingual model for texts that are not English."""
    is_multilingual = step == "embeddings" and dataset in NOT_ENGLISH
    return {"model": MULTILINGUAL_MODEL} if is_multilingual else PEER_SETTINGS[step]
