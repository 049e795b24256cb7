"""The detector's objects, as a source."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

import numpy as np

from petrilens.progress import Progress
from petrilens.sources.contract import PhotoFile, Properties, Source
from petrilens.vision.sight import Detections

if TYPE_CHECKING:
    from petrilens.inference.recognisers.ensemble import Recognisers
    from petrilens.inference.recognisers.evidence import Evidence

MIN_SIDE = 352
"""The detector wants about this many pixels on a photo's shorter side."""

_ROW = np.dtype([("class", "u1"), ("score", "<f4"), ("box", "<f2", 4)])


class Objects(Source[Detections]):
    """DETR's boxes and scores, by its own class numbers. What they are is decided in reasoning."""

    id = "objects"
    version = "1"
    properties = ("detections",)
    quick = False

    def prepare(self, progress: Progress) -> None:
        from petrilens.vision.detr.detector import shared_detector

        shared_detector(progress)

    def extract(self, photo: PhotoFile) -> Detections:
        from petrilens.vision.detr.detector import shared_detector

        pixels = photo.at_least(MIN_SIDE).pixels
        return self.unpack(self.pack(shared_detector().detect(pixels)))  # Rounded as it is stored.

    def pack(self, record: Detections) -> Properties:
        rows = np.zeros(len(record.scores), _ROW)
        rows["class"], rows["score"], rows["box"] = record.classes, record.scores, record.boxes
        return {"detections": rows.tobytes() or None}

    def unpack(self, properties: Properties) -> Detections:
        rows = np.frombuffer(properties.get("detections") or b"", _ROW)
        return Detections(rows["class"], rows["score"].copy(), rows["box"].astype(np.float32))

    def evidence(self, record: Detections, recognisers: Recognisers) -> Evidence:
        return recognisers.from_detections(record)

    def affected(
        self, records: Sequence[Detections], concepts: Collection[str], recognisers: Recognisers
    ) -> Sequence[bool]:
        classes = recognisers.objects.classes_of(recognisers.places(concepts))
        return [bool(classes[record.classes].any()) for record in records]
