"""The whole of inference, from a photo's evidence to its annotations."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType

import numpy as np

from petrilens.inference.annotations import read_annotations
from petrilens.inference.explanation import FiredNet
from petrilens.inference.findings import Annotations, Corrections, Examples, Explanation
from petrilens.inference.marking import InitialMarking
from petrilens.inference.net.semantics import LAMBDA as LAMBDA
from petrilens.inference.net.semantics import semantic_net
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
        self._net = semantic_net(knowledge, self._hierarchy)

    def annotate(
        self, evidence: Sequence[Evidence], corrections: Sequence[Corrections] | None = None
    ) -> list[Annotations]:
        """Each photo's annotations. The net fires for all the photos at once."""
        if not evidence:
            return []
        photos = zip(evidence, corrections or [{}] * len(evidence), strict=True)
        markings = [InitialMarking.of(self._hierarchy, *photo) for photo in photos]
        truths, _ = self._fire(markings)
        concepts = truths[:, : len(self._hierarchy.places)]
        return [
            read_annotations(self._hierarchy, marking, row)
            for marking, row in zip(markings, concepts, strict=True)
        ]

    def _fire(self, markings: Sequence[InitialMarking]) -> tuple[Floats, Flags]:
        tokens = np.array([marking.tokens() for marking in markings])
        blocked = np.array([marking.blocked() for marking in markings])
        return self._net.fire_consistently(tokens, blocked)

    def explain(self, evidence: Evidence, corrections: Corrections, concept: str) -> Explanation:
        """The firings that give a concept its truth in one photo, and what held it back."""
        if concept not in self._hierarchy.index:
            return Explanation(concept, 0.0, (), (f"{concept} is a property, not a thing to see",))
        marking = InitialMarking.of(self._hierarchy, evidence, corrections)
        (truths,), (blocked,) = self._fire([marking])
        return FiredNet(self._net, marking, truths, blocked).explain(concept)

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
