"""Cutting a corpus into batches. Only one batch's counts are dense at a time."""

import logging
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tan_ntm_tf.config import TrainingConfig
from tan_ntm_tf.corpus import Corpus

Batch = dict[str, NDArray[Any]]
Extra = Callable[[NDArray[np.int64]], Batch]  # more inputs for the documents at these rows


def shuffled_batches(
    corpus: Corpus, config: TrainingConfig, seed: int, epoch: int, extra: Extra | None = None
) -> Iterator[Batch]:
    """One epoch. Its order follows from the seed and the epoch, so a resumed run repeats it."""
    order = np.random.default_rng([seed, epoch]).permutation(len(corpus))
    return _batches(corpus, config, order[: config.epoch_size(len(corpus))], extra)


def ordered_batches(corpus: Corpus, config: TrainingConfig) -> Iterator[Batch]:
    return _batches(corpus, config, np.arange(len(corpus)))


def predict(model: Any, batch: Batch) -> Any:
    """TensorFlow takes the first calls of several models for needless retracing, and warns."""

    def is_useful(record: logging.LogRecord) -> bool:
        return "retracing" not in record.getMessage()

    logger = logging.getLogger("tensorflow")
    logger.addFilter(is_useful)
    try:
        return model.predict_on_batch(batch)
    finally:
        logger.removeFilter(is_useful)


def _batches(
    corpus: Corpus, config: TrainingConfig, order: NDArray[np.int64], extra: Extra | None = None
) -> Iterator[Batch]:
    # One width for all batches, because `fit` fixes the shape that its first two share.
    length = min(config.max_length, int(corpus.lengths.max(initial=2)))
    boundaries = np.arange(1, config.steps_per_epoch(len(order))) * config.batch_size
    for rows in np.split(order, boundaries):
        yield {**corpus.select(rows).as_batch(length), **(extra(rows) if extra else {})}
