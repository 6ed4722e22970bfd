"""The network that maps a candidate's features to the log-odds that it is a keyword."""

from typing import Any

import keras
import numpy as np
from numpy.typing import NDArray

from tan_ntm_tf.keywords.features import Features
from tan_ntm_tf.keywords.weights import weights_for
from tan_ntm_tf.training.neural import seeded

HIDDEN_WIDTH = 64
MAX_EPOCHS = 40

Rows = tuple[NDArray[Any], NDArray[Any], NDArray[Any]]  # features, labels and weights


def fixed_scorer(language: str) -> keras.Model:
    """For documents without keywords: a logistic regression whose weights we ship."""
    features = keras.Input((len(Features._fields),))
    return keras.Model(features, _fixed_logit(features, language))


def trained_scorer(language: str, train: Rows, held_out: Rows, seed: int) -> keras.Model:
    """It learns a correction to the fixed one, so that a few labels do little harm."""
    features, labels, weights = train
    with seeded(seed):
        inputs = keras.Input(features.shape[1:])
        # A column that hardly varies in training must not explode later.
        variances = np.maximum(features.var(axis=0), 0.05)
        scaled = keras.layers.Normalization(mean=features.mean(axis=0), variance=variances)(inputs)
        hidden = keras.layers.Dense(HIDDEN_WIDTH, "relu")(scaled)
        both = keras.layers.Concatenate()([scaled, hidden])
        correction = keras.layers.Dense(1, kernel_initializer="zeros")(both)
        logits = keras.layers.Add()([_fixed_logit(inputs, language), correction])
    model = keras.Model(inputs, logits)
    loss = keras.losses.BinaryCrossentropy(from_logits=True)
    model.compile(keras.optimizers.Adam(0.003), loss, jit_compile=False)

    order = np.random.default_rng(seed).permutation(len(labels))
    model.fit(
        features[order],
        labels[order],
        sample_weight=weights[order],
        batch_size=int(np.clip(len(labels) // 100, 32, 2048)),
        epochs=MAX_EPOCHS,
        validation_data=held_out,
        shuffle=False,
        callbacks=[
            keras.callbacks.ReduceLROnPlateau(factor=0.5, patience=1, min_delta=0),
            keras.callbacks.EarlyStopping(patience=3, restore_best_weights=True),
        ],
        verbose=0,
    )
    return keras.Model(inputs, logits)  # without the optimiser


def _fixed_logit(features: Any, language: str) -> Any:
    bias, weights = weights_for(language)
    layer = keras.layers.Dense(1, kernel_initializer="zeros", trainable=False)
    logit = layer(features)
    kernel = np.pad(weights, (0, features.shape[-1] - len(weights)))  # it ignores `LabelFeatures`
    layer.set_weights([kernel[:, None], np.array([bias])])
    return logit
