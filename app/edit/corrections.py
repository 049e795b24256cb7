"""`confirm`, `reject` and `unconfirm`, and the photos that are best asked about."""

from collections.abc import Sequence
from itertools import islice
from typing import cast

from petrilens.cypher import statement
from petrilens.edit.changes import change
from petrilens.edit.verdicts import measured
from petrilens.errors import UsageError
from petrilens.files.identity import text_to_path
from petrilens.files.lookup import annotatable, companions, locate
from petrilens.inference.findings import Box
from petrilens.kb.knowledge import Knowledge
from petrilens.kb.server.connection import Graph
from petrilens.kb.store import photos
from petrilens.kb.store.corrections import Verdicts, count_corrections
from petrilens.reason.reasoning import current_reasoning
from petrilens.results import MIN_TRUTH, Changed, Example, PhotoRef
from petrilens.search.matches import Match, matches_of
from petrilens.workspace import Workspace

type Boxes = dict[str, Box | None]
"""Each photo's id, with the box that was named in it."""


def correct(
    workspace: Workspace, concept: str, named: Sequence[PhotoRef | Example], holds: bool | None
) -> Changed:
    """Confirm a concept on some photos, reject it, or with None take the user's word back."""
    action = {True: "confirm", False: "reject", None: "unconfirm"}[holds]
    if not named:
        raise UsageError(f"Name at least one photo to {action} {concept!r} on.")
    boxes, reasoning = located(workspace.graph, named), current_reasoning(workspace)
    name = meant(reasoning.knowledge, concept)
    verdicts: Verdicts = dict.fromkeys(boxes)
    if holds is not None:
        verdicts = measured(workspace, reasoning, reasoning.knowledge, name, boxes, holds=holds)
    return change(workspace, action, concept=name, verdicts=verdicts)


def meant(knowledge: Knowledge, text: str) -> str:
    """The concept that a word means. Spelt just as an instance is called, it means the instance."""
    if text not in knowledge.concepts:
        for concept in knowledge.concepts.values():
            if concept.kind == "instance" and text in concept.synonyms:
                return concept.name
    return annotatable(knowledge).require(text)


def photo_of(named: PhotoRef | Example) -> PhotoRef:
    """The photo that is named, with or without a box. A box outside it is an error."""
    if not isinstance(named, Example):
        return named
    box = named.box
    if not (len(box) == 4 and 0 <= box[0] < box[2] <= 1 and 0 <= box[1] < box[3] <= 1):
        raise UsageError(
            f"A box is x0, y0, x1, y1 as fractions of the photo, from its top left corner to its "
            f"bottom right, and {tuple(box)} is not."
        )
    return named.photo


def located(graph: Graph, named: Sequence[PhotoRef | Example]) -> Boxes:
    """The photos, their RAW or JPEG halves, and their re-tagged copies.

    A correction is about the picture, so it holds for all of them.
    """
    by_box: dict[Box | None, list[str]] = {}
    for one in named:
        photo = locate(graph, photo_of(one))
        box = cast("Box", tuple(map(float, one.box))) if isinstance(one, Example) else None
        by_box.setdefault(box, []).append(photo)
    return {photo: box for box, ids in by_box.items() for photo in _with_duplicates(graph, ids)}


def _with_duplicates(graph: Graph, ids: list[str]) -> list[str]:
    facts = graph.transact(lambda tx: photos.read_facts(tx, ids))
    paths = [text_to_path(path) for one in facts for path in one.paths]
    halves = [other for path in paths for other in companions(graph, path)]
    return graph.transact(lambda tx: photos.twins(tx, ids + halves))


def uncertain(workspace: Workspace, concept: str, limit: int) -> list[Match]:
    """The photos with no correction whose truths lie nearest to the cut-off."""
    if limit < 0:
        raise UsageError(f"A limit is 0 or more, and {limit} is not.")
    graph, name = workspace.graph, meant(workspace.knowledge(), concept)
    most = 2 * limit + graph.transact(count_corrections).get(name, 0)
    rows = graph.read(
        statement("corrections/uncertain"), concept=name, cut_off=MIN_TRUTH, most=most
    )
    return list(islice(matches_of(graph, rows, bool), limit))
