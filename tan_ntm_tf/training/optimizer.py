"""The optimiser of section 5.2 and the schedule of appendix A.2."""

import keras

from tan_ntm_tf.config import TrainingConfig


def make_optimizer(config: TrainingConfig, steps_per_epoch: int) -> keras.Optimizer:
    schedule = keras.optimizers.schedules.ExponentialDecay(
        config.learning_rate,
        decay_steps=config.decay_steps or steps_per_epoch,
        decay_rate=config.decay,
        staircase=True,
    )
    # Keras's own ε is 1e-7 for both. Adadelta's constants are PyTorch's, as in NTM-R's only code.
    if config.optimizer == "adadelta":
        return keras.optimizers.Adadelta(schedule, rho=0.9, epsilon=1e-6)
    return keras.optimizers.Adam(schedule, beta_1=config.beta_1, beta_2=0.999, epsilon=1e-8)
