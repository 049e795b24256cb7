"""From a query's tree to gates: the same truths as its Cypher gives, by firing."""

from collections.abc import Mapping
from dataclasses import dataclass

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
)
from petrilens.inference.net.strata import Arc, Gate, product
from petrilens.inference.net.support import NEUTRAL, phrase_odds, sentence_truths
from petrilens.vision.sight import Floats

type Fact = Filtered | Phrase
"""A term that the photo's file or its whole appearance decides, and no firing."""

type Facts = Mapping[Fact, float]


@dataclass(frozen=True)
class _Support:
    """The conjunction of a sentence's arcs: its phrase, the neutral one, and its concepts."""

    text: str
    __name__ = "support"

    def __call__(self, tokens: Floats) -> Floats:
        return sentence_truths(phrase_odds(self.text, tokens[0], tokens[1]), tokens[2:])


class Conditions:
    """The places and gates that some queries need.

    The initial marking fills the places in `facts`, and puts on each of `relations` how well the
    two concepts' extents fit. `titles` has every place of its own, with the text to show for it.
    """

    def __init__(self) -> None:
        self.gates: list[Gate] = []
        self.titles: dict[str, str] = {}
        self.facts: dict[Fact, str] = {}
        self.relations: dict[Placed, str] = {}
        self._places: dict[Query, str] = {}

    def arc(self, query: Query) -> Arc:
        """The arc that passes on a query's truth."""
        match query:
            case Has(concept):
                return Arc(concept)
            case AtLeast(concept, count):
                return Arc(concept, count)
            case Not(operand):
                inner = self.arc(operand)
                return Arc(inner.place, inner.weight, not inner.inhibits)
        if query not in self._places:
            self._places[query] = self.new_place(spell(query))
            self._fill(self._places[query], query)
        return Arc(self._places[query])

    def new_place(self, title: str) -> str:
        """A place that is no concept's, since its name has a line break."""
        place = f"{len(self.titles)}\n{title}"
        self.titles[place] = title
        return place

    def _fill(self, place: str, query: Query) -> None:
        match query:
            case Filtered() | Phrase():
                self.facts[query] = place
            case And(operands):
                self.gates.append(Gate(tuple(map(self.arc, operands)), "and", place, 1, product))
            case Or(operands):
                self.gates += [Gate((self.arc(operand),), "or", place) for operand in operands]
            case Placed(subject, word, object_):
                self.relations[query] = fit = self.new_place(f"position: {word}")
                arcs = (Arc(subject), Arc(object_), Arc(fit))
                self.gates.append(Gate(arcs, "placed", place, 1, product))
            case Sentence(phrase, concepts):
                looks = (self.arc(Phrase(phrase)), self.arc(Phrase(NEUTRAL)), *map(Arc, concepts))
                self.gates.append(Gate(looks, "supports", place, 1, _Support(phrase)))
            case _:
                raise TypeError(f"{query!r} is what a filter made, and no rule holds that")
