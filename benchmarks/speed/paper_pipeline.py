"""Times the paper's preprocessing, its score and its training on a file of Yelp's form."""

from collections.abc import Callable
from pathlib import Path

from benchmarks.speed.generated import generated_corpus, write_reviews
from benchmarks.stopwatch import stopwatch
from reproduce.data.csv_benchmarks import YELP
from reproduce.data.wordnet import WORDNET
from reproduce.engine.processes import NO_GPU, Process
from reproduce.records import Record
from tan_ntm_tf.config import ConvergingConfig
from tan_ntm_tf.corpus import Corpus
from tan_ntm_tf.metrics import Coherence

REVIEWS = "yelp/train.csv"


def costs(folder: Path, wordnet: Path) -> dict[str, Record]:
    """`folder` has the reviews. Each stage has a process of its own, and so its own peak."""
    (folder / WORDNET.path).parent.mkdir(parents=True)
    (folder / WORDNET.path).symlink_to(wordnet)
    write_reviews(folder / "yelp/test.csv", generated_corpus("yelp", 100))
    found: dict[str, Record] = {}
    for name, stage in STAGES.items():
        with stopwatch() as found[name], Process(NO_GPU) as worker:
            worker.call(stage, folder)
    return found


def _prepared(folder: Path) -> Corpus:
    """The first stage fills the cache, and the next two read it."""
    return YELP.load(folder, folder / "cache").train


def _preprocessing(folder: Path) -> None:
    _prepared(folder)


def _coherence(folder: Path) -> None:
    """Of 50 topics with the 500 commonest words, which are the dearest to count."""
    corpus = _prepared(folder)
    Coherence(corpus).mean([corpus.vocabulary[1 + topic : 501 : 50] for topic in range(50)])


def _training(folder: Path) -> None:
    """At the paper's sizes, with all that ends an epoch and a run."""
    from tan_ntm_tf.models import TanNtm
    from tan_ntm_tf.training.neural import NeuralLearner, train

    corpus, schedule = _prepared(folder), ConvergingConfig(epochs=1, max_epoch_size=5_000)
    learner = NeuralLearner(TanNtm(len(corpus.vocabulary)), corpus, schedule)
    train(learner, folder / "checkpoint.npz")


STAGES: dict[str, Callable[[Path], None]] = {
    "the paper's preprocessing": _preprocessing,
    "NPMI of 50 topics": _coherence,
    "50 training steps of T-TAN": _training,
}
