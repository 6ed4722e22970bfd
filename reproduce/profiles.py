"""How the `cpu` and `demo` profiles shrink the authors' settings. `paper` leaves them alone."""

import math

from reproduce.methods import ATTENTION, Settings, authors_settings
from tan_ntm_tf.corpus import Dataset

# The `cpu` profile trains for as many whole epochs as fit within these.
LSTM_STEPS = 12_000
BAG_OF_WORDS_STEPS_TIMES_VOCABULARY = 240_000_000  # the cost of their step grows with V

DEMO_STEPS = 1_000


def settings_for(profile: str, method: str, dataset: Dataset) -> Settings:
    settings = authors_settings(method, dataset)
    if profile == "cpu":
        return _for_cpu(settings, method, dataset)
    return _for_demo(settings, method, dataset) if profile == "demo" else settings


def _for_cpu(settings: Settings, method: str, dataset: Dataset) -> Settings:
    corpus = dataset.train
    steps = BAG_OF_WORDS_STEPS_TIMES_VOCABULARY // len(corpus.vocabulary)
    if method in ATTENTION:
        settings = settings.changed(embedding_width=50, hidden_width=128, attention_width=64)
        steps = LSTM_STEPS
    epochs = max(1, steps // settings.training.steps_per_epoch(len(corpus)))
    return settings.changed(epochs=min(epochs, settings.training.epochs))


def _for_demo(settings: Settings, method: str, dataset: Dataset) -> Settings:
    settings = settings.changed(topics=5 if dataset.name == "planted" else 10, batch_size=50)
    epochs = math.ceil(DEMO_STEPS / settings.training.steps_per_epoch(len(dataset.train)))
    return settings.changed(epochs=epochs)
