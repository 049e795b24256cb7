"""Zero-shot recognition, from the cosines between a region and the concepts' prompts.

The constants were fitted by maximum likelihood; docs/method.md says on what.
"""

from collections.abc import Mapping

import numpy as np
from scipy import sparse

from petrilens.inference.ontology.hierarchy import Hierarchy
from petrilens.inference.recognisers.priors import spatial_priors
from petrilens.inference.recognisers.prototypes import Prototypes
from petrilens.inference.recognisers.tokens import Curve, Tokens, column, exponentials
from petrilens.kb.knowledge import Knowledge
from petrilens.vision.sight import Flags, Floats, Indices, RegionFeatures, unit

REGION_LOGIT_SCALE = 115
PHOTO_LOGIT_SCALE = 162
SCENE_LOGIT_SCALE = 100
PROMINENCE_LOGIT_SCALE = 55
"""A token on a prototype falls by a factor of e for each 1 / scale of cosine."""

PHOTO_PRIOR_LOGIT_SCALE = 45
"""The scale with which the whole photo says which member of a family a region shows."""

PHOTO_LEAKAGE = 35
"""The whole photo leaks into every patch. In segmenting, this much of that is taken back."""

PLAIN = "plain stretches"
"""What stuff `has`: sky or water, as against things."""

HUBNESS_PENALTY = 12
"""The penalty on a prompt that lies near all others, and so near every region."""

HEIGHT_PRIOR_WEIGHT = 5
FREQUENCY_PRIOR_WEIGHT = 1.35
MAX_FREQUENCY_PRIOR = 2.2
"""Landscapes alone would put it higher, and then sky on every plain wall."""

THINGS_AGAINST_SCENES = 0.01

REGION_CURVE = Curve(slope=0.66, offset=0.1, size=0.62)
PHOTO_CURVE = Curve(slope=0.83, offset=0.24)
SCENE_CURVE = Curve(slope=1.1, offset=1.0)
DERIVED_CURVE = Curve(slope=1.1, offset=3.0)

OUT_OF_REACH = 0.01
"""A prototype with less than this share of a vector's tokens moves no truth by over about 0.02."""


class ZeroShotRecogniser:
    """Image classes are looked for in regions and in the whole photo, scenes only in the photo."""

    def __init__(
        self, knowledge: Knowledge, hierarchy: Hierarchy, prompts: Mapping[str, Floats]
    ) -> None:
        self.things = things = Prototypes(
            hierarchy, prompts, ("image", "instance", "generalization")
        )
        self._scenes = Prototypes(hierarchy, prompts, ("scene",))
        self._derived = Prototypes(hierarchy, prompts, ("derived",))
        height, frequency = spatial_priors(knowledge, hierarchy)
        self._height_prior, self._frequency_prior = (
            HEIGHT_PRIOR_WEIGHT * height[things.owners],
            np.minimum(FREQUENCY_PRIOR_WEIGHT * frequency, MAX_FREQUENCY_PRIOR),
        )
        self._centroid = unit(things.vectors.sum(axis=0))
        self._hubness = HUBNESS_PENALTY * things.vectors @ self._centroid
        _, self._family = hierarchy.widest(hierarchy.kinds[things.owners])
        drawn, classes = hierarchy.widest(things.trees)
        self._family_sums, self._class_sums = _summing(self._family), _summing(classes)
        plain = {stated.subject for stated in knowledge.relations("has") if stated.object == PLAIN}
        self.stuff = np.flatnonzero([hierarchy.places[place] in plain for place in drawn])

    def _marking(
        self, vectors: Floats, heights: Floats, photo_cosines: Floats, leakage: float = 0
    ) -> Floats:
        """(regions, prototypes): the tokens on the prototypes of image classes. Rows sum to 1.

        A region knows best what family it shows: an animal, a vehicle. The whole photo knows
        better which animal, so it moves tokens within a family and never between two.
        """
        logits = REGION_LOGIT_SCALE * (vectors @ self.things.vectors.T) - self._hubness
        own = exponentials(logits - leakage * photo_cosines + (0.5 - heights) * self._height_prior)
        with_prior = own * exponentials((PHOTO_PRIOR_LOGIT_SCALE + leakage) * photo_cosines)
        balance = (self._family_sums @ own.T) / (self._family_sums @ with_prior.T)
        marking = with_prior * balance[self._family].T
        return np.asarray(marking / own.sum(axis=1, keepdims=True))

    def patch_scores(self, patches: Floats, heights: Floats, photo: Floats) -> Floats:
        """(patches, classes): the shares of the broad classes: tree and dog, not oak and pug."""
        marking = self._marking(patches, heights, self.things.vectors @ photo, PHOTO_LEAKAGE)
        return np.asarray(self._class_sums @ marking.T).T

    def tokens(self, features: RegionFeatures) -> Tokens:
        """The calibrated tokens of a photo's regions, and of the photo as a whole."""
        vectors = unit(features.vectors)
        cosines = vectors[:1] @ self.things.vectors.T
        shares = self.things.shares(self._marking(vectors[1:], column(features, "y"), cosines))
        regions = REGION_CURVE(shares, column(features, "size"), self._frequency_prior)
        photo = PHOTO_CURVE(self.things.shares(exponentials(PHOTO_LOGIT_SCALE * cosines)))
        return Tokens(shares, regions, photo[0], self._scene_tokens(vectors[:1], cosines)[0])

    def _scene_tokens(self, photo: Floats, thing_cosines: Floats) -> Floats:
        """(1, places): how much the photo looks like each scene and derived class.

        Scenes compete with each other, but a season or a sport can hold in any of them. The
        image classes stand for "none of these": a close-up of a pen looks like no scene.
        """
        cosines = [photo @ group.vectors.T for group in (self._scenes, self._derived)]
        marking = exponentials(SCENE_LOGIT_SCALE * np.hstack([*cosines, thing_cosines]))
        scenes, derived, things = np.split(marking, np.cumsum([c.size for c in cosines]), axis=1)
        none = things.sum()
        return np.maximum(
            SCENE_CURVE(self._scenes.shares(scenes, THINGS_AGAINST_SCENES * none)),
            DERIVED_CURVE(self._derived.shares(derived, scenes.sum() + none)),
        )

    def prominence(self, photo: Floats, words: Floats) -> Floats:
        """(words,): how well each word names the whole photo, relative to the best of them."""
        return exponentials(
            PROMINENCE_LOGIT_SCALE * words @ photo - HUBNESS_PENALTY / 2 * words @ self._centroid
        )

    def within_reach(self, places: Indices, vectors: Floats) -> Flags:
        """(vectors,): whether the prompts of `places` are near enough to take a token."""
        wholes = (self._scenes, self._derived)
        if any(np.isin(group.owners, places).any() for group in wholes):
            return np.ones(len(vectors), bool)
        theirs = np.flatnonzero(np.isin(self.things.owners, places))
        if not len(theirs):
            return np.zeros(len(vectors), bool)

        def tokens(rows: Floats, some: Indices | slice) -> Floats:
            logits = REGION_LOGIT_SCALE * (rows @ self.things.vectors[some].T)
            return np.asarray(np.exp(logits - self._hubness[some]))

        # The rivals that are strongest in a sample rule out most vectors, and spare the others.
        sample = tokens(vectors[::32], slice(None))
        rivals = np.argsort(-(sample / sample.sum(axis=1, keepdims=True)).sum(axis=0))
        room = tokens(vectors, theirs).sum(axis=1) / OUT_OF_REACH
        for some in np.split(rivals, [32, 128, 384]):
            open_ = np.flatnonzero(room > 0)
            room[open_] -= tokens(vectors[open_], some).sum(axis=1)
        return np.asarray(room > 0)


def _summing(groups: Indices) -> sparse.csr_array:
    """The matrix that adds up the rows of each group."""
    members = (np.ones(len(groups), np.float32), (groups, np.arange(len(groups))))
    return sparse.csr_array(members, shape=(groups.max(initial=-1) + 1, len(groups)))
