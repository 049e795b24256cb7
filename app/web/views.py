"""What the page shows, gathered from `Library`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from petrilens.files.identity import path_to_text
from petrilens.inference.ontology.inheritance import Property, describe
from petrilens.kb.knowledge import HIERARCHY, Concept, Contradiction, Knowledge, Relation, Rule
from petrilens.kb.names import Lexicon, irregular_plural, named_concepts
from petrilens.kb.store.photos import PhotoFacts
from petrilens.library import Library
from petrilens.results import ConceptSummary, Photo, PhotoId
from petrilens.web.listings import PAGE, Entry, Listing
from petrilens.web.pictures import Pictures

_SAMPLED = 1000
"""The concepts to offer are those that are most common among about so many results."""
_MOST_RELATED = 80

type Facets = Mapping[str, Sequence[tuple[str, int]]]


@dataclass(frozen=True)
class Tile:
    """One photo of the grid. `at` is the moment found in a video."""

    id: str
    name: str
    truth: float
    taken: str | None
    at: float | None
    width: int
    height: int


@dataclass(frozen=True)
class Overview:
    """A listing as the page lays it out, with its first tiles and the index `at` which to start.

    `empty` says that the library has no photos at all.
    """

    revision: str
    whole: bool
    sections: list[tuple[str | None, int]]
    tiles: list[Tile]
    at: int | None
    reading: str
    parts: tuple[str, ...]
    notes: tuple[str, ...]
    empty: bool


@dataclass(frozen=True)
class Narrowing:
    """The values of each filter among the results, and the concepts of a sample of `sampled`."""

    facets: Facets
    related: list[tuple[str, int]]
    sampled: int


@dataclass(frozen=True)
class Vocabulary:
    """The words of a query: concepts, their irregular plurals, filters, and the user's own."""

    concepts: list[ConceptSummary]
    plurals: dict[str, str]
    filters: list[str]
    own: Facets


@dataclass(frozen=True)
class PhotoView:
    """A photo, and whether its file was written since it was annotated."""

    photo: Photo
    changed: bool


@dataclass(frozen=True)
class RuleView:
    """A rule, with all of its inputs as texts."""

    inputs: list[str]
    look: bool
    output: str
    truth: float


@dataclass(frozen=True)
class ConceptView:
    """A concept, what holds of it, and the other knowledge that names it."""

    concept: Concept
    properties: list[Property]
    incoming: list[Relation]
    rules: list[RuleView]
    contradicts: list[str]


@dataclass(frozen=True)
class Copy:
    """One file of a group of duplicates. `size` is in bytes, if the file is there."""

    id: str
    path: str
    width: int
    height: int
    taken: str | None
    size: int | None


def overview(library: Library, pictures: Pictures, listing: Listing, at: str) -> Overview:
    """What the page needs to lay a listing out and to show its start."""
    return Overview(
        listing.revision,
        listing.whole,
        listing.sections,
        tiles(library, pictures, listing.entries[:PAGE]),
        listing.place(at) if at else None,
        listing.reading,
        listing.parts,
        listing.notes,
        not (listing.entries or library.photos(limit=1)),
    )


def tiles(library: Library, pictures: Pictures, entries: Sequence[Entry]) -> list[Tile]:
    """A tile for each entry. A photo that has just left the library keeps its place."""
    facts = {one.id: one for one in library.facts(one.id for one in entries)}
    pictures.expect(facts.values())
    return [_tile(one, facts.get(one.id)) for one in entries]


def _tile(entry: Entry, facts: PhotoFacts | None) -> Tile:
    name, size = "Removed", (1, 1)
    if facts and facts.paths:
        name, size = Path(facts.paths[0]).name, (facts.width, facts.height)
    return Tile(entry.id, entry.name or name, entry.truth, entry.taken, entry.at, *size)


def facets(library: Library, listing: Listing) -> Narrowing:
    """What the results can be narrowed by."""
    ids = [one.id for one in listing.entries]
    sample = ids[:: len(ids) // _SAMPLED + 1]
    counted = [*ids, *library.photo_ids(listing.shared)] if listing.reading else None
    related = library.related(sample, limit=_MOST_RELATED)
    return Narrowing(library.facets(counted), related, len(sample))


def vocabulary(library: Library) -> Vocabulary:
    """All that the search box completes."""
    concepts = library.concepts()
    names = (name for one in concepts for name in (one.name, *one.synonyms))
    plurals = {name: plural for name in names if (plural := irregular_plural(name))}
    return Vocabulary(concepts, plurals, list(library.filter_keys()), library.facets())


def photo(library: Library, pictures: Pictures, photo_id: str) -> PhotoView:
    """A photo with all its annotations, and with paths that are valid Unicode."""
    shown = library.show(PhotoId(photo_id), min_truth=0)
    path, *paths = (Path(path_to_text(path)) for path in (shown.path, *shown.paths))
    is_changed = bool(pictures.changed([photo_id]))
    return PhotoView(replace(shown, path=path, paths=tuple(paths)), is_changed)


def concept(knowledge: Knowledge, text: str) -> ConceptView:
    """All that the knowledge says of the concept that `text` names."""
    name = Lexicon(knowledge.concepts.values()).require(text)
    pairs = [one.concepts for one in knowledge.of(Contradiction) if name in one.concepts]
    return ConceptView(
        knowledge.concepts[name],
        describe(knowledge, name),
        [link for link in knowledge.relations(*HIERARCHY) if link.object == name],
        [
            RuleView(list(rule.spelt_inputs()), rule.look, rule.output, rule.truth)
            for rule in knowledge.of(Rule)
            if name in named_concepts(rule)
        ],
        [other for pair in pairs for other in pair if other != name],
    )


def duplicates(library: Library) -> list[list[Copy]]:
    """The groups of files that are one picture, the best copy first."""
    groups = library.duplicates()
    facts = {one.id: one for one in library.facts(key for group in groups for key in group.ids)}
    return [
        [
            Copy(photo, path_to_text(path), one.width, one.height, one.taken, _size(path))
            for path, photo in zip(group.paths, group.ids, strict=True)
            if (one := facts.get(photo))
        ]
        for group in groups
    ]


def _size(path: Path) -> int | None:
    return path.stat().st_size if path.is_file() else None
