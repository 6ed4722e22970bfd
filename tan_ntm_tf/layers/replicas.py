"""What keeps a batch one batch when `tf.distribute.MirroredStrategy` splits it over devices.

On one device each of these is the plain operation, or nothing.
"""

from typing import Any

import keras
from keras import ops


def is_replicated() -> bool:
    if keras.backend.backend() != "tensorflow":
        return False
    import tensorflow as tf

    return bool(tf.distribute.get_strategy().num_replicas_in_sync > 1)


def share_of_mean(values: Any) -> Any:
    """Keras adds up the replicas' losses, so each gives an equal share of the batch's mean."""
    if not is_replicated():
        return ops.mean(values)
    import tensorflow as tf

    replica = tf.distribute.get_replica_context()
    total, count = replica.all_reduce("SUM", [ops.sum(values), ops.sum(ops.ones_like(values))])
    return total / count / replica.num_replicas_in_sync


def separate_noise(model: keras.Model) -> None:
    """Every replica has a copy of each random generator, and would draw the same noise from it.

    A generator's state is a seed and a count of draws. The first replica's stays as it is, so a
    checkpoint needs no other, and doing this twice changes nothing.
    """
    if keras.backend.backend() != "tensorflow":
        return
    for variable in model.variables:
        if variable.name == "seed_generator_state":
            first, *others = model.distribute_strategy.experimental_local_results(variable.value)
            for number, copy in enumerate(others, start=1):
                copy.assign(ops.add(first, [number, 0]))
