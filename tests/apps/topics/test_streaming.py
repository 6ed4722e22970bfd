"""`tan-ntm transform` holds a part of its input at a time, and gives the same table."""

import json
import tracemalloc
from functools import partial

import numpy as np
import pyarrow
import pyarrow.parquet
import pytest

from tan_ntm_tf import TanNtmError, TopicModel
from tan_ntm_tf.apps.topics import estimator
from tan_ntm_tf.apps.topics.model import runner
from tan_ntm_tf.apps.topics.model.settings import TopicSettings
from tan_ntm_tf.sheets.lines import SAMPLE_BYTES
from tan_ntm_tf.sheets.read import open_table, read_table
from tan_ntm_tf.sheets.write import write_table
from tests.helpers import csv_rows, csv_text, write
from tests.reviews import reviews


def write_texts(path, texts):
    if path.suffix == ".parquet":
        pyarrow.parquet.write_table(pyarrow.table({"text": texts}), path)
        return path
    if path.suffix == ".jsonl":
        return write(path, "".join(json.dumps({"text": text}) + "\n" for text in texts))
    if path.suffix == ".txt":
        return write(path, "\n".join(texts))
    return write(path, csv_text([["id", "text"], *enumerate(texts)]))


@pytest.mark.parametrize("suffix", [".csv", ".csv.gz", ".jsonl", ".txt", ".parquet"])
def test_four_times_the_input_takes_no_more_memory(tmp_path, monkeypatch, suffix):
    monkeypatch.setattr("tan_ntm_tf.sheets.lines.SAMPLE_BYTES", 1000)

    def peak(count):
        texts = [f"{number} {'word ' * 200}" for number in range(count)]
        source = write_texts(tmp_path / f"{count}{suffix}", texts)
        tracemalloc.start()
        try:
            write_table(
                tmp_path / "out.csv", open_table(source), ["n"], ([n] for n in range(count))
            )
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(10)  # imports
    assert peak(4_400) < 1.3 * peak(1_100)
    assert len(csv_rows(tmp_path / "out.csv")) == 1_101


def test_transform_encodes_a_part_at_a_time_with_the_same_result(
    tan_ntm, fitted, saved, tmp_path, monkeypatch
):
    texts, sizes, read = [*reviews()[0][:23], "zzz"], [], runner.NetworkRunner.find
    monkeypatch.setattr(runner, "CHUNK_DOCUMENTS", 10)
    monkeypatch.setattr(runner, "cores", lambda: 1)
    monkeypatch.setattr(
        runner.NetworkRunner, "find", lambda s, t: sizes.append(len(t)) or read(s, t)
    )
    source, out = write_texts(tmp_path / "in.csv", texts), tmp_path / "out.csv"
    status, _, errors = tan_ntm("transform", saved, source, "--out", out)
    monkeypatch.undo()

    assert (status, sizes) == (0, [10, 10, 4])
    assert "1 of 24 documents has no known word" in errors
    proportions = np.array([row[-5:-2] for row in csv_rows(out)[1:-1]], float)
    np.testing.assert_allclose(proportions, fitted.transform(texts[:-1]), atol=1e-5)


def test_a_large_input_is_fitted_on_a_sample_and_read_by_several_processes(monkeypatch):
    texts, themes = reviews(400)
    with monkeypatch.context() as patch:
        patch.setattr(estimator, "TopicSettings", partial(TopicSettings, sample=150))
        patch.setattr("tan_ntm_tf.apps.topics.model.results.PART_ROWS", 70)
        patch.setattr(runner, "CHUNK_DOCUMENTS", 50)
        patch.setattr(runner, "cores", lambda: 2)
        patch.setattr(runner.NetworkRunner, "find", lambda *_: 1 / 0)  # in this process alone
        model = TopicModel(3, epochs=12)
        proportions = model.fit_transform(texts)
    np.testing.assert_allclose(proportions, model.transform(texts), atol=1e-6)
    assert model.topics_[0].share == pytest.approx(themes.count("food") / 400, abs=0.02)
    assert model._model.summary.choices()["Trained on"] == "a sample of 150 of 400 documents"


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_first_accent_far_into_a_file_is_read(tmp_path, encoding):
    last = "Le café était très bon, et la crème brûlée aussi"
    texts = ["the soup was cold " * 100] * 700 + [last]
    path = write(tmp_path / "late.txt", "\n".join(texts).encode(encoding))
    assert path.stat().st_size > SAMPLE_BYTES
    assert read_table(path).texts(0)[-1] == last


def test_a_file_that_shrinks_is_refused_and_one_that_grows_is_read_as_it_was(tmp_path):
    table = open_table(write(tmp_path / "log.txt", "a b\nc d\n"))
    write(table.source, "a b\nc d\ne f\n")
    assert table.texts(0) == ["a b", "c d"]
    write(table.source, "a b\n")
    with pytest.raises(TanNtmError, match="changed while"):
        table.texts(0)
