"""Algorithms 1 and 2 of the paper's appendix, which prepare AG News and Yelp."""

import re
import string
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from gensim.parsing.preprocessing import STOPWORDS

from tan_ntm_tf.corpus.corpus import Corpus

# The paper "removes" punctuation. Spaces in its place come nearer to Table 1's vocabulary than
# deleting it does, which would join the words around AG News's many backslashes.
PUNCTUATION_TO_SPACE = str.maketrans(string.punctuation, " " * len(string.punctuation))
ESCAPED_CONTROL = re.compile(r"\\[ntr]")

Row = tuple[int, str]  # a label and a text


@dataclass(frozen=True)
class Recipe:
    """A row of Table 6."""

    training_documents: int  # tr_size
    min_count: int  # num_below
    max_count_per_document: float = 0.7  # fr_abv
    max_words: int | None = None
    escaped_controls: bool = False  # Yelp writes a line break as a backslash and an n


def preprocess(
    train: Sequence[Row], test: Sequence[Row], recipe: Recipe, lemmatise: Callable[[str], str]
) -> tuple[Corpus, Corpus]:
    """Algorithm 1. As in Table 1, emptied documents leave the training split only."""
    # The paper fixes a seed without giving it, so this is another sample of the same size.
    # RandomState's stream is frozen across NumPy's versions.
    sample = np.sort(np.random.RandomState(0).permutation(len(train))[: recipe.training_documents])
    train = [train[row] for row in sample]

    def pruned(rows: Sequence[Row]) -> Iterable[list[str]]:
        return (prune(text, lemmatise, recipe.escaped_controls) for _, text in rows)

    # Pruned twice, because Yelp's 60 million tokens would take gigabytes as strings.
    words = choose_words(pruned(train), len(train), recipe)
    train_corpus, test_corpus = (
        Corpus.from_documents(pruned(rows), words, [label for label, _ in rows])
        for rows in (train, test)
    )
    return train_corpus.without_empty(), test_corpus


def prune(text: str, lemmatise: Callable[[str], str], escaped_controls: bool = False) -> list[str]:
    """Algorithm 2. It lemmatises before it strips punctuation, so `dogs,` stays plural."""
    if escaped_controls:
        text = ESCAPED_CONTROL.sub(" ", text)
    lemmas = [lemmatise(token.lower()) for token in text.split() if not token.isnumeric()]
    tokens = " ".join(lemmas).translate(PUNCTUATION_TO_SPACE).split()
    return [token for token in tokens if token.isascii()]


def choose_words(documents: Iterable[list[str]], size: int, recipe: Recipe) -> list[str]:
    """Steps 9 to 19, most frequent first. They count occurrences, not documents."""
    counts = Counter(token for tokens in documents for token in tokens)
    kept = [
        word
        for word, count in counts.most_common()
        if word not in STOPWORDS
        and 3 <= len(word) <= 15
        and recipe.min_count <= count <= recipe.max_count_per_document * size
    ]
    return kept[: recipe.max_words]
