"""The fuzzy Petri net KRFPN = (P, T, I, O, M, Ω, μ, f, c, α, β, Con, λ).

P and α are `Net.places`, each named after its concept. T is `Net.transitions`, whose fields are
I, β, O and f. Con is `Net.contradictions` and λ is `Net.threshold`. Only the highest token of a
place ever fires, so one array, the marking, stands for M, Ω, μ and c: it has a row for each photo
or region, and holds that token's truth, or 0 for an empty place.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from petrilens.errors import KnowledgeError
from petrilens.vision.sight import Flags, Floats, Indices

MAX_BRANCHES = 2_000_000
"""Recognition trees are finite, but in a net that is dense with cycles they are astronomic."""


@dataclass(frozen=True)
class Transition:
    """When all `inputs` hold a token, each output gets the least of them times `truth`."""

    inputs: tuple[str, ...]
    relation: str
    outputs: tuple[str, ...]
    truth: float


class _Lists:
    """A list of numbers for each owner, packed so that many lists are walked in one step."""

    def __init__(self, lists: Sequence[Sequence[int]]) -> None:
        self.sizes = np.array([len(members) for members in lists], dtype=np.intp)
        self.starts = np.cumsum(self.sizes) - self.sizes
        self.members = np.array([m for members in lists for m in members], dtype=np.intp)

    def walk(self, owners: Indices) -> tuple[Indices, Indices]:
        """For each member of each owner's list: the position in `owners`, and the member."""
        sizes = self.sizes[owners]
        position = np.repeat(np.arange(len(owners)), sizes)
        shift = self.starts[owners] - (np.cumsum(sizes) - sizes)
        return position, self.members[np.arange(len(position)) + shift[position]]


@dataclass(frozen=True, eq=False)
class _Nodes:
    """Nodes of the recognition trees, for root tokens of 1. `parent` is the token that fired."""

    root: Indices
    place: Indices
    token: Floats
    parent: Floats


class Net:
    """A net that fires on many markings at once. Its transitions name only its own places."""

    def __init__(
        self,
        places: Sequence[str],
        transitions: Sequence[Transition],
        contradictions: Sequence[tuple[str, str]] = (),
        threshold: float = 0.0,
    ) -> None:
        self.places = tuple(places)
        self.transitions = tuple(transitions)
        self.contradictions = tuple(contradictions)
        self.threshold = threshold
        self.index: Mapping[str, int] = {place: i for i, place in enumerate(self.places)}
        self._inputs = _Lists([self._numbers(t.inputs) for t in self.transitions])
        self._outputs = _Lists([self._numbers(t.outputs) for t in self.transitions])
        # A truth edited to over 1 would let a token grow for ever around a cycle.
        self._truths = np.array([t.truth for t in self.transitions], dtype=np.float32).clip(0, 1)
        consumers: list[list[int]] = [[] for _ in self.places]
        for number, transition in enumerate(self.transitions):
            for place in self._numbers(transition.inputs):
                consumers[place].append(number)
        self._consumers = _Lists(consumers)
        pairs = [(self.index[a], self.index[b]) for a, b in self.contradictions]
        self._rivals = np.array(pairs + [pair[::-1] for pair in pairs], np.intp).reshape(-1, 2).T

    def _numbers(self, places: Sequence[str]) -> list[int]:
        return [self.index[place] for place in dict.fromkeys(places)]

    def inverse(self) -> Net:
        """The net with every arc turned round."""
        turned = [Transition(t.outputs, t.relation, t.inputs, t.truth) for t in self.transitions]
        return Net(self.places, turned, self.contradictions, self.threshold)

    def only(self, *relations: str) -> Net:
        """The net in which only these relations fire: selective firing."""
        chosen = [t for t in self.transitions if t.relation in relations]
        return Net(self.places, chosen, self.contradictions, self.threshold)

    def fire(self, marking: Floats, blocked: Flags | None = None) -> Floats:
        """(rows, places): each place's truth by its best path. A `blocked` one holds no token."""
        return self._fire(marking, blocked)

    def _fire(
        self,
        marking: Floats,
        blocked: Flags | None,
        causes: Indices | None = None,
        moved: Sequence[int] | None = None,
    ) -> Floats:
        """The truths. `causes` is filled with the transition that gave each place its token.

        Only a token that beats its place's best fires on, so the work follows the tokens. `moved`
        are the only places that have gained a token, in a marking that has fired already.
        """
        truths = np.array(marking, dtype=np.float32, order="C")
        if blocked is not None:
            truths[blocked] = 0
        width, tokens = len(self.places), truths.reshape(-1)
        fresh = np.flatnonzero(tokens > self.threshold)
        if moved is not None:
            fresh = fresh[np.isin(fresh % width, moved)]
        while len(fresh):
            position, transitions = self._consumers.walk(fresh % width)
            rows = (fresh - fresh % width)[position]
            least = self._least_input(tokens, rows, transitions)
            fired = np.where(least > self.threshold, least * self._truths[transitions], 0)
            position, outputs = self._outputs.walk(transitions)
            targets, fired = rows[position] + outputs, fired[position]
            better = fired > tokens[targets]
            if blocked is not None:
                better &= ~blocked[targets // width, outputs]
            targets, fired = targets[better], fired[better]
            np.maximum.at(tokens, targets, fired)
            best = fired == tokens[targets]
            if causes is not None:
                causes[targets[best]] = transitions[position[better][best]]
            fresh = np.unique(targets[best & (fired > self.threshold)])
        return truths

    def _least_input(self, tokens: Floats, rows: Indices, transitions: Indices) -> Floats:
        position, inputs = self._inputs.walk(transitions)
        least = np.full(len(transitions), np.inf, dtype=np.float32)
        np.minimum.at(least, position, tokens[rows[position] + inputs])
        return least

    def fire_consistently(
        self, marking: Floats, blocked: Flags | None = None
    ) -> tuple[Floats, Flags]:
        """The truths and the blocked places, both (rows, places), with no contradiction left.

        Of two contradictory places the weaker is blocked, and all that followed from it goes.
        Equals both stay.
        """
        blocked = np.zeros(marking.shape, dtype=bool) if blocked is None else blocked.copy()
        truths = self.fire(marking, blocked)
        while (losers := self._losers(truths)).any():
            blocked |= losers
            rows = losers.any(axis=1)
            truths[rows] = self.fire(marking[rows], blocked[rows])
        return truths, blocked

    def _losers(self, truths: Floats) -> Flags:
        """The marked places that contradict a stronger place which is not itself beaten."""
        strong, weak = self._rivals
        stronger, weaker = truths[:, strong], truths[:, weak]
        rows, pairs = np.nonzero((stronger > weaker) & (stronger > self.threshold) & (weaker > 0))
        beaten, losers = np.zeros((2, *truths.shape), dtype=bool)
        beaten[rows, weak[pairs]] = True
        stands = ~beaten[rows, strong[pairs]]
        losers[rows[stands], weak[pairs[stands]]] = True
        return np.asarray(losers)

    def tree_sums(self, marking: Floats) -> Floats:
        """(rows, places): Z, the sum of all nodes of the trees that the marked places root.

        Trees grow by the transitions that have one input, and no branch visits a place twice.
        """
        if self.threshold <= 0:
            return np.asarray(marking @ self.tree_matrix(), dtype=np.float32)
        nodes, sums = self._nodes, np.array(marking, dtype=np.float32)
        for row, roots in zip(sums, marking, strict=True):
            tokens = roots[nodes.root]
            enabled = tokens * nodes.parent > self.threshold
            np.add.at(row, nodes.place[enabled], (tokens * nodes.token)[enabled])
        return sums

    def tree_matrix(self) -> sparse.csr_array:
        """The matrix for which Z = marking @ matrix when λ is 0."""
        return self._tree_matrix

    def step_matrix(self) -> sparse.csr_array:
        """The tree matrix for trees that end after one firing, less their roots. Loops fire."""
        roots, places, truths = self._arcs(np.arange(len(self.places)))
        return self._matrix(roots, places, truths)

    def _matrix(self, roots: Indices, places: Indices, tokens: Floats) -> sparse.csr_array:
        return sparse.csr_array((tokens, (roots, places)), shape=(len(self.places),) * 2)

    @cached_property
    def _tree_matrix(self) -> sparse.csr_array:
        below = self._matrix(self._nodes.root, self._nodes.place, self._nodes.token)
        return below + sparse.eye_array(len(self.places), dtype=np.float32, format="csr")

    def _arcs(self, places: Indices) -> tuple[Indices, Indices, Floats]:
        """Where one-input transitions lead from `places`: the position in it, the output and f."""
        source, transitions = self._consumers.walk(places)
        single = self._inputs.sizes[transitions] == 1
        source, transitions = source[single], transitions[single]
        position, outputs = self._outputs.walk(transitions)
        return source[position], outputs, self._truths[transitions[position]]

    @cached_property
    def _nodes(self) -> _Nodes:
        """The nodes of all trees, grown by level. A row of `branches` is the way to one node."""
        branches = np.arange(len(self.places))[:, None]
        tokens = np.ones(len(self.places), dtype=np.float32)
        levels, count = [], 0
        while True:
            count += int(self._consumers.sizes[branches[:, -1]].sum())
            if count > MAX_BRANCHES:
                raise KnowledgeError(
                    f"the recognition trees have over {MAX_BRANCHES:,} branches: "
                    "remove cycles from the knowledge (`petrilens kb check` lists them)"
                )
            source, outputs, truths = self._arcs(branches[:, -1])
            new = (branches[source] != outputs[:, None]).all(axis=1)
            branches = np.column_stack([branches[source[new]], outputs[new]])
            parents = tokens[source[new]]
            tokens = parents * truths[new]
            levels.append((branches[:, 0], branches[:, -1], tokens, parents))
            if not len(branches):
                return _Nodes(*(np.concatenate(column) for column in zip(*levels, strict=True)))
