"""The net that carries tokens from image classes up to generalizations and scenes."""

from collections.abc import Iterator

from petrilens.inference.net.petri import Net, Transition
from petrilens.inference.ontology.hierarchy import Hierarchy
from petrilens.kb.knowledge import HIERARCHY, Contradiction, Knowledge, Rule

LAMBDA = 0.03
"""The firing threshold, down to which annotations are stored: ranking needs weak evidence."""

RULE = "implies"
LOOK = "looks_like"


def look_place(concept: str) -> str:
    """The place for the photo's similarity to a scene. No concept has a line break in its name."""
    return f"look of\n{concept}"


def semantic_net(knowledge: Knowledge, hierarchy: Hierarchy) -> Net:
    """Its places are those of the hierarchy, then a look place for each."""
    places = (*hierarchy.places, *map(look_place, hierarchy.places))
    known = set(places)
    transitions = [t for t in _transitions(knowledge) if known.issuperset(t.inputs + t.outputs)]
    pairs = [c.concepts for c in knowledge.of(Contradiction) if known.issuperset(c.concepts)]
    return Net(places, [t for t in transitions if t.inputs], pairs, LAMBDA)


def _transitions(knowledge: Knowledge) -> Iterator[Transition]:
    for stated in knowledge.relations(*HIERARCHY):
        yield Transition((stated.subject,), stated.relation, (stated.object,), stated.truth)
    rules = knowledge.of(Rule)
    for rule in rules:
        look = (look_place(rule.output),) if rule.look else ()
        yield Transition((*rule.inputs, *look), RULE, (rule.output,), rule.truth)
    guarded = {rule.output for rule in rules if rule.look}
    for name, concept in knowledge.concepts.items():
        if concept.kind in ("scene", "derived") and concept.looks and name not in guarded:
            yield Transition((look_place(name),), LOOK, (name,), 1.0)
