"""The comparison with other tools. Of those, only NMF is installed here."""

import numpy as np
import pytest

from benchmarks.__main__ import main
from benchmarks.topics import coherence, running
from benchmarks.topics.raw_texts import POSTS, as_strings, match, raw_texts
from reproduce.data import newsgroups
from reproduce.records import read_record
from tan_ntm_tf.corpus import Corpus, demo


def test_documents_are_paired_with_the_posts_of_their_own_group():
    documents = [["god", "faith"], ["god", "bible"], ["god", "engine"]]
    corpus = Corpus.from_documents(documents, ["god", "faith", "bible", "engine"], [0, 0, 1])
    groups = [
        ["Hello?", "God and the Bible.", "Faith in God"],
        ["God's faith", "An engine, by God"],
    ]
    assert match(corpus, groups) == ["Faith in God", "God and the Bible.", "An engine, by God"]


def test_the_real_posts_contain_their_documents_words(data_folder, real):
    real(POSTS.path)
    real("20ng/prodlda-train.txt.gz")
    dataset = newsgroups.load(data_folder)
    pairs = zip(as_strings(dataset.test), raw_texts(dataset, data_folder)["test"], strict=True)
    found = [np.mean([*map(raw.lower().__contains__, words.split())]) for words, raw in pairs]
    assert np.mean(np.array(found) > 0.6) > 0.995  # a lemma need not occur as it is


def test_a_peer_runs_in_its_own_process_and_is_scored_like_the_rest(tmp_path, monkeypatch, capsys):
    planted = demo.planted_topics()
    monkeypatch.setattr(coherence, "raw_texts", lambda *_: {"train": [], "test": []})
    flags = [
        "--profile",
        "demo",
        "--datasets",
        "planted",
        "--methods",
        "nmf",
        "--out",
        str(tmp_path),
    ]
    assert main("quality", "coherence", *flags) == 0
    record = read_record(tmp_path / "demo/planted/peers/nmf-seed0.json")
    assert sorted(sorted({word[:2] for word in topic}) for topic in record["topics"]) == [
        [f"t{topic}"] for topic in range(5)
    ]
    assert record["data"]["train"] == len(planted.train)
    assert record["accuracy"]["proportions"] > 90
    assert 0.05 < record["peak_gb"] < 0.5  # not this process's, which has TensorFlow
    assert "NMF (1)" in capsys.readouterr().out

    monkeypatch.setattr(running, "run_step", lambda *_: pytest.fail("it ran again"))
    assert main("quality", "coherence", *flags) == 0
