"""The net that carries tokens from image classes up to generalizations and scenes."""

from collections.abc import Iterator
from dataclasses import dataclass

from petrilens.inference.net.conditions import Conditions
from petrilens.inference.net.petri import Transition
from petrilens.inference.net.strata import Arc, Gate, StratifiedNet
from petrilens.inference.ontology.hierarchy import Hierarchy
from petrilens.kb.knowledge import BUILT_IN, HIERARCHY, Contradiction, Knowledge, Rule

LAMBDA = 0.03
"""The firing threshold, down to which annotations are stored: ranking needs weak evidence."""

RULE = "implies"
LOOK = "looks_like"
NOT_CLASSIC = "the default setting"


def look_place(concept: str) -> str:
    """The place for the photo's similarity to a scene. No concept has a line break in its name."""
    return f"look of\n{concept}"


@dataclass(frozen=True, eq=False)
class SemanticNet:
    """A net whose places are those of the hierarchy, a look place for each, and its `conditions`'.

    A token on the place `not_classic` lets the built-in gates fire.
    """

    net: StratifiedNet
    conditions: Conditions
    not_classic: str


def semantic_net(knowledge: Knowledge, hierarchy: Hierarchy) -> SemanticNet:
    """The net of some knowledge, less any transition that names what no photo can have."""
    places = (*hierarchy.places, *map(look_place, hierarchy.places))
    known, conditions = set(places), Conditions()
    not_classic = conditions.new_place(NOT_CLASSIC)
    gates = [
        _gate(rule, conditions, not_classic)
        for rule in knowledge.of(Rule)
        if rule.conditions and known.issuperset((*rule.concepts, rule.output))
    ]
    transitions = [t for t in _transitions(knowledge) if known.issuperset(t.inputs + t.outputs)]
    net = StratifiedNet(
        [*places, *conditions.titles],
        [transition for transition in transitions if transition.inputs],
        [*conditions.gates, *gates],
        [c.concepts for c in knowledge.of(Contradiction) if known.issuperset(c.concepts)],
        LAMBDA,
        conditions.titles,
    )
    return SemanticNet(net, conditions, not_classic)


def _gate(rule: Rule, conditions: Conditions, not_classic: str) -> Gate:
    """A rule that counts, denies or relates. The paper's net has no such built-in rule."""
    places = [*rule.inputs, *[look_place(rule.output)] * rule.look]
    places += [not_classic] * (rule.origin == BUILT_IN)
    arcs = (*map(conditions.arc, rule.conditions), *map(Arc, places))
    return Gate(arcs, RULE, rule.output, rule.truth)


def _transitions(knowledge: Knowledge) -> Iterator[Transition]:
    for stated in knowledge.relations(*HIERARCHY):
        yield Transition((stated.subject,), stated.relation, (stated.object,), stated.truth)
    rules = knowledge.of(Rule)
    for rule in rules:
        look = (look_place(rule.output),) if rule.look else ()
        if not rule.conditions:
            yield Transition((*rule.inputs, *look), RULE, (rule.output,), rule.truth)
    guarded = {rule.output for rule in rules if rule.look}
    for name, concept in knowledge.concepts.items():
        if concept.kind in ("scene", "derived") and concept.looks and name not in guarded:
            yield Transition((look_place(name),), LOOK, (name,), 1.0)
