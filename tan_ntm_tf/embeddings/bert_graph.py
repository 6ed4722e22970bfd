"""A BERT's weights as a graph for ONNX Runtime, since many models are published without one.

The operators are documented in ONNX Runtime's docs/ContribOperators.md.
"""

from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

# Of the dense layers' weights. With all eight bits, sums overflow on processors without VNNI.
LARGEST = 63
TABLE = "embeddings.word_embeddings.weight"

Arrays = dict[str, Any]


def bert_graph(config: dict[str, Any], weights: Arrays) -> tuple[bytes, Arrays]:
    """From one text's `input_ids` to their states. It must also be fed the arrays that come back.

    Those are the table of words, which is most of a multilingual model, and is slow to copy.
    """
    weights = {name.removeprefix("bert."): array for name, array in weights.items()}
    graph = _Graph(config, weights)
    states = graph.embedded()
    for number in range(config["num_hidden_layers"]):
        layer = f"encoder.layer.{number}"
        parts = (
            graph.dense(states, f"{layer}.attention.self.{n}") for n in ("query", "key", "value")
        )
        attended = graph.node("MultiHeadAttention", *parts, num_heads=config["num_attention_heads"])
        states = graph.added(states, attended, f"{layer}.attention.output")
        hidden = graph.node("FastGelu", graph.dense(states, f"{layer}.intermediate.dense"))
        states = graph.added(states, hidden, f"{layer}.output")
    return graph.serialised(states), {TABLE: np.asarray(weights[TABLE], np.float32)}


class _Graph:
    """Each method adds nodes, and gives the name of their result."""

    def __init__(self, config: dict[str, Any], weights: Arrays) -> None:
        self.epsilon, self.weights = config["layer_norm_eps"], weights
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def embedded(self) -> str:
        places = self.weight("embeddings.position_embeddings.weight")
        places = places + self.weight("embeddings.token_type_embeddings.weight")[0]
        words = self.node("Gather", TABLE, "input_ids", domain="")
        return self.normed(
            words, self.node("Gather", places, "position_ids", domain=""), "embeddings"
        )

    def dense(self, states: str, name: str) -> str:
        """In whole numbers, which is more than twice as quick."""
        kernel = self.weight(f"{name}.weight").T
        scales = np.maximum(np.abs(kernel).max(axis=0), 1e-12) / LARGEST
        rounded = np.rint(kernel / scales).astype(np.int8)
        bias = self.weight(f"{name}.bias")
        return self.node("DynamicQuantizeMatMul", states, rounded, scales, "", bias)

    def added(self, states: str, change: str, name: str) -> str:
        return self.normed(states, self.dense(change, f"{name}.dense"), name)

    def normed(self, first: str, second: str, name: str) -> str:
        """Their sum."""
        scale, shift = (self.weight(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        total = self.node("Add", first, second, domain="")
        return self.node("LayerNormalization", total, scale, shift, domain="", epsilon=self.epsilon)

    def weight(self, name: str) -> Any:
        return np.asarray(self.weights[name], np.float32)

    def node(self, kind: str, *inputs: Any, domain: str = "com.microsoft", **settings: Any) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        result = f"result{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, names, [result], domain=domain, **settings))
        return result

    def serialised(self, result: str) -> bytes:
        described = helper.make_tensor_value_info
        inputs = [
            described("input_ids", TensorProto.INT64, [1, "pieces"]),
            described("position_ids", TensorProto.INT64, [1, "pieces"]),
            described(TABLE, TensorProto.FLOAT, self.weights[TABLE].shape),
        ]
        outputs = [described(result, TensorProto.FLOAT, None)]
        graph = helper.make_graph(self.nodes, "bert", inputs, outputs, self.constants)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        return bytes(
            helper.make_model(graph, opset_imports=operators, ir_version=8).SerializeToString()
        )

    def _constant(self, array: Any) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(array, name))
        return name
