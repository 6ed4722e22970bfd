"""Renders the committed records into the README and the docs, so that nobody types a result.

Run `.venv/bin/python -m docs.build` in the clone. A page asks for a table with a pair of comments:
`<!-- records: table2 -->` and `<!-- end -->`. This also draws the figures, and writes the guide as
a notebook.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks import catalogue as benchmarks
from benchmarks.scripts import QUALITY, SPEED, STEP, Measurement
from benchmarks.speed.step_tables import bfloat16_table
from docs.durations import cost_of_table2, durations_table
from docs.notebook import as_notebook
from reproduce.catalogue import BENCHMARKS, KEYWORD_BENCHMARKS, METHOD_LABELS, RESULTS, ROOT
from reproduce.engine.options import Script
from reproduce.flags import parse_for
from reproduce.records import read_record, read_records
from reproduce.render.results import Results, our_records, runs_of
from reproduce.render.table import Row, Table
from reproduce.scripts import SCRIPTS
from reproduce.studies.keywords.rows import METHODS
from reproduce.studies.topics.claims import claims_table
from reproduce.studies.topics.figures import draw_all, draw_figure2
from reproduce.studies.topics.further_scores import CONTROL_ROWS, controls
from reproduce.studies.topics.paired_seeds import paired_seeds
from reproduce.studies.topics.search import search_tables, sizes_table
from reproduce.studies.topics.tables import headline
from reproduce.studies.topics.topic_pairs import compared_runs
from reproduce.studies.topics.verdict import verdict_as_markdown
from reproduce.studies.topics.verdict_figures import draw_claims, draw_selection
from tan_ntm_tf.files import write_text

BLOCK = re.compile(r"(<!-- records: (\S+) -->\n).*?(<!-- end -->)", re.DOTALL)
FIGURES = ROOT / "docs" / "figures"
ON_20NG = ("table2", "table3", "table4", "readings", "selection")
KEYWORD_ROWS = [
    n for n, row in METHODS.items() if row.context in ("", "constant") and not row.reads_text
]


def main() -> None:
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


def stale_pages() -> dict[Path, str]:
    """The pages and tables that disagree with the records, and what each should say."""
    blocks, wanted = _blocks(), {}
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]:
        text = page.read_text(encoding="utf-8")
        wanted[page] = BLOCK.sub(lambda match: f"{match[1]}{blocks[match[2]]}\n{match[3]}", text)
    guide = ROOT / "docs" / "guide.md"
    wanted[guide.with_suffix(".ipynb")] = as_notebook(wanted[guide])
    for table in _tables_of(SCRIPTS["keywords"], "--datasets", *KEYWORD_BENCHMARKS)[1:3]:
        noted = replace(table, sections={**table.sections, "Note": _as_rows(table)})
        wanted[ROOT / "docs" / "appendix" / f"{table.name}.csv"] = noted.csv()
    return {
        path: text
        for path, text in wanted.items()
        if not path.exists() or path.read_text(encoding="utf-8") != text
    }


def _as_rows(table: Table) -> list[Row]:
    """Its notes, which name the setting, and which a file of its own must keep."""
    return [[note, *[""] * (len(table.header) - 1)] for note in table.notes]


def _tables_of(script: Script, *flags: str) -> list[Table]:
    return script.tables(parse_for(script, flags, script.name).results(script))


def _ours() -> Results:
    return Results(BENCHMARKS, list(METHOD_LABELS), our_records())


def _blocks() -> dict[str, str]:
    results = _ours()
    tables = [*_paper_tables(results), *_benchmark_tables()]
    figure2 = "![Matching topics](../figures/figure2-agnews.png)\n"
    missing = "We have no record of both models on AG News.\n"
    return {
        **{table.name: table.markdown() for table in tables},
        "verdict": verdict_as_markdown(our_records(script="selection")),
        "cost": cost_of_table2(our_records("cpu")),
        "figure2": figure2 if compared_runs(results, "agnews") else missing,
    }


def _paper_tables(results: Results) -> list[Table]:
    keywords = "--datasets", *KEYWORD_BENCHMARKS, "--methods", *KEYWORD_ROWS
    steps = STEP.our_record()
    return [
        *(table for name in ON_20NG for table in _tables_of(SCRIPTS[name], "--datasets", "20ng")),
        *(_tables_of(SCRIPTS[name])[0] for name in ("table2", "table5")),  # on every data set
        *controls(replace(results, methods=CONTROL_ROWS)),
        *paired_seeds(results),
        *_tables_of(SCRIPTS["keywords"], *keywords),
        headline(results),
        sizes_table(results.ours),
        *search_tables(read_records(RESULTS / "search"), ["t-tan", "prodlda-cut"]),
        durations_table(steps),
        claims_table(results.ours),
    ]


def _benchmark_tables() -> Iterator[Table]:
    for benchmark in [*QUALITY, *SPEED]:
        if isinstance(benchmark, Measurement):
            yield from benchmark.tables(benchmark.our_record())
        else:
            yield from _tables_of(benchmark)
    rounded = read_record(benchmarks.RESULTS / "bfloat16.json")
    yield bfloat16_table(rounded, runs_of(our_records("cpu"), "20ng", "t-tan"))


if __name__ == "__main__":
    main()
