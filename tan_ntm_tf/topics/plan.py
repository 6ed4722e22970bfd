"""The number of topics and the schedule, as they follow from a corpus."""

import math
from dataclasses import replace

from tan_ntm_tf.config import ConvergingConfig
from tan_ntm_tf.corpus import Corpus
from tan_ntm_tf.errors import InputError

DOCUMENTS_PER_TOPIC = 3
ROUND_STEPS = 50  # at least: over fewer, the loss is too noisy to judge
MAX_ROUNDS = 25
USUAL_ROUNDS = 12


def count_topics(corpus: Corpus, wanted: int | None, given: int) -> int:
    """By default 7 for 200 documents, 21 for 5,000 and at most 50. `given` counts empty ones."""
    documents, words = len(corpus), len(corpus.vocabulary) - 1
    possible = min(documents // DOCUMENTS_PER_TOPIC, words // 2)
    topics = wanted or max(2, min(round(1.2 * documents ** (1 / 3)), 50, possible))
    if topics <= possible:
        return int(topics)

    remedy = "Give more documents" + (
        f", or ask for at most {possible} topics." if possible > 1 else "."
    )
    if given < topics * DOCUMENTS_PER_TOPIC:
        raise InputError(
            f"Too few documents: {topics} topics need {topics * DOCUMENTS_PER_TOPIC}, and there "
            f"are {given}. {remedy}"
        )
    raise InputError(
        f"Too little text for {topics} topics: {words} words recur without being everywhere, in "
        f"{documents} of the {given:,} documents. Check that this is the text. {remedy}"
    )


def schedule(documents: int, epochs: int | None) -> ConvergingConfig:
    """The learning rate falls after each round. A fixed number of epochs stretches the rounds."""
    batch_size = min(100, max(32, documents // 10))
    batches = ConvergingConfig(batch_size=batch_size)
    steps = batches.steps_per_epoch(batches.epoch_size(documents))
    round_epochs = max(math.ceil(ROUND_STEPS / steps), (epochs or 0) // USUAL_ROUNDS)
    return ConvergingConfig(
        epochs=int(epochs or MAX_ROUNDS * round_epochs),
        batch_size=batch_size,
        learning_rate=0.005,
        beta_1=0.9,
        decay=0.8,
        decay_steps=int(round_epochs * steps),
        round_epochs=int(round_epochs),
        tolerance=None if epochs else batches.tolerance,
    )


def paper_schedule(documents: int, epochs: int | None) -> ConvergingConfig:
    """Section 5.2's, but a decay after every epoch of three steps would stop all learning."""
    paper = ConvergingConfig(decay=0.96, tolerance=None)
    steps = paper.steps_per_epoch(paper.epoch_size(documents))
    epochs = int(epochs or paper.epochs)
    return replace(paper, epochs=epochs, round_epochs=epochs, decay_steps=max(steps, ROUND_STEPS))
