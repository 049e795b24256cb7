"""SigLIP's two towers as ONNX graphs, written from the checkpoint's weights.

Both are the same transformer. The graphs use ONNX Runtime's fused operators directly.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from petrilens.vision.quantisation import Inputs, smoothing, to_int8
from petrilens.vision.sight import DIMENSIONS, Floats

HEADS = 12
FUSED = "com.microsoft"

type Weights = Mapping[str, Floats]


class Tower:
    """An ONNX graph under construction. Its methods take and return the names of tensors.

    With `inputs`, which says what each linear layer saw on sample data, those layers are int8.
    Without, the graph is fp32, and `taps` names the tensors from which to gather `inputs`.
    """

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
        return self.node("LayerNormalization", x, gain, bias, epsilon=1e-6)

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

    def _feed_forward(self, x: str, name: str, norm: str, exact: bool = False) -> str:
        up, down = f"{name}.fc1", f"{name}.fc2"
        wide = self._linear(x, "" if exact else up, *self._layer(up), norm=norm)
        wide = self.node("FastGelu", wide, domain=FUSED)
        return self.node("Add", x, self._linear(wide, "" if exact else down, *self._layer(down)))

    def _attend(self, queries: str | Floats, keys: str, values: str, bias: str) -> str:
        operands = [queries, keys, values, *(["", "", bias] if bias else [])]
        return self.node("MultiHeadAttention", *operands, num_heads=HEADS, domain=FUSED)

    def _attention(self, x: str, name: str, norm: str, bias: str) -> str:
        parts = [self._layer(f"{name}.{part}_proj") for part in "qkv"]
        matrix, offset = np.hstack([m for m, _ in parts]), np.hstack([b for _, b in parts])
        packed = self._linear(x, f"{name}.qkv", matrix, offset, norm=norm)
        split = [f"{packed}{part}" for part in "qkv"]
        self._nodes.append(helper.make_node("Split", [packed], split, axis=2, num_outputs=3))
        mixed = self._attend(split[0], split[1], split[2], bias)
        out = f"{name}.out_proj"
        return self.node("Add", x, self._linear(mixed, out, *self._layer(out)))

    def layers(self, x: str, indices: range, attention_bias: str = "") -> str:
        """The tokens (batch, tokens, DIMENSIONS) after the layers with these indices."""
        for index in indices:
            layer = f"encoder.layers.{index}"
            x = self._attention(x, f"{layer}.self_attn", f"{layer}.layer_norm1", attention_bias)
            x = self._feed_forward(x, f"{layer}.mlp", f"{layer}.layer_norm2")
        return x

    def embed_patches(self, patches: str) -> str:
        """The image tower's first tokens, from rows of 16 × 16 × 3 pixel values in 0..255."""
        kernel = self.weights["embeddings.patch_embedding.weight"].transpose(2, 3, 1, 0)
        offset = self.weights["embeddings.position_embedding.weight"]
        offset = offset + self.weights["embeddings.patch_embedding.bias"]
        centred = self.node("Sub", patches, np.array(127.5, np.float32))
        return self._affine(centred, kernel.reshape(-1, DIMENSIONS) / 127.5, offset)

    def pooled_head(self, x: str, attention_bias: str = "") -> tuple[str, str]:
        """The photo's vector, by the pooling head over all tokens, and the tokens' values."""
        x = self._norm(x, "post_layernorm")
        matrices = np.split(self.weights["head.attention.in_proj_weight"].T, 3, axis=1)
        biases = np.split(self.weights["head.attention.in_proj_bias"], 3)
        query = self.weights["head.probe"] @ matrices[0] + biases[0]
        keys, values = (self._affine(x, matrices[part], biases[part]) for part in (1, 2))
        pooled = self._attend(query, keys, values, attention_bias)
        return self._head_output(pooled, exact=True), values

    def token_head(self, values: str) -> str:
        """Each token's vector in the text space, from its value in the pooling head.

        Attention to one token is just its value, so the rest of the head applies unchanged.
        """
        return self._head_output(values, exact=False)

    def _head_output(self, x: str, exact: bool) -> str:
        x = self._linear(x, "" if exact else "head.out", *self._layer("head.attention.out_proj"))
        return self._feed_forward(x, "head.mlp", "head.layernorm", exact)

    def text_head(self, x: str) -> str:
        """The vector of a text, which is read at its last position."""
        last = self.node("Gather", x, np.array(-1), axis=1)
        return self._affine(self._norm(last, "final_layer_norm"), *self._layer("head"))

    def model(self, inputs: Mapping[str, int], outputs: Mapping[str, str]) -> bytes:
        """The serialised graph. `inputs` gives each input's rank, `outputs` each one's tensor."""
        exits = [helper.make_node("Identity", [t], [name]) for name, t in outputs.items()]
        graph = helper.make_graph(
            self._nodes + exits,
            "siglip",
            [_floats(name, [None] * rank) for name, rank in inputs.items()],
            [_floats(name, None) for name in outputs],
            self._constants,
        )
        opsets = [helper.make_opsetid("", 18), helper.make_opsetid(FUSED, 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=9)
        return bytes(model.SerializeToString())


def _floats(name: str, shape: list[None] | None) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)
