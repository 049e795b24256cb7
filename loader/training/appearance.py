"""Training the default setting: from lessons to prototypes and relations in the knowledge."""

import io
import zipfile
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from petrilens.errors import DatasetError
from petrilens.inference.recognisers.trained import APPEARANCE, HAS_APPEARANCE, LOOK_IN
from petrilens.kb.knowledge import Item, Relation, Training, Value, training_origin
from petrilens.loader.datasets.dataset import VOID
from petrilens.loader.training.keywords import learn_keywords
from petrilens.loader.training.photos import TrainingPhoto, spread_out
from petrilens.loader.training.regions import learn_regions
from petrilens.loader.training.spatial import learn_cooccurrence
from petrilens.progress import Progress, silent
from petrilens.vision.sight import unit
from petrilens.vision.siglip.checkpoint import MODEL
from petrilens.vision.siglip.text import embed_prompts

MAX_ANCHORS = 4000
MARGIN = 0.04
"""A photo may lie this much of cosine further from the set than its odd ones, and be familiar."""


def train_appearance(
    name: str,
    classes: Sequence[str],
    lessons: Sequence[TrainingPhoto],
    *,
    partial: bool = False,
    context: bool = True,
    progress: Progress = silent,
) -> list[Item]:
    """From the photos with masks if there are any, else from words. Masks index `classes`.

    Each keyword gets a prototype, even where two mean one concept: a dataset's "stone" may be
    masonry and its "rocks" a shore.
    """
    if not any(lesson.labels for lesson in lessons):
        raise DatasetError("no photo that can be read has a label; there is nothing to learn")
    origin = training_origin(name)
    if any(lesson.mask is not None and (lesson.mask != VOID).any() for lesson in lessons):
        lessons = [lesson for lesson in lessons if lesson.mask is not None]
        learnt, relations = learn_regions(
            classes, lessons, origin, partial=partial, context=context, progress=progress
        )
        concept_of = {name: name for name in classes}
    else:
        progress("Learning the words", 0, None)
        concept_of = dict(sorted({pair for lesson in lessons for pair in lesson.labels.items()}))
        learnt = learn_keywords([*concept_of], lessons, embed_prompts([*concept_of], progress))
        relations = learn_cooccurrence((lesson.concepts for lesson in lessons), origin)
    anchors = np.array([lessons[i].vector for i in spread_out(len(lessons), MAX_ANCHORS)])
    numbers = tuple(sorted({**learnt.numbers, **_familiarity(anchors)}.items()))
    arrays = _archive({**learnt.arrays, "anchors": anchors})
    names = [f"{label}{LOOK_IN}{name}" for label in (*concept_of, "")]
    prototypes = zip(names, learnt.vectors, learnt.biases, learnt.priors, strict=False)
    shown = {word for lesson in lessons for word in lesson.concepts}
    return [
        Training(name, "default", len(lessons), MODEL, numbers, arrays),
        *(
            Value(value, APPEARANCE, origin, float(bias), 1.0, float(prior), vector.tobytes())
            for value, vector, bias, prior in prototypes
        ),
        *(
            Relation(label, HAS_APPEARANCE, value, 1.0, origin)
            for label, value in zip(concept_of.values(), names, strict=False)
            if label in shown
        ),
        *relations,
    ]


def _familiarity(anchors: NDArray[np.int8]) -> dict[str, float]:
    """How near an odd and a typical photo of the set lie to their nearest other one."""
    directions = unit(anchors)
    cosines = directions @ directions.T
    cosines[cosines > 0.98] = 0.7  # Itself, and its copies. This is also all that one photo gives.
    odd, typical = np.percentile(cosines.max(axis=1), [1, 25]).tolist()
    return {"familiar": odd - MARGIN, "typical": typical}


def _archive(arrays: Mapping[str, NDArray[np.generic]]) -> bytes:
    """An .npz with no dates in it, so that the same training gives the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, array in sorted(arrays.items()):
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w") as member:
                np.save(member, array)
    return buffer.getvalue()
