"""AG News and Yelp Review Polarity, from the CSV files of Zhang, Zhao and LeCun (2015)."""

import csv
import hashlib
import re
import sys
import tarfile
from dataclasses import dataclass
from pathlib import Path

from reproduce.data import prepared
from reproduce.data.downloads import Download, find, has_hash
from reproduce.data.wordnet import WORDNET, load_lemmatiser
from reproduce.paper.settings import PREPROCESSING
from tan_ntm_tf.corpus import Dataset
from tan_ntm_tf.corpus.preprocessing import Recipe, Row, preprocess
from tan_ntm_tf.files import GZIP_ERRORS, damaged
from tan_ntm_tf.sheets.lines import read_text


@dataclass(frozen=True)
class Split:
    """One CSV file: where it is published, and what the complete one holds."""

    name: str
    rows: int
    source: Download
    member: str | None = None  # its name within `source`, if that is an archive
    md5: str | None = None


@dataclass(frozen=True)
class CsvBenchmark:
    name: str
    classes: int
    columns: int
    recipe: Recipe
    splits: tuple[Split, Split]

    def downloads(self, data_folder: Path) -> tuple[Download, ...]:
        """What `load` needs besides the CSV files that the folder already has."""
        sources = [s.source for s in self.splits if not self._own_file(data_folder, s)]
        return (*dict.fromkeys(sources), WORDNET)

    def load(self, data_folder: Path, cache: Path | None = None) -> Dataset:
        """A file with fewer rows than the published one makes this `<name>-subset`."""
        paths = [self._path(data_folder, split) for split in self.splits]

        def prepare() -> Dataset:
            print(f"Preparing {self.name}. A whole one takes some minutes.", file=sys.stderr)
            train, test = map(self._read, self.splits, paths)
            is_complete = [len(train), len(test)] == [split.rows for split in self.splits]
            corpora = preprocess(train, test, self.recipe, load_lemmatiser(data_folder))
            return Dataset(self.name if is_complete else f"{self.name}-subset", *corpora)

        if cache is None:
            return prepare()
        return prepared.cached(prepare, cache / self.name, paths, repr(self.recipe))

    def training_rows(self, data_folder: Path) -> list[Row]:
        """Their texts are raw."""
        return self._read(self.splits[0], self._path(data_folder, self.splits[0]))

    def _path(self, data_folder: Path, split: Split) -> Path:
        return self._own_file(data_folder, split) or split.source.fetch(data_folder)

    def _own_file(self, data_folder: Path, split: Split) -> Path | None:
        return find(data_folder, f"{self.name}/{split.name}.csv")

    def _read(self, split: Split, path: Path) -> list[Row]:
        is_archive = split.member is not None and path.suffix == ".tgz"
        text = _member_text(path, split.member or "") if is_archive else read_text(path)
        classes = {str(label + 1): label for label in range(self.classes)}
        # Not a StringIO, which would copy Yelp at four bytes a character.
        reader = csv.reader((line[0] for line in re.finditer(".*\n|.+", text)), strict=True)
        rows = []
        try:
            for fields in filter(any, reader):
                if len(fields) != self.columns or fields[0] not in classes:
                    raise csv.Error(f"expected a class and {self.columns - 1} of text, no header")
                rows.append((classes[fields[0]], " ".join(fields[1:])))
        except csv.Error as error:
            raise damaged(path, f"line {reader.line_num}: {error}") from error

        if not rows or len(rows) > split.rows or (is_archive and len(rows) != split.rows):
            raise damaged(path, f"it has {len(rows):,} {split.name} rows, not {split.rows:,}")
        checksum = hashlib.md5(text.encode(), usedforsecurity=False).hexdigest()
        if len(rows) == split.rows and split.md5 not in (None, checksum):
            raise damaged(path, "its checksum is wrong")
        return rows


def _member_text(archive_path: Path, member: str) -> str:
    try:
        with tarfile.open(archive_path) as archive:
            file = archive.extractfile(member)
            return file.read().decode() if file else ""
    except (tarfile.TarError, KeyError, UnicodeDecodeError, *GZIP_ERRORS) as error:
        raise damaged(archive_path, f"cannot unpack {member}") from error


def _ag_split(name: str, rows: int, megabytes: float, md5: str) -> Split:
    folder = "https://raw.githubusercontent.com/mhjabreel/CharCnn_Keras/master/data/ag_news_csv"
    source = Download(f"agnews/{name}.csv", f"{folder}/{name}.csv", megabytes, has_hash("md5", md5))
    return Split(name, rows, source, md5=md5)


AG_NEWS = CsvBenchmark(
    "agnews",
    classes=4,
    columns=3,
    recipe=Recipe(**PREPROCESSING["agnews"]),
    splits=(
        _ag_split("train", 120_000, 29, "b1a00f826fdfbd249f79597b59e1dc12"),
        _ag_split("test", 7_600, 2, "d52ea96a97a2d943681189a97654912d"),
    ),
)

_YELP_ARCHIVE = Download(
    "yelp/yelp_review_polarity_csv.tgz",
    "https://s3.amazonaws.com/fast-ai-nlp/yelp_review_polarity_csv.tgz",
    megabytes=166,
    is_intact=has_hash(
        "sha256", "528f22e286cad085948acbc3bea7e58188416546b0e364d0ae4ca0ce666abe35"
    ),
)
YELP = CsvBenchmark(
    "yelp",
    classes=2,
    columns=2,
    recipe=Recipe(**PREPROCESSING["yelp"]),
    splits=(
        Split("train", 560_000, _YELP_ARCHIVE, "yelp_review_polarity_csv/train.csv"),
        Split("test", 38_000, _YELP_ARCHIVE, "yelp_review_polarity_csv/test.csv"),
    ),
)
