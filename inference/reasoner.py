"""The whole of inference, from a photo's evidence to its annotations."""

from collections.abc import Collection, Mapping, Sequence
from types import MappingProxyType
from typing import Any

import numpy as np

from petrilens.cypher.spatial import fit_of
from petrilens.cypher.tree import Query, all_of, concepts_in
from petrilens.inference.annotations import read_annotations
from petrilens.inference.explanation import FiredNet
from petrilens.inference.findings import Annotations, Corrections, Examples, Explanation
from petrilens.inference.layout import Layout
from petrilens.inference.marking import InitialMarking
from petrilens.inference.net.conditions import Conditions, Fact, Facts
from petrilens.inference.net.semantics import LAMBDA as LAMBDA
from petrilens.inference.net.semantics import semantic_net
from petrilens.inference.net.strata import Gate, StratifiedNet, nth_token
from petrilens.inference.recognisers.calibration import Calibration
from petrilens.inference.recognisers.ensemble import Recognisers
from petrilens.inference.recognisers.evidence import Evidence
from petrilens.kb.knowledge import Knowledge
from petrilens.vision.sight import Flags, Floats


class Reasoner:
    """The recognisers and the net of one body of knowledge.

    `prompts` holds the embedding of each of the concepts' `looks`. A reasoner does no I/O and never
    changes, so threads can share it and workers can be sent it.
    """

    def __init__(
        self,
        knowledge: Knowledge,
        prompts: Mapping[str, Floats],
        examples: Mapping[str, Examples] = MappingProxyType({}),
        calibration: Calibration | None = None,
    ) -> None:
        self.recognisers = Recognisers(knowledge, prompts, examples, calibration)
        self._hierarchy = self.recognisers.hierarchy
        self._semantics = semantic_net(knowledge, self._hierarchy)

    @property
    def facts(self) -> Collection[Fact]:
        """The filters and phrases in the rules, whose truths each photo must be given."""
        return self._semantics.conditions.facts.keys()

    def annotate(
        self,
        evidence: Sequence[Evidence],
        corrections: Sequence[Corrections] | None = None,
        facts: Sequence[Facts] | None = None,
    ) -> list[Annotations]:
        """Each photo's annotations. The net fires for all the photos at once."""
        if not evidence:
            return []
        nothing: list[Any] = [{}] * len(evidence)
        photos = zip(evidence, corrections or nothing, strict=True)
        markings = [InitialMarking.of(self._hierarchy, *photo) for photo in photos]
        layouts = [Layout(self._hierarchy, marking) for marking in markings]
        starts = list(map(self._start, markings, layouts, facts or nothing, strict=True))
        truths, _ = self._semantics.net.fire_consistently(*map(np.array, zip(*starts, strict=True)))
        concepts = truths[:, : len(self._hierarchy.places)]
        return [
            read_annotations(self._hierarchy, *photo)
            for photo in zip(markings, layouts, concepts, strict=True)
        ]

    def _start(self, marking: InitialMarking, layout: Layout, facts: Facts) -> tuple[Floats, Flags]:
        """The tokens and the blocked places of one photo, both (places of the net,)."""
        net, conditions = self._semantics.net, self._semantics.conditions
        tokens = self._with_conditions(marking.tokens(), net, conditions, layout, facts)
        regions = marking.evidence.regions
        is_classic = regions is not None and regions.setting == "classic"
        tokens[net.index[self._semantics.not_classic]] = not is_classic
        blocked = np.zeros(len(tokens), bool)
        blocked[: 2 * len(self._hierarchy.places)] = marking.blocked()
        return tokens, blocked

    def _with_conditions(
        self,
        first: Floats,
        net: StratifiedNet,
        conditions: Conditions,
        layout: Layout,
        facts: Facts,
    ) -> Floats:
        """A marking: the `first` tokens, then those of facts, relations and further objects."""
        tokens, index = np.zeros(len(net.places), np.float32), self._hierarchy.index
        tokens[: len(first)] = first
        for fact, place in conditions.facts.items():
            tokens[net.index[place]] = facts.get(fact, 0)
        for concept, weight in net.counted:
            further = layout.further_tokens(index[concept])[weight - 2 :]
            tokens[net.index[nth_token(concept, weight)]] = further[0] if further else 0
        names = [name for one in conditions.relations for name in (one.subject, one.object)]
        if names := list(dict.fromkeys(names)):
            located = layout.locate(np.array([index[name] for name in names], np.intp))
            extents = {n: e.hundredths() for n, (_, e) in zip(names, located, strict=True) if e}
            for one, place in conditions.relations.items():
                fit = fit_of(one.word, extents.get(one.subject), extents.get(one.object))
                tokens[net.index[place]] = fit
        return tokens

    def explain(
        self,
        evidence: Evidence,
        corrections: Corrections,
        parts: Sequence[Query],
        facts: Facts = MappingProxyType({}),
        truths: Mapping[str, float] | None = None,
    ) -> Explanation:
        """The firings behind a query of these `parts` in one photo, and what held it back.

        `truths` take the place of those that the concepts get by firing.
        """
        marking = InitialMarking.of(self._hierarchy, evidence, corrections)
        layout, semantics = Layout(self._hierarchy, marking), self._semantics
        tokens, blocked = self._start(marking, layout, facts)
        (fired,), (blocked,) = semantics.net.fire_consistently(tokens[None], blocked[None])
        why = FiredNet(semantics.net, semantics.conditions, marking, tokens, fired, blocked)

        query, conditions = all_of(parts), Conditions()
        whole, *arcs = map(conditions.arc, (query, *parts))
        names = list(dict.fromkeys(concepts_in(query)))
        ends = [Gate((arc,), "is", conditions.new_place("")) for arc in (whole, *arcs)]
        gates, titles = [*conditions.gates, *ends], conditions.titles
        net = StratifiedNet([*names, *titles], (), gates, threshold=LAMBDA, exact=titles)
        own = [why.truth(name) if truths is None else truths.get(name, 0) for name in names]
        start = self._with_conditions(np.array(own, np.float32), net, conditions, layout, facts)
        never = np.zeros(len(start), bool)
        asked = FiredNet(net, conditions, marking, start, net.fire(start[None])[0], never, why)
        return asked.explain(query, whole, arcs)

    def region_truths(
        self,
        evidence: Evidence,
        classes: Sequence[str],
        corrections: Corrections = MappingProxyType({}),
    ) -> Floats:
        """(regions, classes): each class's share of each region's Z, its kinds included."""
        blocked = InitialMarking.of(self._hierarchy, evidence, corrections).blocked()
        shares = evidence.tokens.shares * ~blocked[: len(self._hierarchy.places)]
        known = [name in self._hierarchy.index for name in classes]
        truths = np.zeros((len(shares), len(classes)), np.float32)
        truths[:, known] = self._hierarchy.lift(shares, self.recognisers.places(classes))
        return truths
