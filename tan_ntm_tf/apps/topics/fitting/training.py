"""Training the network on a sample's groups."""

from pathlib import Path
from typing import cast

from tan_ntm_tf.apps.topics.fitting.starting_groups import Start
from tan_ntm_tf.apps.topics.model.settings import TopicSettings
from tan_ntm_tf.config import TanNtmConfig, TanPlusConfig
from tan_ntm_tf.corpus import Corpus
from tan_ntm_tf.corpus.vectors import WordVectors, learn_vectors, read_vectors
from tan_ntm_tf.models import TanNtm
from tan_ntm_tf.plus.groups import Guide
from tan_ntm_tf.plus.learner import PlusLearner, word_vectors
from tan_ntm_tf.text.meaning import Pieces
from tan_ntm_tf.text.pretrained import WordStates
from tan_ntm_tf.training.checkpoint import Checkpoints
from tan_ntm_tf.training.converging import ConvergingLearner, paper_schedule, schedule
from tan_ntm_tf.training.neural import seeded, train
from tan_ntm_tf.training.progress import Progress


def train_network(
    learner: ConvergingLearner,
    start: Start,
    corpus: Corpus,
    vectors: WordVectors,
    settings: TopicSettings,
    checkpoints: Checkpoints,
    verbose: bool,
) -> TanNtm:
    """Resumes from a checkpoint of the same run."""
    # Learned vectors follow from the corpus, but their last bits depend on the number of threads.
    run = (
        corpus.checksum(),
        start.groups.tolist(),
        vectors.checksum() if settings.vectors else None,
        learner.model.config,
        learner.config,
        settings.seed,
        settings.pretrained_model,
    )
    epochs = None if learner.config.tolerance else learner.epochs
    with Progress(f"Training {start.count} topics", epochs, verbose) as progress:
        train(learner, checkpoints.for_run(run), progress)
    with seeded(settings.seed):
        return cast(TanNtm, learner.model).fresh_copy()


def starting_vectors(
    corpus: Corpus, path: Path | None, pieces: Pieces, preset: str = "tan-plus"
) -> WordVectors:
    if path is None and preset == "paper":
        return learn_vectors(corpus, TanNtmConfig.embedding_width)
    if path is None:
        return word_vectors(corpus, pieces)
    # Files have no phrases, so a phrase gets the mean of its first and last word.
    ends = [word.split()[end] for end in (0, -1) for word in corpus.vocabulary]
    found = read_vectors(path, ends)
    return WordVectors(found.name, found.matrix.reshape(2, -1, found.width).mean(axis=0))


def make_learner(guide: Guide, vectors: WordVectors, settings: TopicSettings) -> ConvergingLearner:
    """The paper's model takes only the documents and the number of topics from the guide."""
    corpus, topics = guide.neighbours.corpus, guide.members.shape[1]
    documents, epochs, seed = len(corpus), settings.epochs, settings.seed
    if settings.preset == "paper":
        config = TanNtmConfig(topics=topics, embedding_width=vectors.width)
        with seeded(seed):
            network = TanNtm(len(corpus.vocabulary), config, vectors.matrix)
        return ConvergingLearner(network, corpus, paper_schedule(documents, epochs), seed)
    ours = TanPlusConfig(topics=topics, encoder=settings.encoder)
    model = settings.pretrained_model
    frozen = WordStates.find(model, corpus.vocabulary) if model else None
    return PlusLearner(guide, vectors, ours, schedule(documents, epochs), seed, frozen)
