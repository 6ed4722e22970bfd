"""The README's and the docs' programs run, and their links and drawings name what exists."""

import json
import re
from operator import attrgetter
from types import SimpleNamespace

import pytest
from matplotlib import pyplot

from tan_ntm_tf import layers
from tan_ntm_tf.models import TanNtm
from tests.helpers import ROOT, python_examples

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")), ROOT / "CHANGELOG.md"]

DOCS = ROOT / "docs"


def test_the_models_example_prints_what_its_comment_says(capsys):
    (example,) = [code for code in python_examples(PAGES[0]) if "TanNtm(" in code]
    exec(example, {})
    assert capsys.readouterr().out == example.rpartition("# ")[2]


def test_the_python_pages_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec("\n".join(python_examples(ROOT / "docs" / "python.md")), names)
    assert names["proportions"].shape == (300, 8)


def test_the_worked_example_goes_from_a_raw_file_to_a_codebook(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(python_examples(DOCS / "steering.md")[0], names)
    coded = names["coded"]
    for name, word in {"Fires": "bushfire", "Cricket": "wicket", "Middle East": "Arafat"}.items():
        assert (coded[coded["text"].str.contains(word)]["top_topic_name"] == name).mean() > 0.7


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
