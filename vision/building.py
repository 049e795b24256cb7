"""Building a model's graph from its checkpoint and a few samples."""

from collections.abc import Callable, Mapping, Sequence
from importlib.resources import files
from pathlib import Path

import numpy as np
from PIL import Image
from safetensors import safe_open

from petrilens.vision.graph import Graph, Weights
from petrilens.vision.quantisation import Inputs
from petrilens.vision.runtime import Session
from petrilens.vision.sight import Floats, Pixels

SAMPLE_PHOTOS = {
    "skimage": (
        "data/astronaut.png", "data/camera.png", "data/chelsea.png", "data/coffee.png",
        "data/grass.png", "data/motorcycle_left.png", "data/page.png", "data/rocket.jpg",
    ),
    "sklearn": ("datasets/images/china.jpg", "datasets/images/flower.jpg"),
}  # fmt: skip
"""They show the range of each layer's inputs, and come with those libraries."""

type Feed = Mapping[str, Floats]
type Wiring[G: Graph] = Callable[[G], dict[str, str]]
"""Adds the nodes to a graph, and names its outputs."""


def sample_photos() -> list[Pixels]:
    """The pixels of `SAMPLE_PHOTOS`."""
    paths = [files(package) / name for package, names in SAMPLE_PHOTOS.items() for name in names]
    return [np.asarray(Image.open(str(path)).convert("RGB")) for path in paths]


def read_weights(checkpoint: Path, prefix: str = "") -> Weights:
    """The tensors whose names start with `prefix`, each read when it is asked for."""

    class OnDemand(dict[str, Floats]):
        def __missing__(self, name: str) -> Floats:
            with safe_open(checkpoint, "numpy") as tensors:
                return np.asarray(tensors.get_tensor(prefix + name))

    return OnDemand()


def build_graph[G: Graph](
    kind: type[G], weights: Weights, wire: Wiring[G], feeds: Sequence[Feed], *, int8: bool = True
) -> tuple[bytes, list[Feed]]:
    """A graph, calibrated on the samples if it is int8, and the fp32 graph's outputs for them."""
    ranks = {key: value.ndim for key, value in feeds[0].items()}
    results, inputs = _calibrate(kind(weights), wire, ranks, feeds if int8 else feeds[:1])
    graph = kind(weights, inputs if int8 else None)
    return graph.model(ranks, wire(graph)), results


def _calibrate[G: Graph](
    graph: G, wire: Wiring[G], ranks: Mapping[str, int], feeds: Sequence[Feed]
) -> tuple[list[Feed], dict[str, Inputs]]:
    """The outputs for each feed, and what the tapped tensors, channels last, held over them all."""
    outputs = wire(graph)
    session = Session(graph.model(ranks, outputs | graph.taps), threads=0)
    results: list[Feed] = []
    seen: dict[str, list[Inputs]] = {tap: [] for tap in graph.taps}
    for feed in feeds:
        tensors = session(**feed)
        results.append({name: tensors[name] for name in outputs})
        for tap, samples in seen.items():
            samples.append(Inputs.of(tensors[tap].reshape(-1, tensors[tap].shape[-1])))
    return results, {tap: Inputs.joined(samples) for tap, samples in seen.items()}
