"""The network that maps a candidate's features to the log-odds that it is a keyword.

`WEIGHTS` rank the candidates when the user has no labels. They are logistic regressions on the
development splits of the German abstracts and of Inspec, and
`python -m reproduce.studies.keywords.weights` fits them again.
"""

from typing import Any

import keras
import numpy as np
from numpy.typing import NDArray

from tan_ntm_tf.apps.keywords.features import Features
from tan_ntm_tf.errors import TanNtmError
from tan_ntm_tf.training.interrupts import safe_interrupts
from tan_ntm_tf.training.neural import seeded

HIDDEN_WIDTH = 64
MAX_EPOCHS = 40

Rows = tuple[NDArray[Any], NDArray[Any], NDArray[Any]]  # features, labels and weights

# For German, whose nouns have capitals and whose terms are single words; and for other languages.
WEIGHTS = {
    "bias": (-0.13, -5.47),
    "uses": (0.08, 0.85),
    "position": (-0.34, -0.11),
    "in_title": (1.17, 0.2),
    "title_length": (-0.23, 0.07),
    "in_title_and_text": (-0.16, -0.26),
    "document_length": (-0.7, -0.31),
    "two_words": (-1.35, 0.45),
    "more_words": (-2.08, 0.29),
    "parts": (-1.03, 0.21),
    "letters": (0.95, 1.4),
    "capital_last": (0.63, 0.76),
    "small_last": (-0.61, 0.66),
    "small_first": (-0.34, 0.12),
    "acronym": (-0.27, 1.09),
    "starts_run": (0.46, 1.47),
    "ends_run": (0.62, 1.97),
    "inside_compound": (0.0, 0.0),
    "within_words": (0.93, -0.04),
    "word_uses": (1.21, 0.1),
    "verb_ending": (-2.09, -2.94),
    "other_documents": (-0.08, -0.44),
    "recurs_elsewhere": (0.76, 0.12),
    "in_other_titles": (0.5, 0.31),
    "phrase_elsewhere": (2.76, 2.25),
}


def fixed_network(language: str) -> keras.Model:
    """For documents without keywords: a logistic regression whose weights we ship."""
    features = keras.Input((len(Features._fields),))
    return keras.Model(features, _fixed_logit(features, language))


@safe_interrupts()
def trained_network(language: str, train: Rows, held_out: Rows, seed: int) -> keras.Model:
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
    logs = model.fit(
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
    if not np.isfinite(logs.history["loss"]).all():
        raise TanNtmError("The loss stopped being finite, so nothing was saved. Try another seed.")
    return keras.Model(inputs, logits)  # without the optimiser


def _fixed_logit(features: Any, language: str) -> Any:
    bias, weights = weights_for(language)
    layer = keras.layers.Dense(1, kernel_initializer="zeros", trainable=False)
    logit = layer(features)
    kernel = np.pad(weights, (0, features.shape[-1] - len(weights)))  # it ignores `LabelFeatures`
    layer.set_weights([kernel[:, None], np.array([bias])])
    return logit


def weights_for(language: str) -> tuple[float, list[float]]:
    """The bias, and the weights in the order of `Features`."""
    bias, *weights = (WEIGHTS[name][language != "de"] for name in ("bias", *Features._fields))
    return bias, weights
