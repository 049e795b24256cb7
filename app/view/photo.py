"""What the library holds of a photo, read from the graph with no model."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path

import numpy as np

from petrilens.files.identity import text_to_path
from petrilens.files.lookup import locate, not_in_library
from petrilens.kb.server.connection import Graph
from petrilens.kb.store import photos
from petrilens.kb.store.knowledge import concept_kinds
from petrilens.kb.store.photos import PhotoFacts, StoredPhoto
from petrilens.kb.store.transactions import Transaction
from petrilens.results import Photo, PhotoRef, ShownAnnotation, ShownRegion
from petrilens.sources.regions import stored_regions
from petrilens.vision.sight import GRID, Pixels, RegionFeatures


def read_shown(
    tx: Transaction, ids: Sequence[str], min_truth: float
) -> list[tuple[Photo, RegionFeatures]]:
    stored = photos.read_photos(tx, ids)
    facts = {one.id: one for one in photos.read_facts(tx, ids)}
    kinds = concept_kinds(tx, {one.concept for photo in stored for one in photo.annotations})
    photo_features = [
        (photo, stored_regions(photo.records.properties)) for photo in stored if photo.id in facts
    ]
    return [
        (_photo(photo, facts[photo.id], features, kinds, min_truth), features)
        for photo, features in photo_features
    ]


def show(graph: Graph, photo: PhotoRef, min_truth: float) -> tuple[Photo, RegionFeatures]:
    found = locate(graph, photo)
    for shown in graph.transact(lambda tx: read_shown(tx, [found], min_truth)):
        return shown
    raise not_in_library(photo)


def _photo(
    photo: StoredPhoto,
    facts: PhotoFacts,
    features: RegionFeatures,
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
    return Photo(
        id=photo.id,
        path=present or text_to_path((facts.paths or [facts.last_path or ""])[0]),
        paths=paths,
        width=facts.width,
        height=facts.height,
        taken=datetime.fromisoformat(facts.taken) if facts.taken else None,
        missing=present is None,
        setting=features.setting,
        annotations=tuple(sorted(annotations, key=lambda one: (-one.truth, one.concept))),
        regions=tuple(
            ShownRegion(concept, truth or 0.0, _box(features.labels, index))
            for index, (concept, truth) in enumerate(photo.regions)
        ),
        confirmed=tuple(sorted(name for name, holds in photo.corrections.items() if holds)),
        rejected=tuple(sorted(name for name, holds in photo.corrections.items() if not holds)),
    )


def _box(labels: Pixels, region: int) -> tuple[float, float, float, float]:
    rows, columns = np.nonzero(labels == region)
    if not rows.size:
        return (0.0, 0.0, 0.0, 0.0)
    edges = (columns.min(), rows.min(), columns.max() + 1, rows.max() + 1)
    x0, y0, x1, y1 = (round(int(edge) / GRID, 4) for edge in edges)
    return (x0, y0, x1, y1)
