"""`teach --query`: a concept that a query defines, which is also a saved search."""

from dataclasses import replace

from petrilens.cypher.tree import Filtered, Query, Term, concepts_in, mapped
from petrilens.edit.changes import change
from petrilens.edit.concepts import checked
from petrilens.edit.teaching import concept_name
from petrilens.errors import KnowledgeError
from petrilens.files.lookup import annotatable, locate
from petrilens.kb.knowledge import USER, Concept, Item, Knowledge, Relation, Rule
from petrilens.kb.store import photos
from petrilens.results import Changed
from petrilens.workspace import Workspace


def teach_query(workspace: Workspace, text: str, query: str, parent: str | None) -> Changed:
    """Define a concept by a query, in place of any earlier query of the user's for it."""
    knowledge = workspace.knowledge()
    name = concept_name(knowledge, text)
    reading = workspace.parser.parse(workspace.graph, query)
    condition = mapped(reading.written, lambda term: _lasting(workspace, term))
    edited = _defined(knowledge, name, condition, parent)
    for note in (f"Read as: {reading.text}", *reading.notes):
        workspace.warn(note)
    if name in knowledge.concepts and knowledge.concepts[name].origin != USER:
        workspace.warn(f"'{name}' was a concept already, and the query adds to it.")
    return change(
        workspace,
        "teach",
        edit=lambda old: edited if old == knowledge else _defined(old, name, condition, parent),
        concept=name,
    )


def _lasting(workspace: Workspace, term: Term) -> Term:
    """The term as it means the same from any working folder, and after a photo has moved."""
    match term:
        case Filtered("like", photo) if not photos.source_versions(workspace.graph, [photo]):
            return replace(term, value=locate(workspace.graph, photo))
        case Filtered("in", folder) if folder.startswith("."):
            from petrilens.files.identity import path_to_text
            from petrilens.folders import expand_home

            if expand_home(folder).is_dir():
                return replace(term, value=path_to_text(expand_home(folder).resolve()))
    return term


def _defined(old: Knowledge, name: str, condition: Query, parent: str | None) -> Knowledge:
    """The knowledge with the concept's rule. A new problem in it is an error."""
    known = old.concepts.get(name)
    if known and known.kind == "attribute":
        raise KnowledgeError(f"'{name}' is taken by a concept of another kind. Choose another.")
    items: list[Item] = [] if known else [Concept(name, "derived", origin=USER)]
    items.append(Rule((), name, origin=USER, conditions=(condition,)))
    if parent is not None:
        items.append(Relation(name, "is_a", annotatable(old).require(parent), origin=USER))
    earlier = [rule for rule in old.of(Rule) if rule.output == name and rule.origin == USER]
    replaced = {rule.key for rule in earlier if rule.query}
    new = checked(old, Knowledge(item for item in old if item.key not in replaced).plus(items))
    if name in concepts_in(condition):
        raise KnowledgeError(f"The query names '{name}' itself. Give the concept another name.")
    return new
