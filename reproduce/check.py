"""Does this installation compute what it should? A prediction and a step, taken two ways.

The CPU's fast path is the reference. The other is the GPU, or without one the literal equations.
"""

from typing import Any

import keras
import numpy as np
from numpy.typing import NDArray

from baselines.prodlda import ProdLda
from reproduce.engine import messages
from reproduce.engine.processes import NO_GPU, Process
from reproduce.engine.provenance import provenance
from tan_ntm_tf import devices
from tan_ntm_tf.config import TanNtmConfig, TrainingConfig
from tan_ntm_tf.corpus.corpus import Batch
from tan_ntm_tf.corpus.demo import news_stories
from tan_ntm_tf.errors import TanNtmError
from tan_ntm_tf.models import TanNtm
from tan_ntm_tf.training.batches import ordered_batches
from tan_ntm_tf.training.optimizer import make_optimizer

STEPS = 50
TOLERANCE = 0.01  # newer GPUs multiply matrices in TF32, with three decimal digits
CONFIG = TanNtmConfig(topics=10, embedding_width=32, hidden_width=64, attention_width=32)


def main() -> int:
    for name, version in {**provenance()["versions"], "commit": provenance()["commit"]}.items():
        print(f"{name}: {version}")
    messages.say_device()
    has_gpu = devices.usable_gpu() is not None

    batch = ordered_batches(news_stories().train, TrainingConfig())[0]
    with Process(NO_GPU) as cpu:
        expected = cpu.call(results, batch, True)
    other = "on the GPU" if has_gpu else "by the literal equations (no GPU was checked)"
    for name, measured in results(batch, fast=has_gpu).items():
        error = float(np.linalg.norm(measured - expected[name]) / np.linalg.norm(expected[name]))
        messages.say(f"{name} {other} differs from the CPU's fast path by {error:.1e} of its size.")
        if not error <= TOLERANCE:
            raise TanNtmError(
                f"That is above {TOLERANCE}, so do not trust this installation. "
                "Install the pinned requirements, and check the driver against docs/reproducing.md."
            )
    first, last = prodlda_losses(batch)
    messages.say(f"ProdLDA's loss goes from {first:.0f} to {last:.0f} in {STEPS} steps of Adam.")
    if not last < first:
        raise TanNtmError("It should fall. Check the pinned requirements and the driver.")
    return 0


def prodlda_losses(batch: Batch) -> tuple[float, float]:
    """On a GPU this goes through XLA and its `ptxas`, which a model with an LSTM does not."""
    keras.utils.set_random_seed(0)
    model = ProdLda(batch["counts"].shape[1], ProdLda.config_class(topics=10))
    model.compile(make_optimizer(TrainingConfig(), STEPS))
    before = float(model.train_on_batch(batch))
    history = model.fit(batch, batch_size=len(batch["counts"]), epochs=STEPS, verbose=0).history
    return before, float(history["loss"][-1])


def results(batch: Batch, fast: bool) -> dict[str, NDArray[Any]]:
    """A prediction and a step of gradient descent. Seeded noise is the same on both devices."""
    keras.utils.set_random_seed(0)
    model = TanNtm(batch["counts"].shape[1], CONFIG, fast=fast)
    model.compile(keras.optimizers.SGD(1.0))

    def weights() -> NDArray[Any]:
        return np.concatenate([weight.numpy().ravel() for weight in model.trainable_weights])

    contexts, before = model.predict_on_batch(batch)["context"], weights()
    model.train_on_batch(batch)
    return {"A prediction": contexts, "One step": weights() - before}
