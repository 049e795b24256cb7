"""`kb rename` and `kb remove`, and what makes a concept's name or an edit acceptable."""

from dataclasses import replace

from petrilens.cypher.tree import renamed
from petrilens.edit.changes import REMOVE, RENAME, change
from petrilens.errors import KnowledgeError, UsageError
from petrilens.kb.check import check
from petrilens.kb.knowledge import USER, Concept, Contradiction, Item, Knowledge, Relation, Rule
from petrilens.kb.names import Lexicon, named_concepts, normalise
from petrilens.kb.revisions import closed
from petrilens.kb.store.corrections import count_corrections
from petrilens.results import Changed
from petrilens.workspace import Workspace

MAX_NAME_LENGTH = 200


def valid_name(text: str) -> str:
    """A name without its spare spaces. It is an error if no concept can have it."""
    name = " ".join(text.split())
    if not (name.isprintable() and normalise(name) and len(name) <= MAX_NAME_LENGTH):
        raise UsageError(
            f"A concept's name is 1 to {MAX_NAME_LENGTH} printable characters, not {name[:40]!r}."
        )
    return name


def checked(old: Knowledge, new: Knowledge) -> Knowledge:
    """`new`, unless it has a problem that `old` had not."""
    if problems := check(new):
        known = set(check(old))
        for problem in problems:
            if problem not in known:
                raise KnowledgeError(problem.message)
    return new


def rename(workspace: Workspace, text: str, new_text: str) -> Changed:
    """Rename a concept.

    One that is not the user's keeps its old name as a synonym, by which the detector knows it.
    """
    knowledge, new = workspace.knowledge(), valid_name(new_text)
    old = Lexicon(knowledge.concepts.values()).require(text)
    if new in knowledge.concepts:
        raise KnowledgeError(f"'{new}' is a concept already. Choose another name.")
    if new in workspace.graph.transact(count_corrections):
        raise KnowledgeError(f"Corrections wait for a concept named '{new}'. Choose another name.")

    def edit(current: Knowledge) -> Knowledge:
        return checked(current, Knowledge(_renamed(item, old, new) for item in current))

    return change(workspace, RENAME, edit=edit, concept=new)


def _renamed(item: Item, old: str, new: str) -> Item:
    def name(one: str) -> str:
        return new if one == old else one

    if old not in named_concepts(item):
        return item
    match item:
        case Concept():
            words = item.synonyms if item.origin == USER else (old, *item.synonyms)
            synonyms = tuple(word for word in words if normalise(word) != normalise(new))
            return replace(item, name=new, synonyms=synonyms)
        case Relation():
            return replace(item, subject=name(item.subject), object=name(item.object))
        case Rule():
            conditions = tuple(renamed(one, {old: new}) for one in item.conditions)
            inputs = tuple(map(name, item.inputs))
            return replace(item, inputs=inputs, output=name(item.output), conditions=conditions)
        case Contradiction(concepts=(first, second)):
            return replace(item, concepts=(name(first), name(second)))
    return item


def remove(workspace: Workspace, text: str) -> Changed:
    """Remove a concept, its corrections, and every statement and rule that names it."""
    knowledge = workspace.knowledge()
    name = Lexicon(knowledge.concepts.values()).require(text)
    changed = change(workspace, REMOVE, edit=lambda old: _without(old, name), concept=name)
    users = {rule.output for rule in knowledge.of(Rule) if name in named_concepts(rule)} - {name}
    if users:
        workspace.warn(f"Rules that needed '{name}' went with it, for: {', '.join(sorted(users))}.")
    return changed


def _without(knowledge: Knowledge, name: str) -> Knowledge:
    """The knowledge less a concept, whose kinds become kinds of its parents."""
    arcs = knowledge.relations("is_a")
    bridges = [
        Relation(lower.subject, "is_a", upper.object, lower.truth * upper.truth, USER)
        for lower in arcs
        if lower.object == name
        for upper in arcs
        if upper.subject == name
    ]
    rest = (item for item in knowledge if item.key != Concept(name).key)
    return closed(Knowledge([*bridges, *rest]))
