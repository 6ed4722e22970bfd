"""From files to tokens, vocabularies and batches. Nothing here knows a model."""

from tan_ntm_tf.corpus.corpus import Corpus

__all__ = ["Corpus"]
