"""A net that counts and denies: arcs with weights, and inhibitor arcs that fire in strata.

A place with several tokens is unfolded. Its best token stays on the place, and its n-th best lies
on a place of its own, so the marking is still one array.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter
from typing import override

import numpy as np
from scipy.sparse import csgraph, csr_array

from petrilens.inference.net.petri import Net, Transition
from petrilens.vision.sight import Flags, Floats, Indices

type Conjunction = Callable[[Floats], Floats]
"""Takes the (arcs, rows) tokens that arcs pass on, and gives the (rows,) token that they make."""


def least(tokens: Floats) -> Floats:
    """The paper's conjunction."""
    return np.asarray(tokens.min(axis=0))


def product(tokens: Floats) -> Floats:
    """The conjunction of queries."""
    return np.asarray(tokens.prod(axis=0))


def nth_token(place: str, weight: int) -> str:
    """The place for the `weight`-th best token of another. No concept's name has a line break."""
    return f"token {weight} of\n{place}"


@dataclass(frozen=True)
class Arc:
    """It passes on the `weight`-th best token of a place, or if it `inhibits`, 1 less that."""

    place: str
    weight: int = 1
    inhibits: bool = False


@dataclass(frozen=True)
class Gate:
    """A transition beyond the paper's. Its output gets the conjunction of its arcs × `truth`."""

    arcs: tuple[Arc, ...]
    relation: str
    output: str
    truth: float = 1.0
    conjunction: Conjunction = least


class StratifiedNet(Net):
    """A net with gates. One that is inhibited waits until its inhibitors can gain no token.

    The threshold does not apply to the `exact` places. A gate that would deny itself never fires.
    """

    def __init__(
        self,
        places: Sequence[str],
        transitions: Sequence[Transition],
        gates: Sequence[Gate] = (),
        contradictions: Sequence[tuple[str, str]] = (),
        threshold: float = 0.0,
        exact: Collection[str] = (),
    ) -> None:
        counted = ((arc.place, arc.weight) for gate in gates for arc in gate.arcs if arc.weight > 1)
        self.counted: Sequence[tuple[str, int]] = tuple(dict.fromkeys(counted))
        unfolded = [nth_token(*one) for one in self.counted]
        super().__init__([*places, *unfolded], transitions, contradictions, threshold)
        self.exact = frozenset(exact)
        self.gates = tuple(gates)
        self._strata = self._stratified()
        self._consumed = {place for transition in transitions for place in transition.inputs}

    def passed(self, arc: Arc, truths: Floats) -> Floats:
        """(rows,): the token that an arc passes on, given the (rows, places) truths."""
        token = truths[:, self.index[arc.place]]
        if arc.place not in self.exact:
            token = token * (token > self.threshold)
        if arc.weight > 1:
            token = np.minimum(token, truths[:, self.index[nth_token(arc.place, arc.weight)]])
        return 1 - token if arc.inhibits else token

    def token(self, gate: Gate, truths: Floats) -> Floats:
        """(rows,): the token that a gate gives its output."""
        tokens = np.array([self.passed(arc, truths) for arc in gate.arcs])
        return gate.conjunction(tokens) * np.float32(min(max(gate.truth, 0), 1))

    @override
    def fire(self, marking: Floats, blocked: Flags | None = None) -> Floats:
        return self._fire_gates(marking, blocked)

    def causes(self, marking: Floats, blocked: Flags) -> dict[str, Transition | Gate]:
        """For one marking, what gave each place its token, unless that is the initial one."""
        numbers = np.full(len(self.places), -1, np.intp)
        self._fire_gates(marking[None], blocked[None], numbers)
        firings: Sequence[Transition | Gate] = (*self.transitions, *self.gates)
        pairs = zip(self.places, numbers.tolist(), strict=True)
        return {place: firings[number] for place, number in pairs if number >= 0}

    def _fire_gates(
        self, marking: Floats, blocked: Flags | None, causes: Indices | None = None
    ) -> Floats:
        truths = self._fire(marking, blocked, causes)
        for numbers, is_cyclic in self._strata:
            while True:
                outputs = [self._fire_gate(one, truths, blocked, causes) for one in numbers]
                if self._consumed.intersection(outputs):
                    moved = [self.index[output] for output in outputs if output is not None]
                    truths = self._fire(truths, blocked, causes, moved)
                if not is_cyclic or all(output is None for output in outputs):
                    break
        return truths

    def _fire_gate(
        self, number: int, truths: Floats, blocked: Flags | None, causes: Indices | None
    ) -> str | None:
        """Fire a gate in place, and return its output if that gained a token."""
        gate = self.gates[number]
        output, token = self.index[gate.output], self.token(gate, truths)
        better = token > truths[:, output]
        if blocked is not None:
            better &= ~blocked[:, output]
        if not better.any():
            return None
        truths[better, output] = token[better]
        if causes is not None:
            causes[output] = len(self.transitions) + number
        return gate.output

    def _stratified(self) -> list[tuple[list[int], bool]]:
        """The gates by stratum, each after all that feed it, and whether they feed each other."""
        if not self.gates:
            return []
        links = [(a, b) for t in self.transitions for a in t.inputs for b in t.outputs]
        links += [(arc.place, gate.output) for gate in self.gates for arc in gate.arcs]
        ends = np.array([(self.index[a], self.index[b]) for a, b in links], np.int32).reshape(-1, 2)
        graph = csr_array((np.ones(len(ends)), tuple(ends.T)), (len(self.places),) * 2)
        component = csgraph.connected_components(graph, connection="strong")[1]
        sorter: TopologicalSorter[int] = TopologicalSorter()
        for before, after in component[ends].tolist():
            sorter.add(after, *([before] if before != after else []))
        strata: dict[int, list[int]] = {}
        cyclic = set()
        for number, gate in enumerate(self.gates):
            own = int(component[self.index[gate.output]])
            looped = [arc for arc in gate.arcs if component[self.index[arc.place]] == own]
            if not any(arc.inhibits for arc in looped):
                strata.setdefault(own, []).append(number)
                cyclic |= {own} if looped else set()
        return [(strata[one], one in cyclic) for one in sorter.static_order() if one in strata]
