"""From files to tokens, vocabularies and batches. Nothing here knows a model."""

from tan_ntm_tf.corpus.corpus import Corpus, Dataset

__all__ = ["Corpus", "Dataset"]
