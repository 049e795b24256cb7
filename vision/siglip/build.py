"""Building the int8 graphs from the checkpoint, once."""

from collections.abc import Callable, Mapping, Sequence
from importlib.resources import files
from pathlib import Path

import numpy as np
from PIL import Image
from safetensors import safe_open

from petrilens.progress import Progress
from petrilens.vision.quantisation import Inputs
from petrilens.vision.runtime import Session
from petrilens.vision.sight import Floats, Pixels
from petrilens.vision.siglip.checkpoint import SIGLIP, WEIGHTS
from petrilens.vision.siglip.tokens import LAYERS, STAGES, TextTokens, patch_rows
from petrilens.vision.siglip.towers import Tower, Weights

SAMPLE_PHOTOS = {
    "skimage": (
        "data/astronaut.png", "data/camera.png", "data/chelsea.png", "data/coffee.png",
        "data/grass.png", "data/motorcycle_left.png", "data/page.png", "data/rocket.jpg",
    ),
    "sklearn": ("datasets/images/china.jpg", "datasets/images/flower.jpg"),
}  # fmt: skip
"""They show the range of each layer's inputs, and come with those libraries."""

SAMPLE_TEXTS = (
    "a photo of a dog.", "a photo of the sea.", "a photo of grass.", "a photo of a sandwich.",
    "a photo of a birthday party.", "a photo of two people at a table in the evening.",
    "a photo of a red fire engine.", "a photo of a street sign.", "ein altes haus", "東京タワー",
)  # fmt: skip

type Feed = Mapping[str, Floats]
type Wiring = Callable[[Tower], dict[str, str]]
"""Adds a graph's nodes to a tower, and names its outputs."""


def build_image_stages(progress: Progress) -> list[bytes]:
    """The image tower as one ONNX graph for each stage between two merges of tokens."""
    graphs = []
    feeds: list[Feed] = [{"tokens": patch_rows(pixels)} for pixels in _sample_photos()]
    weights = read_weights(SIGLIP.fetch(WEIGHTS, progress), "vision_model.")
    for index, (layers, _) in enumerate(STAGES):
        progress("Preparing the image model", index, len(STAGES))
        graph, results = _quantise(weights, image_wiring(layers), feeds)
        graphs.append(graph)
        bias = np.zeros((1, 1, *[results[0]["out"].shape[1]] * 2), np.float32)
        feeds = [{"tokens": result["out"], "bias": bias} for result in results]
        if index == len(STAGES) - 2:
            feeds = [{**feed, "pool_bias": bias[:, :, :1]} for feed in feeds]
    progress("Preparing the image model", len(STAGES), len(STAGES))
    return graphs


def image_wiring(layers: range) -> Wiring:
    def wire(tower: Tower) -> dict[str, str]:
        first = layers.start == 0
        x = tower.embed_patches("tokens") if first else "tokens"
        x = tower.layers(x, layers, "" if first else "bias")
        if layers.stop < LAYERS:
            return {"out": x}
        photo, values = tower.pooled_head(x, "pool_bias")
        return {"photo": photo, "out": tower.token_head(values)}

    return wire


def build_text_tower(progress: Progress) -> bytes:
    """The text tower as an ONNX graph."""
    tokens = TextTokens(progress)
    progress("Preparing the text model", 0, 1)
    feeds = [{"tokens": tokens.embed(text)} for text in SAMPLE_TEXTS]
    weights = read_weights(SIGLIP.fetch(WEIGHTS, progress), "text_model.")
    graph, _ = _quantise(weights, text_wiring, feeds)
    progress("Preparing the text model", 1, 1)
    return graph


def text_wiring(tower: Tower) -> dict[str, str]:
    return {"out": tower.text_head(tower.layers("tokens", range(LAYERS)))}


def read_weights(checkpoint: Path, prefix: str) -> Weights:
    """One tower's tensors, each read when it is asked for."""

    class OnDemand(dict[str, Floats]):
        def __missing__(self, name: str) -> Floats:
            with safe_open(checkpoint, "numpy") as tensors:
                return np.asarray(tensors.get_tensor(prefix + name))

    return OnDemand()


def _quantise(weights: Weights, wire: Wiring, feeds: Sequence[Feed]) -> tuple[bytes, list[Feed]]:
    """An int8 graph calibrated on the samples, and the fp32 graph's outputs for them."""
    ranks = {key: value.ndim for key, value in feeds[0].items()}
    results, inputs = _calibrate(Tower(weights), wire, ranks, feeds)
    tower = Tower(weights, inputs)
    return tower.model(ranks, wire(tower)), results


def _calibrate(
    tower: Tower, wire: Wiring, ranks: Mapping[str, int], feeds: Sequence[Feed]
) -> tuple[list[Feed], dict[str, Inputs]]:
    outputs = wire(tower)
    session = Session(tower.model(ranks, outputs | tower.taps), threads=0)
    results: list[Feed] = []
    seen: dict[str, list[Inputs]] = {tap: [] for tap in tower.taps}
    for feed in feeds:
        tensors = session(**feed)
        results.append({name: tensors[name] for name in outputs})
        for tap, samples in seen.items():
            samples.append(Inputs.of(tensors[tap][0]))
    return results, {tap: Inputs.joined(samples) for tap, samples in seen.items()}


def _sample_photos() -> list[Pixels]:
    paths = [files(package) / name for package, names in SAMPLE_PHOTOS.items() for name in names]
    return [np.asarray(Image.open(str(path)).convert("RGB")) for path in paths]
