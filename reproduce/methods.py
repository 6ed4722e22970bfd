"""Each method's settings as its authors give them, and the learner that they describe."""

from dataclasses import asdict, dataclass, replace
from typing import Any, Self

import keras

from baselines import prodlda
from reproduce.catalogue import whole
from tan_ntm_tf.config import Attention, TanNtmConfig, TrainingConfig
from tan_ntm_tf.corpus import Corpus, Dataset
from tan_ntm_tf.corpus.vectors import WordVectors
from tan_ntm_tf.models import NeuralTopicModel, TanNtm
from tan_ntm_tf.training.learner import Learner
from tan_ntm_tf.training.neural import NeuralLearner

ATTENTION: dict[str, Attention] = {
    "t-tan": "top",
    "w-tan": "weighted",
    "only-lstm": "none",
    "vanilla-attention": "vanilla",
    "t-tan-no-glove": "top",
}
BASELINES: dict[str, tuple[type[NeuralTopicModel], TrainingConfig]] = {
    "prodlda": (prodlda.ProdLda, prodlda.TRAINING),
}


@dataclass(frozen=True)
class Settings:
    """Two frozen dataclasses, whose fields' names do not overlap."""

    model: Any
    training: Any

    def changed(self, **changes: Any) -> Self:
        in_model = {name: changes.pop(name) for name in changes.keys() & asdict(self.model).keys()}
        return type(self)(replace(self.model, **in_model), replace(self.training, **changes))


def authors_settings(method: str, dataset: Dataset) -> Settings:
    if method in ATTENTION:
        attention = ATTENTION[method]
        training = TrainingConfig(
            max_length=50 if whole(dataset.name) == "agnews" else 200,
            decay=0.96 if attention == "top" else 1.0,
        )
        return Settings(TanNtmConfig(attention=attention), training)
    model_class, training = BASELINES[method]
    return Settings(model_class.config_class(), training)


def make_learner(
    method: str, settings: Settings, corpus: Corpus, vectors: WordVectors | None, seed: int
) -> Learner:
    keras.utils.clear_session()
    keras.utils.set_random_seed(seed)
    model_class = TanNtm if method in ATTENTION else BASELINES[method][0]
    start = {"word_vectors": vectors.matrix} if vectors else {}
    model = model_class(len(corpus.vocabulary), settings.model, **start)
    return NeuralLearner(model, corpus, settings.training, seed)
