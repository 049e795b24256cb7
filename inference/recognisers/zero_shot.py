"""Recognition with no training, from how near a region lies to the concepts' words.

The constants were fitted by maximum likelihood; docs/method.md says on what.
"""

from collections.abc import Mapping

import numpy as np
from scipy import sparse

from petrilens.inference.net.petri import Flags, Indices
from petrilens.inference.ontology.hierarchy import Hierarchy
from petrilens.inference.recognisers.priors import layout_priors
from petrilens.inference.recognisers.prototypes import Prototypes
from petrilens.inference.recognisers.tokens import Curve, Tokens, column, exponentials
from petrilens.kb.knowledge import Knowledge
from petrilens.vision.sight import Floats, RegionFeatures, unit

REGION_SHARPNESS = 115
PHOTO_SHARPNESS = 162
SCENE_SHARPNESS = 100
PROMINENCE = 55
"""A token on a prototype falls by a factor of e for each 1 / sharpness of cosine."""

HINT = 45
"""The sharpness with which the whole photo says which member of a family a region shows."""

ECHO = 35
"""Every patch echoes the whole photo. In drawing regions, this much of that is taken back."""

PLAIN = "plain stretches"
"""What a backdrop `has`."""

VAGUENESS = 12
"""The handicap of a phrase that lies near all others, and so near every region."""

LEAN = 5
COMMON = 1.35
MOST_COMMON = 2.2
"""Landscapes alone would put it higher, and then sky on every plain wall."""

THINGS_AGAINST_SCENES = 0.01

REGION_CURVE = Curve(slope=0.66, offset=0.1, size=0.62)
PHOTO_CURVE = Curve(slope=0.83, offset=0.24)
SCENE_CURVE = Curve(slope=1.1, offset=1.0)
DERIVED_CURVE = Curve(slope=1.1, offset=3.0)

OUT_OF_REACH = 0.01
"""A prototype with less than this share of a vector's tokens moves no truth by over about 0.02."""


class Looks:
    """Image classes are looked for in regions and in the whole photo, scenes only in the photo."""

    def __init__(
        self, knowledge: Knowledge, hierarchy: Hierarchy, phrases: Mapping[str, Floats]
    ) -> None:
        self.things = things = Prototypes(
            hierarchy, phrases, ("image", "instance", "generalization")
        )
        self._scenes = Prototypes(hierarchy, phrases, ("scene",))
        self._derived = Prototypes(hierarchy, phrases, ("derived",))
        lean, common = layout_priors(knowledge, hierarchy)
        self._lean, self._prior = (
            LEAN * lean[things.owners],
            np.minimum(COMMON * common, MOST_COMMON),
        )
        self._vague = unit(things.vectors.sum(axis=0))
        self._handicap = VAGUENESS * things.vectors @ self._vague
        _, self._family = hierarchy.widest(hierarchy.kinds[things.owners])
        drawn, classes = hierarchy.widest(things.trees)
        self._family_sums, self._class_sums = _summing(self._family), _summing(classes)
        plain = {stated.subject for stated in knowledge.relations("has") if stated.object == PLAIN}
        self.stuff = np.flatnonzero([hierarchy.places[place] in plain for place in drawn])

    def _marking(
        self, vectors: Floats, heights: Floats, photo_cosines: Floats, echo: float = 0
    ) -> Floats:
        """The tokens that regions put on the prototypes of image classes. Each row sums to 1.

        A region knows best what family it shows: an animal, a vehicle. The whole photo knows
        better which animal, so it moves tokens within a family and never between two.
        """
        nearness = REGION_SHARPNESS * (vectors @ self.things.vectors.T) - self._handicap
        own = exponentials(nearness - echo * photo_cosines + (0.5 - heights) * self._lean)
        hinted = own * exponentials((HINT + echo) * photo_cosines)
        balance = (self._family_sums @ own.T) / (self._family_sums @ hinted.T)
        marking = hinted * balance[self._family].T
        return np.asarray(marking / own.sum(axis=1, keepdims=True))

    def patch_scores(self, patches: Floats, heights: Floats, photo: Floats) -> Floats:
        """The shares by which regions are drawn: those of tree and dog, not of oak and pug."""
        marking = self._marking(patches, heights, self.things.vectors @ photo, ECHO)
        return np.asarray(self._class_sums @ marking.T).T

    def tokens(self, features: RegionFeatures) -> Tokens:
        vectors = unit(features.vectors)
        cosines = vectors[:1] @ self.things.vectors.T
        shares = self.things.shares(self._marking(vectors[1:], column(features, "y"), cosines))
        regions = REGION_CURVE(shares, column(features, "size"), self._prior)
        photo = PHOTO_CURVE(self.things.shares(exponentials(PHOTO_SHARPNESS * cosines)))
        return Tokens(shares, regions, photo[0], self._scene_looks(vectors[:1], cosines)[0])

    def _scene_looks(self, photo: Floats, thing_cosines: Floats) -> Floats:
        """Places compete with each other. A season or a sport can hold in any place.

        The image classes stand for "none of these": a close-up of a pen looks like no place.
        """
        cosines = [photo @ group.vectors.T for group in (self._scenes, self._derived)]
        marking = exponentials(SCENE_SHARPNESS * np.hstack([*cosines, thing_cosines]))
        scenes, derived, things = np.split(marking, np.cumsum([c.size for c in cosines]), axis=1)
        none = things.sum()
        return np.maximum(
            SCENE_CURVE(self._scenes.shares(scenes, THINGS_AGAINST_SCENES * none)),
            DERIVED_CURVE(self._derived.shares(derived, scenes.sum() + none)),
        )

    def prominence(self, photo: Floats, words: Floats) -> Floats:
        """How well each word names the photo as a whole, beside the word that does so best."""
        return exponentials(PROMINENCE * words @ photo - VAGUENESS / 2 * words @ self._vague)

    def within_reach(self, places: Indices, vectors: Floats) -> Flags:
        """Whether the looks of `places` come near enough to each vector to take a token."""
        wholes = (self._scenes, self._derived)
        if any(np.isin(group.owners, places).any() for group in wholes):
            return np.ones(len(vectors), bool)
        theirs = np.flatnonzero(np.isin(self.things.owners, places))
        if not len(theirs):
            return np.zeros(len(vectors), bool)

        def tokens(rows: Floats, some: Indices | slice) -> Floats:
            nearness = REGION_SHARPNESS * (rows @ self.things.vectors[some].T)
            return np.asarray(np.exp(nearness - self._handicap[some]))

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
