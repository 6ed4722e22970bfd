"""ProdLDA on TAN-NTM's cut bag of words, which is the fair rival in Table 2."""

from dataclasses import replace

import keras

from baselines import prodlda
from baselines.prodlda import ProdLda
from tan_ntm_tf.layers.common import Tensor
from tan_ntm_tf.models.base import count_tokens

LABEL = "Matched ProdLDA"
TRAINING = replace(prodlda.TRAINING, max_length=200)  # or the benchmark's own length


@keras.saving.register_keras_serializable("baselines")
class CutProdLda(ProdLda):
    """It counts only the words that TAN-NTM's LSTM reads, so that both get the same bag."""

    def _bag_of_words(self, inputs: dict[str, Tensor]) -> Tensor:
        return count_tokens(inputs["token_ids"], self.vocabulary_size)


MODEL = CutProdLda
