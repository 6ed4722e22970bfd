"""The one evaluator. It sees a matrix and features, never a model, so it is the same for all."""

from collections.abc import Callable
from statistics import fmean
from typing import Any

from numpy.typing import NDArray
from sklearn.metrics import normalized_mutual_info_score

from tan_ntm_tf.corpus import Corpus
from tan_ntm_tf.metrics.classification import linear_accuracy
from tan_ntm_tf.metrics.coherence import Coherence
from tan_ntm_tf.metrics.topics import diversity, top_words


def evaluate(
    topic_word_weights: NDArray[Any],
    features_of: Callable[[Corpus], dict[str, NDArray[Any]]],
    train: Corpus,
    test: Corpus,
    seed: int = 0,
) -> dict[str, Any]:
    """Every score of a trained model. `accuracy` is by feature, and empty without labels."""
    topics = top_words(topic_word_weights, train.vocabulary)
    per_topic = Coherence(train).per_topic(topics)

    # GNB-NTM's looser measure, for which section 5.3 reports 0.395.
    whole_documents = Coherence(train.followed_by(test).without_empty(), window=0)
    rankings = [top_words(topic_word_weights, train.vocabulary, count) for count in (5, 10, 15)]

    accuracy, nmi = {}, None
    if train.labels is not None and test.labels is not None:
        test_features = features_of(test)
        for name, features in features_of(train).items():
            score = linear_accuracy(features, train.labels, test_features[name], test.labels, seed)
            accuracy[name] = score
        top_topics = test_features["proportions"].argmax(axis=1)
        nmi = float(normalized_mutual_info_score(test.labels, top_topics))

    return {
        "npmi": fmean(per_topic),
        "npmi_heldout": Coherence(test).mean(topics),
        "npmi_whole_document": fmean(map(whole_documents.mean, rankings)),
        "diversity": diversity(topics),
        "accuracy": accuracy,
        "nmi": nmi,
        "topics": topics,
        "npmi_per_topic": [round(npmi, 4) for npmi in per_topic],
    }
