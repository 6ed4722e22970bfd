"""Adam's update as one kernel. Keras's takes eleven, and each reads arrays as large as E."""

import keras
import tensorflow as tf


def fuse(adam: keras.optimizers.Adam) -> None:
    """It stays a stock optimiser with the same variables, and is saved as one."""

    def update_step(gradient: tf.Tensor, variable: tf.Variable, learning_rate: tf.Tensor) -> None:
        number, step = adam._get_variable_index(variable), tf.cast(adam.iterations + 1, tf.float32)
        tf.raw_ops.ResourceApplyAdam(
            var=variable.handle,
            m=adam._momentums[number].value.handle,
            v=adam._velocities[number].value.handle,
            beta1_power=tf.pow(adam.beta_1, step),
            beta2_power=tf.pow(adam.beta_2, step),
            lr=learning_rate,
            beta1=adam.beta_1,
            beta2=adam.beta_2,
            epsilon=adam.epsilon,
            grad=tf.convert_to_tensor(gradient),
        )

    adam.update_step = update_step
