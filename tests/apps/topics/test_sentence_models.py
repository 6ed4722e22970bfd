"""Which sentence model a fit uses, and what it does without one."""

import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import permutations

import numpy as np
import pytest
from sklearn.metrics import normalized_mutual_info_score

from tan_ntm_tf import TopicModel
from tan_ntm_tf.embeddings import sentences
from tan_ntm_tf.embeddings.model_files import ENGLISH, MULTILINGUAL, MissingFileError
from tan_ntm_tf.sheets.read import read_table
from tests.helpers import ROOT, write
from tests.reviews import THEMES, reviews

TEXTS, LABELS = reviews()


def pairs(words):
    return [" ".join(pair) for pair in permutations(words.split(), 2)]


NOUNS = "Zimmer Bett Dusche Essen Paket Lieferung Preis"
GERMAN = [
    f"Wir sind mit dem {n.replace(' ', ' und auch mit dem ')} nicht zufrieden" for n in pairs(NOUNS)
]
FIT = """import sys
from tan_ntm_tf import cli
cli.app(sys.argv[1:], standalone_mode=False)
assert not {"keras", "tensorflow"} & sys.modules.keys()"""


def tiny_model():
    """Its files. To it the food's words and the hotel's mean the same, and the post's do not."""
    onnx = pytest.importorskip("onnx")
    words = ["[UNK]", *THEMES["food"].split(), *THEMES["hotel"].split(), *THEMES["post"].split()]
    table = np.eye(3, dtype=np.float32)[[0, *[1] * 20, *[2] * 10]]
    table[1:] += np.random.default_rng(0).normal(0, 0.05, (30, 3))
    model = {
        "type": "WordLevel",
        "vocab": {w: n for n, w in enumerate(words)},
        "unk_token": "[UNK]",
    }
    frame = {"type": "BertProcessing", "sep": ["[UNK]", 0], "cls": ["[UNK]", 0]}
    tokenizer = {"version": "1.0", "added_tokens": [], "model": model, "post_processor": frame}
    tokenizer["pre_tokenizer"] = {"type": "Whitespace"}
    graph = onnx.parser.parse_model(
        """<ir_version: 8, opset_import: ["" : 17]>
        tiny (int64[1, n] input_ids) => (float[1, n, 3] states)
        { states = Gather(table, input_ids) }"""
    )
    graph.graph.initializer.append(onnx.numpy_helper.from_array(table, "table"))
    return {
        "tokenizer.json": json.dumps(tokenizer).encode(),
        "model.onnx": graph.SerializeToString(),
    }


@pytest.fixture
def stand_in():
    """For Hugging Face: its address, and the requests that it has had."""
    files, requests = tiny_model(), []

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            requests.append((self.command, self.path))
            content = files["tokenizer.json" if self.path.endswith(".json") else "model.onnx"]
            self.send_response(200)
            self.send_header("X-Repo-Commit", ENGLISH.revision)
            self.send_header("ETag", f'"{len(content)}"')
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            return content

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as http:
        threading.Thread(target=http.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{http.server_port}", requests
        http.shutdown()


def test_the_default_is_downloaded_once_at_its_revision_and_needs_no_tensorflow(stand_in, tmp_path):
    address, requests = stand_in
    source = write(tmp_path / "reviews.txt", "\n".join(TEXTS))
    hub = {"HF_ENDPOINT": address, "HF_HUB_OFFLINE": "0", "HF_HUB_CACHE": str(tmp_path / "hub")}

    def fit(out):
        command = [sys.executable, "-c", FIT, "fit", source, "--topics", "2", "--no-tone"]
        command += ["--out", out]
        done = subprocess.run(
            command, cwd=ROOT, env=os.environ | hub, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    assert "all-MiniLM-L6-v2" in fit(tmp_path / "first")
    start = f"/{ENGLISH.place}/resolve/{ENGLISH.revision}/"
    assert {path for _, path in requests if "/api/" not in path} == {
        start + f for f in ENGLISH.files
    }
    requests.clear()
    fit(tmp_path / "second")
    assert not requests

    # Here there is no network. By their words, the food would stand alone.
    tops = TopicModel.load(tmp_path / "second").transform(TEXTS).argmax(axis=1)
    assert tops.tolist() == [label == "post" for label in LABELS]


def test_a_models_folder_is_used_and_its_path_is_not_saved(tmp_path):
    (folder := tmp_path / "mine").mkdir()
    for name, content in tiny_model().items():
        (folder / name).write_bytes(content)
    model = TopicModel(2, embeddings=folder)
    assert model.fit_transform(TEXTS).argmax(axis=1).tolist() == [n == "post" for n in LABELS]
    assert model._model.summary.embeddings == "mine"


def test_without_a_network_it_says_so_and_records_the_built_in_vectors(fitted, tan_ntm, tmp_path):
    source = write(tmp_path / "reviews.txt", "\n".join(TEXTS))
    status, out, _ = tan_ntm("fit", source, "--topics", 3, "--out", tmp_path / "model")
    assert (status, "could not be downloaded" in out) == (0, True)
    model = TopicModel.load(tmp_path / "model")
    assert (model.embeddings, fitted._model.summary.notes) == ("builtin", [])
    np.testing.assert_array_equal(model.transform(TEXTS), fitted.transform(TEXTS))

    status, _, errors = tan_ntm("fit", source, "--embeddings", "a/b", "--out", tmp_path / "other")
    assert (status, "Check the name and the network" in errors) == (1, True)


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (TEXTS, ENGLISH),
        ([*TEXTS, *GERMAN[:3]], ENGLISH),
        ([*TEXTS, *GERMAN], MULTILINGUAL),
        ([*TEXTS, *(f"{n}号房间很干净，但是我们的早餐太少了" for n in range(25))], MULTILINGUAL),
        (GERMAN, MULTILINGUAL),
        (pairs("pizza cheese towel pillow parcel refund"), ENGLISH),
        (pairs("formaggio asciugamano cuscino pacco rimborso albergo"), MULTILINGUAL),
    ],
)
def test_the_model_follows_the_texts_languages(monkeypatch, texts, expected):
    asked = []

    def missing(files):
        asked.append(files)
        raise MissingFileError

    monkeypatch.setattr(sentences, "SentenceModel", missing)
    TopicModel(2).fit(texts)
    assert asked == [expected]


def test_the_real_default_finds_the_subjects_of_news(hub, real):
    texts, labels = zip(*read_table(real("labelled/agnews.csv.gz")).rows[::5], strict=True)
    model = TopicModel(4)
    assert normalized_mutual_info_score(labels, model.fit_transform(texts).argmax(axis=1)) > 0.5
    assert model._model.summary.embeddings == "all-MiniLM-L6-v2"


def test_the_topics_of_mixed_texts_follow_subject_and_not_language(hub, real):
    texts, subjects = [], []
    for file, labels in {"gnad": "Sport Wirtschaft Web", "bbc": "sport business tech"}.items():
        table = read_table(real(f"labelled/{file}.csv.gz"))
        for subject, label in enumerate(labels.split()):
            texts += [text[:300] for text, own in table.rows if own == label][:50]
            subjects += [subject] * 50
    found = TopicModel(3).fit_transform(texts).argmax(axis=1)
    assert normalized_mutual_info_score(subjects, found) > 0.6
