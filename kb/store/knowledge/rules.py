"""A rule as transitions in the graph, and back.

A concept reaches a transition by an arc INPUT or INHIBITS, whose `weight` counts objects. Any other
part of a query is a Place: one that holds a filter or a phrase, or one that transitions fill.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import count
from typing import Any

from petrilens.cypher import spatial
from petrilens.cypher.language.parser import MAX_NESTING
from petrilens.cypher.language.spelling import spell
from petrilens.cypher.tree import (
    And,
    AtLeast,
    Filtered,
    Has,
    Not,
    Or,
    Phrase,
    Placed,
    Query,
    Sentence,
    all_of,
    any_of,
    at_least,
    negation,
)
from petrilens.kb.knowledge import USER, Rule
from petrilens.kb.store.transactions import Transaction, run, run_rows

type Properties = Mapping[str, Any]

_MAX_DEPTH = 2 * MAX_NESTING + 4
_MAX_ARCS = 2000
"""Places that are joined by hand may form a cycle, or share their inputs without end."""


def create_rules(tx: Transaction, rules: Sequence[Rule]) -> None:
    """Write the transitions of rules whose concepts are in the graph."""
    if rules:
        run_rows(tx, "knowledge/create_rules", [vars(_Writer(rule)) for rule in rules])


class _Writer:
    """One rule's `nodes` and `arcs`. An arc's end is a concept's name or the number of a node."""

    def __init__(self, rule: Rule) -> None:
        self.nodes: list[Properties] = []
        self.arcs: list[Properties] = []
        own = {"truth": float(rule.truth), "look": rule.look, "origin": rule.origin}
        operands = [*map(Has, rule.inputs), *rule.conditions]
        if len(operands) == 1 and not rule.look:
            self._fill(rule.output, operands[0], own)
        else:
            self._transition(rule.output, operands, own)

    def _node(self, label: str, properties: Properties) -> int:
        self.nodes.append({"label": label, "properties": properties})
        return len(self.nodes) - 1

    def _arc(self, kind: str, start: str | int, end: str | int, **properties: object) -> None:
        self.arcs.append({"type": kind, "start": start, "end": end, "properties": properties})

    def _fill(self, output: str | int, query: Query, own: Properties) -> None:
        """Add the transition that gives `output` the truth of a query."""
        match query:
            case And(operands):
                self._transition(output, operands, {**own, "product": True})
            case Placed(subject, word, object_):
                self._transition(output, [Has(subject), Has(object_)], {**own, "relation": word})
            case Sentence(phrase, concepts):
                self._transition(output, list(map(Has, concepts)), {**own, "sentence": phrase})
            case _:
                self._transition(output, [query], own)

    def _transition(self, output: str | int, operands: Sequence[Query], own: Properties) -> None:
        starts = [one.operand if isinstance(one, Not) else one for one in operands]
        names = [one.concept for one in starts if isinstance(one, Has | AtLeast)]
        transition = self._node("Transition", {**own, "inputs": names})
        self._arc("OUTPUT", transition, output)
        for order, (operand, start) in enumerate(zip(operands, starts, strict=True)):
            self._arc(
                "INPUT" if operand is start else "INHIBITS",
                start.concept if isinstance(start, Has | AtLeast) else self._place(start),
                transition,
                weight=start.count if isinstance(start, AtLeast) else None,
                order=order if {"product", "relation", "sentence"}.intersection(own) else None,
            )

    def _place(self, query: Query) -> int:
        match query:
            case Filtered(key, value):
                return self._node("Place", {"title": spell(query), "filter": key, "value": value})
            case Phrase(phrase):
                return self._node("Place", {"title": spell(query), "phrase": phrase})
        place = self._node("Place", {"title": spell(query)})
        for order, one in enumerate(query.operands if isinstance(query, Or) else [query]):
            self._fill(place, one, {"order": order})
        return place


class _BrokenRuleError(Exception):
    """A part of a rule was deleted, or edited into something that has no meaning."""


def read_rules(tx: Transaction, concepts: Collection[str]) -> Iterator[tuple[str, Rule | None]]:
    """Each rule under the element id of its OUTPUT arc. None is a broken rule."""
    rows = run(tx, "knowledge/rules")
    fillers: dict[str, list[Any]] = {}
    for row in sorted(rows, key=lambda row: _order(row["transition"])):
        if row["output"] is None:
            fillers.setdefault(row["place"], []).append(row)
    for row in rows:
        node = row["transition"]
        if row["output"] is None:
            continue
        try:
            operands = _Reader(fillers, concepts).operands(row, 0)
        except _BrokenRuleError:
            yield row["element"], None
            continue
        truth, look = node.get("truth"), node.get("look") is True
        truth = float(truth) if isinstance(truth, int | float) else 1.0
        origin = str(node.get("origin") or USER)
        if operands or look:
            yield row["element"], Rule((), row["output"], truth, look, origin, tuple(operands))


class _Reader:
    """Reads one rule. `fillers` holds the transitions that lead to each Place."""

    def __init__(self, fillers: Mapping[str, Sequence[Any]], concepts: Collection[str]) -> None:
        self._fillers, self._concepts = fillers, concepts
        self._arcs = count()

    def operands(self, row: Any, depth: int) -> list[Query]:
        """The queries of which a transition passes on the least."""
        node, arcs = row["transition"], sorted(row["arcs"], key=lambda arc: _order(arc["arc"]))
        if depth > _MAX_DEPTH or self._lost_an_input(node, arcs):
            raise _BrokenRuleError
        operands = [self._operand(arc, depth) for arc in arcs]
        names = [one.concept for one in operands if isinstance(one, Has)]
        if "relation" in node:
            if node["relation"] not in spatial.WORDS or not len(names) == len(operands) == 2:
                raise _BrokenRuleError
            return [Placed(names[0], node["relation"], names[1])]
        if text := node.get("sentence"):
            return [Sentence(str(text), tuple(names))]
        return [And(tuple(operands))] if node.get("product") is True and operands[1:] else operands

    def _lost_an_input(self, node: Properties, arcs: Sequence[Any]) -> bool:
        """A rule must not get easier to fire because a concept that it needs was deleted."""
        written = node["inputs"] if isinstance(node.get("inputs"), list) else []
        left = sum(arc["concept"] is not None for arc in arcs)
        return left < len(written) and any(name not in self._concepts for name in written)

    def _operand(self, arc: Any, depth: int) -> Query:
        if next(self._arcs) > _MAX_ARCS:
            raise _BrokenRuleError
        weight = arc["arc"].get("weight")
        if arc["concept"] is not None:
            query = at_least(arc["concept"], int(weight) if isinstance(weight, int | float) else 1)
        else:
            query = self._place(arc["place"], arc["properties"], depth)
        return negation(query) if arc["inhibits"] else query

    def _place(self, element: str, node: Properties, depth: int) -> Query:
        if "filter" in node:
            return Filtered(str(node["filter"]), str(node.get("value", "")))
        if "phrase" in node:
            return Phrase(str(node["phrase"]))
        ways = [self.operands(row, depth + 1) for row in self._fillers.get(element, ())]
        if not ways or not all(ways):
            raise _BrokenRuleError
        return any_of(map(all_of, ways))


def _order(properties: Properties) -> float:
    order = properties.get("order")
    return order if isinstance(order, int | float) else float("inf")
