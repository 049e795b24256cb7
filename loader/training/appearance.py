"""Training in the default setting: from labelled photos to prototypes and relations."""

import io
import zipfile
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from petrilens.errors import DatasetError
from petrilens.inference.recognisers.trained import APPEARANCE, HAS_APPEARANCE, LOOK_IN, stack_terms
from petrilens.kb.knowledge import Item, Relation, Training, Value, training_origin
from petrilens.loader.datasets.dataset import VOID
from petrilens.loader.training.keywords import fit_keywords
from petrilens.loader.training.photos import (
    FittedPrototypes,
    TrainingPhoto,
    evenly_spaced,
    label_matrix,
)
from petrilens.loader.training.regions import fit_regions
from petrilens.loader.training.spatial import cooccurrence_relations
from petrilens.loader.training.stacking import fit_stack
from petrilens.progress import Progress, silent
from petrilens.vision.sight import MODEL, Floats, unit
from petrilens.vision.siglip.text import embed_prompts

MAX_ANCHORS = 4000
MARGIN = 0.04
"""A photo counts as one of the set's kind down to this much cosine below the set's outliers."""


def train_appearance(
    name: str,
    classes: Sequence[str],
    photos: Sequence[TrainingPhoto],
    *,
    partial: bool = False,
    context: bool = True,
    progress: Progress = silent,
) -> list[Item]:
    """The knowledge learnt from the photos' masks if there are any, else from their keywords.

    Masks index `classes`. With `partial`, what they leave unlabelled is background.
    Each keyword gets a prototype, even where two mean one concept: a dataset's "stone" may be
    masonry and its "rocks" a shore.
    """
    if not any(photo.labels for photo in photos):
        raise DatasetError("no photo that can be read has a label; there is nothing to learn")
    origin = training_origin(name)
    if any(photo.mask is not None and (photo.mask != VOID).any() for photo in photos):
        photos = [photo for photo in photos if photo.mask is not None]
        fitted, relations = fit_regions(
            classes, photos, origin, partial=partial, context=context, progress=progress
        )
        concept_of = {name: name for name in classes}
    else:
        progress("Learning the words", 0, None)
        concept_of = dict(sorted({pair for photo in photos for pair in photo.labels.items()}))
        fitted = fit_keywords([*concept_of], photos, embed_prompts([*concept_of], progress))
        relations = cooccurrence_relations((photo.concepts for photo in photos), origin)
    anchors = np.array([photos[i].vector for i in evenly_spaced(len(photos), MAX_ANCHORS)])
    calibration = tuple(sorted({**fitted.calibration, **_similarity_thresholds(anchors)}.items()))
    names = [f"{label}{LOOK_IN}{name}" for label in (*concept_of, "")][: len(fitted.vectors)]
    stack = _stack(fitted, photos, classes, [*concept_of.values()])
    # The graph gives the prototypes back in the order of their names.
    stack = np.pad(stack, ((0, 1), (0, 0)))[sorted(range(len(names)), key=names.__getitem__)]
    arrays = _npz_bytes({**fitted.arrays, "anchors": anchors, "stack": stack})
    prototypes = zip(names, fitted.vectors, fitted.biases, fitted.priors, strict=False)
    labelled = {word for photo in photos for word in photo.concepts}
    return [
        Training(name, "default", len(photos), MODEL, calibration, arrays),
        *(
            Value(value, APPEARANCE, origin, float(bias), 1.0, float(prior), vector.tobytes())
            for value, vector, bias, prior in prototypes
        ),
        *(
            Relation(label, HAS_APPEARANCE, value, 1.0, origin)
            for label, value in zip(concept_of.values(), names, strict=False)
            if label in labelled
        ),
        *relations,
    ]


def _stack(
    fitted: FittedPrototypes,
    photos: Sequence[TrainingPhoto],
    classes: Sequence[str],
    concepts: Sequence[str],
) -> Floats:
    """(prototypes, terms): what each adds to the built-in evidence for its one of `concepts`."""
    held_out = [photos[number] for number in fitted.held_out]
    columns = list(map(classes.index, concepts))
    built_in = np.array([photo.built_in for photo in held_out])[:, columns]
    present = label_matrix([photo.concepts for photo in held_out], classes)[:, columns]
    return fit_stack(stack_terms(built_in, fitted.learnt, fitted.areas), present)


def _similarity_thresholds(anchors: NDArray[np.int8]) -> dict[str, float]:
    """The cosines from which a photo is of the set's kind ("familiar"), and typical of it.

    They come from the 1st and 25th percentiles of the cosine between each of the `anchors` (photos,
    DIMENSIONS) and its nearest other one.
    """
    directions = unit(anchors)
    cosines = directions @ directions.T
    cosines[cosines > 0.98] = 0.7  # Itself, and its copies. This is also all that one photo gives.
    outlier, typical = np.percentile(cosines.max(axis=1), [1, 25]).tolist()
    return {"familiar": outlier - MARGIN, "typical": typical}


def _npz_bytes(arrays: Mapping[str, NDArray[np.generic]]) -> bytes:
    """The arrays as an .npz with no dates in it, so that the same training gives the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, array in sorted(arrays.items()):
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w") as member:
                np.save(member, array)
    return buffer.getvalue()
