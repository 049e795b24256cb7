"""`explain`: firing the net once more for one photo, to tell how it reached a concept."""

from petrilens.files.lookup import locate, not_in_library
from petrilens.inference.reasoner import LAMBDA
from petrilens.kb.store import photos
from petrilens.reason.reasoning import current_reasoning
from petrilens.results import Explained, PhotoRef
from petrilens.workspace import Workspace

_NOTICEABLE = 0.005


def explain(workspace: Workspace, photo: PhotoRef, concept: str) -> Explained:
    """The firings behind a concept's truth, by the knowledge as it is now."""
    found = locate(workspace.graph, photo)
    reasoning = current_reasoning(workspace)
    name = reasoning.reasoner.recognisers.lexicon.require(concept)
    for stored in workspace.graph.transact(lambda tx: photos.read_photos(tx, [found])):
        evidence = reasoning.evidence(stored.records)
        now = reasoning.reasoner.explain(evidence, stored.corrections, name)
        then = next((one.truth for one in stored.annotations if one.concept == name), 0.0)
        stale = abs(max(now.truth, LAMBDA) - max(then, LAMBDA)) > _NOTICEABLE
        return Explained(name, float(now.truth), now.steps, now.missing, then, bool(stale))
    raise not_in_library(photo)
