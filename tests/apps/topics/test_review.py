"""Reviewing a saved model: the sheet, the codes that win, and what is refused."""

import csv
import json
import shutil

import numpy as np
import pandas as pd
import pytest
from openpyxl import load_workbook

from tan_ntm_tf import TanNtmError, TopicModel, cli
from tests.helpers import csv_text, write
from tests.reviews import reviews, topic_of

TEXTS, THEMES = reviews(300, seed=2)
TEXTS[7:11] = [TEXTS[6], "=1+1 pizza", "", "nothing that is known"]
NAMES = {"food": "Meals", "hotel": "Rooms", "post": "Post"}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("review")
    source = write(folder / "in.csv", csv_text([["id", "text"], *enumerate(TEXTS)]))
    flags = "--topics", "3", "--embeddings", "builtin", "--out", str(folder / "model")
    cli.app(["fit", str(source), *flags], standalone_mode=False)
    model = TopicModel.load(folder / "model")
    model.rename({topic_of(model, theme): name for theme, name in NAMES.items()}).save(
        folder / "model"
    )
    return folder


@pytest.fixture
def model(original, tmp_path):
    shutil.copytree(original, tmp_path, dirs_exist_ok=True)
    return tmp_path / "model"


def table(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def true_code(row):
    """The reviewer has a subject of their own, and is contrary about every tenth row."""
    if row % 10 == 7:
        return "Post; Rooms" if row % 20 == 7 else "none"
    return "Sweets" if "dessert" in TEXTS[row] else NAMES[THEMES[row]]


@pytest.fixture
def sheet(model, tan_ntm):
    path = model.parent / "sheet.csv"
    assert tan_ntm("review", model, "--rows", 120, "--out", path)[0] == 0
    drawn = table(path)
    assert ([*drawn.columns[:4]], {*drawn["codes"]}) == (
        ["row", "text", "suggestion", "codes"],
        {""},
    )
    drawn.assign(codes=[true_code(int(row) - 1) for row in drawn["row"]]).to_csv(path, index=False)
    return path


def shown_codes(path, rows, names=None):
    """Whether exactly these rows are marked, and each has its codes with the first on top."""
    found = table(path)
    assert {*np.flatnonzero(found["coded"] == "yes")} == {*rows}
    for row in rows:
        codes = [(names or {}).get(code, code) for code in true_code(row).split("; ")]
        own = found.iloc[row]
        assert (own["top_topic_name"] or "none", {*(own["mentions"] or "none").split("; ")}) == (
            codes[0],
            {*codes},
        )
    return True


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_codes_win_teach_and_check_and_are_undone(model, sheet, tan_ntm, tmp_path):
    before, rows = contents(model), [int(row) - 1 for row in table(sheet)["row"]]
    assert "These counts are unchecked" in before["report.html"].decode()
    status, out, _ = tan_ntm("review", model, "--read", sheet)
    assert (status, "120 reviewed rows" in out) == (0, True)
    assert shown_codes(model / "labelled.csv", rows)

    others = table(model / "labelled.csv").drop(index=rows)
    has_sweets = others["text"].str.contains("dessert")
    assert np.mean(others["mentions"].str.contains("Sweets") == has_sweets) > 0.9
    listed = {own["name"]: own for own in json.loads(tan_ntm("topics", model, "--json")[1])}
    assert listed["Sweets"]["words"][0] == "dessert"
    for name, own in listed.items():
        true = np.mean([name in true_code(row) for row, text in enumerate(TEXTS) if text])
        assert own["checked"]["low"] - 0.01 <= true <= own["checked"]["high"] + 0.01
    book = load_workbook(model / "summary.xlsx")
    assert book.active.title == "Checked shares"
    shares = {row[1]: row[3] for row in book.active.values if row[1] in listed}
    assert shares == pytest.approx({name: own["checked"]["share"] for name, own in listed.items()})
    assert {row[0] - 1: row[3] for row in [*book["Coded rows"].values][1:]} == {
        row: true_code(row) for row in rows
    }
    assert "more rows would halve" in (model / "report.html").read_text()

    assert "Nothing to change" in tan_ntm("review", model, "--read", sheet)[2]
    assert tan_ntm("transform", model, tmp_path / "in.csv", "--out", tmp_path / "again.csv")[0] == 0
    assert (tmp_path / "again.csv").read_bytes() == (model / "labelled.csv").read_bytes()
    assert tan_ntm("review", model, "--rows", 999, "--out", tmp_path / "rest.csv")[0] == 0
    assert sorted([*rows, 9, *(int(row) - 1 for row in table(tmp_path / "rest.csv")["row"])]) == [
        *range(300)
    ]
    assert tan_ntm("topics", model, "--undo")[0] == 0
    assert contents(model)["labelled.csv"] == before["labelled.csv"]
    assert contents(model).keys() == before.keys()


def test_codes_survive_edits_and_refits(model, sheet, tan_ntm, tmp_path):
    rows = [int(row) - 1 for row in table(sheet)["row"]]
    number = TopicModel.load(model)._model.summary.number
    pair = f"{number('Post')},{number('Rooms')}"
    # The sheet still has the names from before this edit.
    assert tan_ntm("topics", model, "--rename", f"{number('Meals')}=Eating")[0] == 0
    assert tan_ntm("review", model, "--read", sheet)[0] == 0
    least = min(number("Post"), number("Rooms"))
    assert tan_ntm("topics", model, "--merge", pair, "--rename", f"{least}=Stay")[0] == 0
    names = {"Meals": "Eating", "Post": "Stay", "Rooms": "Stay"}
    assert shown_codes(model / "labelled.csv", rows, names)

    flags = "--from", model, "--embeddings", "builtin", "--out", tmp_path / "new"
    assert tan_ntm("fit", tmp_path / "in.csv", *flags)[0] == 0
    assert shown_codes(tmp_path / "new" / "labelled.csv", rows, names)
    old, new = (
        TopicModel.load(own).checked_table().set_index("name") for own in (model, tmp_path / "new")
    )
    assert (new.loc[old.index, "share"] - old["share"]).abs().max() < 0.03

    # The reviewer never chose between the halves of a split.
    halves = TopicModel.load(model).split("Stay").checked_table()
    assert halves["share"].isna().tolist() == [name.startswith("Stay") for name in halves["name"]]


def test_a_sheet_means_the_topics_of_its_time_and_undoes_no_later_work(model, sheet, tan_ntm):
    number = TopicModel.load(model)._model.summary.number
    filled = table(sheet).replace({"codes": {"Meals": f"{number('Meals')}.0"}})
    filled.assign(codes=[*filled["codes"][:60], *[""] * 60]).to_csv(sheet, index=False)
    assert "Stopping early does not bias" in tan_ntm("review", model, "--read", sheet)[2]
    assert tan_ntm("topics", model, "--split", number("Meals"), "--drop", number("Post"))[0] == 0
    row = int(filled["row"][:60][filled["codes"] == "Rooms"].iloc[0]) - 1
    corrected(model, mentions={row: "Sweets"})

    filled.to_csv(sheet, index=False)
    assert tan_ntm("review", model, "--read", sheet)[0] == 0
    assert table(model / "labelled.csv")["mentions"][row] == "Sweets"
    topics = TopicModel.load(model).topics_
    assert [(t.name[:5], t.checked and t.checked.rows) for t in topics if t.name < "N"] == [
        ("Meals", None)
    ] * 2
    assert {t.name: t.checked.rows for t in topics if t.checked} == {"Rooms": 120, "Sweets": 120}
    assert min(topic.mention_share for topic in topics) > 0.05


def test_a_workbook_has_no_formula_and_is_read_back(model, tan_ntm, tmp_path):
    path = tmp_path / "sheet.xlsx"
    assert tan_ntm("review", model, "--rows", 299, "--out", path)[0] == 0
    book = load_workbook(path)
    assert not [cell for page in book for row in page for cell in row if cell.data_type == "f"]
    number = TopicModel.load(model)._model.summary.number("Post")
    for row, _, _, codes, _ in [*book.active][1:]:
        codes.value = {8: number, 9: " rooms ;POST", 11: "Meals"}.get(row.value)
    book.save(path)
    status, _, errors = tan_ntm("review", model, "--read", path)
    assert (status, "296 of the 299 rows were skipped, so the sample may be biased" in errors) == (
        0,
        True,
    )
    found = table(model / "labelled.csv")
    assert found["top_topic_name"][[7, 8, 10]].tolist() == ["Post", "Rooms", "Meals"]
    assert found["coded"][6] == ""  # whose text is the same as the next row's


def alone(column):
    return lambda own: own.assign(**{column: sorted(own[column])})


def first_code(code):
    return lambda own: own.assign(codes=[code, *own["codes"][1:]])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda own: own.sort_values("text"), "have been sorted"),
        (alone("text"), "has another text"),
        (alone("codes"), "sorted by itself"),
        (lambda own: pd.concat([own, own[-1:]]), "twice"),
        (
            lambda own: own.assign(
                place=own["place"].str.replace(r"-\w{8}-", "-0123abcd-", regex=True)
            ),
            "another model",
        ),
        (lambda own: own.assign(row=["301", *own["row"][1:]]), "are 1 to 300"),
        (lambda own: own.drop(columns="codes"), "no column 'codes'"),
        (lambda own: own.assign(codes=""), "is coded"),
        (first_code("Meels"), "slip for 'Meals'"),
        (first_code("Sweet"), "slip for 'Sweets'"),
        (first_code("17"), "names no topic"),
        (first_code("OK"), "names no topic"),
        (first_code("Meals and Post"), "several topics"),
        (first_code("ask the front desk about this one on Monday"), "a note"),
    ],
)
def test_a_bad_sheet_changes_nothing(model, sheet, tan_ntm, change, cause):
    before = contents(model)
    change(table(sheet)).to_csv(sheet, index=False)
    status, _, errors = tan_ntm("review", model, "--read", sheet)
    assert (status, cause in errors, contents(model) == before) == (1, True, True)
    assert len(errors.splitlines()[-1]) < 400


def test_a_name_that_looks_like_a_slip_can_be_insisted_on(model):
    loaded = TopicModel.load(model)
    sheet = loaded.review(5).assign(codes=["Posts", None, None, None, None])
    with pytest.warns(UserWarning, match="skipped"):
        loaded.read_review(sheet, new=["Posts"])
    # One row is too little to change the other topics.
    before, after = TopicModel.load(model).predict(TEXTS), loaded.predict(TEXTS)
    assert np.flatnonzero(before != after).tolist() == [sheet["row"][0] - 1]
    with pytest.raises(TanNtmError, match="not the model's own"):
        loaded.review(X=TEXTS[::-1])


def corrected(model, **cells):
    found = table(model / "labelled.csv")
    for column, own in cells.items():
        found.loc[[*own], column] = [*own.values()]
    found.to_csv(model / "labelled.csv", index=False, quoting=csv.QUOTE_ALL)
    return found


def test_corrections_in_the_table_win_and_block_no_edit(model, tan_ntm, tmp_path):
    first, second, third, fourth = [row for row in range(20, 99) if THEMES[row] == "food"][:4]
    number = TopicModel.load(model)._model.summary.number
    before = corrected(
        model,
        top_topic_name={first: "post", fourth: ""},
        top_topic={second: str(number("Rooms"))},
        mentions={third: "Post; Meals"},
    )
    expected = [["Post"] * 2, ["Rooms"] * 2, ["Meals", "Meals; Post"], ["", ""]]

    def has_them(path):
        found = table(path)
        rows = found.index[found["coded"] == "yes"]
        assert found.drop(index=rows)["top_topic"].equals(before.drop(index=rows)["top_topic"])
        return found.loc[rows, ["top_topic_name", "mentions"]].to_numpy().tolist() == expected

    assert tan_ntm("transform", model, tmp_path / "in.csv", "--out", tmp_path / "out.csv")[0] == 0
    assert has_them(tmp_path / "out.csv")
    assert tan_ntm("topics", model, "--merge", f"{number('Post')},{number('Rooms')}")[0] == 0
    assert tan_ntm("topics", model, "--undo")[0] == 0
    assert has_them(model / "labelled.csv")


def test_a_new_name_in_the_table_needs_to_be_read(model, tan_ntm):
    rows = [row for row, text in enumerate(TEXTS) if "dessert" in text]
    corrected(model, top_topic_name=dict.fromkeys(rows[:40], "Sweets") | {10: "Rooms"})
    _, _, errors = tan_ntm(
        "transform", model, model.parent / "in.csv", "--out", model.parent / "a.csv"
    )
    assert ("not followed" in errors, table(model.parent / "a.csv")["mentions"][10]) == (
        True,
        "Rooms",
    )
    status, _, errors = tan_ntm("topics", model, "--drop", 0)
    assert (status, "No topic is named 'Sweets'" in errors) == (1, True)
    assert tan_ntm("review", model, "--read", model / "labelled.csv")[0] == 0
    has_sweets = table(model / "labelled.csv")["top_topic_name"] == "Sweets"
    assert has_sweets[rows[:40]].all()
    assert has_sweets.drop(index=rows).mean() < 0.05


def test_labels_of_a_fit_win_for_their_rows(tan_ntm, tmp_path):
    rows = [*range(0, 300, 3), 7, 10]
    cells = ([text, true_code(row) if row in rows else ""] for row, text in enumerate(TEXTS))
    source = write(tmp_path / "in.csv", csv_text([["text", "code"], *cells]))
    flags = "--label-column", "code", "--embeddings", "builtin", "--out", tmp_path / "model"
    assert tan_ntm("fit", source, *flags)[0] == 0
    assert shown_codes(tmp_path / "model" / "labelled.csv", rows)


def test_a_long_documents_codes_go_to_its_passages(tmp_path):
    texts = [" ".join(reviews(90, seed)[0]) for seed in range(30)]
    model = TopicModel(3, embeddings="builtin").fit(texts)
    name = model.topics_[1].name
    sheet = model.review(24).assign(codes=[name, "none"] * 12)
    found = model.read_review(sheet).document_table(texts).iloc[sheet["row"] - 1]
    assert found["mentions"].fillna("none").tolist() == sheet["codes"].tolist()
    assert "corrected" in model.report(texts, tmp_path / "report.html").read_text()
