"""What the page shows, gathered from `Library`."""

from dataclasses import dataclass, replace
from pathlib import Path

from petrilens.files.identity import path_to_text
from petrilens.inference.ontology.inheritance import Property, describe
from petrilens.kb.knowledge import HIERARCHY, Concept, Contradiction, Knowledge, Relation, Rule
from petrilens.kb.names import Lexicon
from petrilens.library import Library
from petrilens.results import MIN_TRUTH, Photo
from petrilens.search.matches import Results
from petrilens.web.pictures import Pictures

MAX_COUNTED = 5000
"""Related concepts are counted over so many of the first results."""

_MAX_RELATED = 80


@dataclass(frozen=True)
class Tile:
    """One photo of the grid."""

    id: str
    name: str
    truth: float
    taken: str | None
    width: int
    height: int


@dataclass(frozen=True)
class Page:
    """Some of a search's results. `empty` says that the library has no photos at all."""

    tiles: list[Tile]
    more: bool
    notes: tuple[str, ...]
    empty: bool


@dataclass(frozen=True)
class Summary:
    """How many results there are, and the concepts that the first `counted` of them have."""

    total: int
    counted: int
    related: list[tuple[str, int]]


@dataclass(frozen=True)
class ConceptView:
    """A concept, what holds of it, and the other knowledge that names it."""

    concept: Concept
    properties: list[Property]
    incoming: list[Relation]
    rules: list[Rule]
    contradicts: list[str]


def page(
    library: Library, pictures: Pictures, query: str, truth: float, sort: str, start: int, stop: int
) -> Page:
    """The results from `start` to `stop` of a query, or of all photos if it is blank."""
    found = _search(library, query, truth, sort, stop + 1)
    shown = found[start:stop]
    facts = library.facts(one.id for one in shown)
    pictures.expect(facts)
    sizes = {one.id: (one.width, one.height) for one in facts}
    tiles = [
        Tile(one.id, path_to_text(Path(one.path.name)), one.truth, one.taken, *sizes[one.id])
        for one in shown
        if one.id in sizes
    ]
    return Page(tiles, len(found) > stop, found.notes, not (found or library.photos(limit=1)))


def summary(library: Library, query: str, truth: float) -> Summary:
    """The number of a query's results, and the concepts that they have."""
    found = _search(library, query, truth, "truth", None)
    ids = [one.id for one in found[:MAX_COUNTED]]
    floor = truth if query.strip() else MIN_TRUTH
    return Summary(len(found), len(ids), library.related(ids, min_truth=floor, limit=_MAX_RELATED))


def _search(library: Library, query: str, truth: float, sort: str, limit: int | None) -> Results:
    if query.strip():
        return library.search(query, min_truth=truth, sort=sort, limit=limit)
    return Results(tuple(library.photos(limit=limit)))


def photo(shown: Photo) -> Photo:
    """The photo, with paths that are valid Unicode."""
    path, *paths = (Path(path_to_text(path)) for path in (shown.path, *shown.paths))
    return replace(shown, path=path, paths=tuple(paths))


def concept(knowledge: Knowledge, text: str) -> ConceptView:
    """All that the knowledge says of the concept that `text` names."""
    name = Lexicon(knowledge.concepts.values()).require(text)
    pairs = [one.concepts for one in knowledge.of(Contradiction) if name in one.concepts]
    return ConceptView(
        knowledge.concepts[name],
        describe(knowledge, name),
        [link for link in knowledge.relations(*HIERARCHY) if link.object == name],
        [rule for rule in knowledge.of(Rule) if name in (rule.output, *rule.inputs)],
        [other for pair in pairs for other in pair if other != name],
    )
