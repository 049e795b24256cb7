"""What the net's rules add: scenes with ground truth, found with the rules and by their look alone.

SIFT Flow's file names give each photo's scene. An everyday photo shows a scene if two of its five
captions say so, and is left out if one does; the scenes that count or deny follow from its boxes.
`--part train` runs on the photos by which the rules may be mended.

Usage: python benchmarks/rules.py [--part train]
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import fmean

import numpy as np
from box_queries import read_boxes
from figures import Figure, command_line, report
from ranking import average_precision, f1

from petrilens.inference.recognisers.evidence import Evidence
from petrilens.kb.knowledge import Concept, Knowledge, Rule
from petrilens.loader.ontology.builtin import builtin_knowledge
from petrilens.parallel.runner import Runner
from petrilens.reason.reasoning import build_reasoner
from petrilens.results import MIN_TRUTH
from petrilens.sources.contract import PhotoFile
from petrilens.sources.embeddings import Embeddings
from petrilens.sources.objects import Objects
from petrilens.vision.detr.checkpoint import CLASSES

type Labels = Mapping[str, np.ndarray]
"""For each scene, (photos,): 1 where it holds, 0 where it does not, and NaN where that is open."""

SIFT_FLOW = {
    "coast": ("coast", ""),
    "forest": ("forest", "opencountry"),
    "mountain view": ("mountain", "opencountry"),
    "countryside": ("opencountry", "forest mountain"),
    "open road": ("highway", "street"),
    "street": ("street", "insidecity highway"),
    "city": ("insidecity tallbuilding street", "highway"),
}
"""Each scene's categories, and those that may or may not show it."""

CAPTIONS = {
    "kitchen": "kitchen",
    "bathroom": "bathroom|restroom",
    "office": "office|desk",
    "street": "street|intersection|sidewalk",
    "meal": "meal|food|dinner|lunch|breakfast|plate",
    "cyclist": r"(rid|bik|cycl)ing\b.*\b(bike|bicycle)|cyclist",
    "motorcyclist": r"(riding|rides|sitting on|man on|person on).*motor ?(cycle|bike)|motorcyclist",
    "beach": "beach",
}
VEHICLES = ("bicycle", "car", "motorcycle", "airplane", "bus", "train", "truck", "boat")
LEAST_ANSWERS, TRAINING_STEP = 2, 8


def run(data: Path, part: str = "test") -> Iterator[Figure]:
    on = builtin_knowledge()
    by_name = (replace(one, looks=(one.name,)) for one in _only_by_rules(on))
    off = Knowledge(item for item in on if not isinstance(item, Rule)).plus(by_name)
    sets = {"SIFT Flow": _sift_flow(data / "siftflow" / part), "Everyday": _everyday(data)}
    for title, (photos, labels) in sets.items():
        quick = title == "SIFT Flow"
        records = dict(Runner().map(partial(_records, quick=quick), photos))
        scores = {}
        for name, knowledge in (("off", off), ("on", on)):
            truths = _truths(knowledge, [records[photo] for photo in photos])
            scores[name] = np.array([_scores(truths, *scene) for scene in labels.items()])
        for scene, before, after in zip(labels, scores["off"], scores["on"], strict=True):
            for measure, old, new in zip(("AP", "F1"), before, after, strict=True):
                yield Figure(f"{title}, {scene}: {measure} with rules (without: {old:.3f})", new)
        for at, measure in enumerate(("mAP", "mean F1")):
            old, new = (fmean(scores[name][:, at]) for name in ("off", "on"))
            yield Figure(f"{title}: {measure} with rules", new, least=round(old, 3))


def _only_by_rules(knowledge: Knowledge) -> list[Concept]:
    """The scenes with no look. Without rules they get their name as one, to have a fair chance."""
    measured = {*SIFT_FLOW, *CAPTIONS, "empty street", "busy street"}
    return [knowledge.concepts[name] for name in measured if not knowledge.concepts[name].looks]


def _records(photo: Path, quick: bool) -> list[tuple[Embeddings | Objects, object]]:
    file, sources = PhotoFile(photo), (Embeddings(),) if quick else (Embeddings(), Objects())
    return [(source, source.extract(file)) for source in sources]


def _truths(knowledge: Knowledge, photos: Sequence[list]) -> list[dict[str, float]]:
    reasoner = build_reasoner(knowledge, appearance=True)
    recognisers = reasoner.recognisers
    evidence: list[Evidence] = [
        recognisers.together([source.evidence(record, recognisers) for source, record in photo])
        for photo in photos
    ]
    return [{a.concept: a.truth for a in one.annotations} for one in reasoner.annotate(evidence)]


def _scores(truths: Sequence[Mapping[str, float]], scene: str, labels: np.ndarray) -> list[float]:
    counted = ~np.isnan(labels)
    found, right = np.array([one.get(scene, 0) for one in truths])[counted], labels[counted] == 1
    return [average_precision(found, right), f1(found >= MIN_TRUTH, right)]


def _sift_flow(folder: Path) -> tuple[list[Path], Labels]:
    photos = sorted((folder / "images").iterdir())[
        :: TRAINING_STEP if folder.name == "train" else 1
    ]
    kinds = np.array([photo.name.partition("_")[0] for photo in photos])
    return photos, {
        scene: np.where(np.isin(kinds, open_.split()), np.nan, np.isin(kinds, right.split()))
        for scene, (right, open_) in SIFT_FLOW.items()
    }


def _everyday(data: Path) -> tuple[list[Path], Labels]:
    lines = (data / "everyday/captions.jsonl").read_text(encoding="utf-8").splitlines()
    captions = {row["file"]: row["captions"] for row in map(json.loads, lines)}
    boxes = read_boxes(data / "everyday")
    rows = [at for at, photo in enumerate(boxes.photos) if photo.name in captions]
    photos, labels = [boxes.photos[at] for at in rows], {}
    for scene, words in CAPTIONS.items():
        said = [sum(bool(re.search(words, one, re.I)) for one in captions[p.name]) for p in photos]
        labels[scene] = np.array([1 if n > 1 else np.nan if n else 0 for n in said])
    names = [[CLASSES[number] for number in boxes.objects[at].classes] for at in rows]
    people = np.array([one.count("person") for one in names])
    vehicles = np.array([sum(map(one.count, VEHICLES)) for one in names])
    labels["empty street"] = np.where(people + vehicles == 0, labels["street"], 0)
    labels["busy street"] = np.where(np.maximum(people, vehicles) >= 5, labels["street"], 0)
    return photos, {scene: one for scene, one in labels.items() if np.nansum(one) >= LEAST_ANSWERS}


if __name__ == "__main__":
    parser = command_line(__doc__)
    parser.add_argument("--part", choices=("train", "test"), default="test")
    options = parser.parse_args()
    report(partial(run, part=options.part), options.data, options.cache)
