"""Writing an ONNX graph from a checkpoint's weights, in fp32 or int8."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from petrilens.vision.quantisation import Inputs, smoothing, to_int8
from petrilens.vision.sight import Floats

FUSED = "com.microsoft"
"""The domain of ONNX Runtime's fused operators."""

type Weights = Mapping[str, Floats]


class Graph:
    """An ONNX graph under construction. Its methods take and return the names of tensors.

    With `inputs`, which says what each layer saw on sample data, those layers are int8.
    Without, the graph is fp32, and `taps` names the tensors from which to gather `inputs`.
    """

    epsilon = 1e-5
    """Of layer normalisation."""

    def __init__(self, weights: Weights, inputs: Mapping[str, Inputs] | None = None) -> None:
        self.weights = weights
        self.inputs = inputs or {}
        self.taps: dict[str, str] = {}
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def node(self, operator: str, *operands: str | NDArray[Any], **attributes: Any) -> str:
        """Add one operator, and return its output. An array among the operands is a constant."""
        names = [self._constant(x) if isinstance(x, np.ndarray) else x for x in operands]
        output = f"t{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _constant(self, array: NDArray[Any]) -> str:
        name = f"c{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(array, name))
        return name

    def _layer(self, name: str) -> tuple[Floats, Floats]:
        """A linear layer's matrix, as (inputs, outputs), and its bias."""
        return self.weights[f"{name}.weight"].T, self.weights[f"{name}.bias"]

    def _norm(self, x: str, name: str, shift: Floats | float = 0, scale: Floats | float = 1) -> str:
        """Layer normalisation, then (· − shift) / scale at no further cost."""
        gain = self.weights[f"{name}.weight"] / scale
        bias = (self.weights[f"{name}.bias"] - shift) / scale
        return self.node("LayerNormalization", x, gain, bias, epsilon=self.epsilon)

    def _affine(self, x: str, matrix: Floats, bias: Floats) -> str:
        return self.node("Add", self.node("MatMul", x, np.ascontiguousarray(matrix)), bias)

    def _linear(self, x: str, tap: str, matrix: Floats, bias: Floats, norm: str = "") -> str:
        """x @ matrix + bias, after the layer normalisation `norm` if there is one.

        A layer with no `tap` stays in fp32.
        """
        statistics = self.inputs.get(tap)
        if statistics is None:
            x = self._norm(x, norm) if norm else x
            if tap:
                self.taps[tap] = x
            return self._affine(x, matrix, bias)
        shift = statistics.mean if norm else np.zeros_like(statistics.mean)
        scale = smoothing(statistics, shift, matrix)
        x = self._norm(x, norm, shift, scale) if norm else self.node("Mul", x, 1 / scale)
        integers, steps = to_int8(matrix * scale[:, None])
        # The bias takes up the shift, and what rounding the matrix does to the mean input.
        bias = (
            bias + statistics.mean @ matrix - (statistics.mean - shift) / scale @ (integers * steps)
        )
        zero = np.zeros(len(steps), np.int8)
        return self.node("DynamicQuantizeMatMul", x, integers, steps, zero, bias, domain=FUSED)

    def model(self, inputs: Mapping[str, int], outputs: Mapping[str, str]) -> bytes:
        """The serialised graph. `inputs` gives each input's rank, `outputs` each one's tensor."""
        exits = [helper.make_node("Identity", [t], [name]) for name, t in outputs.items()]
        graph = helper.make_graph(
            _needed(self._nodes, set(outputs.values())) + exits,
            type(self).__name__,
            [_floats(name, [None] * rank) for name, rank in inputs.items()],
            [_floats(name, None) for name in outputs],
            self._constants,
        )
        opsets = [helper.make_opsetid("", 18), helper.make_opsetid(FUSED, 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=9)
        return bytes(model.SerializeToString())


def _needed(nodes: list[onnx.NodeProto], tensors: set[str]) -> list[onnx.NodeProto]:
    """The nodes that lead to the tensors. ONNX Runtime would also run those of unused taps."""
    kept, wanted = [], set(tensors)
    for node in reversed(nodes):
        if wanted.intersection(node.output):
            kept.append(node)
            wanted.update(node.input)
    return kept[::-1]


def _floats(name: str, shape: list[None] | None) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)
