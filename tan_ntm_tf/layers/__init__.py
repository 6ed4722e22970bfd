"""The blocks of the paper's Figure 1, as Keras layers."""

from tan_ntm_tf.layers.attention import TopicAttention
from tan_ntm_tf.layers.decoder import BagOfWordsDecoder
from tan_ntm_tf.layers.encoder import LstmEncoder
from tan_ntm_tf.layers.latent import LogisticNormal

__all__ = ["BagOfWordsDecoder", "LogisticNormal", "LstmEncoder", "TopicAttention"]
