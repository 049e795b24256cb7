"""Building the detector's graph from the checkpoint, once."""

from petrilens.progress import Progress
from petrilens.vision.building import build_graph, read_weights, sample_photos
from petrilens.vision.detr.checkpoint import DETR, WEIGHTS
from petrilens.vision.detr.inputs import model_inputs
from petrilens.vision.detr.transformer import Detr


def build_detector(progress: Progress, int8: bool) -> bytes:
    """The detector as an ONNX graph."""
    weights = read_weights(DETR.fetch(WEIGHTS, progress))
    progress("Preparing the detector", 0, 1)
    feeds = list(map(model_inputs, sample_photos()))
    graph, _ = build_graph(Detr, weights, Detr.outputs, feeds, int8=int8)
    progress("Preparing the detector", 1, 1)
    return graph
