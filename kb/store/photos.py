"""Photos as the graph holds them, in plain values. The blobs mean nothing to the store."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any, NamedTuple

from petrilens.cypher import statement
from petrilens.kb.server.connection import Graph
from petrilens.kb.store import corrections, journal, meta, tags, versions
from petrilens.kb.store.transactions import Transaction, column, run, run_rows
from petrilens.kb.store.versions import Versions

_IDS_A_QUERY = 5000


class Records(NamedTuple):
    """A photo's properties, among which are its sources' records, and the versions of these."""

    versions: Versions
    properties: Mapping[str, Any]


class StoredRegion(NamedTuple):
    """A region's class and truth, its compressed mask, and its descriptors, which are not read."""

    label: str | None
    truth: float | None
    mask: bytes | None
    descriptors: Sequence[float] = ()


class StoredObject(NamedTuple):
    """`box` is x0, y0, x1, y1 in 0..1. `links` counts its arcs to a concept.

    Each of `relations` is a relationship's type, the index of the other object, and a truth.
    """

    concept: str
    truth: float
    box: list[float]
    relations: Sequence[Sequence[object]] = ()
    links: int = 1


@dataclass(frozen=True)
class NewPhoto:
    """What sources just extracted of a photo. A property that is None is removed.

    `displaced` are the ids of sources whose records go.
    """

    id: str
    properties: Mapping[str, Any]
    versions: Versions
    displaced: Sequence[str] = ()


@dataclass(frozen=True)
class PhotoFacts:
    """All of a photo but its records. `last_path` is set only when `paths` is empty."""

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
    """An annotation as its node holds it.

    `extent` is as `cypher.spatial` reads it, and `counts` holds the truths of its further objects.
    `links` counts its arcs to a concept.
    """

    concept: str
    truth: float
    source: str
    region: int | None
    extent: list[int] | None
    counts: list[float] | None = None
    links: int = 1


@dataclass(frozen=True)
class StoredPhoto:
    """What inference reads and rewrites. `stamp` grows with each write."""

    id: str
    stamp: int
    records: Records
    corrections: Mapping[str, bool]
    regions: Sequence[StoredRegion]
    annotations: Sequence[StoredAnnotation]
    objects: Sequence[StoredObject]


def put_photos(tx: Transaction, photos: Sequence[NewPhoto]) -> None:
    """Add photos, or replace some of their records. Files, corrections and annotations stay."""
    if not photos:
        return
    run_rows(tx, "photos/put", [_row(photo) for photo in photos])
    meta.photos_changed(tx)


def _row(photo: NewPhoto) -> dict[str, object]:
    return {
        "id": photo.id,
        "properties": photo.properties,
        "sources": versions.packed(photo.versions),
        "replaced": [*photo.versions, *photo.displaced],
    }


def read_photos(tx: Transaction, ids: Sequence[str]) -> list[StoredPhoto]:
    """Those of the photos that the library has, with all that inference reads and writes."""
    return [
        StoredPhoto(
            row["properties"]["id"],
            row["properties"]["stamp"],
            _records(row["properties"]),
            dict(row["corrections"]),
            [StoredRegion(*values) for _, *values in sorted(row["regions"], key=itemgetter(0))],
            [StoredAnnotation(*values) for values in row["annotations"]],
            [StoredObject(*values) for _, *values in sorted(row["objects"], key=itemgetter(0))],
        )
        for row in run(tx, "photos/read", ids=ids)
    ]


def read_records(tx: Transaction, ids: Sequence[str]) -> dict[str, Records]:
    """Each photo's records alone, by its id: much less to read than with its annotations."""
    [rows] = column(tx, "photos/records", ids=ids)
    return {properties["id"]: _records(properties) for properties in rows}


def _records(properties: Mapping[str, Any]) -> Records:
    return Records(versions.unpacked(properties.get("sources")), properties)


def read_facts(tx: Transaction, ids: Sequence[str]) -> list[PhotoFacts]:
    """The facts of those of the photos that the library has."""
    return [
        PhotoFacts(**photo, corrections=count) for photo, count in run(tx, "photos/facts", ids=ids)
    ]


def source_versions(graph: Graph, ids: Sequence[str]) -> dict[str, Versions]:
    """The versions of the records of those of the photos that the library has, by their ids."""
    rows = graph.read(statement("photos/versions"), ids=ids)
    return {row["id"]: versions.unpacked(row["sources"]) for row in rows}


def count_by_sources(graph: Graph) -> list[tuple[Versions, int]]:
    """Each combination of records that photos have, with how many photos have it."""
    rows = graph.read(statement("photos/count_by_sources"))
    return [(versions.unpacked(row["sources"]), row["photos"]) for row in rows]


def all_ids(graph: Graph) -> Iterator[str]:
    """Every photo's id, read page by page so that no transaction stays open meanwhile."""
    after = ""
    while ids := graph.read(statement("photos/ids"), after=after, limit=_IDS_A_QUERY)[0]["ids"]:
        yield from ids
        after = ids[-1]


def count_photos(graph: Graph) -> int:
    """How many photos the library has."""
    return int(graph.read(statement("photos/count"))[0]["photos"])


def count_missing(graph: Graph) -> int:
    """How many photos were missing when their files were last checked."""
    return int(graph.read(statement("photos/count_missing"))[0]["photos"])


def any_with_appearance(tx: Transaction) -> bool:
    """Whether any photo has embeddings, so that reasoning needs the model."""
    return bool(run(tx, "photos/any_with_appearance"))


def twins(tx: Transaction, ids: Sequence[str]) -> list[str]:
    """The photos, and all others with the same image data."""
    return column(tx, "photos/twins", ids=ids)


def replaced(tx: Transaction) -> list[tuple[str, str, bool]]:
    """Photos with no file left: id, last path, and whether corrections would go with them."""
    return [(photo, path or "", holds) for photo, path, holds in run(tx, "photos/replaced")]


def delete_photos(tx: Transaction, ids: Sequence[str]) -> None:
    """Remove photos with all that hangs on them. Concepts that lose examples become stale."""
    if not ids:
        return
    if examples := corrections.examples_among(tx, ids):
        meta.mark_stale(tx, examples=examples)
    tags.untag(tx, ids)
    run(tx, "photos/delete", ids=ids)
    journal.trim(tx)
    meta.photos_changed(tx)


def with_pixels(graph: Graph, pixel_id: str) -> list[str]:
    """The ids of the photos with this image data, those that are missing last."""
    return [row["id"] for row in graph.read(statement("photos/with_pixels"), pixel_id=pixel_id)]


def ids_by_path(graph: Graph) -> list[str]:
    """The ids of the photos that have a file, in the order of their paths."""
    return [row[0] for row in graph.stream(statement("photos/ids_by_path"))]
