"""`teach`: a new concept, from its name or from examples."""

from collections.abc import Sequence
from dataclasses import replace

from petrilens.edit.changes import change
from petrilens.edit.concepts import checked, valid_name
from petrilens.edit.corrections import located, meant, photo_of
from petrilens.edit.verdicts import measured
from petrilens.errors import KnowledgeError, PetrilensError, UsageError
from petrilens.files.identity import path_to_text
from petrilens.files.lookup import annotatable, find_photo, not_in_library
from petrilens.folders import expand_home
from petrilens.kb.knowledge import USER, Concept, Item, Knowledge, Relation
from petrilens.kb.names import Lexicon, normalise
from petrilens.kb.store import photos
from petrilens.reason.reasoning import current_reasoning
from petrilens.results import Changed, Example, PhotoId, PhotoRef
from petrilens.vision.sight import unit
from petrilens.vision.siglip.text import embed_prompts
from petrilens.workspace import Workspace

_PLAUSIBLE = 0.3
"""A photo that has a concept from this truth may well show it."""

_KIN = 0.55
"""From this cosine between centred prompts, one names a kind of the other."""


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
    typed = valid_name(text)
    parent = None if parent is None else annotatable(knowledge).require(parent)
    if not instance:  # A wrong name or parent is refused before any photo is read.
        _with_concept(knowledge, Concept(concept_name(knowledge, typed)), parent)
    _annotate_missing(workspace, list(map(photo_of, named)))
    boxes = located(workspace.graph, named)
    versions = photos.source_versions(workspace.graph, list(boxes)).values()
    if boxes and all("classic" in one for one in versions):
        workspace.warn("Photos annotated with --classic are no examples: annotate them without it.")
    if instance or (boxes and _is_namesake(workspace, knowledge, typed, list(boxes))):
        concept = _instance(knowledge, typed, parent)
    else:
        name = concept_name(knowledge, typed)
        concept = Concept(name, looks=() if named else (name,), origin=USER)
        if parent is None and name not in knowledge.concepts:
            parent = _parent_in_name(workspace, knowledge, name)
    if concept.name in knowledge.concepts:
        workspace.warn(f"'{concept.name}' was a concept already.")
    elif concept.name != typed:
        workspace.warn(
            f"'{typed}' also means '{annotatable(knowledge).find(typed)}', so this one is "
            f"'{concept.name}'. A search for '{typed}' finds both."
        )
    edited, verdicts = _with_concept(knowledge, concept, parent), None
    if boxes:
        reasoning = current_reasoning(workspace)
        verdicts = measured(workspace, reasoning, edited, concept.name, boxes, holds=True)
    return change(
        workspace,
        "teach",
        edit=lambda old: edited if old == knowledge else _with_concept(old, concept, parent),
        concept=concept.name,
        verdicts=verdicts,
    )


def concept_name(knowledge: Knowledge, text: str) -> str:
    """The name as typed, or as the knowledge spells it. A synonym is free to become a concept."""
    name = valid_name(text)
    names = Lexicon(replace(concept, synonyms=()) for concept in knowledge.concepts.values())
    return names.find(name) or name


def _is_namesake(workspace: Workspace, knowledge: Knowledge, typed: str, ids: list[str]) -> bool:
    """Whether a word with a capital is somebody's name: no example shows the concept it spells."""
    name = annotatable(knowledge).find(typed)
    if name is None or not (typed[0].isupper() and name[0].islower()):
        return False
    if knowledge.concepts[meant(knowledge, typed)].kind == "instance":
        return True
    stored = workspace.graph.transact(lambda tx: photos.read_photos(tx, ids))
    truths = (one.truth for photo in stored for one in photo.annotations if one.concept == name)
    return max(truths, default=0) < _PLAUSIBLE


def _instance(knowledge: Knowledge, typed: str, parent: str | None) -> Concept:
    """The instance of that name. If the word is taken, it is a synonym of "Tiger the cat"."""
    lexicon = Lexicon(knowledge.concepts.values())
    if (taken := lexicon.find(typed)) is None:
        return Concept(typed, "instance", origin=USER)
    for name in (taken, *lexicon.namesakes(typed)):
        if knowledge.concepts[name].kind == "instance":
            return knowledge.concepts[name]
    name = valid_name(f"{typed} the {parent}" if parent else f"my {typed}")
    return Concept(name, "instance", (typed,), origin=USER)


def _parent_in_name(workspace: Workspace, knowledge: Knowledge, name: str) -> str | None:
    """The concept that a name is a synonym of, or that its last words mean, if the model agrees.

    An emperor penguin is a penguin, but a clothes horse is no horse.
    """
    lexicon, words = annotatable(knowledge), name.split()
    endings = (" ".join(words[first:]) for first in range(1, len(words)))
    parent = lexicon.find(name)
    head = next(filter(None, map(lexicon.find, endings)), None)
    if parent is None and head:
        recognisers = current_reasoning(workspace, appearance=True).reasoner.recognisers
        things, hierarchy = recognisers.zero_shot.things, recognisers.hierarchy
        if not things.vectors.size:
            return None
        centre = things.vectors.mean(axis=0)
        prompt = unit(embed_prompts([name], workspace.progress)[0] - centre)
        cosines = unit(things.vectors - centre) @ prompt
        is_kin = things.owners[cosines.argmax()] in hierarchy.below(hierarchy.index[head])
        parent = head if is_kin and cosines.max() >= _KIN else None
    if parent:
        workspace.warn(f"'{name}' is taken as a kind of '{parent}'. --is-a names another parent.")
    return parent


def _with_concept(old: Knowledge, concept: Concept, parent: str | None) -> Knowledge:
    """The knowledge with the concept, unless it has one of that name, and with its parent."""
    name, items = concept.name, list[Item]()
    if known := old.concepts.get(name):
        if known.kind == "attribute":
            raise KnowledgeError(f"'{name}' is taken by a concept of another kind. Choose another.")
    else:
        items += [concept, *_without_synonym(old, name, parent)]
    if parent is not None:
        link = Relation(name, "is_a", parent, origin=USER)
        items += [] if link.key in old.items else [link]
    return checked(old, old.plus(items))


def _without_synonym(knowledge: Knowledge, name: str, parent: str | None) -> list[Concept]:
    """The concepts that had `name` as a synonym, without it. Its parent may keep it."""
    key = normalise(name)
    return [
        replace(concept, synonyms=rest, origin=USER)
        for concept in knowledge.concepts.values()
        if concept.name != parent
        and (rest := tuple(word for word in concept.synonyms if normalise(word) != key))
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
