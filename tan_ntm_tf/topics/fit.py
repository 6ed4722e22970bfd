"""From raw texts to a fitted model."""

import hashlib
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from tan_ntm_tf import __version__
from tan_ntm_tf.config import ConvergingConfig
from tan_ntm_tf.corpus import Corpus
from tan_ntm_tf.errors import printable
from tan_ntm_tf.files import discard_drafts
from tan_ntm_tf.metrics import Coherence, top_words
from tan_ntm_tf.models import TanPlus
from tan_ntm_tf.text.languages import language_code
from tan_ntm_tf.text.tokens import require_spaces, split
from tan_ntm_tf.text.vocabulary import learn_lexicon
from tan_ntm_tf.topics.fitted import Fitted, Reading, read, word_distributions
from tan_ntm_tf.topics.plan import count_topics, schedule
from tan_ntm_tf.topics.settings import Settings
from tan_ntm_tf.topics.start import seeded, starting_network, starting_vectors
from tan_ntm_tf.topics.summary import Summary, Topic, default_names
from tan_ntm_tf.training.converging import ConvergingLearner
from tan_ntm_tf.training.progress import Progress
from tan_ntm_tf.training.run import History, train


def fit(
    texts: Sequence[str],
    settings: Settings,
    checkpoint_folder: Path | None = None,
    verbose: bool = False,
) -> tuple[Fitted, Reading]:
    """The model, and its reading of `texts`."""

    def say(message: str) -> None:
        if verbose:
            print(printable(message), file=sys.stderr)

    language = language_code(settings.language)
    require_spaces(texts)
    say(f"Finding the words of {len(texts):,} documents")
    tokens = split(texts)
    lexicon = learn_lexicon(tokens, language, settings.stop_words)
    everything = lexicon.encode_forms(tokens.forms)
    corpus = everything.without_empty()
    topics = count_topics(corpus, settings.n_topics, len(texts))

    vectors_path = Path(settings.vectors).expanduser() if settings.vectors else None
    vectors = starting_vectors(corpus, vectors_path)
    network = starting_network(corpus, topics, vectors, settings.seed)
    config = schedule(len(corpus), settings.epochs)
    # Learned vectors follow from the corpus, but their last bits depend on the number of threads.
    run = (
        corpus.checksum(),
        vectors_path and vectors.checksum(),
        network.config,
        config,
        settings.seed,
    )
    name = f"checkpoint-{hashlib.sha256(repr(run).encode()).hexdigest()[:12]}.npz"
    checkpoint = checkpoint_folder / name if checkpoint_folder else None
    with Progress(f"Training {topics} topics", settings.epochs) as progress:
        network, epochs, converged = _train(
            network, corpus, config, settings.seed, checkpoint, progress if verbose else _quiet
        )

    say("Reading the documents")
    reading = read(network, everything, verbose)
    order = np.argsort(-reading.shares, kind="stable")
    network.reorder_topics(order)
    reading = Reading(everything, reading.proportions[:, order])
    summary = Summary(
        topics=_describe(network, corpus, reading),
        documents=len(texts),
        language=lexicon.language,
        stop_words=list(settings.stop_words),
        words=len(lexicon.words),
        phrases=sum(" " in word for word in lexicon.words),
        vectors=vectors.name + (f", for {vectors.words_covered:,} words" if vectors_path else ""),
        epochs=epochs,
        converged=converged,
        seed=int(settings.seed),
        version=__version__,
    )
    if checkpoint:
        checkpoint.unlink(missing_ok=True)
        discard_drafts(checkpoint)
    return Fitted(lexicon, network, summary), reading


def _train(
    network: TanPlus,
    corpus: Corpus,
    config: ConvergingConfig,
    seed: int,
    checkpoint: Path | None,
    report: Callable[[History], None],
) -> tuple[TanPlus, int, bool]:
    learner = ConvergingLearner(network, corpus, config, seed)
    train(learner, corpus, checkpoint, report)
    with seeded(seed):
        trained = TanPlus(network.vocabulary_size, network.config)  # without the optimiser's state
    trained.set_weights(network.get_weights())
    return trained, len(learner.losses), learner.converged


def _describe(network: TanPlus, corpus: Corpus, reading: Reading) -> list[Topic]:
    weights = np.pad(word_distributions(network), [(0, 0), (1, 0)])  # by id
    words = top_words(weights, corpus.vocabulary)
    coherences = Coherence(corpus).per_topic(words)
    return [
        Topic(number, name, words[number], float(reading.shares[number]), coherences[number])
        for number, name in enumerate(default_names(words))
    ]


def _quiet(history: History) -> None:
    pass
