"""From a method's name to its settings in a profile, and to the learner that they describe."""

import math
from dataclasses import asdict, dataclass, replace
from importlib import import_module
from pkgutil import resolve_name
from typing import Any, Self, cast

import keras

from baselines.readings import READINGS, ReadingConfig
from reproduce.catalogue import BASELINE_FILES, whole
from reproduce.engine.cells import Job
from reproduce.paper import settings as paper
from reproduce.paper.settings import VARIANTS, Changes
from tan_ntm_tf.config import (
    TrainingConfig,
)
from tan_ntm_tf.corpus import Corpus, Dataset
from tan_ntm_tf.corpus.vectors import WordVectors
from tan_ntm_tf.models import NeuralTopicModel
from tan_ntm_tf.training.learner import TopicLearner
from tan_ntm_tf.training.neural import NeuralLearner


@dataclass(frozen=True)
class MethodSettings:
    """Two frozen dataclasses, whose fields' names do not overlap."""

    model: Any
    training: Any

    def changed(self, **changes: Any) -> Self:
        model = ReadingConfig(**asdict(self.model)) if "reading" in changes else self.model
        in_model = {name: changes.pop(name) for name in changes.keys() & asdict(model).keys()}
        return type(self)(replace(model, **in_model), replace(self.training, **changes))


def authors_settings(method: str, dataset: Dataset) -> MethodSettings:
    length = paper.MAX_LENGTH.get(whole(dataset.name), 200)
    if variant := VARIANTS.get(method):
        changes = {"attention": variant.attention, "decay": variant.decay, "max_length": length}
        return MethodSettings(paper.MODEL, paper.TRAINING).changed(**changes)
    baseline = _baseline(method)
    settings = MethodSettings(baseline.MODEL.config_class(), baseline.TRAINING)
    if getattr(baseline.TRAINING, "max_length", 0):
        settings = settings.changed(max_length=length)
    return settings.changed(**getattr(baseline, "changes_for", lambda _: {})(dataset))


def settings_for(profile: str, method: str, dataset: Dataset, changes: Changes) -> MethodSettings:
    settings = authors_settings(method, dataset)
    if profile == "demo":
        return _for_demo(settings.changed(**changes), method, dataset)
    if profile == "paper":
        return settings.changed(**changes)
    if method in paper.GAMMA_EPOCHS:
        settings = settings.changed(epochs=paper.GAMMA_EPOCHS[method])
    settings = settings.changed(**{**(paper.SIZES["cpu"] if method in VARIANTS else {}), **changes})
    if longer := paper.LONGER_EPOCHS.get((method, dataset.name)):
        return settings.changed(epochs=longer)
    limit = max(1, _epoch_limit(settings, method, dataset.train))
    epochs = min(limit, settings.training.epochs)
    if method in paper.GAMMA_EPOCHS and dataset.name != "20ng":
        steps_per_epoch = settings.training.steps_per_epoch(len(dataset.train))
        epochs = max(epochs, math.ceil(paper.GAMMA_STEPS / steps_per_epoch))
    return settings.changed(epochs=epochs)


def _epoch_limit(settings: MethodSettings, method: str, corpus: Corpus) -> int:
    if method == "lda":
        return int(paper.GIBBS_DRAWS // (len(corpus.tokens) * settings.training.sweeps_per_epoch))
    if not isinstance(settings.training, TrainingConfig):
        return int(settings.training.epochs)
    bag_of_words_steps = paper.BAG_OF_WORDS_STEPS_TIMES_VOCABULARY // len(corpus.vocabulary)
    steps = paper.LSTM_STEPS if method in VARIANTS else bag_of_words_steps
    return int(steps // settings.training.steps_per_epoch(len(corpus)))


def _for_demo(settings: MethodSettings, method: str, dataset: Dataset) -> MethodSettings:
    settings = settings.changed(topics=5 if dataset.name == "planted" else 10)
    if not isinstance(settings.training, TrainingConfig):
        return settings.changed(epochs=25)
    if method in VARIANTS:
        settings = settings.changed(**paper.SIZES["demo"])
    if settings.training.max_length:
        settings = settings.changed(max_length=paper.DEMO_LENGTH)
    if settings.training.optimizer == "adam":
        settings = settings.changed(**paper.DEMO_ADAM)
    # An epoch is a handful of steps here, so a decay for each would soon stop all learning.
    settings = settings.changed(batch_size=50, decay_steps=50)
    steps_per_epoch = settings.training.steps_per_epoch(len(dataset.train))
    return settings.changed(epochs=math.ceil(paper.DEMO_STEPS / steps_per_epoch))


def make_learner(
    job: Job, settings: MethodSettings, corpus: Corpus, vectors: WordVectors | None
) -> TopicLearner:
    method, seed = job.method, job.seed
    if method in BASELINE_FILES and issubclass(own := _baseline(method).MODEL, TopicLearner):
        start = {"word_vectors": vectors.matrix} if vectors else {}
        return cast(TopicLearner, own(corpus, settings.model, settings.training, seed, **start))
    keras.utils.clear_session()
    keras.utils.set_random_seed(seed)
    model = make_model(method, settings, corpus, vectors, job.bfloat16)
    # The baselines are too small to gain, and W-LDA's loss compares a batch's documents.
    if job.is_mirrored and method in VARIANTS:
        from reproduce.studies.topics.mirrored import MirroredLearner  # needs TensorFlow

        return MirroredLearner(model, corpus, settings.training, seed)
    return NeuralLearner(model, corpus, settings.training, seed)


def make_model(
    method: str,
    settings: MethodSettings,
    corpus: Corpus,
    vectors: WordVectors | None,
    bfloat16: bool = False,
) -> NeuralTopicModel:
    options: dict[str, Any] = {"word_vectors": vectors.matrix} if vectors else {}
    if variant := VARIANTS.get(method):
        reading = getattr(settings.model, "reading", None)
        model_class = READINGS[reading] if reading else resolve_name(variant.model)
        options["bfloat16"] = bfloat16
    else:
        model_class = _baseline(method).MODEL
    return cast(NeuralTopicModel, model_class(len(corpus.vocabulary), settings.model, **options))


def _baseline(method: str) -> Any:
    return import_module(f"baselines.{method.replace('-', '_')}")
