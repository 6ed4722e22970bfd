"""The classifier of section 5.3.1: one linear layer on a frozen topic model's features."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier


def linear_accuracy(
    train_features: NDArray[Any],
    train_labels: NDArray[np.int64],
    test_features: NDArray[Any],
    test_labels: NDArray[np.int64],
    seed: int = 0,
) -> float:
    """Test accuracy in percent, after cross-entropy training with Adam at 0.01.

    The paper gives no length. The 100 epochs are W-LDA's, whose protocol it follows; training
    stops sooner once its own loss has been flat for ten.
    """
    classifier = MLPClassifier(
        hidden_layer_sizes=(),
        alpha=0.0,
        learning_rate_init=0.01,
        batch_size=min(100, len(train_labels)),
        max_iter=100,
        random_state=seed,
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        # scikit-learn turns Ctrl-C into this warning, and would score a half-trained classifier.
        warnings.filterwarnings("error", "Training interrupted")
        try:
            classifier.fit(train_features, train_labels)
        except UserWarning:
            raise KeyboardInterrupt from None
    return 100 * float(classifier.score(test_features, test_labels))
