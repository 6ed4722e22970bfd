"""The text behind each document of a prepared corpus, for the tools that are made for raw text."""

import tarfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.feature_extraction.text import TfidfVectorizer

from reproduce.data.downloads import Download, has_hash
from tan_ntm_tf.corpus import Corpus, Dataset
from tan_ntm_tf.corpus.demo import news_texts
from tan_ntm_tf.errors import TanNtmError
from tan_ntm_tf.files import damaged

POSTS = Download(
    "20ng/20news-bydate.tar.gz",
    "https://ndownloader.figshare.com/files/5975967",
    14,
    has_hash("sha256", "8f1b2514ca22a5ade8fbb9cfa5727df95fa587f4c87b786e15c759fa66d95610"),
)


def raw_texts(dataset: Dataset, data_folder: Path) -> dict[str, list[str]]:
    """For the splits `train` and `test`, in the order of their documents."""
    if dataset.name == "news":
        return {"train": news_texts(), "test": news_texts("lee.cor")}
    if dataset.name != "20ng" or dataset.train.labels is None:
        raise TanNtmError(
            f"There is no raw text for {dataset.name}. Use all of 20ng, or --profile demo."
        )
    posts = _read_posts(POSTS.fetch(data_folder))
    return {split: match(getattr(dataset, split), posts[split]) for split in ("train", "test")}


def match(corpus: Corpus, groups: list[list[str]]) -> list[str]:
    """ProdLDA's documents have no ids, so each label's are paired with its posts by tf-idf."""
    texts = [""] * len(corpus)
    for label, posts in enumerate(groups):
        rows = np.flatnonzero(corpus.labels == label)
        vectorizer = TfidfVectorizer(vocabulary=corpus.vocabulary, sublinear_tf=True)
        raw = vectorizer.fit_transform(posts)
        prepared = vectorizer.transform(as_strings(corpus.select(rows)))
        cosines = (prepared @ raw.T).toarray()
        for row, post in zip(*linear_sum_assignment(cosines, maximize=True), strict=True):
            texts[rows[row]] = posts[post]
    return texts


def as_strings(corpus: Corpus) -> list[str]:
    words = np.array(corpus.vocabulary)[corpus.tokens]
    return [" ".join(document) for document in np.split(words, corpus.offsets[1:-1])]


def _read_posts(path: Path) -> dict[str, list[list[str]]]:
    """By split, then by group. Without headers, since ProdLDA's documents have none."""
    posts: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    try:
        with tarfile.open(path) as archive:
            for member in archive:
                if file := archive.extractfile(member):
                    *_, folder, group, _ = member.name.split("/")
                    body = file.read().decode("latin-1").partition("\n\n")[2]
                    posts[folder.removeprefix("20news-bydate-")][group].append(body)
    except (tarfile.TarError, EOFError, ValueError) as error:
        raise damaged(path, "it is not the archive of posts") from error
    return {split: [sorted(of[group]) for group in sorted(of)] for split, of in posts.items()}
