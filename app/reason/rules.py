"""The photos for which the user's rules can fire, found by searching for their inputs."""

from collections.abc import Collection
from contextlib import suppress

from petrilens.cypher.tree import Has, all_of, mapped
from petrilens.errors import PetrilensError
from petrilens.inference.reasoner import LAMBDA
from petrilens.kb.knowledge import USER, Rule
from petrilens.kb.store import photos
from petrilens.reason.reasoning import Reasoning
from petrilens.search.query import matching_ids
from petrilens.workspace import Workspace


def reached_by_rules(
    workspace: Workspace, reasoning: Reasoning, concepts: Collection[str]
) -> set[str]:
    """The photos to which a rule of the user's can give one of the concepts."""
    graph, names = workspace.graph, reasoning.reasoner.recognisers.lexicon
    reached: set[str] = set()
    for rule in reasoning.knowledge.of(Rule):
        inputs = [*map(Has, rule.inputs), *rule.conditions]
        if rule.output in concepts and rule.origin == USER and inputs:
            found = None
            with suppress(ValueError, PetrilensError):  # Such as a filter that this library lacks.
                query = mapped(all_of(inputs), lambda term: workspace.parser.applied(term, names))
                # A search multiplies the inputs, of which the rule takes the least.
                found = matching_ids(graph, workspace.folder, query, LAMBDA ** len(inputs))
            reached.update(photos.all_ids(graph) if found is None else found)
    return reached
