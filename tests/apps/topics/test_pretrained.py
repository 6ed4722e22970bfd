"""The frozen encoder. Most of this needs all-MiniLM-L6-v2, by name or folder."""

import os
import pickle
import sys

import numpy as np
import pytest
from sklearn.metrics import normalized_mutual_info_score

from tan_ntm_tf import TanNtmError, TopicModel
from tan_ntm_tf.apps.topics.fitting.document_vectors import document_vectors
from tan_ntm_tf.sheets.read import read_table
from tan_ntm_tf.text import pretrained
from tan_ntm_tf.text.pretrained import WordStates
from tests.reviews import reviews, topic_of

VOCABULARY = ["<pad>", "river", "bank", "money", "unaffable", "new york"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    if not os.environ.get("TAN_NTM_PRETRAINED"):
        pytest.skip("needs a download: set TAN_NTM_PRETRAINED=Xenova/all-MiniLM-L6-v2")
    pytest.importorskip("onnxruntime")
    folder = tmp_path_factory.mktemp("models") / "minilm"
    folder.mkdir()
    for name in ("onnx/model.onnx", "tokenizer.json"):
        path = pretrained.model_file(os.environ["TAN_NTM_PRETRAINED"], name)
        (folder / path.name).symlink_to(path.resolve())
    return folder


def test_a_words_state_is_the_mean_of_its_pieces_in_context(folder):
    frozen = WordStates.find(folder, VOCABULARY)
    # BERT's ids for: [CLS] una ##ffa ##ble new york bank [SEP]
    ids = np.array([[101, 14477, 20961, 3468, 2047, 2259, 2924, 102]])
    inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
    pieces = frozen._session.run(None, inputs)[0][0]
    expected = [pieces[1:4].mean(0), pieces[4:6].mean(0), pieces[6], 0 * pieces[0]]
    np.testing.assert_allclose(frozen(np.array([[4, 5, 2, 0]]))[0], expected, rtol=1e-3, atol=1e-4)


def test_a_sentence_model_knows_a_paraphrase_and_reads_only_a_long_texts_start(folder):
    texts = ["My parcel is late.", "The delivery was delayed", "I love opera", "", "la " * 300]
    late, delayed, opera, _, long, longer = document_vectors(folder, [*texts, "la " * 9000], False)
    assert late @ delayed > 3 * late @ opera
    np.testing.assert_array_equal(long, longer)


def test_a_berts_weights_give_what_its_onnx_export_gives(folder):
    texts = ["My parcel is late.", "", "Größe 日本 " * 100]
    exported, own = (document_vectors(m, texts, False) for m in (folder, "all-MiniLM-L6-v2"))
    np.testing.assert_allclose(own, exported, atol=2e-3)


def test_a_block_is_read_once(folder):
    frozen = WordStates.find(folder, VOCABULARY)
    long = frozen(np.array([[1] * 50 + [3, 2]]))
    short = frozen(np.array([[3, 2, 0], [0, 0, 0]]))
    np.testing.assert_array_equal(long[0, 50:], short[0, :2])
    assert frozen._cached.cache_info()[:2] == (1, 2)  # hits and misses


def test_a_model_finds_planted_topics_and_carries_its_encoder(
    folder, tan_ntm, tmp_path, monkeypatch
):
    model = TopicModel(3, epochs=24, encoder="pretrained", pretrained=folder).fit(reviews()[0])
    texts, themes = reviews(30, seed=1)
    proportions = model.transform(texts)
    assert proportions.argmax(1).tolist() == [topic_of(model, theme) for theme in themes]
    assert model.explain("A pizza with garlic").most_attended(1)

    model.save(tmp_path / "model")
    assert '"pretrained": "minilm"' in (tmp_path / "model/model.json").read_text()
    monkeypatch.setattr(pretrained, "model_file", None)
    for copy in (TopicModel.load(tmp_path / "model"), pickle.loads(pickle.dumps(model))):
        np.testing.assert_allclose(copy.transform(texts), proportions, atol=1e-6)

    status, _, errors = tan_ntm("export", tmp_path / "model", "--out", tmp_path / "served")
    assert (status, "cannot be exported" in errors) == (1, True)
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(TanNtmError, match="needs onnxruntime"):
        TopicModel.load(tmp_path / "model")


def test_a_folder_without_a_model_is_explained(tmp_path):
    with pytest.raises(TanNtmError, match="has no onnx/model"):
        WordStates.find(tmp_path, VOCABULARY)
    for name in ("model.onnx", "tokenizer.json"):
        (tmp_path / name).write_text("a pointer from git-lfs")
    with pytest.raises(TanNtmError, match="cannot be run as a text encoder"):
        WordStates.find(tmp_path, VOCABULARY)
    with pytest.raises(TanNtmError, match="is not a folder"):
        WordStates.find(tmp_path / "missing", VOCABULARY)


def test_without_the_extra_the_message_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "tokenizers", None)
    with pytest.raises(TanNtmError, match=r"pip install '\.\[pretrained\]'"):
        WordStates.find("any", VOCABULARY)
    with pytest.raises(ValueError, match="Choose the encoder pretrained"):
        TopicModel(pretrained="any").fit(["text"])


def test_with_a_multilingual_model_the_topics_follow_subject_and_not_language(real):
    if not (name := os.environ.get("TAN_NTM_MULTILINGUAL")):
        pytest.skip("needs 470 MB: set TAN_NTM_MULTILINGUAL=paraphrase-multilingual-MiniLM-L12-v2")
    texts, subjects = [], []
    for file, labels in {"gnad": "Sport Wirtschaft Web", "bbc": "sport business tech"}.items():
        table = read_table(real(f"labelled/{file}.csv.gz"))
        for subject, label in enumerate(labels.split()):
            texts += [text[:300] for text, own in table.rows if own == label][:80]
            subjects += [subject] * 80
    found = TopicModel(3, embeddings=name).fit_transform(texts).argmax(axis=1)
    assert normalized_mutual_info_score(subjects, found) > 0.6
