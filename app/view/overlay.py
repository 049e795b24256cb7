"""`show --overlay`: a stored photo with its regions and their classes drawn over it."""

from pathlib import Path

from petrilens.errors import PetrilensError, UnreadablePhotoError
from petrilens.files.identity import path_to_text
from petrilens.kb.server.connection import Graph
from petrilens.results import PhotoRef
from petrilens.view.drawing import draw_overlay, save_overlay
from petrilens.view.photo import show


def overlay(graph: Graph, photo: PhotoRef, file: Path) -> None:
    shown, features = show(graph, photo, 1.0)
    captions = [f"{one.concept} {one.truth:.2f}" if one.concept else "" for one in shown.regions]
    try:
        image = draw_overlay(shown.path, features.labels, captions)
    except UnreadablePhotoError as error:
        raise PetrilensError(f"Cannot draw over {path_to_text(shown.path)}: {error}") from error
    save_overlay(image, file)
