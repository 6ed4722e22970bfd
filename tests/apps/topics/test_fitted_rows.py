"""An edit works from exactly the rows that were fitted, or is refused."""

import re
import shutil
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

from tan_ntm_tf import TanNtmError, TopicModel
from tan_ntm_tf.apps.topics.fitting import fit as fitting
from tests.helpers import ROOT, contents, csv_rows, csv_text, write
from tests.reviews import reviews

TEXTS = reviews(24)[0]
HEADER = ["id", "text", "shop", "day", "kg"]
ROWS = [
    [f"r{n}", f"@pizza (again) {text}", "ab"[n % 2], f"2024-0{1 + n % 3}-{10 + n}", f"2.{n:03}"]
    for n, text in enumerate(TEXTS)
]
COLUMNS = "--group-by", "shop", "--date-column", "day", "--value-column", "kg"


@pytest.fixture
def fit(tan_ntm, fitted, tmp_path_factory, monkeypatch):
    """The command on these rows, with the shared model in place of a training."""

    def trained(texts, *arguments):
        model = fitted._model
        summary = replace(model.summary, documents=len(texts))
        return replace(model, summary=summary), model.run(texts)

    def run(rows=ROWS):
        source = write(tmp_path_factory.mktemp("fit") / "in.csv", csv_text([HEADER, *rows]))
        assert tan_ntm("fit", source, "--out", source.with_name("model"), *COLUMNS)[0] == 0
        return source.with_name("model")

    monkeypatch.setattr(fitting, "fit", trained)
    return run


def change(folder, edit, **options):
    table = folder / "labelled.csv"
    write(table, csv_text(edit(csv_rows(table)), **options))


def figures(folder):
    """Every number of the workbook."""
    rows = (row for sheet in load_workbook(folder / "summary.xlsx") for row in sheet.values)
    return [cell for row in rows for cell in row if isinstance(cell, int | float)]


PIECES = [
    "'",
    "=",
    "@pizza",
    "+",
    "-",
    "(",
    "a(",
    '"',
    ",",
    ";",
    "\t",
    "\n",
    "\r\n",
    " ",
    "é",
    "bed",
]
AWKWARD = st.lists(st.sampled_from(PIECES), max_size=4).map("".join)


@settings(max_examples=2, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(AWKWARD, AWKWARD, AWKWARD), min_size=12, max_size=12))
def test_edits_and_their_undoing_change_no_other_cell(fit, tan_ntm, starts):
    rows = [
        [name + row[0], start + text * (n % 4 > 0), shop, *row[3:]]
        for n, ((name, start, shop), text, row) in enumerate(zip(starts, TEXTS, ROWS, strict=False))
    ]
    literal = ["'=1", "'@pizza (again) bed", "'+a(", *ROWS[0][3:]]
    folder = fit([*ROWS, *rows, literal, ["", "", "", "", "3"], HEADER[:3] + ROWS[1][3:]])
    before, table = contents(folder), csv_rows(folder / "labelled.csv")

    assert tan_ntm("topics", folder, "--rename", "1==Mine")[0] == 0
    renamed = [[*row[:6], "'=Mine" if row[5] == "1" else row[6], *row[7:-1]] for row in table]
    assert [row[:-1] for row in csv_rows(folder / "labelled.csv")] == renamed
    assert tan_ntm("topics", folder, "--merge", "1,2")[0] == 0
    merged = [[*row[:5], row[5].replace("2", "1")] for row in table]
    assert [row[:6] for row in csv_rows(folder / "labelled.csv")] == merged
    tan_ntm("topics", folder, "--undo")
    tan_ntm("topics", folder, "--undo")
    for name in ("labelled.csv", "report.html"):
        assert contents(folder)[name] == before[name]


def as_a_german_spreadsheet_saves_it(rows):
    def respelled(cell):
        cell = re.sub(r"^(\d+)\.(\d+(e-\d+)?)$", r"\1,\2", cell)
        return re.sub(r"^(\d{4})-(\d\d)-(\d\d)$", r"\3.\2.\1", cell)

    return [[*map(respelled, row)] for row in rows]


@pytest.mark.parametrize(
    ("edit", "delimiter"),
    [
        (lambda rows: [[*row, "" if n else "notes"] for n, row in enumerate(rows)], ","),
        (lambda rows: [[*row, ""] for row in rows], ","),
        (lambda rows: [row[:6] for row in rows], ","),
        (lambda rows: [row[::-1] for row in rows], "\t"),
        (as_a_german_spreadsheet_saves_it, ";"),
        (lambda rows: [*rows, [""] * 11], ","),
        (lambda rows: rows[:1] + [[*r[:-2], f"{float(r[-2]):.0%}", r[-1]] for r in rows[1:]], ","),
    ],
    ids=["empty", "unnamed", "deleted", "moved", "decimal commas", "blank row", "percent"],
)
def test_a_table_that_still_has_its_rows_gives_the_same_figures(fit, tan_ntm, edit, delimiter):
    folder = fit()
    before = figures(folder)
    change(folder, edit, delimiter=delimiter)
    for flags in ("--merge 1,2", "--undo", "--rename 0=Food"):
        assert tan_ntm("topics", folder, *flags.split())[0] == 0
    assert figures(folder) == before
    assert ("Food" in (folder / "labelled.csv").read_text(), [*folder.glob("earl*")]) == (True, [])


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda rows: [[row[0], *row[2:]] for row in rows], "no column 'text'"),
        (lambda rows: rows[:9], "8 rows, not 24"),
        (lambda rows: [rows[0], *rows[:0:-1]], "changed or sorted"),
        (lambda rows: [[cell.replace("2.003", "2.3") for cell in row] for row in rows], "'kg'"),
        (lambda rows: [], "cannot be read"),
    ],
    ids=["no text", "filtered", "sorted", "another value", "emptied"],
)
def test_any_other_table_is_refused_until_the_fitted_file_is_given(fit, tan_ntm, edit, cause):
    folder = fit()
    numbers = figures(folder)
    change(folder, edit)
    before, rename = contents(folder), ("topics", folder, "--rename", "0=Food")
    status, _, errors = tan_ntm(*rename)
    assert (status, cause in errors, "--documents" in errors) == (1, True, True)
    with pytest.raises(TanNtmError, match=cause):
        TopicModel.load(folder).merge(0, 1)
    other = write(folder.with_name("other.csv"), csv_text([HEADER, *ROWS[1:]]))
    assert "23 rows, not 24" in tan_ntm(*rename, "--documents", other)[2]
    assert contents(folder) == before

    assert tan_ntm(*rename, "--documents", folder.with_name("in.csv"))[0] == 0
    assert (figures(folder), len(csv_rows(folder / "labelled.csv"))) == (numbers, 25)
    assert next(folder.glob("earlier-*.csv")).read_bytes() == before["labelled.csv"]


@pytest.mark.parametrize("column", [-1, -2, 5, 6])
def test_a_note_in_any_column_of_ours_is_never_lost(fit, tan_ntm, column):
    def noted(rows):
        rows[3][column] = "ask Ann"
        return rows

    change(folder := fit(), noted)
    assert "corrections or notes" in tan_ntm("topics", folder, "--merge", "0,1")[2]
    assert tan_ntm("topics", folder, "--rename", "0=Food")[0] == 0
    assert "ask Ann" in (folder / "labelled.csv").read_text()
    assert tan_ntm("topics", folder, "--merge", "0,1", "--overwrite")[0] == 0
    assert "ask Ann" in next(folder.glob("earlier-*.csv")).read_text()


def test_a_rename_in_a_folder_of_format_2_moves_no_row(tan_ntm, tmp_path):
    folder = shutil.copytree(ROOT / "tests/saved/topics-2", tmp_path / "model")
    model = TopicModel.load(folder)
    texts = [row[1].removeprefix("'") for row in csv_rows(folder / "labelled.csv")[1:]]
    assert tan_ntm("topics", folder, "--rename", "1=Mine")[0] == 0
    written = [[*map(float, row[6:9])] for row in csv_rows(folder / "labelled.csv")[1:]]
    assert written == model.transform(texts).round(7).tolist()
    assert TopicModel.load(folder).undo().topics_ == model.topics_
    change(folder, lambda rows: rows[:9])
    assert "8 rows, not 60" in tan_ntm("topics", folder, "--undo")[2]
