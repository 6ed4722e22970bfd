"""GloVe, from the data folder or its archive."""

import zipfile
from dataclasses import replace

import pytest

from reproduce.data import glove
from reproduce.data.glove import load_glove
from reproduce.data.inputs import Inputs
from tan_ntm_tf import TanNtmError
from tan_ntm_tf.corpus import vectors
from tests.helpers import write

VOCABULARY = ["<pad>", "dog"]


def test_glove_is_fetched_as_an_archive_and_known_by_its_numbers(tmp_path, mirror, monkeypatch):
    the = " ".join(map(str, [*vectors.GLOVE_THE[50], *[0] * 47]))
    with zipfile.ZipFile(write(mirror / glove.GLOVE.path, b""), "w") as archive:
        archive.writestr("glove.6B.50d.txt", f"the {the}\ndog {the}\n")
        archive.writestr("glove.6B.200d.txt", f"the {' 1' * 200}\ndog {' 1' * 200}\n")
    with pytest.raises(TanNtmError, match="not the published file"):
        load_glove(tmp_path, 50, VOCABULARY)

    monkeypatch.setattr(glove, "GLOVE", replace(glove.GLOVE, is_intact=zipfile.is_zipfile))
    assert load_glove(tmp_path, 50, VOCABULARY).name == "GloVe 50d"
    assert load_glove(tmp_path, 200, VOCABULARY).name == "glove.6B.zip (200d)"


@pytest.mark.parametrize(
    ("width_at_hand", "method", "is_announced"),
    [
        (200, "t-tan", False),
        (50, "t-tan", True),
        (200, "ntm-r", True),
        (50, "ntm-r", False),
        (50, "prodlda", False),
    ],
)
def test_the_download_is_announced_if_the_width_needed_is_absent(
    tmp_path, width_at_hand, method, is_announced
):
    write(tmp_path / f"glove/glove.6B.{width_at_hand}d.txt", "")
    downloads = Inputs("paper", tmp_path, tmp_path).missing(["20ng"], [method])
    assert (glove.GLOVE in downloads) == is_announced
