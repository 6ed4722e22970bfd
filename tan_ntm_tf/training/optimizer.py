"""The optimiser of section 5.2 and the schedule of appendix A.2."""

import keras

from tan_ntm_tf.config import TrainingConfig
from tan_ntm_tf.layers.common import cpu_kernels_apply
from tan_ntm_tf.layers.replicas import is_replicated


def make_optimizer(
    config: TrainingConfig, steps_per_epoch: int, fast: bool = True
) -> keras.Optimizer:
    schedule = keras.optimizers.schedules.ExponentialDecay(
        config.learning_rate,
        decay_steps=config.decay_steps or steps_per_epoch,
        decay_rate=config.decay,
        staircase=True,
    )
    # Keras's own ε is 1e-7 for both. Adadelta's constants are PyTorch's, as in NTM-R's only code.
    if config.optimizer == "adadelta":
        return keras.optimizers.Adadelta(schedule, rho=0.9, epsilon=1e-6)
    adam = keras.optimizers.Adam(schedule, beta_1=config.beta_1, beta_2=0.999, epsilon=1e-8)
    if fast and cpu_kernels_apply() and not is_replicated():
        from tan_ntm_tf.layers.cpu.adam import fuse

        fuse(adam)
    return adam
