"""What the library holds of a photo, read from the graph with no model."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import numpy as np

from petrilens.files.identity import text_to_path
from petrilens.files.lookup import locate, not_in_library
from petrilens.kb.descriptions import Description
from petrilens.kb.server.connection import Graph
from petrilens.kb.store import photos
from petrilens.kb.store.knowledge.reading import concept_kinds
from petrilens.kb.store.photos import PhotoFacts, Records, StoredPhoto
from petrilens.kb.store.transactions import Transaction
from petrilens.kb.tags import people_among
from petrilens.results import Photo, PhotoRef, ShownAnnotation, ShownFace, ShownObject, ShownRegion
from petrilens.sources.regions import raster
from petrilens.vision.io.formats import is_raw
from petrilens.vision.sight import GRID, Pixels


class Shown(NamedTuple):
    """A photo with its records, and the (GRID, GRID) raster of each cell's region."""

    photo: Photo
    labels: Pixels
    records: Records


def read_shown(tx: Transaction, ids: Sequence[str], min_truth: float) -> list[Shown]:
    """The photos, with the annotations and objects that reach `min_truth`."""
    facts = {one.id: one for one in photos.read_facts(tx, ids)}
    stored = [photo for photo in photos.read_photos(tx, ids) if photo.id in facts]
    kinds = concept_kinds(tx, {one.concept for photo in stored for one in photo.annotations})
    rasters = (raster([region.mask for region in photo.regions]) for photo in stored)
    return [
        Shown(_photo(photo, facts[photo.id], labels, kinds, min_truth), labels, photo.records)
        for photo, labels in zip(stored, rasters, strict=True)
    ]


def show(graph: Graph, photo: PhotoRef, min_truth: float) -> Shown:
    """What the library holds of one photo."""
    found = locate(graph, photo)
    for shown in graph.transact(lambda tx: read_shown(tx, [found], min_truth)):
        return shown
    raise not_in_library(photo)


def _photo(
    photo: StoredPhoto,
    facts: PhotoFacts,
    labels: Pixels,
    kinds: Mapping[str, str],
    min_truth: float,
) -> Photo:
    paths = tuple(map(text_to_path, facts.paths))
    present = next(filter(Path.is_file, paths), None)
    annotations = (
        ShownAnnotation(one.concept, one.truth, kinds[one.concept], one.source, one.region)
        for one in photo.annotations
        if one.truth >= min_truth and one.truth > 0 and one.concept in kinds
    )
    properties = photo.records.properties
    described = Description.of(properties.get("metadata"))
    return Photo(
        id=photo.id,
        path=present or text_to_path((facts.paths or [facts.last_path or ""])[0]),
        paths=paths,
        width=facts.width,
        height=facts.height,
        taken=datetime.fromisoformat(facts.taken) if facts.taken else None,
        missing=present is None,
        setting=photo.records.properties["setting"],
        annotations=tuple(sorted(annotations, key=lambda one: (-one.truth, one.concept))),
        regions=tuple(
            ShownRegion(concept, truth or 0.0, _box(labels, index))
            for index, (concept, truth, *_) in enumerate(photo.regions)
        ),
        confirmed=tuple(sorted(name for name, holds in photo.corrections.items() if holds)),
        rejected=tuple(sorted(name for name, holds in photo.corrections.items() if not holds)),
        objects=tuple(
            ShownObject(concept, truth, (x0, y0, x1, y1))
            for concept, truth, (x0, y0, x1, y1), *_ in photo.objects
            if truth >= min_truth and concept in kinds
        ),
        type=described.type or ("raw" if any(map(is_raw, paths)) else "photo"),
        duration=properties.get("duration"),
        keywords=tuple(properties.get("keywords", ())),
        people=tuple(
            sorted({*described.people, *people_among(properties.get("keyword_paths", ()))})
        ),
        faces=tuple(ShownFace(*face) for face in described.faces),
        title=described.title,
        caption=described.caption or described.title,
        location=described.location,
        position=described.position,
        camera=described.camera,
        lens=described.lens,
        rating=described.rating,
    )


def _box(labels: Pixels, region: int) -> tuple[float, float, float, float]:
    rows, columns = np.nonzero(labels == region)
    if not rows.size:
        return (0.0, 0.0, 0.0, 0.0)
    edges = (columns.min(), rows.min(), columns.max() + 1, rows.max() + 1)
    x0, y0, x1, y1 = (round(int(edge) / GRID, 4) for edge in edges)
    return (x0, y0, x1, y1)
