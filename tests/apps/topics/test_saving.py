"""Saved folders and exported graphs."""

import copy
import json
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from tan_ntm_tf import TanNtmError, TopicModel
from tan_ntm_tf.apps.topics.model.network import AttentionNetwork
from tan_ntm_tf.text.passages import PASSAGE
from tan_ntm_tf.text.vocabulary import learn_lexicon
from tests.helpers import ROOT, contents, write
from tests.reviews import UNSEEN, reviews

pytestmark = pytest.mark.filterwarnings("ignore:.*no known word")
KEPT = ROOT / "tests" / "saved"


@pytest.fixture
def folder(saved, tmp_path):
    return shutil.copytree(saved, tmp_path / "moved here")


def run_python(code, *arguments, texts=UNSEEN):
    command = [sys.executable, "-c", f"import contextlib, json, sys\n{code}", *map(str, arguments)]
    done = subprocess.run(
        command, input=json.dumps(texts), cwd=ROOT, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_a_moved_model_gives_the_same_proportions_without_tensorflow(fitted, folder):
    source = write(folder.parent / "in.txt", "pizza and pasta")
    code = """from tan_ntm_tf import cli
model, source = sys.argv[1:]
def run(*arguments):
    with contextlib.redirect_stdout(sys.stderr):
        cli.app(arguments, standalone_mode=False)
run("transform", model, source, "--out", source + ".csv")
run("explain", model, "pizza")
run("report", model, source, "--out", source + ".html")
run("topics", model, "--rename", "0=Food")
slow = sorted({"keras", "tensorflow", "sklearn"} & sys.modules.keys())
from tan_ntm_tf import TopicModel
proportions = TopicModel.load(model).transform(json.load(sys.stdin))
print(json.dumps([slow, "tensorflow" in sys.modules, proportions.tolist()]))"""
    slow, has_tensorflow, proportions = run_python(code, folder, source)
    np.testing.assert_allclose(proportions, fitted.transform(UNSEEN), atol=1e-6)
    assert (slow, has_tensorflow) == ([], False)


def test_an_export_gives_the_same_proportions_without_this_package(fitted, tan_ntm, tmp_path):
    """With every kind of edit, and long texts read by passage."""
    pytest.importorskip("tensorflow_text")
    fitted, saved, texts = copy.copy(fitted), tmp_path / "model", reviews()[0]
    fitted.split(0, texts).split(1, texts).merge(1, 2).drop(3, X=texts)
    fitted._adopt(replace(fitted._model, lexicon=replace(fitted._model.lexicon, passage=PASSAGE)))
    fitted.save(saved)
    texts = [*UNSEEN, *texts[:30], " “Café”。".join(texts[30:])]
    write(tmp_path / "out" / "assets.extra" / "tan-ntm-topics.json", "an earlier export")
    assert tan_ntm("export", saved, "--out", tmp_path / "out")[0] == 1
    assert tan_ntm("export", saved, "--out", tmp_path / "out", "--overwrite")[0] == 0
    code = """import tensorflow as tf, tensorflow_text
loaded = tf.saved_model.load(sys.argv[1])
serve = loaded.signatures["serving_default"]
answers = [serve(text=tf.constant(batch)) for batch in (json.load(sys.stdin), [""])]
print([[a[name].numpy().tolist() for name in sorted(a)] for a in answers])"""
    (scores, proportions, top_topics), (*_, of_empty) = run_python(
        code, tmp_path / "out", texts=texts
    )

    expected = fitted.transform(texts)
    np.testing.assert_allclose(proportions, expected, atol=1e-5, rtol=0)
    np.testing.assert_allclose(scores, np.nan_to_num(fitted.fit_scores(texts)), atol=1e-4)
    assert top_topics == fitted.predict(texts).tolist()
    assert of_empty == [-1]
    assert "MIT License" in (tmp_path / "out/assets.extra/NOTICE.txt").read_text()

    status, _, errors = tan_ntm("export", saved, "--out", saved)
    assert (status, "not an export" in errors) == (1, True)


def test_the_graph_reads_text_as_python_does(fitted):
    pytest.importorskip("tensorflow_text")
    import tensorflow as tf

    from tan_ntm_tf.apps.topics.export import Server

    texts = [
        "We ask the IT desk in the U.S. about R&amp;D, C++ and caf&#233;s &bogus; here",
        "WE ASK THE IT DESK",
        "and if they have been with you or me, as he was at his own",
        "RT @acme: infor-\nmation, İPTAL, 배송이 배송은, می خواهم",
        "no comment\nN/A\r\nthe comment stays. © 2020 Elsevier",
        "'@acme <style>\np {color:red}</style><h2 a=b>tea</h2><!-- x --> :wave: <@U01AB>",
        "",
    ]
    lexicon, forms = learn_lexicon(texts * 20, "en")
    corpus = lexicon.encode_forms(forms)
    assert (lexicon.tokeniser.cased, lexicon.tokeniser.stems) == (["IT", "US"], ["배송"])
    words = [*lexicon.words, *fitted._fitted.lexicon.words]
    server = Server(replace(fitted._fitted, lexicon=replace(lexicon, words=words)))
    in_graph = server._forms(tf.constant(texts * 20))
    scores = np.nan_to_num(fitted._fitted.fit_scorer.scores(forms, corpus.lengths))
    served = server.fit_scorer.scores(*in_graph, np.float32(corpus.lengths))
    np.testing.assert_allclose(served, scores, atol=1e-4)
    ids = server._encode(*in_graph, len(forms))
    assert ids.values.numpy().tolist() == corpus.tokens.tolist()
    assert ids.row_splits.numpy().tolist() == corpus.offsets.tolist()


def test_a_version_1_model_still_opens_and_gives_its_recorded_output():
    """The files under `tests/saved` must never be made again."""
    expected = json.loads((KEPT / "version-1.json").read_text())
    model = TopicModel.load(KEPT / "version-1")
    assert model.top_words() == [topic.words for topic in model.topics_] == expected["words"]
    assert list(model.get_feature_names_out()) == expected["names"]
    np.testing.assert_allclose(
        model.transform(expected["texts"]), expected["proportions"], atol=1e-5
    )
    attention = [word.weight for word in model.explain(expected["texts"][0]).words]
    np.testing.assert_allclose(attention, expected["attention"], atol=1e-5)


def test_a_folder_holds_json_and_numpy_files_and_no_path(saved):
    suffixes = sorted(path.suffix for path in saved.iterdir())
    assert suffixes == [".json", ".json", *[".npz"] * 4, ".txt"]
    assert "Copyright (c) 2024 Lee Miller" in next(saved.glob("NOTICE*")).read_text()
    everything = b"".join(contents(saved).values())
    assert bytes(saved.parent) not in everything
    assert bytes(ROOT / "tan_ntm_tf") not in everything


def test_a_network_that_was_zipped_another_way_is_saved_again_as_it_is(saved, tmp_path):
    """An edit knows its own folder by those bytes."""
    with np.load(next(saved.glob("attention*"))) as arrays:
        np.savez_compressed(path := tmp_path / "other.npz", **arrays)
    assert AttentionNetwork.load(path).parts() == {"attention": path.read_bytes()}


def test_saving_replaces_a_model_and_keeps_other_files(fitted, folder):
    write(folder / "notes.txt", "mine")
    write(folder / "network-0123456789abcdef.keras", "left by a killed save")
    copy.copy(fitted).rename({0: "Größe"}).save(folder)
    assert TopicModel.load(folder).topics_[0].name == "Größe"
    assert len(contents(folder)) == 8
    assert (folder / "notes.txt").read_text() == "mine"


def test_a_save_that_fails_at_the_last_step_leaves_the_earlier_model(fitted, tmp_path, monkeypatch):
    folder = shutil.copytree(KEPT / "version-1", tmp_path / "model")
    before, rename = contents(folder), Path.replace

    def fail_on_manifest(draft, target):
        if target.name == "model.json":
            raise OSError(28, "No space left on device")
        return rename(draft, target)

    monkeypatch.setattr(Path, "replace", fail_on_manifest)
    with pytest.raises(TanNtmError, match="No space"):
        fitted.save(folder, overwrite=True)
    assert contents(folder) == before


@pytest.mark.parametrize("name", ["thesis.tex", "model.json"])
def test_a_folder_that_is_not_a_model_is_never_replaced(fitted, tmp_path, name):
    mine = write(tmp_path / "mine" / name, '{"format": "layers-model"}')
    for target in (mine.parent, mine):
        with pytest.raises(TanNtmError, match="not a model"):
            fitted.save(target)
    assert contents(mine.parent) == {name: b'{"format": "layers-model"}'}


@pytest.mark.parametrize(
    ("pattern", "change", "message"),
    [
        ("attention*", lambda data: data[:-100], "damaged: attention-.* has changed"),
        ("vocabulary*", lambda data: None, "damaged: vocabulary-.* is missing"),
        ("model.json", lambda data: data[:200], "damaged: model.json"),
        ("model.json", lambda data: b"[]", "damaged: model.json"),
        ("model.json", lambda data: data.replace(b'"attention-', b'"../attention-'), "damaged"),
        ("model.json", lambda data: re.sub(rb'"attention": .*', b"", data), "names no network"),
        (
            "model.json",
            lambda data: data.replace(b'_version": 3', b'_version": 4'),
            "newer.*Upgrade",
        ),
        ("model.json", lambda data: None, "has no model.json"),
    ],
)
def test_a_damaged_or_newer_model_is_refused_with_the_cause(folder, pattern, change, message):
    path = next(folder.glob(pattern))
    changed = change(path.read_bytes())
    path.unlink()
    if changed:
        path.write_bytes(changed)
    with pytest.raises(TanNtmError, match=message):
        TopicModel.load(folder)
