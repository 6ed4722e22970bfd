"""Made-up corpora with the sizes of Table 1, for timing where a whole benchmark is not at hand."""

import csv
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from gensim.parsing.preprocessing import STOPWORDS

from tan_ntm_tf.corpus import Corpus
from tan_ntm_tf.corpus.corpus import PADDING

ZIPF_OFFSET = 20  # flattens the commonest ranks, as the removal of stop words does
STOP_WORDS_PER_WORD = 1.4  # a Yelp review has about 130 tokens before it is pruned
RARE_WORDS = 500_000
SENTENCE = 12
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprtvz" for vowel in "aeiou"]


@dataclass(frozen=True)
class Shape:
    """The first three are the paper's. `spread` is that of the logarithm of the lengths."""

    documents: int
    vocabulary: int
    mean_length: float
    spread: float


SHAPES = {"agnews": Shape(96_000, 27_881, 22.72, 0.3), "yelp": Shape(447_873, 20_001, 54.46, 0.85)}


def generated_corpus(name: str, documents: int) -> Corpus:
    """Log-normal lengths, and words drawn independently by Zipf's law. It has no topics."""
    shape, random = SHAPES[name], np.random.default_rng(0)
    centre = np.log(shape.mean_length) - shape.spread**2 / 2
    lengths = random.lognormal(centre, shape.spread, documents).round().clip(1).astype(np.int64)
    weights = 1 / (np.arange(1, shape.vocabulary) + ZIPF_OFFSET)
    tokens = 1 + random.choice(len(weights), lengths.sum(), p=weights / weights.sum())
    return Corpus(
        tokens=tokens.astype(np.int32),
        offsets=np.concatenate([[0], lengths.cumsum()]),
        vocabulary=(PADDING, *(f"w{number}" for number in range(1, shape.vocabulary))),
        ids=np.arange(documents),
    )


def write_reviews(path: Path, corpus: Corpus) -> None:
    """As Yelp's CSV file. Stop words, rare words, capitals and punctuation surround the words."""
    random, stop_words = np.random.default_rng(1), sorted(STOPWORDS)
    words = [_spelling(number) for number in range(len(corpus.vocabulary))]
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        for number, ids in enumerate(np.split(corpus.tokens, corpus.offsets[1:-1])):
            rare = len(words) + random.integers(RARE_WORDS, size=random.binomial(len(ids), 0.02))
            stops = random.integers(len(stop_words), size=round(STOP_WORDS_PER_WORD * len(ids)))
            tokens = [words[n] for n in ids.tolist()] + [*map(_spelling, rare.tolist())]
            tokens += [stop_words[n] for n in stops.tolist()]
            tokens = [tokens[n] for n in random.permutation(len(tokens)).tolist()]
            starts = range(0, len(tokens), SENTENCE)
            sentences = (" ".join(tokens[n : n + SENTENCE]).capitalize() for n in starts)
            writer.writerow([1 + number % 2, ". ".join(sentences) + "!"])


def _spelling(number: int) -> str:
    """Three syllables or more, and another for every number."""
    spelling, number = "", number + len(SYLLABLES) ** 2
    while number:
        number, digit = divmod(number, len(SYLLABLES))
        spelling += SYLLABLES[digit]
    return spelling
