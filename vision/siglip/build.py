"""Building the graphs from the checkpoint, once."""

import numpy as np

from petrilens.progress import Progress
from petrilens.vision.building import Feed, Wiring, build_graph, read_weights, sample_photos
from petrilens.vision.siglip.checkpoint import SIGLIP, WEIGHTS
from petrilens.vision.siglip.tokens import LAYERS, STAGES, TextTokens, patch_rows
from petrilens.vision.siglip.towers import Tower

SAMPLE_TEXTS = (
    "a photo of a dog.", "a photo of the sea.", "a photo of grass.", "a photo of a sandwich.",
    "a photo of a birthday party.", "a photo of two people at a table in the evening.",
    "a photo of a red fire engine.", "a photo of a street sign.", "ein altes haus", "東京タワー",
)  # fmt: skip


def build_image_stages(progress: Progress, int8: bool) -> list[bytes]:
    """The image tower as one ONNX graph for each stage between two merges of tokens."""
    graphs = []
    feeds: list[Feed] = [{"tokens": patch_rows(pixels)} for pixels in sample_photos()]
    weights = read_weights(SIGLIP.fetch(WEIGHTS, progress), "vision_model.")
    for index, (layers, _) in enumerate(STAGES):
        progress("Preparing the image model", index, len(STAGES))
        graph, results = build_graph(Tower, weights, image_wiring(layers), feeds, int8=int8)
        graphs.append(graph)
        bias = np.zeros((1, 1, *[results[0]["out"].shape[1]] * 2), np.float32)
        feeds = [{"tokens": result["out"], "bias": bias} for result in results]
        if index == len(STAGES) - 2:
            feeds = [{**feed, "pool_bias": bias[:, :, :1]} for feed in feeds]
    progress("Preparing the image model", len(STAGES), len(STAGES))
    return graphs


def image_wiring(layers: range) -> Wiring[Tower]:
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
    graph, _ = build_graph(Tower, weights, text_wiring, feeds)
    progress("Preparing the text model", 1, 1)
    return graph


def text_wiring(tower: Tower) -> dict[str, str]:
    return {"out": tower.text_head(tower.layers("tokens", range(LAYERS)))}
