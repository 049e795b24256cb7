"""`teach`, `confirm` and `reject`."""

from collections.abc import Sequence
from dataclasses import replace

from petrilens.edit.changes import change
from petrilens.errors import KnowledgeError, PetrilensError, UsageError
from petrilens.files.identity import path_to_text, text_to_path
from petrilens.files.lookup import annotatable, companions, find_photo, locate, not_in_library
from petrilens.folders import expand_home
from petrilens.kb.check import check
from petrilens.kb.knowledge import USER, Concept, Item, Kind, Knowledge, Relation
from petrilens.kb.names import Lexicon, normalise
from petrilens.kb.server.connection import Graph
from petrilens.kb.store import photos
from petrilens.results import Changed, PhotoId, PhotoRef
from petrilens.workspace import Workspace

MAX_NAME_LENGTH = 200


def correct(workspace: Workspace, concept: str, named: Sequence[PhotoRef], holds: bool) -> Changed:
    """Confirm a concept on some photos, or reject it if `holds` is false."""
    action = "confirm" if holds else "reject"
    if not named:
        raise UsageError(f"Name at least one photo to {action} {concept!r} on.")
    name = annotatable(workspace.knowledge()).require(concept)
    verdicts = dict.fromkeys(_with_duplicates(workspace.graph, named), holds)
    return change(workspace, action, concept=name, verdicts=verdicts)


def teach(
    workspace: Workspace, text: str, named: Sequence[PhotoRef], parent: str | None, instance: bool
) -> Changed:
    """Add a concept, or extend one, and confirm it on the photos that are its examples."""
    if instance and not named:
        raise UsageError("An instance is known by its photos: name some after it.")
    knowledge = workspace.knowledge()
    name = _name(knowledge, text)

    def edit(old: Knowledge) -> Knowledge:
        return _with_concept(old, name, parent, instance, by_name=not named)

    edited = edit(knowledge)  # A wrong name or parent is refused before any photo is read.
    if name in knowledge.concepts:
        workspace.warn(f"'{name}' was a concept already.")
    elif former := Lexicon(knowledge.concepts.values()).find(name):
        workspace.warn(f"'{name}' meant '{former}' until now.")
    _annotate_missing(workspace, named)
    ids = _with_duplicates(workspace.graph, named)
    versions = photos.source_versions(workspace.graph, ids).values()
    if ids and all("classic" in one for one in versions):
        workspace.warn("Photos annotated with --classic are no examples: annotate them without it.")
    return change(
        workspace,
        "teach",
        edit=lambda old: edited if old == knowledge else edit(old),
        concept=name,
        verdicts=dict.fromkeys(ids, True),
    )


def _name(knowledge: Knowledge, text: str) -> str:
    """The name as typed, or as the knowledge spells it. A synonym is free to become a concept."""
    name = " ".join(text.split())
    if not (name.isprintable() and normalise(name) and len(name) <= MAX_NAME_LENGTH):
        raise UsageError(
            f"A concept's name is 1 to {MAX_NAME_LENGTH} printable characters, not {name[:40]!r}."
        )
    names = Lexicon(replace(concept, synonyms=()) for concept in knowledge.concepts.values())
    return names.find(name) or name


def _with_concept(
    old: Knowledge, name: str, parent: str | None, instance: bool, *, by_name: bool
) -> Knowledge:
    """The knowledge with the concept and its parent. A new problem in it is an error."""
    items: list[Item] = []
    if known := old.concepts.get(name):
        if known.kind == "attribute" or (instance and known.kind != "instance"):
            raise KnowledgeError(f"'{name}' is taken by a concept of another kind. Choose another.")
    else:
        kind: Kind = "instance" if instance else "image"
        items.append(Concept(name, kind, looks=(name,) if by_name else (), origin=USER))
        items += _without_synonym(old, name)
    if parent is not None:
        link = Relation(name, "is_a", annotatable(old).require(parent), origin=USER)
        items += [] if link.key in old.items else [link]
    new = old.plus(items)
    if problems := check(new):
        for problem in set(problems).difference(check(old)):
            raise KnowledgeError(problem.message)
    return new


def _without_synonym(knowledge: Knowledge, name: str) -> list[Concept]:
    """The concepts that had `name` as a synonym, without it."""
    key = normalise(name)
    return [
        replace(concept, synonyms=rest, origin=USER)
        for concept in knowledge.concepts.values()
        if (rest := tuple(word for word in concept.synonyms if normalise(word) != key))
        != concept.synonyms
    ]


def _annotate_missing(workspace: Workspace, named: Sequence[PhotoRef]) -> None:
    """Annotate the examples that the library lacks."""
    paths = []
    for photo in named:
        if find_photo(workspace.graph, photo):
            continue
        if isinstance(photo, PhotoId) or not (path := expand_home(photo)).is_file():
            raise not_in_library(photo)
        paths.append(path)
    if paths:
        from petrilens.ingest.annotate import annotate

        for skipped in annotate(workspace, paths).skipped:
            raise PetrilensError(f"{path_to_text(skipped.path)} is no example: {skipped.reason}")


def _with_duplicates(graph: Graph, named: Sequence[PhotoRef]) -> list[str]:
    """The ids of the photos, of their RAW or JPEG halves, and of their re-tagged copies.

    A correction is about the picture, so it holds for all of them.
    """
    ids = [locate(graph, photo) for photo in named]
    facts = graph.transact(lambda tx: photos.read_facts(tx, ids))
    paths = [text_to_path(path) for one in facts for path in one.paths]
    halves = [other for path in paths for other in companions(graph, path)]
    return graph.transact(lambda tx: photos.twins(tx, ids + halves))
