"""What Table 2's one number hides: other scores, subjects with no topic, and the controls."""

from collections import Counter
from collections.abc import Sequence

from reproduce import catalogue
from reproduce.catalogue import METHOD_LABELS, NEWSGROUPS, published
from reproduce.records import Record
from reproduce.render.means import REPEATS_WITH, headings, mean_cell, mean_row
from reproduce.render.results import Results, data_heading, marks, runs_of, setting_notes
from reproduce.render.table import Estimate, Row, Table
from reproduce.render.verdicts import over_seeds

DISTINCT = (
    f"A topic is distinct if it shares fewer than {REPEATS_WITH} of its ten words with each "
    "earlier distinct one."
)
# Those that differ from T-TAN in one thing come first.
_PAIRED = (
    "t-tan", "constant-query", "shuffled-topics", "vanilla-attention-decay", "w-tan-decay",
    "t-tan-no-decay", "vanilla-attention", "w-tan", "prodlda-cut", "prodlda",
)  # fmt: skip
CONTROL_ROWS = tuple(dict.fromkeys([*_PAIRED, *catalogue.CONTROLS]))
_CONTROL_MEANS = ("distinct", "latent_accuracy")


def other_scores(results: Results) -> Table:
    columns = ["npmi_heldout", "npmi_wordnet", "npmi_whole", "diversity", "distinct", "nmi"]
    cells = [runs for dataset in results.datasets for runs in _table2_cells(results, dataset)]
    shown = [run for runs in cells for run in runs]
    sections: dict[str, list[Row]] = {}
    for runs in cells:
        mark = marks(runs, shown).lstrip("*")
        row = mean_row(METHOD_LABELS[runs[0]["method"]], runs, columns, mark)
        sections.setdefault(data_heading(runs[0]), []).append(row)
    notes = [
        "NPMI by whole documents is the looser measure of GNB-NTM's paper. Diversity is the share "
        f"of top words that are distinct. {DISTINCT} NMI compares a document's largest proportion "
        "with its label. An empty cell was not measured."
    ]
    if "20ng" in results.datasets:
        t_tan, gnb = (published("npmi_whole_document", m, "20ng") for m in ("t-tan", "gnb-ntm"))
        notes.append(
            f"By whole documents of 20NG, the paper gives T-TAN {t_tan} and GNB-NTM {gnb}."
        )
    title = f"More scores of the same runs ({results.owner.lower()})"
    notes += setting_notes(results.owner, shown)
    return Table("table2-more", title, ["Method (seeds)", *headings(columns)], sections, notes)


def newsgroups(results: Results) -> list[Table]:
    cells = _table2_cells(results, "20ng") if "20ng" in results.datasets else []
    cells = [
        runs
        for runs in cells
        if all(run["data"]["name"] == "20ng" and "topic_labels" in run for run in runs)
    ]
    shown = [run for runs in cells for run in runs]

    def row(runs: Sequence[Record]) -> Row:
        absent = [set(range(len(NEWSGROUPS))) - set(run["topic_labels"]) for run in runs]
        times = Counter(label for labels in absent for label in sorted(labels))
        usual = [NEWSGROUPS[label] for label in sorted(times) if 2 * times[label] > len(runs)]
        counts = Estimate([*map(len, absent)], 1, mark=marks(runs, shown))
        return [f"{METHOD_LABELS[runs[0]['method']]}: {', '.join(usual) or 'none'}", counts]

    notes = [
        "A topic belongs to the newsgroup that its ten words point to most, in the training split.",
        *setting_notes(results.owner, shown),
    ]
    header = ["Those that most seeds miss", "How many"]
    title = "Newsgroups that have no topic"
    return (
        [Table("newsgroups", title, header, {"20NG": [*map(row, cells)]}, notes)] if cells else []
    )


def controls(results: Results) -> list[Table]:
    """A section for each corpus and size of T-TAN that has something to be compared with."""
    sections: dict[str, list[Row]] = {}
    shown: list[Record] = []
    methods = [method for method in CONTROL_ROWS if method in results.methods]
    for dataset in results.datasets:
        for profile in ("paper", "cpu", "demo"):
            records = [record for record in results.newest if record["profile"] == profile]
            cells = [runs for method in methods if (runs := runs_of(records, dataset, method))]
            others = {runs[0]["method"] for runs in cells} - {"t-tan", "prodlda"}
            if others or (cells and results.yours is not None):
                t_tan = runs_of(records, dataset, "t-tan")
                label = f"{data_heading(cells[0][0])}, {profile} profile"
                sections[label] = [_control_row(runs, t_tan) for runs in cells]
                shown += [run for runs in cells for run in runs]
    notes = [
        "The constant query is one learned vector that replaces the topics in the attention. With "
        "shuffled topics, a document attends with another topic than its own. The decay is that of "
        "the learning rate, which the paper gives to T-TAN alone. Matched ProdLDA has T-TAN's "
        "input, batches and decay.",
        f"The interval is Welch's, over the seeds. {DISTINCT} Accuracy is as in Table 3, for the "
        "runs whose classifier was trained to convergence.",
    ]
    if missing := [m for m in methods if all(run["method"] != m for run in shown)]:
        notes.append(f"Not run: {'; '.join(METHOD_LABELS[method] for method in missing)}.")
    notes += [note.removeprefix("† ") for note in setting_notes(results.owner, shown)]
    header = ["Method", "NPMI", "T-TAN's lead", "95% interval", *headings(_CONTROL_MEANS)]
    title = "Controls for the attention, the learning rate and the input"
    return [Table("controls", title, header, sections, notes)]


def _control_row(runs: Sequence[Record], t_tan: Sequence[Record]) -> Row:
    ours, theirs = ([run["npmi"] for run in side] for side in (t_tan, runs))
    lead = None if runs[0]["method"] == "t-tan" else over_seeds(ours, theirs)
    cells = lead.cells() if lead else ["", ""]
    label = METHOD_LABELS[runs[0]["method"]]
    means = (mean_cell(runs, column) for column in _CONTROL_MEANS)
    return [label, Estimate(theirs, 3), *cells, *means]


def _table2_cells(results: Results, dataset: str) -> list[list[Record]]:
    methods = (method for method in catalogue.TABLE_2 if method in results.methods)
    return [runs for method in methods if (runs := runs_of(results.newest, dataset, method))]
