"""The data sets and word vectors of one command, each loaded once and only when it is needed."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from reproduce.catalogue import BASELINE_FILES, BENCHMARKS, KEYWORD_BENCHMARKS, USES_VECTORS
from reproduce.data import abstracts, newsgroups
from reproduce.data.abstracts import Abstracts, load_abstracts, planted_abstracts
from reproduce.data.csv_benchmarks import AG_NEWS, YELP
from reproduce.data.downloads import Download, UnavailableError
from reproduce.data.glove import GLOVE, find_glove, load_glove
from reproduce.data.posts import POST_BENCHMARKS, TaggedPosts, planted_posts
from reproduce.data.wordnet import WORDNET, glosses
from reproduce.paper.settings import MODEL, SIZES
from tan_ntm_tf.corpus import Corpus, Dataset, demo
from tan_ntm_tf.corpus.vectors import WordVectors, learn_vectors, read_vectors
from tan_ntm_tf.errors import TanNtmError

Loaded = TypeVar("Loaded")

CSV_BENCHMARKS = {"agnews": AG_NEWS, "yelp": YELP}


@dataclass
class Inputs:
    profile: str
    data_folder: Path
    out: Path
    vectors_file: Path | None = None
    _outcomes: dict[tuple[str, str], Any] = field(default_factory=dict)

    @property
    def cache(self) -> Path:
        return self.out / "cache"

    def _vector_width(self, method: str = "") -> int:
        """The profile's, unless the method is a baseline that has its own."""
        usual = SIZES[self.profile].get("embedding_width", MODEL.embedding_width)
        return int(BASELINE_FILES.get(method, {}).get("VECTOR_WIDTH", usual))

    def fetch(self, name: str) -> object:
        """Of whichever kind the data set is."""
        if name in KEYWORD_BENCHMARKS:
            return self.abstracts(name)
        return self.posts(name) if name in POST_BENCHMARKS else self.dataset(name)

    def missing(self, datasets: Sequence[str], methods: Iterable[str]) -> list[Download]:
        """What running these would download."""
        benchmarks = [name for name in datasets if name in BENCHMARKS]
        needed = [item for name in benchmarks for item in missing_downloads(name, self.data_folder)]
        for name in filter(POST_BENCHMARKS.__contains__, datasets):
            needed += POST_BENCHMARKS[name].downloads(self.data_folder)
        needed += [
            item for name in datasets for item in abstracts.downloads(name, self.data_folder)
        ]
        widths = [self._vector_width(method) for method in USES_VECTORS.intersection(methods)]
        has_glove = all(find_glove(self.data_folder, width) for width in widths)
        if benchmarks and not self.vectors_file and not has_glove:
            needed.append(GLOVE)
        if benchmarks and not (self.data_folder / WORDNET.path).exists():
            needed.append(WORDNET)
        return list(dict.fromkeys(needed))

    def dataset(self, name: str) -> Dataset:
        return self.once(("dataset", name), lambda: self._load_dataset(name))

    def posts(self, name: str) -> TaggedPosts:
        def load() -> TaggedPosts:
            return (
                POST_BENCHMARKS[name].load(self.data_folder)
                if name in POST_BENCHMARKS
                else planted_posts()
            )

        return self.once(("posts", name), load)

    def abstracts(self, name: str) -> Abstracts:
        if name == "planted":
            return planted_abstracts()
        return self.once(("abstracts", name), lambda: load_abstracts(name, self.data_folder))

    def vectors(self, dataset: Dataset, method: str = "") -> WordVectors:
        """The user's own file has the width that it has, whatever the method."""
        width = self._vector_width(method)
        key = "vectors", dataset.name if self.vectors_file else f"{dataset.name}, {width}d"
        return self.once(key, lambda: self._load_vectors(dataset, width))

    def glosses(self, dataset: Dataset) -> Corpus:
        """WordNet's definitions in the data set's vocabulary: a corpus that no model saw."""

        def load() -> Corpus:
            words = dataset.train.vocabulary[1:]
            return Corpus.from_documents(glosses(self.data_folder), words).without_empty()

        return self.once(("glosses", dataset.name), load)

    def _load_dataset(self, name: str) -> Dataset:
        if name not in BENCHMARKS:
            return demo.news_stories() if name == "news" else demo.planted_topics()
        dataset = load_benchmark(name, self.data_folder, self.cache)
        if len(dataset.train) < 2 or len(dataset.train.vocabulary) < 3 or not len(dataset.test):
            raise TanNtmError(
                f"{self.data_folder / name} leaves too few documents or words to train on. "
                "Add more, or remove the folder to download the whole data set."
            )
        return dataset

    def _load_vectors(self, dataset: Dataset, width: int) -> WordVectors:
        vocabulary = dataset.train.vocabulary
        if self.vectors_file:
            return read_vectors(self.vectors_file, vocabulary)
        if self.profile == "demo":
            return learn_vectors(dataset.train, width)
        try:
            return load_glove(self.data_folder, width, vocabulary)
        except UnavailableError as error:
            raise UnavailableError(error.cause, f"{error.remedy} Or pass --vectors.") from error

    def once(self, key: tuple[str, str], load: Callable[[], Loaded]) -> Loaded:
        """A failure is kept too, so that each cell does not wait for the same timeout."""
        if key not in self._outcomes:
            try:
                self._outcomes[key] = load()
            except TanNtmError as error:
                self._outcomes[key] = error
        if isinstance(self._outcomes[key], TanNtmError):
            raise self._outcomes[key]
        loaded: Loaded = self._outcomes[key]
        return loaded


def load_benchmark(name: str, data_folder: Path, cache: Path | None = None) -> Dataset:
    """Fetches what the folder lacks. Part of a benchmark comes back named `<name>-subset`."""
    if name == "20ng":
        return newsgroups.load(data_folder)
    return CSV_BENCHMARKS[name].load(data_folder, cache)


def missing_downloads(name: str, data_folder: Path) -> list[Download]:
    """What `load_benchmark` would fetch."""
    downloads = newsgroups.downloads if name == "20ng" else CSV_BENCHMARKS[name].downloads
    return [item for item in downloads(data_folder) if not (data_folder / item.path).exists()]


def describe_data(dataset: Dataset) -> dict[str, Any]:
    both = dataset.train.checksum() + dataset.test.checksum()
    return {
        "name": dataset.name,
        "train": len(dataset.train),
        "test": len(dataset.test),
        "vocabulary": len(dataset.train.vocabulary),
        "mean_length": round(float(dataset.train.lengths.mean()), 2),
        "checksum": hashlib.sha256(both.encode()).hexdigest(),
    }
