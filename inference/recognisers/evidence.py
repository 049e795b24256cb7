"""The first marking of a photo: what all recognisers and the user put on the net."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from petrilens.inference.findings import Corrections, Examples
from petrilens.inference.net.petri import Flags, Indices
from petrilens.inference.ontology.hierarchy import Hierarchy
from petrilens.inference.recognisers.classic import ClassicRecogniser
from petrilens.inference.recognisers.examples import Teaching
from petrilens.inference.recognisers.tokens import Tokens
from petrilens.inference.recognisers.trained import trained_recognisers
from petrilens.inference.recognisers.zero_shot import Looks
from petrilens.kb.knowledge import Knowledge
from petrilens.vision.sight import Floats, RegionFeatures, unit
from petrilens.vision.siglip.checkpoint import MODEL

_NONE = np.zeros(0, np.intp)


@dataclass(frozen=True, eq=False)
class Evidence:
    """`exemplified` are the places that examples marked; `doubted`, those that they blocked."""

    tokens: Tokens
    confirmed: Indices
    rejected: Indices
    exemplified: Indices
    doubted: Indices

    def marking(self) -> Floats:
        """The highest token of each place of the semantic net."""
        concepts = np.maximum(self.tokens.regions.max(axis=0, initial=0), self.tokens.photo)
        concepts[self.confirmed] = 1
        return np.concatenate([concepts, self.tokens.looks])

    def blocked(self) -> Flags:
        blocked = np.zeros(2 * len(self.tokens.photo), bool)
        blocked[self.doubted] = blocked[self.rejected] = True
        return blocked


class Recognisers:
    """Words, training sets and examples, each of which corrects the one before."""

    def __init__(
        self,
        knowledge: Knowledge,
        hierarchy: Hierarchy,
        phrases: Mapping[str, Floats],
        examples: Mapping[str, Examples],
    ) -> None:
        self._hierarchy = hierarchy
        self.looks = Looks(knowledge, hierarchy, phrases)
        self.trained = trained_recognisers(knowledge, hierarchy)
        self.teaching = Teaching(hierarchy, examples, self.looks.things.vectors)
        self.classic = ClassicRecogniser(knowledge)

    def evidence(self, features: RegionFeatures, corrections: Corrections) -> Evidence:
        exemplified = doubted = _NONE
        if features.setting == "default" and features.model == MODEL:
            tokens = self.looks.tokens(features)
            for training in self.trained:
                training.apply(tokens, features)
            exemplified, doubted = self.teaching.apply(tokens, unit(features.vectors[0]))
        else:
            tokens = self._classic_tokens(features)
        confirmed, rejected, implied = self._users_word(corrections)
        return Evidence(tokens, confirmed, rejected, exemplified, np.setdiff1d(doubted, implied))

    def _classic_tokens(self, features: RegionFeatures) -> Tokens:
        index = self._hierarchy.index
        tokens = Tokens.none(len(features.descriptors), len(index))
        if features.setting == "classic":
            for name, truths in zip(
                self.classic.classes, self.classic.tokens(features).T, strict=True
            ):
                if name in index:
                    tokens.shares[:, index[name]] = tokens.regions[:, index[name]] = truths
        return tokens

    def _users_word(self, corrections: Corrections) -> tuple[Indices, Indices, Indices]:
        """The confirmed places, the rejected ones, and those that a confirmed one is a kind of.

        A photo with no dog has no poodle either, unless the user says that it has.
        """
        hierarchy = self._hierarchy
        said = {hierarchy.index[n]: word for n, word in corrections.items() if n in hierarchy.index}
        if not said:
            return _NONE, _NONE, _NONE
        confirmed = np.array([place for place, word in said.items() if word], np.intp)
        denied = np.array([place for place, word in said.items() if not word], np.intp)
        implied = hierarchy.kinds[confirmed].indices
        below = np.setdiff1d(hierarchy.kinds_of[denied].indices, implied)
        return confirmed, np.union1d(denied, below), implied
