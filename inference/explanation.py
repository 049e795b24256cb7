"""Why a concept has its truth in a photo, and why it has no more."""

from collections.abc import Iterator
from dataclasses import dataclass

from petrilens.inference.findings import Box, Explanation, Step
from petrilens.inference.marking import InitialMarking
from petrilens.inference.net.petri import Net, Transition
from petrilens.inference.net.semantics import LAMBDA
from petrilens.inference.recognisers.tokens import TINY
from petrilens.vision.sight import Flags, Floats

SHOWN_FROM = 0.5
MOST_WAYS = 4
DETECTED = "detected_as"


@dataclass(frozen=True, eq=False)
class FiredNet:
    """One photo's net after firing. `blocked` includes the losers of contradictions."""

    net: Net
    marking: InitialMarking
    truths: Floats
    blocked: Flags

    def truth(self, place: str) -> float:
        return float(self.truths[self.net.index[place]])

    def explain(self, concept: str) -> Explanation:
        truth = self.truth(concept)
        missing = tuple(self._held_back(concept)) if truth < SHOWN_FROM else ()
        if truth <= LAMBDA:
            return Explanation(concept, 0.0, (), missing)
        return Explanation(concept, truth, tuple(self._steps(concept)), missing)

    def _steps(self, concept: str) -> Iterator[Step]:
        path = self.net.trace(self.marking.tokens(), concept, self.blocked)
        outputs = {transition.outputs[0] for transition in path}
        needed = dict.fromkeys([*(place for t in path for place in t.inputs), concept])
        yield from (self._entry(place) for place in needed if place not in outputs)
        for t in path:
            (output,), tokens = t.outputs, tuple(map(self.truth, t.inputs))
            inputs = tuple(map(_shown, t.inputs))
            yield Step(inputs, t.relation, output, self.truth(output), tokens, t.truth)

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
        if (token := float(self.marking.tokens()[self.net.index[concept]])) > 0:
            yield f"neither a region nor the whole photo looks enough like {concept} ({token:.2f})"
        ways = [t for t in self.net.transitions if t.outputs == (concept,)]
        ways.sort(key=lambda t: (t.truth < SHOWN_FROM, -sum(map(self.truth, t.inputs)) * t.truth))
        yield from map(self._why_weak, ways[:MOST_WAYS])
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

    def _why_weak(self, transition: Transition) -> str:
        inputs = " + ".join(f"{_shown(p)} ({self.truth(p):.2f})" for p in transition.inputs)
        weak = [_shown(place) for place in transition.inputs if self.truth(place) < SHOWN_FROM]
        lack = f"lacks {' and '.join(weak)}" if weak else f"passes on only {transition.truth:.2f}"
        return f"{inputs} {transition.relation} {transition.outputs[0]}: {lack}"


def _shown(place: str) -> str:
    return place.replace("\n", " ")
