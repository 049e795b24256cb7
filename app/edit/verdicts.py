"""What is measured of a photo when the user gives a word on it, so that it can teach others."""

from collections.abc import Mapping
from functools import partial
from itertools import batched

import numpy as np

from petrilens.inference.findings import Box
from petrilens.inference.recognisers.examples.boxes import packed_box
from petrilens.inference.recognisers.examples.corrections import reaches, support
from petrilens.inference.recognisers.examples.defined import is_defined_by_examples
from petrilens.kb.knowledge import Knowledge
from petrilens.kb.store import photos
from petrilens.kb.store.corrections import Verdict, Verdicts
from petrilens.reason.reasoning import Reasoning
from petrilens.search import photo_vectors
from petrilens.vision.sight import MODEL
from petrilens.workspace import Workspace

_PHOTOS_AT_ONCE = 64


def measured(
    workspace: Workspace,
    reasoning: Reasoning,
    knowledge: Knowledge,
    concept: str,
    boxes: Mapping[str, Box | None],
    *,
    holds: bool,
) -> Verdicts:
    """The verdicts on some photos, for a concept of `knowledge` that `reasoning` may still lack."""
    graph, recognisers = workspace.graph, reasoning.reasoner.recognisers
    hierarchy = recognisers.hierarchy
    defines = is_defined_by_examples(knowledge.concepts[concept], knowledge)
    library = photo_vectors.load(graph, workspace.folder, MODEL, workspace.progress)["vector"]
    verdicts = {photo: Verdict(holds, box) for photo, box in boxes.items()}
    for ids in batched(boxes, _PHOTOS_AT_ONCE):
        records = graph.transact(partial(photos.read_records, ids=ids))
        seen = [
            (photo, evidence, evidence.embeddings)
            for photo in records
            if (evidence := reasoning.evidence(records[photo], taught=False)).embeddings
        ]
        vectors = np.array([embeddings.vector for _, _, embeddings in seen])
        radii = reaches(vectors, library, defines=defines).tolist() if seen else []
        for (photo, evidence, embeddings), reach in zip(seen, radii, strict=True):
            place, box = hierarchy.index.get(concept), boxes[photo]
            token = 0.0 if place is None else support(evidence, hierarchy.below(place))
            part = box or recognisers.examples.best_box(place, evidence)
            features = packed_box(part, embeddings, evidence.detections) if part else None
            verdicts[photo] = Verdict(holds, box, token, reach, features)
    return verdicts
