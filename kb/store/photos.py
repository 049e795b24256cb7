"""Photos as the graph holds them, in plain values. The blobs mean nothing to the store."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from petrilens.cypher import statement
from petrilens.kb.server.connection import Graph
from petrilens.kb.store import corrections, journal, meta
from petrilens.kb.store.transactions import Transaction, column, run, run_rows

_IDS_A_QUERY = 5000


@dataclass(frozen=True)
class PackedFeatures:
    """A sight as stored. `layout` holds the label raster and the regions' descriptors."""

    setting: str
    model: str
    vector: bytes | None
    region_vectors: bytes | None
    layout: bytes | None = None


@dataclass(frozen=True)
class NewPhoto:
    """A photo that was just seen. `regions` are each region's mask and descriptors."""

    id: str
    pixel_id: str
    width: int
    height: int
    taken: str | None
    features: PackedFeatures
    regions: Sequence[tuple[bytes, Sequence[float]]]


@dataclass(frozen=True)
class PhotoFacts:
    """What is known of a photo beside its looks. `last_path` is set only when `paths` is empty."""

    id: str
    pixel_id: str
    paths: list[str]
    last_path: str | None
    missing: bool
    width: int
    height: int
    taken: str | None
    corrections: int


class StoredAnnotation(NamedTuple):
    """`extent` is x, y, x0, y0, x1, y1 in hundredths. `links` counts its arcs to a concept."""

    concept: str
    truth: float
    source: str
    region: int | None
    extent: list[int] | None
    links: int = 1


@dataclass(frozen=True)
class StoredPhoto:
    """What inference reads and rewrites. `stamp` grows with each write."""

    id: str
    stamp: int
    features: PackedFeatures
    keywords: Sequence[str]
    corrections: Mapping[str, bool]
    regions: Sequence[tuple[str | None, float | None]]
    annotations: Sequence[StoredAnnotation]


def put_photos(tx: Transaction, photos: Sequence[NewPhoto]) -> None:
    """Add photos, or replace their sights. Files, corrections and annotations stay."""
    if not photos:
        return
    run_rows(tx, "photos/put", [_properties(photo) for photo in photos])
    run_rows(tx, "photos/create_regions", [_regions(photo) for photo in photos])
    corrections.inherit(tx, [photo.id for photo in photos])
    meta.photos_changed(tx)


def _properties(photo: NewPhoto) -> dict[str, object]:
    own = {name: getattr(photo, name) for name in ("id", "pixel_id", "width", "height", "taken")}
    return own | vars(photo.features)


def _regions(photo: NewPhoto) -> dict[str, object]:
    regions = [
        {"index": index, "mask": mask, "descriptors": descriptors}
        for index, (mask, descriptors) in enumerate(photo.regions)
    ]
    return {"id": photo.id, "regions": regions}


def read_photos(tx: Transaction, ids: Sequence[str]) -> list[StoredPhoto]:
    return [
        StoredPhoto(
            row["id"],
            row["stamp"],
            PackedFeatures(
                row["setting"], row["model"], row["vector"], row["region_vectors"], row["layout"]
            ),
            row["keywords"] or (),
            dict(row["corrections"]),
            [(label, truth) for _, label, truth in sorted(row["regions"])],
            [StoredAnnotation(*values) for values in row["annotations"]],
        )
        for row in run(tx, "photos/read", ids=ids)
    ]


def read_vectors(
    tx: Transaction, ids: Sequence[str]
) -> list[tuple[str, PackedFeatures, list[str]]]:
    """Each photo's id, vectors and keywords: much less to read than all of it."""
    [rows] = column(tx, "photos/vectors", ids=ids)
    return [
        (photo, PackedFeatures(setting, model, vector, regions), keywords or [])
        for photo, setting, model, vector, regions, keywords in rows
    ]


def read_facts(tx: Transaction, ids: Sequence[str]) -> list[PhotoFacts]:
    return [
        PhotoFacts(**photo, corrections=count) for photo, count in run(tx, "photos/facts", ids=ids)
    ]


def how_seen(graph: Graph, ids: Sequence[str]) -> dict[str, tuple[str, str]]:
    """The setting and the model of those of the photos that the library has."""
    rows = graph.read(statement("photos/seen"), ids=ids)
    return {row["id"]: (row["setting"], row["model"]) for row in rows}


def all_ids(graph: Graph) -> Iterator[str]:
    """Page by page, so that no transaction stays open while the photos are worked on."""
    after = ""
    while ids := graph.read(statement("photos/ids"), after=after, limit=_IDS_A_QUERY)[0]["ids"]:
        yield from ids
        after = ids[-1]


def count_photos(graph: Graph) -> int:
    return int(graph.read(statement("photos/count"))[0]["photos"])


def missing_ids(graph: Graph) -> list[str]:
    return [row["id"] for row in graph.read(statement("photos/missing"))]


def any_with_appearance(tx: Transaction) -> bool:
    return bool(run(tx, "photos/any_with_appearance"))


def twins(tx: Transaction, ids: Sequence[str]) -> list[str]:
    """The photos, and all others with the same image data."""
    return column(tx, "photos/twins", ids=ids)


def replaced(tx: Transaction) -> list[tuple[str, str, bool]]:
    """Photos with no file left: id, last path, and whether corrections would go with them."""
    return [(photo, path or "", holds) for photo, path, holds in run(tx, "photos/replaced")]


def delete_photos(tx: Transaction, ids: Sequence[str]) -> None:
    """Remove photos with all that hangs on them. Concepts that lose examples are unsettled."""
    if not ids:
        return
    if concepts := corrections.corrected_concepts(tx, ids):
        meta.mark_stale(tx, concepts=concepts)
    run(tx, "photos/delete", ids=ids)
    journal.trim(tx)
    meta.photos_changed(tx)


def with_pixels(graph: Graph, pixel_id: str) -> list[str]:
    return [row["id"] for row in graph.read(statement("photos/with_pixels"), pixel_id=pixel_id)]


def ids_by_path(graph: Graph) -> list[str]:
    return [row[0] for row in graph.stream(statement("photos/ids_by_path"))]
