"""Scores of topics and of document features. Nothing here knows a model."""

from tan_ntm_tf.metrics.coherence import Coherence
from tan_ntm_tf.metrics.topics import diversity, top_words

__all__ = ["Coherence", "diversity", "top_words"]
