"""The CPU kernels against the literal layers, and the literal layers against cuDNN's demands."""

from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest
import tensorflow as tf
from hypothesis import example, given
from hypothesis import strategies as st

from tan_ntm_tf.config import TrainingConfig
from tan_ntm_tf.layers.cpu.attention import PIECE
from tan_ntm_tf.training.optimizer import make_optimizer
from tests.helpers import VARIANTS, batch_of, tiny_model

pytestmark = pytest.mark.usefixtures("optimised_graphs")

SIGNATURE = {
    "token_ids": tf.TensorSpec((None, None), tf.int32),
    "counts": tf.TensorSpec((None, 12), tf.float32),
}


@cache
def step(attention, fast, bfloat16=False):
    model = tiny_model(attention, fast)
    model.encoder.bfloat16 = bfloat16

    @tf.function(input_signature=[SIGNATURE])
    def outputs_and_gradients(batch):
        with tf.GradientTape() as tape:
            outputs = model(batch, training=False)
            loss = model.compute_loss(x=batch, y_pred=outputs)
        gradients = tape.gradient(loss, model.trainable_weights)
        return outputs | {f"d{n}": tf.convert_to_tensor(g) for n, g in enumerate(gradients)}

    return outputs_and_gradients


@pytest.mark.parametrize("attention", VARIANTS)
@given(lengths=st.lists(st.integers(0, 30), min_size=1, max_size=9), width=st.integers(1, 25))
@example(lengths=[0, 0], width=3)
@example(lengths=[PIECE], width=PIECE)
@example(lengths=[PIECE, 1, PIECE], width=PIECE + 2)
def test_outputs_and_gradients_equal_the_literal_ones(attention, lengths, width):
    batch = batch_of(lengths, width, seed=width)
    fast, literal = step(attention, True)(batch), step(attention, False)(batch)
    assert fast.keys() == literal.keys()
    for name in literal:
        assert np.isfinite(fast[name]).all()
        np.testing.assert_allclose(fast[name], literal[name], rtol=2e-4, atol=2e-5, err_msg=name)


def test_bfloat16_changes_outputs_and_gradients_by_its_rounding_alone():
    batch = batch_of([9, 0, 25, 4], 25)
    exact, rounded = step("top", True)(batch), step("top", True, bfloat16=True)(batch)
    errors = {n: np.linalg.norm(rounded[n] - v) / np.linalg.norm(v) for n, v in exact.items()}
    assert errors["context"] > 1e-4
    assert max(errors.values()) < 0.03  # it keeps 8 bits


def test_the_two_paths_really_differ():
    def uses_packing(fast):
        graph = step("top", fast).get_concrete_function().graph
        return any(operation.type == "Unique" for operation in graph.get_operations())

    assert uses_packing(True)
    assert not uses_packing(False)


def test_a_gpu_gets_the_stock_lstm_with_masks_that_cudnn_accepts(monkeypatch):
    model, masks = tiny_model(), []
    batch = batch_of([3, 0, 5])
    on_cpu = model(batch)["context"]
    stock = model.encoder.lstm.inner_loop

    def spy(sequences, initial_state, mask, training=False):
        masks.append(mask.numpy())
        return stock(sequences, initial_state, mask, training)

    monkeypatch.setattr(model.encoder.lstm, "inner_loop", spy)
    monkeypatch.setattr(tf.config, "get_visible_devices", lambda kind: ["a GPU"])
    np.testing.assert_allclose(model(batch)["context"], on_cpu, atol=1e-5)

    # Right-padded, and no row without a step.
    assert masks[0].astype(int).tolist() == [[1, 1, 1, 0, 0], [1, 0, 0, 0, 0], [1, 1, 1, 1, 1]]
    # Any other value of these would send Keras to its generic loop.
    cell = model.encoder.lstm.cell
    assert (cell.activation.__name__, cell.recurrent_activation.__name__) == ("tanh", "sigmoid")
    assert (cell.recurrent_dropout, model.encoder.lstm.unroll) == (0, False)


def test_padding_on_the_left_is_refused():
    batch = batch_of([3, 1])
    batch["token_ids"] = batch["token_ids"][:, ::-1]
    with pytest.raises(tf.errors.InvalidArgumentError, match="padded on the right"):
        step("top", True)(batch)


def test_the_fused_optimiser_moves_weights_as_the_stock_one_does():
    def trained(fast):
        model = tiny_model()
        model.compile(make_optimizer(TrainingConfig(decay=0.5), 1, fast))
        for seed in range(3):
            model.train_on_batch(batch_of([3, 6, 5, 2], seed=seed))
        return model

    fused, stock = trained(True), trained(False)
    assert "update_step" in vars(fused.optimizer).keys() - vars(stock.optimizer).keys()
    # Batch norm cancels these layers' biases, so their gradients are rounding alone.
    for name in ("encoder", "attention", "decoder"):
        pairs = zip(*(getattr(model, name).get_weights() for model in (fused, stock)), strict=True)
        for weight, wanted in pairs:
            np.testing.assert_allclose(weight, wanted, atol=2e-5)


@pytest.mark.parametrize(("backend", "uses_cudnn"), [("torch", True), ("jax", False)])
def test_other_backends_give_the_same_states_and_jax_avoids_cudnn(backend, uses_cudnn, monkeypatch):
    """On these backends, Keras uses cuDNN only without a mask."""
    encoder, masks = tiny_model(fast=False).encoder, []
    token_ids = np.array([[3, 1, 2, 0, 0], [0, 0, 0, 0, 0], [1, 2, 3, 4, 1]])
    expected, stock = encoder(token_ids), encoder.lstm

    def spy(sequences, mask):
        masks.append(mask)
        return stock(sequences, mask=mask)

    elsewhere = SimpleNamespace(backend=SimpleNamespace(backend=lambda: backend))
    monkeypatch.setattr("tan_ntm_tf.layers.encoder.keras", elsewhere)
    monkeypatch.setitem(vars(encoder), "lstm", spy)
    np.testing.assert_allclose(encoder(token_ids), expected, atol=1e-6)
    assert [mask is None for mask in masks] == [uses_cudnn]
