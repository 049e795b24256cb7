"""SigLIP's two towers as ONNX graphs, written from the checkpoint's weights.

Both are the same transformer. The graphs use ONNX Runtime's fused operators directly.
"""

import numpy as np
from onnx import helper

from petrilens.vision.graph import FUSED, Graph
from petrilens.vision.sight import DIMENSIONS, Floats

HEADS = 12


class Tower(Graph):
    """SigLIP's layers. The methods take and return the names of tensors."""

    epsilon = 1e-6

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
