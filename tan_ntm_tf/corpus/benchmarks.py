"""The paper's three data sets, by name: `20ng`, `agnews` and `yelp`."""

from pathlib import Path

from tan_ntm_tf.corpus import newsgroups
from tan_ntm_tf.corpus.corpus import Dataset
from tan_ntm_tf.corpus.csv_benchmarks import AG_NEWS, YELP
from tan_ntm_tf.corpus.downloads import Download

CSV_BENCHMARKS = {"agnews": AG_NEWS, "yelp": YELP}


def load_benchmark(name: str, data_folder: Path, cache: Path | None = None) -> Dataset:
    """Fetches what the folder lacks. Part of a benchmark comes back named `<name>-subset`."""
    if name == "20ng":
        return newsgroups.load(data_folder)
    return CSV_BENCHMARKS[name].load(data_folder, cache)


def missing_downloads(name: str, data_folder: Path) -> list[Download]:
    """What `load_benchmark` would fetch."""
    downloads = newsgroups.downloads if name == "20ng" else CSV_BENCHMARKS[name].downloads
    return [item for item in downloads(data_folder) if not (data_folder / item.path).exists()]
