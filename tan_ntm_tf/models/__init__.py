"""Topic models as Keras models. Importing this package lets `load_model` find them."""

from tan_ntm_tf.models.base import NeuralTopicModel
from tan_ntm_tf.models.tan_ntm import TanNtm

__all__ = ["NeuralTopicModel", "TanNtm"]
