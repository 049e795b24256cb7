"""Carrying corrections over to a photo that was rotated, cropped or saved again in place."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from petrilens.errors import UnreadablePhotoError
from petrilens.files.identity import text_to_path
from petrilens.kb.store import edits, photos
from petrilens.kb.store.edits import Replacement
from petrilens.sources.contract import Properties
from petrilens.sources.regions import stored_regions
from petrilens.vision.sight import DESCRIPTORS, Floats, unit
from petrilens.workspace import Workspace

CROPPED, RETOUCHED, REDATED = 0.8, 0.9, 0.95
"""The least cosine between the embeddings of a picture and of its edit, by what else changed.

A crop to half of each side keeps about 0.89, and a grey copy 0.92. Two photos of one species have
about 0.83, and 99% of unrelated ones are below 0.77.
"""

SAME_COLOUR = 3.0
"""For photos without embeddings, the greatest distance between their mean Lab colours."""

_SIZE, _L_MEAN = DESCRIPTORS.index("size"), DESCRIPTORS.index("l_mean")


def carry_corrections(workspace: Workspace) -> None:
    """Compare each corrected photo with the one that took its path, and end the replacement."""
    graph = workspace.graph
    for replacement in graph.transact(edits.pending):
        same = not replacement.renamed and _is_same_picture(workspace, replacement)
        graph.transact(partial(edits.close, replacement=replacement, same_picture=same))


def _is_same_picture(workspace: Workspace, replacement: Replacement) -> bool:
    """Whether the two were taken at one moment, or else look alike. The old file is gone."""
    ids = [replacement.old, replacement.new]
    records = workspace.graph.transact(partial(photos.read_records, ids=ids))
    if len(records) < len(ids):
        return False
    old, new = (records[photo].properties for photo in ids)
    if _exposed(old) and _exposed(old) == _exposed(new):
        return True
    if not ("vector" in old and "vector" in new):
        comparable = "layout" in old and "layout" in new
        return comparable and math.dist(_mean_colour(old), _mean_colour(new)) <= SAME_COLOUR
    vector, least = _embedding(old), _least_cosine(old, new)
    return bool(vector @ _embedding(new) >= least) or any(
        vector @ turned >= least for turned in _turned(workspace, replacement.path)
    )


def _exposed(photo: Properties) -> str | None:
    """The date in the photo itself. That in its name or sidecar stays when it is overwritten."""
    return photo.get("taken") if photo.get("dated_by", "file") == "file" else None


def _least_cosine(old: Properties, new: Properties) -> float:
    if _exposed(old) and _exposed(new):
        return REDATED
    before, after = (np.sort([photo["width"], photo["height"]]) for photo in (old, new))
    return CROPPED if (after <= before).all() and (after < before).any() else RETOUCHED


def _embedding(photo: Properties) -> Floats:
    return unit(np.frombuffer(photo["vector"], np.int8))


def _turned(workspace: Workspace, path: str) -> Iterator[Floats]:
    """The embeddings of a file's picture, turned by one, two and three quarters."""
    from petrilens.vision.media import read_still
    from petrilens.vision.siglip.encoder import shared_encoder

    try:
        pixels = read_still(text_to_path(path)).pixels
    except UnreadablePhotoError:
        return
    for quarters in (1, 2, 3):
        turned = np.ascontiguousarray(np.rot90(pixels, quarters))
        yield unit(shared_encoder(workspace.progress).embed(turned).vector)


def _mean_colour(photo: Properties) -> Floats:
    """(3,): L, a and b over all of a photo's regions."""
    descriptors = stored_regions(photo).descriptors
    colours = descriptors[:, _L_MEAN : _L_MEAN + 3]
    return np.asarray(np.average(colours, axis=0, weights=descriptors[:, _SIZE]))
