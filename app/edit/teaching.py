"""`teach`: a new concept, from its name or from examples."""

from collections.abc import Sequence
from dataclasses import replace

from petrilens.edit.changes import change
from petrilens.edit.concepts import checked, valid_name
from petrilens.edit.corrections import located, photo_of
from petrilens.errors import KnowledgeError, PetrilensError, UsageError
from petrilens.files.identity import path_to_text
from petrilens.files.lookup import annotatable, find_photo, not_in_library
from petrilens.folders import expand_home
from petrilens.kb.knowledge import USER, Concept, Item, Kind, Knowledge, Relation
from petrilens.kb.names import Lexicon, normalise
from petrilens.kb.store import photos
from petrilens.kb.store.corrections import Verdict
from petrilens.results import Changed, Example, PhotoId, PhotoRef
from petrilens.workspace import Workspace


def teach(
    workspace: Workspace,
    text: str,
    named: Sequence[PhotoRef | Example],
    parent: str | None,
    instance: bool,
) -> Changed:
    """Add a concept, or extend one, and confirm it on the photos that are its examples."""
    if instance and not named:
        raise UsageError("An instance is known by its photos: name some after it.")
    knowledge = workspace.knowledge()
    name = concept_name(knowledge, text)

    def edit(old: Knowledge) -> Knowledge:
        return _with_concept(old, name, parent, instance, by_name=not named)

    edited = edit(knowledge)  # A wrong name or parent is refused before any photo is read.
    if name in knowledge.concepts:
        workspace.warn(f"'{name}' was a concept already.")
    elif former := Lexicon(knowledge.concepts.values()).find(name):
        workspace.warn(f"'{name}' meant '{former}' until now.")
    _annotate_missing(workspace, list(map(photo_of, named)))
    boxes = located(workspace.graph, named)
    ids = list(boxes)
    versions = photos.source_versions(workspace.graph, ids).values()
    if ids and all("classic" in one for one in versions):
        workspace.warn("Photos annotated with --classic are no examples: annotate them without it.")
    return change(
        workspace,
        "teach",
        edit=lambda old: edited if old == knowledge else edit(old),
        concept=name,
        verdicts={photo: Verdict(True, box) for photo, box in boxes.items()},
    )


def concept_name(knowledge: Knowledge, text: str) -> str:
    """The name as typed, or as the knowledge spells it. A synonym is free to become a concept."""
    name = valid_name(text)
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
    return checked(old, old.plus(items))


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
