"""Which documents are alike, and the groups that they form."""

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.metrics import adjusted_rand_score, silhouette_score

from tan_ntm_tf.apps.topics.fitting import neighbours
from tan_ntm_tf.apps.topics.fitting.groups import Grouping, k_means
from tan_ntm_tf.apps.topics.fitting.neighbours import Neighbours, Weights, find_neighbours
from tan_ntm_tf.apps.topics.fitting.topic_words import describing_words
from tan_ntm_tf.corpus import Corpus
from tan_ntm_tf.embeddings.pieces import Meanings, Pieces, wordllama


def of_words(texts):
    documents = [text.split() for text in texts]
    return Corpus.from_documents(documents, sorted({word for words in documents for word in words}))


def blobs(centres, sizes, spreads):
    """Documents that only their vectors tell apart."""
    labels, random = np.repeat(range(len(sizes)), sizes), np.random.default_rng(0)
    vectors = np.float32(centres)[labels]
    vectors += random.normal(size=vectors.shape) * np.array(spreads)[labels, None]
    corpus = of_words(["a b"] * len(labels))
    return Grouping(find_neighbours(corpus, None, vectors, neighbours.SENTENCES_ALONE), 0), labels


def by_meaning(corpus):
    pieces = Meanings(wordllama(), corpus).of(corpus)
    return find_neighbours(corpus, pieces, None, neighbours.BUILTIN_SHORT_ENGLISH)


def test_a_word_is_cut_into_the_longest_pieces_and_a_mark_into_none():
    pieces = Pieces(["▁un", "▁u", "do", "d", "o", "▁"], np.eye(6, dtype=np.float16))
    assert [[*pieces.split(w)] for w in ("undodo", "uxod", "do", ";", "u" * 99)] == [
        [0, 2, 2], [1, 4, 3], [5, 2], [], [],
    ]  # fmt: skip
    corpus = of_words(["undodo undodo"])
    expected = np.log([3, 1, 5, 1, 1, 1])
    np.testing.assert_allclose(
        Meanings(pieces, corpus).of(corpus)[0], expected / np.linalg.norm(expected), rtol=1e-5
    )


def test_texts_with_no_word_in_common_meet_by_meaning():
    firsts = ["puppy", "loan", "rain", "guitar", "nurse", "king"]
    corpus = of_words([*firsts, "dog", "mortgage", "storm", "piano", "hospital", "queen"])
    assert by_meaning(corpus).graph.argmax(axis=1)[:6].tolist() == [*range(6, 12)]


def test_a_script_without_pieces_is_near_by_its_characters_and_keeps_no_private_one():
    corpus = of_words(["鲑鳟", "鲑鳟 鲑", "鹦鹉", "鹦鹉 鼹"])
    pieces = wordllama().with_characters_of(corpus)
    assert set(pieces.names) - set(wordllama().names) == set("鲑鳟鹦鹉")
    first, second, third, _ = Meanings(pieces, corpus).of(corpus)
    assert first @ second > first @ third + 0.3


def test_a_document_that_is_near_to_all_loses_links(monkeypatch):
    vectors = np.random.default_rng(0).normal(size=(400, 30)).astype(np.float32)
    vectors[:40, 0] += 6  # a crowd, which is near to every document that leans its way
    corpus, weights = of_words(["a"] * 400), Weights(1, 0, 0, 0)

    def links_to_the_crowd():
        return find_neighbours(corpus, None, vectors, weights).graph[40:, :40].nnz

    penalised = links_to_the_crowd()
    monkeypatch.setattr(neighbours, "HUB_PENALTY", 0)
    assert penalised < 0.8 * links_to_the_crowd()


def test_a_documents_proportions_are_half_its_own_groups_and_half_its_neighbours():
    graph = csr_array(np.float32([[0, 3, 1, 0], [3, 0, 0, 0], [1, 0, 0, 0], [0, 0, 0, 0]]))
    grouping = Grouping(Neighbours(np.eye(4, dtype=np.float32), graph, 1), seed=0)
    expected = [[0.875, 0.125], [1, 0], [0.5, 0.5], [0, 1]]
    assert grouping.proportions(np.array([0, 0, 1, 1]), 2).tolist() == expected


def test_a_group_is_described_by_its_own_words_before_common_or_rare_ones():
    own, common, rare, foreign = np.array([[[40], [5]], [[70], [70]], [[2], [0]], [[0], [30]]])
    with_word = np.hstack([common, rare, own, foreign])
    weights = describing_words(with_word, np.array([100, 100]), with_word.sum(axis=0))
    assert np.argsort(-weights[0]).tolist() == [2, 0, 1, 3]


def test_a_large_subject_stays_whole_where_k_means_halves_it():
    centres = np.zeros((3, 8))
    centres[0, 0], centres[1:, 1], centres[2, 2] = 1, 1, 0.6
    grouping, labels = blobs(centres, [480, 60, 60], [0.2, 0.03, 0.03])
    assert adjusted_rand_score(labels, k_means(grouping.vectors, 3, 5, 0)) < 0.6
    assert adjusted_rand_score(labels, grouping.groups(3)) > 0.98


@pytest.mark.parametrize("subjects", [3, 12])
def test_the_number_of_topics_follows_the_subjects_and_not_the_size(subjects):
    grouping, _ = blobs(np.eye(subjects, 20), [720 // subjects] * subjects, [0.12] * subjects)
    assert grouping.best_count(most=20) == subjects


def test_two_stock_answers_do_not_make_all_other_texts_one_topic():
    centres = np.eye(8, 20)
    grouping, _ = blobs(centres, [100] * 8, [0.2] * 6 + [0, 0])
    assert grouping.best_count(most=20) == 8


def test_separation_is_the_silhouette_times_the_modularity_less_for_an_unlikely_number():
    grouping, labels = blobs(np.eye(3, 5), [30, 40, 30], [0.5] * 3)
    graph = grouping.graph.toarray()
    expected = np.outer(graph.sum(axis=0), graph.sum(axis=0)) / graph.sum()
    modularity = np.sum((graph - expected)[labels[:, None] == labels]) / graph.sum()
    silhouette = silhouette_score(grouping.vectors, labels, metric="cosine")
    expected = silhouette * modularity / (5 / 3) ** 0.1
    assert grouping.separation(labels) == pytest.approx(expected, abs=1e-5)


def test_documents_that_are_all_the_same_still_get_groups():
    corpus = of_words(["a b c d"] * 12)
    grouping = Grouping(by_meaning(corpus), seed=0)
    assert 2 <= grouping.best_count(most=4) <= 4
    assert np.isfinite(grouping.separation(grouping.groups(3)))
