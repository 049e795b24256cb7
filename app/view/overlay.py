"""`show --overlay`: a stored photo with its regions and objects drawn over it."""

from pathlib import Path

from petrilens.errors import PetrilensError, UnreadablePhotoError
from petrilens.files.identity import path_to_text
from petrilens.kb.server.connection import Graph
from petrilens.results import MIN_TRUTH, PhotoRef
from petrilens.view.drawing import draw_overlay, save_overlay
from petrilens.view.photo import show

CAPTIONED_FROM = 0.15


def overlay(graph: Graph, photo: PhotoRef, file: Path) -> None:
    """Save a picture of a photo with its regions and objects drawn over it."""
    shown, labels, _ = show(graph, photo, MIN_TRUTH)
    captions = [
        f"{one.concept} {one.truth:.2f}" if one.concept and one.truth >= CAPTIONED_FROM else ""
        for one in shown.regions
    ]
    try:
        image = draw_overlay(shown.path, labels, captions, shown.objects)
    except UnreadablePhotoError as error:
        raise PetrilensError(f"Cannot draw over {path_to_text(shown.path)}: {error}") from error
    save_overlay(image, file)
