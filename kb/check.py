"""Finds what is wrong with a body of knowledge, whether a file or an edit in Browser did it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import Literal

import numpy as np
from scipy.sparse import csgraph, csr_array

from petrilens.cypher.tree import denied_in
from petrilens.kb.knowledge import (
    HIERARCHY,
    OPPOSITES,
    Concept,
    Contradiction,
    Item,
    Key,
    Knowledge,
    Relation,
    Rule,
    Value,
)
from petrilens.kb.names import named_concepts, normalise

MAX_LEVELS = 50
"""Steps from a concept to the top of the hierarchy. WordNet needs fewer than 20."""
_MAX_LISTED = 6


@dataclass(frozen=True)
class Problem:
    """One fault. `message` gives its cause and fix, and `keys` the items that make it."""

    kind: Literal["dangling", "truth", "cycle", "depth", "contradiction", "ambiguous"]
    message: str
    keys: tuple[Key, ...] = ()

    def __str__(self) -> str:
        return self.message


def check(knowledge: Knowledge) -> list[Problem]:
    """All problems: dangling names, bad truths, cycles, contradictions and ambiguous words."""
    return [
        *_dangling(knowledge),
        *_truths(knowledge),
        *(cycle for name in HIERARCHY for cycle in _cycles(knowledge.relations(name))),
        *_self_denials(knowledge),
        *_long_chains(knowledge),
        *_opposite_properties(knowledge),
        *_contradictory_kinds(knowledge),
        *_contradictory_rules(knowledge),
        *_ambiguous_words(knowledge),
    ]


def _listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MAX_LISTED} more" if len(names) > _MAX_LISTED else ""
    return ", ".join(map(repr, names[:_MAX_LISTED])) + more


def _sentence(item: Item) -> str:
    """An item in words, for a message."""
    if isinstance(item, Relation):
        return f"{item.subject!r} {item.relation} {item.object!r}"
    if isinstance(item, Rule):
        return f"the rule for {item.output!r} from {_listed(item.spelt_inputs()) or 'its look'}"
    return f"the contradiction of {_listed(named_concepts(item))}"


def _dangling(knowledge: Knowledge) -> Iterator[Problem]:
    values = {value.name for value in knowledge.of(Value)}
    for item in knowledge:
        missing = [name for name in named_concepts(item) if name not in knowledge.concepts]
        if isinstance(item, Relation) and item.relation.startswith("has_"):
            missing += {item.object} - values
        if missing:
            message = f"{_sentence(item)} names the unknown {_listed(missing)}; add it or drop this"
            yield Problem("dangling", message, (item.key,))
        elif isinstance(item, Rule) and item.look and not knowledge.concepts[item.output].looks:
            message = f"{_sentence(item)} needs a look; give {item.output!r} some `looks`"
            yield Problem("dangling", message, (item.key, knowledge.concepts[item.output].key))


def _truths(knowledge: Knowledge) -> Iterator[Problem]:
    for item in knowledge:
        if isinstance(item, Relation | Rule) and not 0 <= item.truth <= 1:
            message = f"{_sentence(item)} has the truth {item.truth}; give it one from 0 to 1"
            yield Problem("truth", message, (item.key,))


class _Arcs:
    """Statements as a sparse graph, with an arc from each object down to its subject."""

    def __init__(self, statements: Sequence[Relation], others: Iterable[str] = ()) -> None:
        self.names = sorted({*others, *(n for s in statements for n in (s.subject, s.object))})
        self.index = {name: number for number, name in enumerate(self.names)}
        self.statements = {(self.index[s.object], self.index[s.subject]): s for s in statements}
        ends = np.array(list(self.statements), dtype=np.int32).reshape(-1, 2)
        self.matrix = csr_array((np.ones(len(ends)), tuple(ends.T)), (len(self.names),) * 2)

    def path_up(self, node: int, parents: Sequence[int]) -> Iterator[Key]:
        """Yield the keys of the statements from a node up to the root of a search tree."""
        while parents[node] >= 0:
            yield self.statements[parents[node], node].key
            node = parents[node]


def _cycles(statements: Sequence[Relation]) -> Iterator[Problem]:
    arcs = _Arcs(statements)
    _, component = csgraph.connected_components(arcs.matrix, connection="strong")
    loops = defaultdict(list)
    for (upper, lower), statement in arcs.statements.items():
        if component[upper] == component[lower]:
            loops[component[upper]].append(statement)
    for loop in loops.values():
        names = _listed(sorted({statement.subject for statement in loop}))
        message = f"{loop[0].relation} runs in a cycle through {names}; drop one of its statements"
        yield Problem("cycle", message, tuple(statement.key for statement in loop))


def _self_denials(knowledge: Knowledge) -> Iterator[Problem]:
    """Yield each rule that needs the absence of something which its own output leads to."""
    rules = knowledge.of(Rule)
    leads: dict[str, dict[str, Key]] = defaultdict(dict)
    for statement in knowledge.relations(*HIERARCHY):
        leads[statement.subject][statement.object] = statement.key
    for rule in rules:
        for name in rule.concepts:
            leads[name][rule.output] = rule.key
    for rule in rules:
        denied = {name for one in rule.conditions for name in denied_in(one)}
        paths: dict[str, tuple[str, ...]] = {rule.output: (rule.output,)}
        waiting = [rule.output] if denied else []
        for name in waiting:
            if name in denied:
                cycle = " → ".join(map(repr, paths[name]))
                message = (
                    f"{rule.output!r} would deny itself: {cycle}, whose absence it needs; "
                    "break that cycle"
                )
                keys = (leads[a][b] for a, b in pairwise(paths[name]))
                yield Problem("cycle", message, (rule.key, *keys))
                break
            for further in sorted(leads[name].keys() - paths.keys()):
                paths[further] = (*paths[name], further)
                waiting.append(further)


def _long_chains(knowledge: Knowledge) -> Iterator[Problem]:
    """Yield the first concept that lies over `MAX_LEVELS` deep, if any does.

    Paths and recognition trees grow with the square of a chain's length.
    """
    parents = defaultdict(list)
    for statement in knowledge.relations(*HIERARCHY):
        parents[statement.subject].append(statement.object)
    try:
        order = list(TopologicalSorter(parents).static_order())
    except CycleError:
        return
    levels: dict[str, int] = {}
    for name in order:
        levels[name] = max((levels[parent] + 1 for parent in parents[name]), default=0)
        if levels[name] > MAX_LEVELS:
            message = f"{name!r} lies over {MAX_LEVELS} levels down the hierarchy; flatten it"
            yield Problem("depth", message, (Concept(name).key,))
            return


def _opposite_properties(knowledge: Knowledge) -> Iterator[Problem]:
    for yes, no in OPPOSITES:
        denials = {(s.subject, s.object): s for s in knowledge.relations(no) if s.truth > 0}
        for statement in knowledge.relations(yes):
            denial = denials.get((statement.subject, statement.object))
            if denial and statement.truth > 0:
                message = f"{_sentence(statement)}, but also {no} {denial.object!r}; keep one"
                yield Problem("contradiction", message, (statement.key, denial.key))


def _contradictory_kinds(knowledge: Knowledge) -> Iterator[Problem]:
    """Yield each contradiction of which some concept is surely both sides.

    Such a concept can hold for no photo.
    """
    pairs = knowledge.of(Contradiction)
    sure = [statement for statement in knowledge.relations("is_a") if statement.truth >= 1]
    arcs = _Arcs(sure, (name for pair in pairs for name in pair.concepts))
    for pair in pairs:
        (below_a, parents_a), (below_b, parents_b) = (
            csgraph.breadth_first_order(arcs.matrix, arcs.index[name]) for name in pair.concepts
        )
        both = below_a[np.isin(below_a, below_b)]
        if len(both):
            a, b = pair.concepts
            names = _listed([arcs.names[node] for node in both])
            paths = (*arcs.path_up(both[0], parents_a), *arcs.path_up(both[0], parents_b))
            message = f"{a!r} contradicts {b!r}, yet {names} would be both; drop it or an is_a"
            yield Problem("contradiction", message, (pair.key, *paths))


def _contradictory_rules(knowledge: Knowledge) -> Iterator[Problem]:
    rivals = defaultdict(set)
    for pair in knowledge.of(Contradiction):
        rivals[pair.concepts[0]].add(pair.concepts[1])
    for rule in knowledge.of(Rule):
        names = {*rule.inputs, rule.output}
        for a in sorted(names):
            for b in sorted(rivals[a] & names):
                message = f"{_sentence(rule)} joins {a!r} and {b!r}, which contradict; drop one"
                yield Problem("contradiction", message, (rule.key, Contradiction((a, b)).key))


def _ambiguous_words(knowledge: Knowledge) -> Iterator[Problem]:
    meanings: dict[str, dict[Key, str]] = defaultdict(dict)
    kinds = {(normalise(arc.subject), arc.object) for arc in knowledge.relations("is_a")}
    for concept in knowledge.concepts.values():
        # An instance may share a word, and a kind may be named by a synonym of its parent.
        synonyms = () if concept.kind == "instance" else concept.synonyms
        own = (word for word in synonyms if (normalise(word), concept.name) not in kinds)
        for word in (concept.name, *own):
            meanings[normalise(word)][concept.key] = concept.name
    for word, concepts in meanings.items():
        if len(concepts) > 1:
            names = _listed(list(concepts.values()))
            message = f"the word {word!r} would mean each of {names}; keep it for one of them"
            yield Problem("ambiguous", message, tuple(concepts))
