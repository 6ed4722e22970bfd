"""Training the paper's T-TAN on a sample, in Keras."""

from tan_ntm_tf.apps.saved import archive
from tan_ntm_tf.apps.topics.fitting.training import Trained, vectors_from_file
from tan_ntm_tf.apps.topics.model.keras_network import KerasNetwork
from tan_ntm_tf.apps.topics.model.settings import TopicSettings
from tan_ntm_tf.config import TanNtmConfig
from tan_ntm_tf.corpus import Corpus
from tan_ntm_tf.corpus.vectors import learn_vectors
from tan_ntm_tf.models import TanNtm
from tan_ntm_tf.training.checkpoint import Checkpoints
from tan_ntm_tf.training.converging import ConvergingLearner, paper_schedule
from tan_ntm_tf.training.neural import seeded, train
from tan_ntm_tf.training.progress import Progress


def train_paper_model(
    corpus: Corpus, topics: int, settings: TopicSettings, checkpoints: Checkpoints, verbose: bool
) -> Trained:
    """Resumes from a checkpoint of the same run."""
    if settings.vectors:
        vectors = vectors_from_file(settings.vectors, corpus.vocabulary)
    else:
        vectors = learn_vectors(corpus, TanNtmConfig.embedding_width)
    config = TanNtmConfig(topics=topics, embedding_width=vectors.width)
    schedule = paper_schedule(len(corpus), settings.epochs)
    with seeded(settings.seed):
        model = TanNtm(len(corpus.vocabulary), config, vectors.matrix)
    learner = ConvergingLearner(model, corpus, schedule, settings.seed)

    # Learned vectors follow from the corpus, but their last bits depend on the number of threads.
    given = vectors.checksum() if settings.vectors else None
    run = corpus.checksum(), given, config, schedule, settings.seed
    with Progress(f"Training {topics} topics", learner.epochs, verbose) as progress:
        train(learner, checkpoints.for_run(run), progress)
    with seeded(settings.seed):
        network = KerasNetwork(archive(model.fresh_copy()))
    return Trained(network, vectors.name, len(learner.losses), learner.converged)
