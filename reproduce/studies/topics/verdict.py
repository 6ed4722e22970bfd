"""The verdict on the paper in plain words, for the README and the end of `table2.sh`.

Which side a number falls on follows from the records, so a new run can move it.
"""

import textwrap
from collections.abc import Sequence
from statistics import fmean

from reproduce.catalogue import published, reported_epoch, whole
from reproduce.records import Record, score, vectors_name
from reproduce.render.means import NOISE, mean
from reproduce.render.results import (
    PAPERS_VECTORS,
    in_one_profile,
    is_shrunk,
    is_subset,
    runs_of,
    with_common_seeds,
)
from reproduce.render.table import TERMINAL_WIDTH
from reproduce.render.verdicts import FAILS, HOLDS, UNCLEAR, over_seeds
from reproduce.render.verdicts import verdict as verdict_on
from reproduce.studies.topics.claims import RIVALS, SAME_BAG, SAME_SCHEDULE
from reproduce.studies.topics.comparisons import SEEDS, judge
from reproduce.studies.topics.selection import CAVEAT, SETTINGS_TRIED, best_of_normal, repeated_runs
from tan_ntm_tf.errors import plural

CORPORA = {"20ng": "20 Newsgroups", "agnews": "AG News", "yelp": "Yelp"}
CONTROL = (
    "We trained the same network in the same way with attention that ignores the topics. Each "
    "figure is T-TAN's NPMI minus that network's."
)
# The name of a published score on 20NG, its method, its measure, and how near counts as the same.
SCORES = [
    ("T-TAN's NPMI", "t-tan", "npmi", NOISE),
    ("how well T-TAN's topics predict a post's newsgroup", "t-tan", "accuracy.latent", 1.0),
    ("W-TAN's NPMI", "w-tan", "npmi", NOISE),
    ("T-TAN's NPMI counted over whole documents", "t-tan", "npmi_whole_document", NOISE),
]


def verdict(every_seed: Sequence[Record]) -> dict[str, str]:
    """Paragraphs by their headings."""
    records = with_common_seeds(every_seed)
    paragraphs = {
        "What reproduces.": [_scores(records, reproduced=True), _baselines(records)],
        "What does not.": [
            _scores(records, reproduced=False),
            _against_prodlda(records),
            _with_more_seeds(every_seed),
        ],
        "Does topic attention help?": [CONTROL, *(_attention(records, name) for name in CORPORA)],
        "What may explain the paper's higher scores.": [_selection(every_seed), _schedule(records)],
    }
    joined = {heading: " ".join(filter(None, parts)) for heading, parts in paragraphs.items()}
    return {heading: text for heading, text in joined.items() if text}


def verdict_as_text(records: Sequence[Record]) -> str:
    paragraphs = (f"{heading} {text}" for heading, text in verdict(records).items())
    wrapped = (textwrap.fill(paragraph, TERMINAL_WIDTH) for paragraph in paragraphs)
    return "\n\n".join(["OUR VERDICT (docs/verdict.md has the full report)", *wrapped]) + "\n"


def verdict_as_markdown(records: Sequence[Record]) -> str:
    return "".join(f"- **{heading}** {text}\n" for heading, text in verdict(records).items())


def _scores(records: Sequence[Record], reproduced: bool) -> str:
    phrases = []
    for name, method, measure, tolerance in SCORES:
        runs = runs_of(records, "20ng", method)
        values = [value for run in runs if (value := score(run, measure)) is not None]
        theirs = published(measure, method, "20ng")
        if not values or theirs is None or (fmean(values) >= theirs - tolerance) != reproduced:
            continue
        form = "{:.1f}%" if measure.startswith("accuracy") else "{:.3f}"
        details = [f"{form.format(fmean(values))} against {form.format(theirs)}"]
        if is_shrunk(runs[0]):
            details.append("smaller model")
        if len(values) == 1:
            details.append("one run")
        phrases.append(f"{name} ({', '.join(details)})")
    outcome = "match the paper in" if reproduced else "fall short of the paper in"
    return f"On 20 Newsgroups we {outcome} {_listed(phrases)}." if phrases else ""


def reported_npmi(runs: Sequence[Record]) -> float | None:
    """At the best epoch if the method's authors report that one, and otherwise at the last."""
    is_best = bool(runs) and reported_epoch(runs[0]["method"]) == "best"
    return mean(runs, "best_epoch" if is_best else "npmi")


def _baselines(records: Sequence[Record]) -> str:
    gaps = [
        abs(ours - theirs)
        for method in RIVALS
        if (ours := reported_npmi(runs_of(records, "20ng", method))) is not None
        and (theirs := published("npmi", method, "20ng")) is not None
    ]
    near = sum(gap <= NOISE for gap in gaps)
    if not near:
        return ""
    return (
        f"We come within {NOISE} of its NPMI for {near} of the {len(gaps)} earlier models, taking "
        "the best epoch where their authors do. We had to tune NB-NTM's and GNB-NTM's prior."
    )


def _against_prodlda(records: Sequence[Record]) -> str:
    outcome, found = judge(records, [SAME_BAG])
    if outcome is None or found == HOLDS:
        return ""
    gap, interval = outcome.difference.cells()
    subject = "A smaller T-TAN" if is_shrunk(outcome.runs[0]) else "T-TAN"
    finding = "is behind" if found == FAILS else "is not clearly ahead of"
    return (
        f"{subject} {finding} ProdLDA, a far simpler model, when both get the same input and "
        f"schedule ({gap} in NPMI over {outcome.seeds} seeds, 95% interval {interval})."
    )


def _with_more_seeds(records: Sequence[Record]) -> str:
    """The runs of `selection.sh` can show a lead that is too small for three seeds."""
    t_tan, prodlda = (repeated_runs(records, "20ng", name) for name in ("t-tan", "prodlda-cut"))
    seeds = min(len(t_tan), len(prodlda))
    lead = over_seeds(*([run["npmi"] for run in runs[:seeds]] for runs in (t_tan, prodlda)))
    if seeds <= SEEDS or lead is None:
        return ""
    finding = {HOLDS: "ahead of", FAILS: "behind", UNCLEAR: "level with"}[verdict_on([lead])]
    model = "a smaller T-TAN" if is_shrunk(t_tan[0]) else "T-TAN"
    gap, interval = lead.cells()
    return (
        f"With {seeds} seeds each, {model} is {finding} that ProdLDA "
        f"({gap}, 95% interval {interval})."
    )


def _attention(records: Sequence[Record], dataset: str) -> str:
    outcome, found = judge(records, [SAME_SCHEDULE[dataset]])
    if outcome is None:
        return f"On {CORPORA[dataset]} we have too few runs to tell."
    effect = {HOLDS: "raise NPMI", FAILS: "lower NPMI", UNCLEAR: "make no clear difference"}[found]
    gap, interval = outcome.difference.cells()
    return f"On {_corpus(outcome.runs[0])}, the topics {effect} ({gap}, 95% interval {interval})."


def _corpus(run: Record) -> str:
    name = CORPORA[whole(run["data"]["name"])]
    name = f"part of {name}" if is_subset(run) else name
    if is_shrunk(run):
        return f"{name} with a smaller model"
    return (
        name if vectors_name(run) == PAPERS_VECTORS else f"{name} with {vectors_name(run)} vectors"
    )


def _selection(records: Sequence[Record]) -> str:
    if not (runs := repeated_runs(records, "20ng", "t-tan")):
        return ""
    scores = [run["npmi"] for run in runs]
    model = "a smaller T-TAN" if is_shrunk(runs[0]) else "T-TAN"
    return (
        f"The paper kept the best of {SETTINGS_TRIED} settings. Our {len(runs)} runs of {model} "
        f"average {fmean(scores):.3f}, and the best of {SETTINGS_TRIED} such runs would be about "
        f"{best_of_normal(scores, SETTINGS_TRIED):.3f}. {CAVEAT}"
    )


def _schedule(records: Sequence[Record]) -> str:
    """On Yelp, where our runs with and without the decay have the same length."""
    methods = "w-tan", "w-tan-decay", "t-tan"
    cells = [runs_of(in_one_profile(records, "yelp", methods), "yelp", name) for name in methods]
    if not all(cells):
        return ""
    without, with_decay, t_tan = (
        f"{mean(runs, 'npmi'):.3f} ({plural(len(runs), 'run')})" for runs in cells
    )
    return (
        "The paper also lowers the learning rate during training for T-TAN alone. On "
        f"{_corpus(cells[2][0])}, T-TAN scores {t_tan}, and W-TAN scores {with_decay} with that "
        f"decay and {without} without it."
    )


def _listed(phrases: Sequence[str]) -> str:
    *others, last = phrases
    return f"{', '.join(others)} and {last}" if others else last
