"""Each script: the study that it runs, its methods and data sets, and the tables that it draws.

Needs the standard library alone, so `--recorded` answers before any install.
"""

from collections.abc import Sequence

from reproduce import catalogue
from reproduce.catalogue import (
    BENCHMARKS,
    DATASET_LABELS,
    KEYPHRASE_BENCHMARKS,
    KEYPHRASE_LABELS,
    KEYWORD_BENCHMARKS,
    METHOD_LABELS,
)
from reproduce.engine.options import Options, Script, Study
from reproduce.paper.settings import OTHER_READINGS
from reproduce.paper.trials import SEARCH_SEED, TRIALS
from reproduce.records import Record
from reproduce.render.results import Results, our_records
from reproduce.studies.keyphrases.tables import samples_as_text, table5
from reproduce.studies.keywords.rows import METHODS
from reproduce.studies.keywords.tables import keywords
from reproduce.studies.topics import selection, tables
from reproduce.studies.topics.claims import claims_table
from reproduce.studies.topics.further_scores import CONTROL_ROWS, controls
from reproduce.studies.topics.paired_seeds import paired_seeds
from reproduce.studies.topics.readings import readings
from reproduce.studies.topics.search import search_tables, sizes_table
from reproduce.studies.topics.topic_pairs import pairs_as_text
from reproduce.studies.topics.verdict import verdict_as_text

TOPICS = Study("reproduce.studies.topics.cells", METHOD_LABELS, "npmi")
KEYPHRASES = Study("reproduce.studies.keyphrases.cells", KEYPHRASE_LABELS, "scores.map@5")
KEYWORDS = Study(
    "reproduce.studies.keywords.cells",
    {name: method.label for name, method in METHODS.items()},
    "f1",
    runs_on=lambda dataset, method: METHODS[method].runs_on(dataset),
)

# In the order in which all.sh runs them.
TABLE_SCRIPTS = [
    Script(
        "table2",
        "Table 2: topic coherence.",
        TOPICS,
        catalogue.TABLE_2,
        tables=tables.table2,
        finish="reproduce.studies.topics.figures:finish_table2",
    ),
    Script(
        "table1",
        "Table 1: the sizes of the corpora.",
        TOPICS,
        tables=tables.table1,
        measures="reproduce.studies.topics.measures:corpus_sizes",
    ),
    Script(
        "table3",
        "Table 3: classification.",
        TOPICS,
        catalogue.TABLE_3,
        demo_dataset="planted",
        tables=tables.table3,
    ),
    Script("table4", "Table 4: the ablations.", TOPICS, catalogue.TABLE_4, tables=tables.table4),
    Script(
        "controls",
        "Our controls: the topics in the attention, the learning rate and the input.",
        TOPICS,
        CONTROL_ROWS,
        ["20ng"],
        tables=lambda results: [*controls(results), *paired_seeds(results)],
    ),
    Script(
        "figure2",
        "Figure 2: matching topics.",
        TOPICS,
        ["prodlda", "t-tan"],
        ["agnews"],
        text=pairs_as_text,
        finish="reproduce.studies.topics.figures:finish_figure2",
    ),
    Script(
        "table5",
        "Table 5: keyphrase generation.",
        KEYPHRASES,
        [*KEYPHRASE_LABELS],
        KEYPHRASE_BENCHMARKS,
        "planted",
        [*KEYPHRASE_BENCHMARKS, "planted"],
        tables=table5,
    ),
    Script(
        "table7",
        "Table 7: sample keyphrases.",
        KEYPHRASES,
        ["takg", "takg-w-tan"],
        ["stackexchange"],
        "planted",
        [*KEYPHRASE_BENCHMARKS, "planted"],
        text=samples_as_text,
        finish="reproduce.studies.keyphrases.cells:finish_table7",
    ),
    Script(
        "runtime",
        "Section 5.3.2: the time of a forward pass.",
        TOPICS,
        catalogue.TIMED,
        tables=tables.runtime,
        measures="reproduce.studies.topics.measures:forward_times",
    ),
    Script(
        "keywords",
        "The poster's table: keywords from topic surprisal.",
        KEYWORDS,
        [*METHODS],
        KEYWORD_BENCHMARKS[:1],
        "planted",
        [*KEYWORD_BENCHMARKS, "planted"],
        tables=keywords,
    ),
]
OTHER_SCRIPTS = [
    Script(
        "all",
        "Every table and figure.",
        TOPICS,
        [*METHOD_LABELS, *KEYPHRASE_LABELS, *METHODS],
        accepts=[*DATASET_LABELS],
    ),
    Script(
        "readings",
        "T-TAN under other readings of the paper's text.",
        TOPICS,
        ["t-tan", *OTHER_READINGS],
        ["20ng"],
        accepts=["20ng", *catalogue.DEMO_DATASETS],
        tables=readings,
    ),
    Script(
        "selection",
        "How much keeping the best of many runs adds to a score.",
        TOPICS,
        selection.METHODS,
        ["20ng"],
        accepts=["20ng", *catalogue.DEMO_DATASETS],
        seeds=range(10),
        tables=selection.selection,
        finish="reproduce.studies.topics.verdict_figures:finish_selection",
    ),
    Script(
        "search",
        "The trials listed in reproduce/paper/trials.py.",
        TOPICS,
        [*TRIALS],
        ["20ng"],
        seeds=[SEARCH_SEED],
        tables=lambda results: search_tables(results.newest, results.methods),
    ),
]
SCRIPTS = {script.name: script for script in [*TABLE_SCRIPTS, *OTHER_SCRIPTS]}

# The scripts that have flags of their own, with their functions.
TOOLS = {
    "check": (
        "reproduce.check:main",
        "Prints versions and devices, and compares the GPU's results with the CPU's.",
    ),
    "worker": (
        "reproduce.engine.cluster:lend",
        "Lends this machine to a cluster: a worker for each GPU, or one for the processor.",
    ),
}


def print_recorded(options: Options) -> None:
    """Ahead of a run, only the first table, and after Table 2 the verdict."""
    for script in options.parts if options.recorded else options.parts[:1]:
        results = options.results(script)
        for table in script.tables(results)[: None if options.recorded else 1]:
            print(table.text())
        if script.text:
            print(script.text(results))
        if script.name == "table2" and "20ng" in results.datasets:
            _print_verdict(results.ours, options)


def _print_verdict(ours: Sequence[Record], options: Options) -> None:
    if options.recorded:
        more = [] if options.has("controls") else controls(Results(BENCHMARKS, CONTROL_ROWS, ours))
        for table in [sizes_table(ours), *more, claims_table(ours)]:
            print(table.text())
    print(verdict_as_text(our_records(options.profile, "selection")))
