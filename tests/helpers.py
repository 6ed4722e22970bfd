"""Small models, batches and data folders that several test files share."""

import csv
import gzip
import io
import re
from pathlib import Path

import keras
import numpy as np

from tan_ntm_tf.config import TanNtmConfig
from tan_ntm_tf.corpus import Corpus
from tan_ntm_tf.corpus.demo import planted_topics
from tan_ntm_tf.models import TanNtm

ROOT = Path(__file__).parent.parent
VARIANTS = ["top", "weighted", "vanilla", "none"]
WORDS = [f"w{number}" for number in range(1, 12)]


def tiny_model(attention="top", fast=True, **changes):
    """With weights large enough that no non-linearity is in its linear range."""
    sizes = {"topics": 3, "embedding_width": 4, "hidden_width": 5, "attention_width": 6}
    keras.utils.set_random_seed(0)
    model = TanNtm(len(WORDS) + 1, TanNtmConfig(attention=attention, **sizes, **changes), fast=fast)
    random = np.random.default_rng(0)
    for weight in model.trainable_weights:
        weight.assign(random.normal(0, 0.7, weight.shape))
    return model


def corpus_of(lengths, seed=0):
    random = np.random.default_rng(seed)
    return Corpus.from_documents([random.choice(WORDS, size).tolist() for size in lengths], WORDS)


def batch_of(lengths, width=None, seed=0):
    return corpus_of(lengths, seed).as_batch(width or max(1, *lengths))


def as_numpy(outputs):
    return {name: np.asarray(value) for name, value in outputs.items()}


def write(path, content):
    data = content.encode() if isinstance(content, str) else content
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(data) if path.suffix == ".gz" else data)
    return path


def write_small_20ng(folder, documents=60):
    """Planted topics in 20NG's text form, with vectors where GloVe's would be."""
    dataset = planted_topics(topics=3, documents=documents)
    words = dataset.train.vocabulary[1:]
    write(folder / "20ng/prodlda-vocab.txt", "\n".join(["_eos_", *words]) + "\n")
    for name, corpus in (("train", dataset.train), ("test", dataset.test)):
        rows = np.split(corpus.tokens, corpus.offsets[1:-1])
        lines = [" ".join(corpus.vocabulary[token] for token in row) + "\n" for row in rows]
        write(folder / f"20ng/prodlda-{name}.txt.gz", "".join(lines))
        write(folder / f"20ng/prodlda-{name}-labels.txt", "".join(f"g{n}\n" for n in corpus.labels))
    random = np.random.default_rng(0)
    vectors = [" ".join([word, *map(str, random.normal(size=6).round(3))]) for word in words]
    write(folder / "glove/glove.6B.50d.txt", "\n".join(vectors))
    return folder


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def csv_text(rows, **options):
    text = io.StringIO()
    csv.writer(text, **options).writerows(rows)
    return text.getvalue()


def csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def python_examples(page):
    return re.findall(r"^```python\n(.*?)^```$", page.read_text(), re.DOTALL | re.MULTILINE)
