"""The README's and the docs' programs run, and their links and drawings name what exists."""

import json
import re
import shlex
from operator import attrgetter
from types import SimpleNamespace

import pytest
from matplotlib import pyplot
from openpyxl import load_workbook
from typer.main import get_command

from tan_ntm_tf import layers
from tan_ntm_tf.apps.topics.fitting.codebook import as_seeds
from tan_ntm_tf.cli import app
from tan_ntm_tf.models import TanNtm
from tests.helpers import ROOT, csv_text, python_examples, write
from tests.reviews import reviews

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md")), ROOT / "CHANGELOG.md"]

DOCS = ROOT / "docs"


def test_the_python_pages_examples_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec("\n".join(python_examples(ROOT / "docs" / "python.md")), names)
    assert names["proportions"].shape == (300, 8)
    assert names["model"].checked_table()["rows"].tolist() == [60] * 8
    assert capsys.readouterr().out.endswith("(300, 50) (300, 10)\n")


@pytest.mark.parametrize("page", PAGES[:-1], ids=lambda page: page.name)
def test_every_command_that_a_page_shows_exists_with_its_options(page):
    for line in re.findall(r"(?:^|`)tan-ntm ([a-z][^`#\n]*)", page.read_text(), re.MULTILINE):
        command, words = get_command(app), line.split()
        while words and hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        known = {flag for each in command.params for flag in (*each.opts, *each.secondary_opts)}
        assert {word for word in words if word.startswith("--")} <= known, line


def test_the_worked_example_goes_from_a_raw_file_to_checked_counts(tan_ntm, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names, truth = {"food": "Meals", "hotel": "Rooms", "post": "Delivery"}, []
    for month, name in enumerate(["january", "february"], start=1):
        texts, themes = reviews(300, seed=month)
        rows = ([text, f"2024-0{month}-{10 + n % 18}"] for n, text in enumerate(texts))
        write(tmp_path / f"{name}.csv", csv_text([["text", "day"], *rows]))
        truth += [names[theme] for theme in themes]

    script = re.findall(r"```sh\n(.*?)```", (DOCS / "review.md").read_text(), re.DOTALL)[0]
    for line in script.splitlines():
        if line.startswith("#"):
            book = load_workbook("sheet.xlsx")
            for row, _, _, codes, _ in [*book.active][1:]:
                codes.value = truth[row.value - 1]
            book.save("sheet.xlsx")
        else:
            assert tan_ntm(*shlex.split(line)[1:])[0] == 0
    topics = json.loads(tan_ntm("topics", "feedback", "--json")[1])
    shares = {topic["name"]: topic["checked"]["share"] for topic in topics}
    assert shares == pytest.approx({n: truth.count(n) / 600 for n in names.values()}, abs=0.02)
    assert [*as_seeds("codebook.csv")] == [*shares]


def test_the_mirrored_example_trains():
    names = {}
    exec(python_examples(ROOT / "docs" / "reproducing.md")[0], names)
    assert names["model"].optimizer.iterations.numpy() == 3


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / (name or page.name)
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]


def test_the_notebook_agrees_with_the_model_in_every_equation_and_draws(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cells = json.loads((DOCS / "guide.ipynb").read_bytes())["cells"]
    code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    assert code == [example.strip() for example in python_examples(DOCS / "guide.md")]
    names = {}
    with pyplot.ioff():
        exec("\n".join(code), names)
    pyplot.close("all")
    assert names["least_alike"] > 0.95  # its finding: all topics ask the same question
    assert names["widest_gap"] < 0.05
    shown = {path.name for path in (DOCS / "figures").glob("guide-*.png")}
    assert {path.name for path in tmp_path.glob("*.png")} == shown != set()


def test_the_drawing_names_every_layer():
    names = re.findall(r'class="code">([^<]+)', (DOCS / "figures/architecture.svg").read_text())
    assert set(layers.__all__) <= set(names)
    assert all(attrgetter(*names)(SimpleNamespace(**vars(layers), TanNtm=TanNtm)))
