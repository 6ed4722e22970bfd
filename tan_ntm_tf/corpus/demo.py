"""Two small data sets that need no download."""

from importlib.resources import files

import numpy as np
from gensim.utils import simple_preprocess

from tan_ntm_tf.corpus.corpus import Corpus, Dataset
from tan_ntm_tf.corpus.preprocessing import Recipe, choose_words


def news_texts(name: str = "lee_background.cor") -> list[str]:
    """The raw text of `news_stories`."""
    return (files("gensim") / "test" / "test_data" / name).read_text("latin-1").splitlines()


def news_stories() -> Dataset:
    """Australian news of 2001 and 2002 (Lee, Pincombe and Welsh 2005), which gensim ships.

    There are 300 stories to train on and 50 to hold out. They have no labels.
    """
    train = [simple_preprocess(text) for text in news_texts()]
    test = [simple_preprocess(text) for text in news_texts("lee.cor")]
    words = choose_words(train, len(train), Recipe(len(train), min_count=5))
    return Dataset("news", Corpus.from_documents(train, words), Corpus.from_documents(test, words))


def planted_topics(topics: int = 5, documents: int = 400, words_per_topic: int = 20) -> Dataset:
    """Made-up documents whose true topics are known: topic 2's words are `t2w0`, `t2w1`, …

    A document's label is its main topic, which supplies 70% of its words on average.
    """
    random = np.random.RandomState(0)
    words = [f"t{topic}w{word}" for topic in range(topics) for word in range(words_per_topic)]

    def document(label: int) -> list[str]:
        mixture = 0.7 * np.eye(topics)[label] + 0.3 * random.dirichlet(np.full(topics, 0.3))
        chances = np.repeat(mixture / words_per_topic, words_per_topic)
        return [words[word] for word in random.choice(len(words), random.randint(8, 25), p=chances)]

    def split(size: int) -> Corpus:
        labels = random.randint(topics, size=size)
        return Corpus.from_documents(map(document, labels), words, labels)

    return Dataset("planted", split(documents), split(documents // 2))
