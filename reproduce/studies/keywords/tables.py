"""The keyword table: F1 beside the poster's, and then all eight measures."""

from collections.abc import Sequence
from statistics import fmean

from reproduce.catalogue import DATASET_LABELS
from reproduce.records import Record, describe_hardware
from reproduce.render.results import Results, runs_of, setting
from reproduce.render.table import Estimate, Row, Table
from reproduce.studies.keywords.claims import conclusions
from reproduce.studies.keywords.rows import METHODS, poster

MEASURES = {
    **{f"a{k}": f"a{k}" for k in range(1, 6)},
    **{"precision": "P", "recall": "R", "f1": "F1"},
}
ROTATED = ("rnn-lda-2x512", "rnn-lsa-1024", "rnn-t-lsa-1024")
POSTER_NOTE = (
    "The poster's numbers are from a different corpus, which is not public, so they do not compare "
    "with these. † The poster seems to print F1, P and R in the columns of P, R and F1."
)


def keywords(results: Results) -> list[Table]:
    shown = {
        owner: [
            run
            for name in results.datasets
            for run in runs_of(records, name)
            if run["method"] in results.methods
        ]
        for owner, records in results.columns.items()
    }
    owner, newest = list(shown.items())[-1]
    details = (
        _details(results, suffix, setting_notes(owner, newest)) for suffix in ("", "_present")
    )
    verdicts = [conclusions(results, name) for name in results.datasets if name != "inspec"]
    return [_summary(results, shown), *details, *(table for table in verdicts if table.sections)]


def setting_notes(owner: str, runs: Sequence[Record]) -> list[str]:
    notes = []
    for profile in dict.fromkeys(run["profile"] for run in runs):
        own = [run for run in runs if run["profile"] == profile]
        taggers = [run for run in own if METHODS[run["method"]].kind == "tagger"]
        note = "the demo, with made-up abstracts" if profile == "demo" else f"the {profile} profile"
        if taggers and profile != "paper":
            config, size = taggers[0]["config"], METHODS[taggers[0]["method"]].size
            divisor = int(size.split("x")[-1]) // config["model"]["units"]
            count = min(config["training"]["train"] or 10**9, taggers[0]["data"]["train"])
            note += f". The GRUs have 1/{divisor} of the units that their names give, and train on "
            note += f"{count:,} documents for at most {config['training']['epochs']} epochs"
        if profile == "cpu" and any(METHODS[run["method"]].context == "tan" for run in own):
            note += ". TAN is a smaller T-TAN, with vectors learned from the corpus"
        notes.append(f"{owner}: {note}.")
    return notes


def _summary(results: Results, shown: dict[str, list[Record]]) -> Table:
    has_poster = "german-keywords" in results.datasets

    def row(dataset: str, name: str) -> Row:
        printed = poster().get(name) if dataset == "german-keywords" else None
        theirs = f"{printed[-1]:.3f}{_mark(name)}" if printed else ""
        columns = [runs_of(records, dataset, name) for records in shown.values()]
        f1: Row = [Estimate([r["f1"] for r in c], 3, setting(c[0])) if c else "" for c in columns]
        cells = [theirs, *f1] if has_poster else f1
        return [METHODS[name].label, *cells, _mean(columns[-1], "f1_present")]

    sections = {
        DATASET_LABELS[d]: [row(d, name) for name in results.methods if METHODS[name].runs_on(d)]
        for d in results.datasets
    }
    owner, newest = list(shown.items())[-1]
    notes = [
        "Cells show the mean ± standard deviation (number of seeds) of F1 against all gold "
        f"keywords. An empty cell was not run. The last column is {owner.lower()} against the gold "
        "keywords that occur in the text.",
        *([POSTER_NOTE] if has_poster else []),
        *(note for name, runs in shown.items() for note in setting_notes(name, runs)),
    ]
    if timed := [run for run in newest if "documents_per_second" in run]:
        slowest = min(timed, key=lambda run: run["documents_per_second"])
        notes.append(
            f"The slowest run of a default extracted from {slowest['documents_per_second']:,} "
            f"abstracts a second, on {describe_hardware(slowest['hardware'])}."
        )
    header = ["Method", *(["Poster"] if has_poster else []), *shown, "Keywords in the text"]
    return Table("keywords", "Keyword extraction: mean F1 of a document", header, sections, notes)


def _details(results: Results, suffix: str, notes: list[str]) -> Table:
    sections: dict[str, list[Row]] = {}
    for dataset in results.datasets:
        runs = {name: runs_of(results.newest, dataset, name) for name in results.methods}
        sections[DATASET_LABELS[dataset]] = [
            [METHODS[name].label, *(_mean(own, measure + suffix) for measure in MEASURES)]
            for name, own in runs.items()
            if own
        ]
    printed = [name for name in results.methods if name in poster()]
    if printed and not suffix and "german-keywords" in results.datasets:
        notes = [*notes, POSTER_NOTE]
        sections["The poster's corpus"] = [
            [METHODS[name].label + _mark(name), *(f"{v:.3f}" for v in poster()[name])]
            for name in printed
        ]
    gold = "the gold keywords that occur in the text" if suffix else "all gold keywords"
    name = f"keywords-{'occurring' if suffix else 'all'}"
    return Table(name, f"Against {gold}", ["Method", *MEASURES.values()], sections, notes)


def _mean(runs: Sequence[Record], measure: str) -> str:
    values = [run[measure] for run in runs if measure in run]
    return f"{fmean(values):.3f}" if values else ""


def _mark(method: str) -> str:
    return "†" if method in ROTATED else ""
