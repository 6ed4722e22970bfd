"""A sheet on which a reader judges the names of topics, without being told whose they are.

Each topic is there twice: under its name, and under its first three words.
"""

import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.catalogue import NAMED
from reproduce.data.downloads import default_data_folder
from reproduce.records import Record
from tan_ntm_tf import TopicModel
from tan_ntm_tf.apps.topics.model.quotes import quotes
from tan_ntm_tf.apps.topics.model.summary import default_name
from tan_ntm_tf.sheets.read import read_table

TEXTS, EXCERPT = 8, 220
QUESTION = (
    "Could this name head these texts on a slide for a manager? It must read as a heading, and fit "
    "at least half of them. 'mixed' is right only if they share no subject."
)


def measure(data_dir: Path | None) -> Record:
    items = [item for name in NAMED for item in _items(name, data_dir or default_data_folder())]
    random.Random(0).shuffle(items)
    return {"question": QUESTION, "items": items}


def _items(corpus: str, folder: Path) -> Sequence[dict[str, object]]:
    table = read_table(folder / "labelled" / f"{corpus.removesuffix('-raw')}.csv.gz")
    texts = table.texts(table.find("text"))
    model = TopicModel().fit(texts)._model
    row_topics, items = model.read(texts), list[dict[str, object]]()
    for column, topic in enumerate(model.topics):
        in_clauses = model.summary.in_clauses
        is_own = row_topics.mentions[:, column] if in_clauses else row_topics.tops == column
        rows = np.random.default_rng(0).permutation(np.flatnonzero(is_own))[:TEXTS]
        shown = [texts[row] for row in rows]
        if in_clauses:
            shown = [each.clause for each in quotes(model, texts, rows, np.full(len(rows), column))]
        shown = [" ".join(text.split())[:EXCERPT] for text in shown]
        for kind, name in (("phrase", topic.name), ("words", default_name(topic.words))):
            own = {"corpus": corpus, "topic": topic.topic, "kind": kind, "name": name}
            items.append({**own, "texts": shown})
    return items
