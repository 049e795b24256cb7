"""Zero-shot recognition, from the cosines between patches and the concepts' prompts.

Concepts compete for a patch when regions are drawn, but not for a token: each gets its own, from
the patches, the regions and the whole photo. So a cup on a table keeps both.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import expit

from petrilens.inference.ontology.hierarchy import Hierarchy
from petrilens.inference.recognisers.calibration import Calibration
from petrilens.inference.recognisers.priors import spatial_priors
from petrilens.inference.recognisers.prototypes import Prototypes
from petrilens.inference.recognisers.tokens import TINY, Tokens, column, exponentials, log_odds
from petrilens.kb.knowledge import BUILT_IN, Knowledge
from petrilens.kb.names import Lexicon
from petrilens.vision.sight import (
    PATCH_HEIGHTS,
    SIDE,
    Floats,
    Indices,
    PatchEmbeddings,
    RegionFeatures,
    unit,
)

PLAIN = "plain stretches"
"""What stuff `has`: sky or water, as against things."""

CANDIDATES = 160
"""Regions are drawn by this many prototypes: those with the largest share of any patch."""

OUT_OF_REACH = 0.004
"""A concept whose prototypes have a smaller share of every patch gets at most a weak token."""

_CELLS = np.column_stack(np.divmod(np.arange(SIDE * SIDE), SIDE))
_NEAR = np.exp(-((_CELLS[:, None] - _CELLS) ** 2).sum(axis=2) / 3, dtype=np.float64).round(6)
_BLUR = np.asarray((np.eye(SIDE * SIDE) + _NEAR / _NEAR.sum(axis=1)[:, None]) / 2, np.float32)
"""Each patch, averaged with the mean of its neighbours: a lone one is more often noise."""


@dataclass(frozen=True, eq=False)
class Similarities:
    """A photo's cosines to the prototypes of image classes.

    Those of the whole `photo` are (prototypes,), and those of its patches the product of `weights`
    (patches, rank) and `basis` (rank, prototypes). `shares` (patches, prototypes) is their softmax.
    """

    photo: Floats
    weights: Floats
    basis: Floats
    shares: Floats


class ZeroShotRecogniser:
    """Image classes are looked for in patches and in the whole photo, scenes only in the photo."""

    def __init__(
        self,
        knowledge: Knowledge,
        hierarchy: Hierarchy,
        prompts: Mapping[str, Floats],
        calibration: Calibration,
    ) -> None:
        self._calibration, self._scales = calibration, calibration.scales
        self.things = things = Prototypes(
            hierarchy, prompts, ("image", "instance", "generalization")
        )
        self._scenes = Prototypes(hierarchy, prompts, ("scene",))
        self._derived = Prototypes(hierarchy, prompts, ("derived",))
        height, frequency = spatial_priors(knowledge, hierarchy)
        self._height_prior = self._scales.height * height[things.owners]
        self._frequency_prior = np.minimum(
            self._scales.frequency * frequency, self._scales.max_frequency
        )
        self._hubness = self._scales.hubness * things.vectors @ unit(things.vectors.sum(axis=0))
        _, self._family = hierarchy.widest(hierarchy.kinds[things.owners])
        drawn, self._class = hierarchy.widest(things.trees)
        plain = {stated.subject for stated in knowledge.relations("has") if stated.object == PLAIN}
        is_plain = np.array([name in plain for name in hierarchy.places], bool)
        self._class_is_stuff = is_plain[drawn]
        self._traits = [self._frequency_prior, is_plain]
        self._has_prompts = things.trees.sum(axis=0) > 0
        find = Lexicon(hierarchy.concepts).find  # A renamed concept has its old name as a synonym.
        fitted = {find(name): offset for name, offset in calibration.offsets.items()}
        labelled = np.array([name in fitted for name in hierarchy.places], bool)
        kinds, classes = hierarchy.kinds.tocoo().coords
        limited = ~labelled[kinds] & labelled[classes] & self._has_prompts[classes]
        self._kinds, self._their_classes = kinds[limited], classes[limited]
        self.rare = ~labelled & np.array([c.origin == BUILT_IN for c in hierarchy.concepts], bool)
        offsets = np.array([fitted.get(name, 0) for name in hierarchy.places])
        self._offsets = offsets - self._scales.rarity * self.rare

    def similarities(self, embeddings: PatchEmbeddings) -> Similarities:
        """The cosines of a photo, less their mean over all prototypes."""
        weights, directions = embeddings.factors()
        cosines = np.vstack([unit(embeddings.vector), directions]) @ self.things.vectors.T
        cosines -= cosines.sum(axis=1, keepdims=True) / max(cosines.shape[1], 1)
        # No cosine exceeds 1, so this cannot overflow.
        shares = np.exp(_BLUR @ weights @ (cosines[1:] * self._scales.patch))
        shares /= shares.sum(axis=1, keepdims=True)
        return Similarities(cosines[0], weights, cosines[1:], shares)

    def _marking(
        self, cosines: Floats, heights: Floats, photo: Floats, some: Indices | slice, leak: float
    ) -> Floats:
        """(regions, some): the tokens on some prototypes of image classes. Rows sum to 1.

        A region knows best what family it shows: an animal, a vehicle. The whole photo knows
        better which animal, so it moves tokens within a family and never between two.
        """
        logits = self._scales.region * cosines - (self._hubness[some] + leak * photo[some])
        own = exponentials(logits + (0.5 - heights) * self._height_prior[some])
        with_prior = own * exponentials((self._scales.photo_prior + leak) * photo[some])
        _, family, sums = _grouping(self._family[some])
        balance = (sums @ own.T) / (sums @ with_prior.T)
        return np.asarray(with_prior * balance[family].T / own.sum(axis=1, keepdims=True))

    def patch_scores(self, seen: Similarities) -> tuple[Floats, Indices]:
        """The (patches, classes) shares of broad classes, and the columns that are stuff.

        Broad classes are tree and dog, not oak and pug.
        """
        some = np.argsort(-seen.shares.max(axis=0))[:CANDIDATES]
        cosines = seen.weights @ seen.basis[:, some]
        marking = self._marking(cosines, PATCH_HEIGHTS, seen.photo, some, self._scales.leakage)
        classes, _, sums = _grouping(self._class[some])
        return np.asarray(sums @ marking.T).T, np.flatnonzero(self._class_is_stuff[classes])

    def shares(self, vectors: Floats, heights: Floats, photo: Floats) -> Floats:
        """(regions, places): each class's share of the Z of regions with these unit `vectors`.

        `heights` is (regions, 1), and `photo` the whole photo's unit vector.
        """
        cosines = np.vstack([photo, vectors]) @ self.things.vectors.T
        return self.things.shares(self._marking(cosines[1:], heights, cosines[0], slice(None), 0))

    def _region_shares(self, regions: RegionFeatures) -> tuple[Floats, Floats]:
        """Each class's share of the whole photo (places,) and of each region (regions, places)."""
        vectors = unit(regions.vectors)
        photo = self.things.shares(
            exponentials(self._scales.photo * vectors[:1] @ self.things.vectors.T)
        )[0]
        return photo, self.shares(vectors[1:], column(regions, "y"), vectors[0])

    def features(self, seen: Similarities, regions: RegionFeatures) -> Floats:
        """(places, features): all that a concept's token is calibrated on."""
        return self._features(seen, column(regions, "size"), *self._region_shares(regions))

    def _features(self, seen: Similarities, sizes: Floats, photo: Floats, shares: Floats) -> Floats:
        patches, sharper = seen.shares, seen.shares**2
        count = len(patches)
        pooled = [
            patches.max(axis=0),
            np.ones(count, np.float32) @ patches / count,
            1 / sharper.sum(axis=1).clip(TINY) @ sharper / count,
            (sizes * shares).sum(axis=0),
        ]
        best_patch, patch_area, won_area = self.things.sums(np.array(pooled[:3]))
        cosines = np.array([(seen.weights @ seen.basis).max(axis=0, initial=0), seen.photo])
        columns = [
            *self.things.maxima(cosines) * self._scales.patch,
            *np.log(np.array([best_patch, patch_area, won_area, pooled[3]]) + TINY / 10),
            (log_odds(shares) + np.log(sizes)).max(axis=0),
            log_odds(photo),
            np.full(len(photo), seen.photo.max(initial=0) * self._scales.patch),
            *self._traits,
        ]
        return np.array(columns, np.float32).T

    def truths(self, features: Floats) -> Floats:
        """(places,): each concept's token. None exceeds that of a labelled class above it.

        The best of fifty breeds would else make a dog of more photos than the dog's own token.
        """
        odds = self._calibration.presence(features) + self._offsets
        truths = np.asarray(expit(odds) * self._has_prompts, np.float32)
        np.minimum.at(truths, self._kinds, truths[self._their_classes])
        return truths

    def tokens(self, seen: Similarities, regions: RegionFeatures) -> Tokens:
        """A photo's calibrated tokens. Each lies whole on the region with its largest share."""
        photo, shares = self._region_shares(regions)
        truths = self.truths(self._features(seen, column(regions, "size"), photo, shares))
        relative = shares / shares.max(axis=0).clip(np.finfo(np.float32).tiny)
        scenes = self._scene_tokens(unit(regions.vectors[:1]))[0]
        return Tokens(shares, truths * relative, truths * photo.clip(max=1 - TINY), scenes)

    def region_tokens(self, regions: RegionFeatures) -> Tokens:
        """The tokens of a photo whose patches were not stored: each region has one class."""
        photo, shares = self._region_shares(regions)
        fitted, scenes = self._calibration, self._scene_tokens(unit(regions.vectors[:1]))[0]
        truths = fitted.region(shares, column(regions, "size"), self._frequency_prior)
        return Tokens(shares, truths, fitted.photo(photo), scenes)

    def _scene_tokens(self, photo: Floats) -> Floats:
        """(1, places): how much the photo looks like each scene and derived class.

        Scenes compete with each other, but a season or a sport can hold in any of them. The
        image classes stand for "none of these": a close-up of a pen looks like no scene.
        """
        groups = (self._scenes, self._derived, self.things)
        cosines = [photo @ group.vectors.T for group in groups]
        marking = exponentials(self._scales.scene * np.hstack(cosines))
        scenes, derived, things = np.split(marking, np.cumsum([c.size for c in cosines[:2]]), 1)
        none, fitted = things.sum(), self._calibration
        return np.maximum(
            fitted.scene(self._scenes.shares(scenes, self._scales.things_against_scenes * none)),
            fitted.derived(self._derived.shares(derived, scenes.sum() + none)),
        )

    def prominence(self, photo: Floats, words: Floats) -> Floats:
        """(words,): how well each word names the whole photo, relative to the best of them."""
        return exponentials(self._scales.prominence * words @ photo)

    def within_reach(self, places: Indices, embeddings: PatchEmbeddings) -> bool:
        """Whether the prompts of `places` are near enough to a photo to take a token."""
        if any(np.isin(group.owners, places).any() for group in (self._scenes, self._derived)):
            return True
        has_prompts = np.isin(self.things.owners, places).any()
        return bool(has_prompts) and self.takes_share(places, self.similarities(embeddings))

    def takes_share(self, places: Indices, seen: Similarities) -> bool:
        """Whether the prompts of some image classes have more than a trace of any patch."""
        theirs = np.isin(self.things.owners, places)
        return bool(seen.shares[:, theirs].max(axis=0).sum() > OUT_OF_REACH)


def _grouping(labels: Indices) -> tuple[Indices, Indices, sparse.csr_array]:
    """The distinct labels, each row's index among them, and the matrix that adds up their rows."""
    distinct, groups, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    ones, rows = np.ones(len(labels), np.float32), np.argsort(groups, kind="stable")
    shape = (len(distinct), len(labels))
    return distinct, groups, sparse.csr_array((ones, rows, np.r_[0, sizes.cumsum()]), shape=shape)
