"""Renders the committed records into the README and the docs, so that nobody types a result.

A page asks for a table with a pair of comments: `<!-- records: table2 -->` and `<!-- end -->`.
It also writes the guide as a notebook.
"""

import json
import re
from dataclasses import replace
from pathlib import Path

from reproduce.catalogue import BENCHMARKS, KEYWORD_BENCHMARKS, METHOD_LABELS, RESULTS, ROOT
from reproduce.durations import cost_of_table2, durations_table
from reproduce.flags import parse
from reproduce.notebook import as_notebook
from reproduce.records import read_record, read_records
from reproduce.render.results import Results, our_records, runs_of
from reproduce.render.table import Row, Table
from reproduce.scripts import SCRIPTS
from reproduce.studies.finding.tables import finding_table
from reproduce.studies.keywords.rows import METHODS
from reproduce.studies.mentions.tables import names_table, times_table
from reproduce.studies.plus.tables import encoders_table
from reproduce.studies.speed.rivals_tables import rivals_tables
from reproduce.studies.speed.tables import bfloat16_table, scale_table, speed_tables
from reproduce.studies.speed.waits_tables import sample_table, waits_tables
from reproduce.studies.topics.claims import claims_table
from reproduce.studies.topics.figures import draw_all, draw_figure2
from reproduce.studies.topics.scrutiny import CONTROL_ROWS, controls
from reproduce.studies.topics.search import search_tables, sizes_table
from reproduce.studies.topics.tables import headline
from reproduce.studies.topics.topic_pairs import compared_runs
from reproduce.studies.topics.twins import twins
from reproduce.studies.topics.verdict import verdict_as_markdown
from reproduce.studies.topics.verdict_figures import draw_claims, draw_selection
from tan_ntm_tf.files import write_text

BLOCK = re.compile(r"(<!-- records: (\S+) -->\n).*?(<!-- end -->)", re.DOTALL)
FIGURES = ROOT / "docs" / "figures"
ON_20NG = ("table2", "table3", "table4", "readings", "selection", "peers")
KEYWORD_ROWS = [
    n for n, row in METHODS.items() if row.context in ("", "constant") and not row.reads_text
]


def main() -> int:
    for page, text in stale_pages().items():
        write_text(page, text)
        print(f"Rewrote {page}")
    results = _ours()
    draw_all(results, FIGURES)
    draw_claims(results, FIGURES)
    repeated = replace(results, ours=our_records(script="selection"))
    draw_selection(repeated, FIGURES / "selection.png")
    if runs := compared_runs(results, "agnews"):
        draw_figure2(*runs, FIGURES / "figure2-agnews.png")
    return 0


def stale_pages() -> dict[Path, str]:
    """The pages and tables that disagree with the records, and what each should say."""
    blocks, wanted = _blocks(), {}
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]:
        text = page.read_text(encoding="utf-8")
        wanted[page] = BLOCK.sub(lambda match: f"{match[1]}{blocks[match[2]]}\n{match[3]}", text)
    guide = ROOT / "docs" / "guide.md"
    wanted[guide.with_suffix(".ipynb")] = as_notebook(wanted[guide])
    for table in _tables_of("keywords", "--datasets", *KEYWORD_BENCHMARKS)[1:3]:
        noted = replace(table, sections={**table.sections, "Note": _as_rows(table)})
        wanted[ROOT / "docs" / "tables" / f"{table.name}.csv"] = noted.csv()
    return {
        path: text
        for path, text in wanted.items()
        if not path.exists() or path.read_text(encoding="utf-8") != text
    }


def _as_rows(table: Table) -> list[Row]:
    """Its notes, which name the setting, and which a file of its own must keep."""
    return [[note, *[""] * (len(table.header) - 1)] for note in table.notes]


def _tables_of(script: str, *flags: str) -> list[Table]:
    return SCRIPTS[script].tables(parse(script, flags).results(SCRIPTS[script]))


def _ours() -> Results:
    return Results(BENCHMARKS, list(METHOD_LABELS), our_records())


def _blocks() -> dict[str, str]:
    results, trials = _ours(), read_records(RESULTS / "search")
    speed, scale, waits, rivals, sample, demo, rounded = (
        json.loads((RESULTS / f"{name}.json").read_bytes())
        for name in ("speed", "scale", "waits", "rivals", "sample", "demo", "bfloat16")
    )
    drawn = [
        *(table for name in ON_20NG for table in _tables_of(name, "--datasets", "20ng")),
        *(_tables_of(name)[0] for name in ("table2", "table5")),  # on every data set
        *controls(replace(results, methods=CONTROL_ROWS)),
        *twins(results),
        *_tables_of("keywords", "--datasets", *KEYWORD_BENCHMARKS, "--methods", *KEYWORD_ROWS),
        *_tables_of("labelled"),
        *_tables_of("plus"),
        *_tables_of("mentions"),
        *_tables_of("review"),
        times_table(json.loads((RESULTS / "mention-times.json").read_bytes())),
        finding_table(json.loads((RESULTS / "keyword-rivals.json").read_bytes())),
        names_table(json.loads((RESULTS / "names.json").read_bytes())),
        encoders_table([*map(read_record, sorted((RESULTS / "encoders").glob("*.json")))]),
        headline(results),
        sizes_table(results.ours),
        *search_tables(trials, ["t-tan", "prodlda-cut"]),
        *speed_tables(speed),
        bfloat16_table(rounded, runs_of(our_records("cpu"), "20ng", "t-tan")),
        scale_table(scale),
        *waits_tables(waits),
        *rivals_tables(rivals),
        sample_table(sample),
        durations_table(demo, speed),
        claims_table(results.ours),
    ]
    figure2 = "![Matching topics](figures/figure2-agnews.png)\n"
    missing = "We have no record of both models on AG News.\n"
    return {
        **{table.name: table.markdown() for table in drawn},
        "verdict": verdict_as_markdown(our_records(script="selection")),
        "cost": cost_of_table2(our_records("cpu")),
        "figure2": figure2 if compared_runs(results, "agnews") else missing,
    }
