"""DETR's transformer and heads as an ONNX graph, written from the checkpoint's weights.

It stays in fp32: it is a fifth of the work, and int8 would save a twentieth.
"""

import numpy as np

from petrilens.vision.detr.backbone import Backbone
from petrilens.vision.graph import FUSED

LAYERS = 6
HEADS = 8


class Detr(Backbone):
    def outputs(self) -> dict[str, str]:
        """From the inputs `pixels` and `positions` to each query's `scores` and `boxes`."""
        memory = self._encode(self.features("pixels"), "positions")
        x = self._norm(self._decode(memory, "positions"), "model.decoder.layernorm")
        scores = self.node("Softmax", self._affine(x, *self._layer("class_labels_classifier")))
        for index, activation in enumerate(("Relu", "Relu", "Sigmoid")):
            layer = self._layer(f"bbox_predictor.layers.{index}")
            x = self.node(activation, self._affine(x, *layer))
        return {"scores": scores, "boxes": x}

    def _encode(self, features: str, positions: str) -> str:
        rows = self.node("Reshape", features, np.array([0, 0, -1]))
        matrix, bias = self._layer("model.input_projection")
        x = self._affine(self.node("Transpose", rows, perm=[0, 2, 1]), matrix[0, 0], bias)
        for index in range(LAYERS):
            layer = f"model.encoder.layers.{index}"
            placed = self.node("Add", x, positions)
            x = self._attention(x, f"{layer}.self_attn", placed, placed, x)
            x = self._feed_forward(x, layer)
        return x

    def _decode(self, memory: str, positions: str) -> str:
        queries = self.weights["model.query_position_embeddings.weight"][None]
        keys = self.node("Add", memory, positions)
        x = self._constant(np.zeros_like(queries))
        for index in range(LAYERS):
            layer = f"model.decoder.layers.{index}"
            placed = self.node("Add", x, queries)
            x = self._attention(x, f"{layer}.self_attn", placed, placed, x)
            placed = self.node("Add", x, queries)
            x = self._attention(x, f"{layer}.encoder_attn", placed, keys, memory)
            x = self._feed_forward(x, layer)
        return x

    def _attention(self, x: str, name: str, queries: str, keys: str, values: str) -> str:
        projected = [
            self._affine(operand, *self._layer(f"{name}.{part}_proj"))
            for part, operand in zip("qkv", (queries, keys, values), strict=True)
        ]
        mixed = self.node("MultiHeadAttention", *projected, num_heads=HEADS, domain=FUSED)
        out = self._affine(mixed, *self._layer(f"{name}.out_proj"))
        return self._norm(self.node("Add", x, out), f"{name}_layer_norm")

    def _feed_forward(self, x: str, layer: str) -> str:
        wide = self.node("Relu", self._affine(x, *self._layer(f"{layer}.fc1")))
        out = self._affine(wide, *self._layer(f"{layer}.fc2"))
        return self._norm(self.node("Add", x, out), f"{layer}.final_layer_norm")
