"""Why a query has its truth in a photo, and why it has no more."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from petrilens.cypher.language.spelling import spell
from petrilens.cypher.tree import AtLeast, Not, Query, concepts_in, denied_in
from petrilens.inference.findings import Box, Explanation, Step
from petrilens.inference.marking import InitialMarking
from petrilens.inference.net.conditions import Conditions
from petrilens.inference.net.petri import Transition
from petrilens.inference.net.semantics import LAMBDA, NOT_CLASSIC
from petrilens.inference.net.strata import Arc, Gate, StratifiedNet
from petrilens.inference.recognisers.tokens import TINY
from petrilens.vision.sight import Flags, Floats

SHOWN_FROM = 0.5
MOST_WAYS = 4
DETECTED = "detected_as"


@dataclass(frozen=True, eq=False)
class FiredNet:
    """One photo's net, from its `tokens` to its `truths`.

    `blocked` includes the losers of contradictions. The net of a query takes its concepts' truths
    from the one `below` it.
    """

    net: StratifiedNet
    conditions: Conditions
    marking: InitialMarking
    tokens: Floats
    truths: Floats
    blocked: Flags
    below: FiredNet | None = None

    def truth(self, place: str) -> float:
        return float(self.truths[self.net.index[place]])

    def explain(self, query: Query, whole: Arc, parts: Sequence[Arc]) -> Explanation:
        """The explanation of a query, which the arc `whole` passes on."""
        assert self.below
        truth, denied = self._passed(whole), set(denied_in(query))
        wanted = [name for name in dict.fromkeys(concepts_in(query)) if name not in denied]
        weak = [name for name in wanted if truth < SHOWN_FROM and self.truth(name) < SHOWN_FROM]
        missing = tuple(reason for name in weak for reason in self.below._held_back(name))
        steps = tuple(dict.fromkeys(self._arc_steps(whole, set())))
        return Explanation(spell(query), truth, steps, missing, tuple(map(self._passed, parts)))

    def _passed(self, arc: Arc) -> float:
        return float(self.net.passed(arc, self.truths[None])[0])

    @cached_property
    def _causes(self) -> dict[str, Transition | Gate]:
        return self.net.causes(self.tokens, self.blocked)

    def _arc_steps(self, arc: Arc, seen: set[str]) -> Iterator[Step]:
        """Yield the firings behind an arc's token, inputs before outputs."""
        yield from self._place_steps(arc.place, seen)
        token, plain = self._passed(arc), Arc(arc.place)
        if arc != plain:
            relation = "inhibits" if arc.inhibits else "counts"
            yield Step((self._title(plain),), relation, self._title(arc), token, (token,), 1.0)

    def _place_steps(self, place: str, seen: set[str]) -> Iterator[Step]:
        is_own = place in self.conditions.titles
        if self.below and not is_own:
            yield from self.below._place_steps(place, seen)
            return
        if place in seen or (self.truth(place) <= LAMBDA and not is_own):
            return
        seen.add(place)
        gates = (gate for gate in self.net.gates if is_own and gate.output == place)
        if not (cause := self._causes.get(place) or next(gates, None)):
            yield self._fact(place) if is_own else self._entry(place)
            return
        arcs = self._arcs(cause)
        for arc in arcs:
            yield from self._arc_steps(arc, seen)
        yield Step(
            tuple(map(self._title, arcs)),
            cause.relation,
            self._title(Arc(place)),
            self.truth(place),
            tuple(map(self._passed, arcs)),
            cause.truth,
            conjunction=cause.conjunction.__name__ if isinstance(cause, Gate) else "least",
        )

    def _arcs(self, firing: Transition | Gate) -> list[Arc]:
        arcs = firing.arcs if isinstance(firing, Gate) else map(Arc, firing.inputs)
        return [arc for arc in arcs if self.conditions.titles.get(arc.place) != NOT_CLASSIC]

    def _title(self, arc: Arc) -> str:
        title = self.conditions.titles.get(arc.place, _shown(arc.place))
        if arc.weight > 1:
            counted = AtLeast(arc.place, arc.weight)
            return spell(Not(counted) if arc.inhibits else counted)
        is_group = arc.place in self.conditions.titles and (" or " in title or " and " in title)
        return title if not arc.inhibits else f"not ({title})" if is_group else f"not {title}"

    def _fact(self, place: str) -> Step:
        """The step that put a token on the place of a filter, a phrase or a relation."""
        title, token = self.conditions.titles[place], self.truth(place)
        source, relation = "the file", "says"
        if place in self.conditions.relations.values():
            source, relation = "the layout", "fits"
        elif title.startswith('"'):
            source, relation = "whole photo", "has_appearance"
        return Step((source,), relation, title, token, (token,), 1.0)

    def _entry(self, place: str) -> Step:
        """The step that put a token on a place which no transition filled."""
        number, token, evidence = self.net.index[place], self.truth(place), self.marking.evidence
        tokens, classic = (
            evidence.tokens,
            evidence.regions and evidence.regions.setting == "classic",
        )
        source, region, box = "whole photo", None, None
        relation = "has_descriptors" if classic else "has_appearance"
        if number in self.marking.stated:
            source, relation = "the file", "has_keyword"
        elif number in self.marking.confirmed:
            source, relation = "the user", "confirmed"
        elif box := self._box_of(number, token):
            source, relation = "object at " + ", ".join(f"{edge:.2f}" for edge in box), DETECTED
        elif number < len(tokens.photo) and tokens.photo[number] < token:
            region = int(tokens.regions[:, number].argmax())
            source = f"region {region}"
        else:
            relation = evidence.relations.get(number, relation)
        return Step((source,), relation, _shown(place), token, (token,), 1.0, region, box)

    def _box_of(self, place: int, token: float) -> Box | None:
        """The box of the object that gave a place its token, if one did."""
        objects = self.marking.evidence.objects
        return next((o.box for o in objects if o.place == place and o.truth > token - TINY), None)

    def _held_back(self, concept: str) -> Iterator[str]:
        if self.blocked[self.net.index[concept]]:
            yield self._why_blocked(concept)
            return
        if self.net.index[concept] in self.marking.evidence.stated:
            yield f"a keyword says {concept}, but neither its parents nor the picture agree"
        if (token := float(self.tokens[self.net.index[concept]])) > 0:
            yield f"neither a region nor the whole photo looks enough like {concept} ({token:.2f})"
        ways: list[Transition | Gate] = [t for t in self.net.transitions if t.outputs == (concept,)]
        ways += [gate for gate in self.net.gates if gate.output == concept]
        ways.sort(
            key=lambda t: (t.truth < SHOWN_FROM, -sum(map(self._passed, self._arcs(t))) * t.truth)
        )
        yield from (self._why_weak(way, concept) for way in ways[:MOST_WAYS])
        if not ways and not token:
            yield f"nothing recognises {concept} in this photo's setting, and nothing leads to it"

    def _why_blocked(self, concept: str) -> str:
        number = self.net.index[concept]
        if number in self.marking.rejected:
            return f"you rejected {concept}, or something that it is a kind of, for this photo"
        if number in self.marking.vetoed:
            return f"this photo is very like one for which you rejected {concept}"
        pairs = [pair for pair in self.net.contradictions if concept in pair]
        winner = max((name for pair in pairs for name in pair if name != concept), key=self.truth)
        return f"{concept} contradicts {winner}, which is stronger ({self.truth(winner):.2f})"

    def _why_weak(self, firing: Transition | Gate, output: str) -> str:
        tokens = {self._title(arc): self._passed(arc) for arc in self._arcs(firing)}
        inputs = " + ".join(f"{title} ({token:.2f})" for title, token in tokens.items())
        weak = [title for title, token in tokens.items() if token < SHOWN_FROM]
        lack = f"lacks {' and '.join(weak)}" if weak else f"passes on only {firing.truth:.2f}"
        return f"{inputs} {firing.relation} {output}: {lack}"


def _shown(place: str) -> str:
    return place.replace("\n", " ")
