"""`show --top`: the few annotations that tell most about a photo."""

from dataclasses import replace

import numpy as np

from petrilens.errors import UsageError
from petrilens.inference.findings import Annotation
from petrilens.loader.training.vocabulary import keyword
from petrilens.reason.reasoning import current_reasoning
from petrilens.results import Photo
from petrilens.view.photo import Shown
from petrilens.vision.siglip.text import embed_prompts
from petrilens.workspace import Workspace


def most_salient(workspace: Workspace, shown: Shown, top: int) -> Photo:
    """The photo with only its `top` annotations by salience, in that order."""
    if top < 1:
        raise UsageError("--top must be at least 1")
    photo = shown.photo
    found = [Annotation(one.concept, one.truth) for one in photo.annotations]
    order = np.arange(len(found))
    if found and photo.setting == "default":
        names = [one.concept for one in found]
        vectors = embed_prompts(names, workspace.progress)
        reasoning = current_reasoning(workspace)
        features = reasoning.evidence(shown.records).regions
        assert features is not None
        salience = reasoning.reasoner.recognisers.salience(
            features, found, list(map(keyword, names)), vectors
        )
        order = np.argsort(-salience, kind="stable")
    return replace(photo, annotations=tuple(photo.annotations[i] for i in order[:top]))
