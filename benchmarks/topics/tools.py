"""Each tool, as its own manual uses it.

A step has a process to itself, so that its time and memory are its own:
`python -m benchmarks.topics.tools STEP FOLDER SEED`. It reads `job.json` in FOLDER, and writes
`STEP-SEED.npz`. A tool gives word weights (K, V), and a function from a split's name to the
proportions of its documents.
"""

import json
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.preprocessing import normalize

from benchmarks.catalogue import FIT_LABELS, step_settings
from benchmarks.memory import peak_gigabytes

Fit = tuple[Any, Callable[[str], Any]]


@dataclass
class Task:
    folder: Path
    seed: int
    name: str  # of the data set
    topics: int
    words: list[str]
    prepared: dict[str, list[str]]  # by split: the documents that every method is scored on
    raw: dict[str, list[str]]
    labels: Sequence[str] = ()  # for the methods that are steered

    def vectorizer(self) -> Any:
        return CountVectorizer(vocabulary=self.words, analyzer=str.split)

    def counts(self, split: str) -> Any:
        return self.vectorizer().transform(self.prepared[split])

    def coded(self, count: int) -> list[str | None]:
        """The labels of so many random rows of each."""
        chance, labels = np.random.default_rng(self.seed), np.array(self.labels)
        rows = (chance.permutation(np.flatnonzero(labels == own)) for own in sorted({*labels}))
        kept = {row for own in rows for row in own[:count]}
        return [label if row in kept else None for row, label in enumerate(self.labels)]

    def embeddings(self, split: str) -> Any:
        return np.load(self.folder / "embeddings-0.npz")[split]


def embeddings(task: Task, model: str) -> Fit:
    """Several tools start with this, so it is run once and charged to each."""
    from sentence_transformers import SentenceTransformer

    encoder = SentenceTransformer(model)
    train = encoder.encode(task.raw["train"])
    return [], lambda split: train if split == "train" else encoder.encode(task.raw[split])


def bertopic(task: Task, reduce_frequent_words: bool, k_means: bool = False) -> Fit:
    from bertopic import BERTopic
    from bertopic.vectorizers import ClassTfidfTransformer
    from sklearn.cluster import KMeans
    from umap import UMAP

    model = BERTopic(
        language=None,  # or it would strip characters from the words
        nr_topics=task.topics + 1,  # it counts the outliers as one
        # Its default, but seeded.
        umap_model=UMAP(15, 5, "cosine", min_dist=0.0, low_memory=False, random_state=task.seed),
        hdbscan_model=KMeans(task.topics, n_init=5, random_state=task.seed) if k_means else None,
        vectorizer_model=task.vectorizer(),
        ctfidf_model=ClassTfidfTransformer(reduce_frequent_words=reduce_frequent_words),
    ).fit(task.prepared["train"], task.embeddings("train"))
    first = int(-1 in model.topics_)
    # How a saved BERTopic assigns documents. Unlike its clustering, this leaves no outliers.
    centres = normalize(model.topic_embeddings_[first:])

    def read(split: str) -> Any:
        cosines = task.embeddings(split) @ centres.T
        if split == "train" and "test" not in task.raw:  # then its own clusters are what is judged
            clusters = np.array(model.topics_)
            cosines[clusters >= 0, clusters[clusters >= 0]] = 2
        return cosines

    return model.c_tf_idf_[first:].toarray(), read


def fastopic(task: Task, epochs: int) -> Fit:
    import torch
    from fastopic import FASTopic

    torch.manual_seed(task.seed)
    np.random.seed(task.seed)
    bags = {"train_bow": task.counts("train").astype(np.float32), "vocab": task.words}
    model = FASTopic(
        task.topics,
        preprocess=SimpleNamespace(preprocess=lambda documents: bags),
        doc_embed_model=SimpleNamespace(encode=None),
        device="cpu",
    ).fit(task.raw["train"], epochs, preset_doc_embeddings=task.embeddings("train"))
    return model.get_beta(), lambda split: model.transform(
        None, torch.tensor(task.embeddings(split))
    )


def tomotopy_lda(task: Task, sweeps: int) -> Fit:
    import tomotopy

    model = tomotopy.LDAModel(k=task.topics, seed=task.seed)
    for document in filter(None, task.prepared["train"]):  # it refuses an empty one
        model.add_doc(document.split())
    model.train(sweeps, workers=1)  # with more, a seed no longer fixes the result
    weights = np.zeros((task.topics, len(task.words)))
    columns = [task.words.index(word) for word in model.used_vocabs]
    weights[:, columns] = [model.get_topic_word_dist(topic) for topic in range(task.topics)]

    def infer(split: str) -> Any:
        texts = task.prepared[split]
        documents = [model.make_doc(text.split()) for text in texts if text]
        proportions = np.full((len(texts), task.topics), 1 / task.topics)
        proportions[[*map(bool, texts)]] = model.infer(documents, workers=1)[0]
        return proportions

    return weights, infer


def nmf(task: Task, sublinear_tf: bool) -> Fit:
    from sklearn.decomposition import NMF

    tfidf = TfidfTransformer(sublinear_tf=sublinear_tf).fit(task.counts("train"))
    model = NMF(task.topics, random_state=task.seed).fit(tfidf.transform(task.counts("train")))
    return model.components_, lambda split: normalize(
        model.transform(tfidf.transform(task.counts(split))), "l1"
    )


def tan_plus(task: Task) -> Fit:
    """The stages of `tan-ntm fit`, on the words that the other tools get."""
    from tan_ntm_tf.apps.topics.fitting.attention_training import train_attention
    from tan_ntm_tf.apps.topics.fitting.codebook import Known
    from tan_ntm_tf.apps.topics.fitting.stages import prepare
    from tan_ntm_tf.apps.topics.model.settings import TopicSettings
    from tan_ntm_tf.corpus import Corpus
    from tan_ntm_tf.text.lexicon import Lexicon

    settings = TopicSettings(task.topics, seed=task.seed)
    found = prepare(task.raw["train"], settings, False, Known())
    targets = found.grouping.proportions(found.grouping.groups(task.topics), task.topics)

    corpora = {
        split: Corpus.from_documents(map(str.split, documents), task.words)
        for split, documents in task.prepared.items()
    }
    lexicon = Lexicon("en", task.words, {}, found.sample.lexicon.tokeniser)
    pool = corpora["train"].select(found.sample.rows[found.sample.pool.ids])
    sample = replace(found.sample, lexicon=lexicon, corpus=corpora["train"], pool=pool)
    network = train_attention(sample, targets, settings).network
    return network.word_distributions(), lambda split: network.proportions(corpora[split])


def tf_idf_coded(task: Task, coded_rows: int) -> Fit:
    from sklearn.linear_model import LogisticRegression

    features = TfidfTransformer(sublinear_tf=True).fit_transform(task.counts("train"))
    coded = np.array(task.coded(coded_rows))
    model = LogisticRegression(C=10, max_iter=1000).fit(
        features[coded.astype(bool)], coded[coded.astype(bool)]
    )
    return model.coef_, lambda split: model.predict_proba(features)


def whole_fit(
    task: Task,
    is_seeded: bool = False,
    coded_rows: int = 0,
    **options: Any,
) -> Fit:
    """From the raw texts. Its proportions are followed by each text's top topic, or -1.

    If it is steered, its first topics are the labels in their sorted order.
    """
    from tan_ntm_tf import TopicModel

    model = TopicModel(task.topics, random_state=task.seed)
    model.set_params(**options, seeds=sorted({*task.labels}) if is_seeded else None)
    coded = task.coded(coded_rows) if coded_rows else None
    model.fit(task.raw["train"], coded)
    if model._model.summary.embeddings == "builtin" != model.embeddings:
        raise RuntimeError("The sentence model could not be downloaded.")
    order = np.argsort(model.get_feature_names_out()) if coded else np.arange(len(model.topics_))

    def read(split: str) -> Any:
        fitted = model._model  # without the codes, which would score themselves
        row_topics = fitted.edited_topics.read(fitted.run(task.raw[split]))
        return np.column_stack(
            [row_topics.proportions[:, order], np.append(order.argsort(), -1)[row_topics.tops]]
        )

    return model.components_[order], read


# A step's function, and the package whose version its record names.
STEPS: dict[str, tuple[Callable[..., Fit], str]] = {
    "embeddings": (embeddings, "sentence-transformers"),
    "bertopic": (bertopic, "bertopic"),
    "bertopic-k-means": (bertopic, "bertopic"),
    "fastopic": (fastopic, "fastopic"),
    "tomotopy-lda": (tomotopy_lda, "tomotopy"),
    "nmf": (nmf, "scikit-learn"),
    "tan-plus": (tan_plus, "onnxruntime"),
    "tf-idf-coded": (tf_idf_coded, "scikit-learn"),
    **dict.fromkeys([*FIT_LABELS, "fit-seeds", "fit-coded"], (whole_fit, "onnxruntime")),
}


def main(step: str, folder: Path, seed: int) -> None:
    task = Task(folder, seed, **json.loads((folder / "job.json").read_bytes()))
    fit, package = STEPS[step]
    started = time.process_time()  # which a busy machine hardly changes
    weights, proportions_of = fit(task, **step_settings(step, task.name))
    cost = {
        "seconds": time.process_time() - started,
        "peak_gb": peak_gigabytes(),
        "versions": {package: version(package)},
    }
    draft = folder / f"draft-{step}-{seed}.npz"
    splits = {split: proportions_of(split) for split in task.raw}
    np.savez(draft, allow_pickle=False, weights=weights, cost=json.dumps(cost), **splits)
    draft.replace(folder / f"{step}-{seed}.npz")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]))
