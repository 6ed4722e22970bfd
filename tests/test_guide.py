"""The students' guide runs, and its drawing names what exists."""

import re
from operator import attrgetter
from types import SimpleNamespace

from tan_ntm_tf import layers
from tan_ntm_tf.models import TanNtm
from tests.helpers import ROOT, python_examples

DOCS = ROOT / "docs"


def test_every_equation_agrees_with_the_model_and_the_pictures_are_drawn(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(python_examples(DOCS / "guide.md")), {})
    shown = {path.name for path in (DOCS / "figures").glob("guide-*.png")}
    assert {path.name for path in tmp_path.glob("*.png")} == shown != set()


def test_the_drawing_names_every_layer():
    names = re.findall(r'class="code">([^<]+)', (DOCS / "figures/architecture.svg").read_text())
    assert set(layers.__all__) <= set(names)
    assert all(attrgetter(*names)(SimpleNamespace(**vars(layers), TanNtm=TanNtm)))
