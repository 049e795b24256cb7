"""A small graph that needs all the libraries that the models need on a GPU."""

import numpy as np

from petrilens.vision.graph import FUSED, Graph
from petrilens.vision.sight import Floats

_WIDTH = 64


def probe() -> tuple[bytes, dict[str, Floats]]:
    """A convolution, a product and attention, and inputs for which `out` is all ones."""
    graph, ones = Graph({}), np.ones((1, 1, _WIDTH, _WIDTH), np.float32)
    x = graph.node("Conv", "pixels", ones[..., :1, :1])
    x = graph.node("MatMul", graph.node("Squeeze", x, np.array([0])), ones[0, 0] / _WIDTH)
    x = graph.node("MultiHeadAttention", x, x, x, "", "", "bias", num_heads=1, domain=FUSED)
    return graph.model({"pixels": 4, "bias": 4}, {"out": x}), {"pixels": ones, "bias": ones}
