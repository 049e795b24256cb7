"""Building the detector's int8 graph from the checkpoint, once."""

from petrilens.progress import Progress
from petrilens.vision.building import quantised, read_weights, sample_photos
from petrilens.vision.detr.checkpoint import DETR, WEIGHTS
from petrilens.vision.detr.inputs import model_inputs
from petrilens.vision.detr.transformer import Detr


def build_detector(progress: Progress) -> bytes:
    """The detector as an ONNX graph."""
    weights = read_weights(DETR.fetch(WEIGHTS, progress))
    progress("Preparing the detector", 0, 1)
    graph, _ = quantised(Detr, weights, Detr.outputs, list(map(model_inputs, sample_photos())))
    progress("Preparing the detector", 1, 1)
    return graph
