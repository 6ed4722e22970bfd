"""Sentence models. Those that ask for `hub` are real ones."""

import numpy as np
import pytest

from tan_ntm_tf import TanNtmError
from tan_ntm_tf.embeddings.model_files import ENGLISH, ModelFiles
from tan_ntm_tf.embeddings.sentences import PIECES, SentenceModel, spread


def unit_vectors(files, texts):
    vectors = np.array([*SentenceModel(files).vectors(texts)])
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def test_a_long_text_is_read_from_its_start_to_its_end():
    read = spread([*range(1000)])
    assert (len(read), read[0], read[-1]) == (PIECES, 0, 999)
    assert np.bincount(np.array(read) // 250).tolist() == [PIECES // 4] * 4
    assert spread([*range(PIECES)]) == [*range(PIECES)]


def test_the_default_knows_a_paraphrase_whatever_else_it_is_given(hub):
    texts = ["My parcel is late.", "The delivery was delayed", "I love opera", "", "\ud800"]
    late, delayed, opera, *_ = unit_vectors(ENGLISH, texts)
    assert late @ delayed > 3 * late @ opera
    np.testing.assert_array_equal(unit_vectors(ENGLISH, texts[:1])[0], late)


def test_a_berts_weights_give_what_its_onnx_export_gives(hub):
    texts = ["My parcel is late.", "I love opera", "Größe 日本 " * 100]
    exported, own = (
        unit_vectors(f, texts) for f in (ENGLISH, ModelFiles.named("all-MiniLM-L6-v2"))
    )
    assert np.sum(exported * own, axis=1).min() > 0.96  # each is rounded in its own way


def test_a_folder_without_a_model_is_explained(tmp_path):
    with pytest.raises(TanNtmError, match=r"has no tokenizer\.json"):
        SentenceModel(ModelFiles.named(tmp_path))
    for name in ("model.onnx", "tokenizer.json"):
        (tmp_path / name).write_text("a pointer from git-lfs")
    with pytest.raises(TanNtmError, match="cannot be run as a sentence model"):
        SentenceModel(ModelFiles.named(tmp_path))
    with pytest.raises(TanNtmError, match="is not a folder"):
        SentenceModel(ModelFiles.named(tmp_path / "missing"))
