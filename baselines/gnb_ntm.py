"""GNB-NTM (Wu and others 2020): NB-NTM with one more Gamma layer, and the same training."""

from typing import Any

import keras

from baselines import nb_ntm
from baselines.gamma import gamma_sample, poisson_sample
from baselines.nb_ntm import NbNtm, NbNtmConfig, torch_dense
from tan_ntm_tf.layers.common import Tensor

LABEL = "GNB-NTM"
REPORTED_EPOCH = "best"
TRAINING = nb_ntm.TRAINING


@keras.saving.register_keras_serializable("baselines")
class GnbNtm(NbNtm):
    """r ~ Gamma(a, s), λ ~ Gamma(r, q) and n ~ Poisson(λ), with one q for each document.

    Its feature is the expected r, not λ: no KL term holds q, and it falls to almost 0.
    """

    def __init__(
        self, vocabulary_size: int, config: NbNtmConfig | None = None, **kwargs: Any
    ) -> None:
        super().__init__(vocabulary_size, config, **kwargs)
        self.document_scale_head = torch_dense(self.config.hidden_width, 1, "softplus")

    def topic_activity(
        self, hidden: Tensor, shape: Tensor, scale: Tensor, training: bool
    ) -> Tensor:
        document_scale = self.document_scale_head(hidden)  # q, (B, 1)
        if not training:
            return shape * scale * (document_scale + 1)
        dispersion = gamma_sample(shape, scale, self.seed_generator)  # r
        rate = gamma_sample(dispersion, document_scale, self.seed_generator)
        return poisson_sample(rate, self.seed_generator) + dispersion


MODEL = GnbNtm
