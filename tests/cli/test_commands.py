"""The `tan-ntm` command on users' documents."""

import json
import shutil
import subprocess
import sys

import numpy as np
import pytest

from tan_ntm_tf import TopicModel
from tan_ntm_tf.apps.topics.fitting.groups import Grouping
from tan_ntm_tf.training.progress import Progress
from tests.helpers import ROOT, contents, csv_rows, csv_text, write
from tests.reviews import reviews, topic_of

TEXTS, _ = reviews()
ROWS = [[f"{number:03}", text] for number, text in enumerate([*TEXTS, "", "=42"])]


@pytest.fixture
def source(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write(tmp_path / "reviews.csv", csv_text([["ID", "Comment"], *ROWS]))


@pytest.fixture
def model(saved, tmp_path):
    return shutil.copytree(saved, tmp_path / "model")


def test_fit_writes_a_model_a_table_and_a_report_that_agree(tan_ntm, source, tmp_path):
    status, out, errors = tan_ntm("fit", source, "--topics", 3, "--stop-words", "Oven, vans")
    assert status == 0
    assert "column 'Comment'" in errors
    assert errors.count("2 of 152 documents have no known word") == 1
    assert "until converged" in out
    assert not list(tmp_path.glob(".*"))

    folder = tmp_path / "reviews-topics"
    model = TopicModel.load(folder)
    assert model.vocabulary_.keys() & {"oven", "van", "pizza"} == {"pizza"}
    header, *rows = csv_rows(folder / "labelled.csv")
    assert header == [
        "ID",
        "Comment",
        "top_topic",
        "top_topic_name",
        "topic_0",
        "topic_1",
        "topic_2",
        "fit_score",
        "mentions",
    ]
    assert [row[:2] for row in rows[:-2]] == ROWS[:-2]
    assert rows[-2:] == [["150", "", *[""] * 7], ["151", "'=42", *[""] * 5, "0.0", ""]]
    proportions = model.transform(TEXTS)
    np.testing.assert_allclose(
        np.array([row[4:-2] for row in rows[:-2]], float), proportions, atol=1e-6
    )
    names = model.get_feature_names_out()
    assert [row[2:4] for row in rows[:-2]] == [
        [str(k), names[k]] for k in proportions.argmax(axis=1)
    ]
    for topic in model.topics_:
        assert ", ".join(topic.words) in out
        assert topic.name in (folder / "report.html").read_text()


def test_a_name_reaches_every_output_as_text(tan_ntm, fitted, model, source, tmp_path):
    number, name = topic_of(fitted, "post"), "=[bold]Post\x1b[2J"
    status, out, _ = tan_ntm("topics", model, "--rename", f"{number}={name}")
    assert (status, r"=[bold]Post\x1b[2J: " in out) == (0, True)

    listed = json.loads(tan_ntm("topics", model, "--json")[1])
    fields = ["topic", "name", "words", "share", "npmi", "mention_share", "definition", "checked"]
    assert [list(topic) for topic in listed] == [fields] * 3
    assert listed[number]["name"] == name

    _, out, _ = tan_ntm("explain", model, "My [bold]parcel \x1b[31m had a DELAY")
    assert out.startswith(rf"Topic {number}: =[bold]Post\x1b[2J")
    assert r"My [bold]parcel \x1b[31m had a DELAY" in out

    new = write(tmp_path / "new.txt", "the courier\n")
    assert tan_ntm("transform", model, new, "--out", "out.csv")[0] == 0
    assert csv_rows(tmp_path / "out.csv")[1][:3] == ["the courier", str(number), f"'{name}"]


def test_explain_colours_the_attended_words_in_a_terminal(tan_ntm, saved, monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.setenv("FORCE_COLOR", "1")
    _, out, _ = tan_ntm("explain", saved, "only the pizza here")
    assert "only the \x1b[" in out
    assert "mpizza\x1b[0m here" in out


def test_ctrl_c_says_how_to_resume_and_keeps_the_earlier_model(tan_ntm, source, model, monkeypatch):
    def interrupt(self, history):
        raise KeyboardInterrupt

    before = contents(model)
    monkeypatch.setattr(Progress, "__call__", interrupt)
    status, _, errors = tan_ntm("fit", source, "--out", model, "--preset", "paper")
    assert (status, "same command to resume" in errors) == (130, True)
    monkeypatch.setattr(Grouping, "groups", interrupt)
    status, _, errors = tan_ntm("fit", source, "--out", model)
    assert (status, errors.splitlines()[-1]) == (130, "Stopped.")
    assert contents(model) == before


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("fit missing.csv --out model", "Cannot read missing.csv"),
        ("fit reviews.csv --out model --topics 100", "100 topics need 300"),
        ("fit reviews.csv --out model --text-column body", "Choose from 'ID', 'Comment'"),
        ("fit reviews.csv --out model --group-by city", "no column 'city'"),
        ("fit reviews.csv --out model --language xx", "no language 'xx'"),
        ("fit reviews.csv --out model --stop-words stop.txt", "no file stop.txt"),
        ("fit reviews.csv --out model --vectors glove.txt", "Cannot read glove.txt"),
        ("fit reviews.csv --out .", "not a model"),
        ("transform model reviews.csv --out reviews.csv", "replace the input"),
        ("transform model reviews.csv --out model/model.json", ".csv, .tsv or .xlsx"),
        ("transform reviews.csv model --out out.csv", "has no model.json"),
        ("report model reviews.csv --out model/model.json", ".html"),
        ("report model reviews.csv --out r.html --date-column comment", "not a date"),
        ("topics model --rename Delivery", "3=Delivery"),
        ("topics model --rename 0=a --rename 7=b", "from 0 to 2"),
        ("topics model --merge 1", "two different topics"),
        ("topics model --merge 1,9", "no topic 9"),
        ("topics model --merge one,two", "such as 3,7"),
        ("topics model --merge 0,1 --drop 1", "listed twice"),
        ("topics model --drop 0,1,2", "leave 0 topics"),
        ("topics model --split 0", "needs the documents"),
        ("topics model --reduce 4", "only 3 topics"),
        ("topics model --undo", "nothing to undo"),
        ("topics model --undo --drop 1", "of their own"),
        ("search model ?", "some words"),
        ("fit reviews.csv --out model --seeds reviews.csv", "no column 'name'"),
        ("fit reviews.csv --out model --label-column ID --topics 3", "152 seeds and labels"),
        ("fit reviews.csv --out model --synonyms oven", "no synonym"),
        ("fit reviews.csv --out model --stop-words oven --keep-words Oven", "Choose one"),
        ("fit reviews.csv --out model --value-column Comment", "not a number"),
        ("fit reviews.csv --out model --from nowhere", "does not exist"),
        ("explain nowhere text", "does not exist"),
    ],
)
def test_a_mistake_gets_one_line_and_changes_nothing(tan_ntm, source, model, command, message):
    before = contents(model), source.read_bytes(), sorted(source.parent.iterdir())
    status, out, errors = tan_ntm(*command.split())
    assert (status, out) == (1, "")
    assert errors.splitlines()[-1].startswith("Error: ")
    assert message in errors.splitlines()[-1]
    assert (contents(model), source.read_bytes(), sorted(source.parent.iterdir())) == before


def test_help_and_topics_load_no_heavy_library(saved):
    check = """
import sys
from tan_ntm_tf.cli import app
for arguments in (["--help"], ["fit", "--help"], ["topics", sys.argv[1]]):
    app(arguments, standalone_mode=False)
sys.exit(bool({"numpy", "sklearn", "keras"} & sys.modules.keys()))
"""
    assert subprocess.run([sys.executable, "-c", check, saved], cwd=ROOT).returncode == 0


@pytest.mark.parametrize("flag", ["--group-by", "--date-column", "--label-column", "--stop-words"])
def test_a_second_value_never_replaces_the_first_silently(tan_ntm, flag):
    status, _, errors = tan_ntm("fit", "in.csv", flag, "a", f"{flag}=b")
    assert (status, f"{flag} is given twice" in errors) == (1, True)


def test_keyphrases_score_reads_the_table_that_generate_wrote(tan_ntm, tmp_path):
    rows = [["a b", "x|y", "x; z", "0.6; 0.4"], ["c, d", "w", "v; w", "0.5; 0.5"]]
    header = ["text", "tags", "keyphrases", "keyphrase_probabilities"]
    tagged = write(tmp_path / "tagged.csv", csv_text([header, *rows]))
    gold = write(tmp_path / "gold.csv", csv_text(row[:2] for row in [header, *rows[::-1]]))
    lines = write(tmp_path / "p.csv", "x;z\nv;w\n"), write(tmp_path / "g.txt", "x;y\nw\n")
    expected = tan_ntm("keyphrases", "score", *lines, "--json")[1]
    assert json.loads(expected)["precision@1"] == 0.5
    for right in (tagged, gold, lines[1]):
        assert tan_ntm("keyphrases", "score", tagged, right, "--json")[1] == expected
