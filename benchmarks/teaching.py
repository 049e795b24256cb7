"""Teaching from examples, and an honest user's corrections. It needs no Neo4j.

Usage: python benchmarks/teaching.py
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from types import MappingProxyType

import numpy as np
from calibrate_examples import fit
from figures import Figure, main
from lessons import Lesson, Lessons, Teaching
from ranking import f1

from petrilens.inference.findings import Example
from petrilens.inference.reasoner import Reasoner
from petrilens.inference.recognisers.evidence import Evidence
from petrilens.inference.recognisers.examples.corrections import CorrectedConcept, reaches, support
from petrilens.inference.recognisers.examples.fitted import shipped_few_shot
from petrilens.inference.recognisers.examples.photos import Photos
from petrilens.results import MIN_TRUTH
from petrilens.vision.sight import Flags, Floats, Indices

FOLDS, DRAWS, EXAMPLES, ANSWERS = 3, 2, 3, 5
TARGETS = MappingProxyType({"animals, photos": 0.92, "everyday, boxes": 0.70})

CORRECTIONS = (1, 3, 10, 30)
SPLITS, WEAK, LEAST_RISE = 4, 0.6, 0.10


def run(data: Path) -> Iterator[Figure]:
    lessons = Lessons(data)
    yield from few_shot(lessons)
    yield from honest_user(lessons)


def few_shot(lessons: Lessons) -> Iterator[Figure]:
    """Yield the F1 of concepts taught with numbers that were fitted on other concepts."""
    random, first, rises = np.random.default_rng(1), defaultdict(list), defaultdict(list)
    for fold in range(FOLDS):
        held_out = lessons.all[fold::FOLDS]
        fitted = fit(lessons, [one for one in lessons.all if one not in held_out])
        parts = lessons.parts(np.arange(len(lessons.vectors)), fitted.boxes)
        for lesson in held_out:
            ways = {"photos": Teaching(lessons, lesson, fitted, None)}
            if lesson.group == "everyday":
                ways["boxes"] = Teaching(lessons, lesson, fitted, parts)
                ways["boxes, no class"] = Teaching(lessons, lesson, fitted, parts, detected=False)
            for _ in range(DRAWS):
                shown = random.permutation(np.flatnonzero(lesson.right))[:EXAMPLES].tolist()
                for way, teaching in ways.items():
                    score, rise = _taught(teaching, lesson.right, shown)
                    first[f"{lesson.group}, {way}"].append(score)
                    rises[f"{lesson.group}, {way}"] += rise
    for title, scores in first.items():
        yield Figure(f"Taught from {EXAMPLES}, {title}: F1", fmean(scores), TARGETS.get(title))
        yield Figure(f"Then {ANSWERS} answers, {title}: rise on the others", fmean(rises[title]))


def _taught(teaching: Teaching, right: Flags, shown: list[int]) -> tuple[float, list[float]]:
    """The F1 on the other photos, and its rise on those that `review` did not ask about, if any."""
    examples, others = list(map(teaching.shown, shown)), ~np.isin(np.arange(len(right)), shown)
    concept = teaching.concept(examples)
    before = truths = concept.tokens(teaching.photos, teaching.parts)
    score = f1(before[others] >= MIN_TRUTH, right[others])
    for _ in range(ANSWERS):
        asked = int(np.where(others, abs(truths - MIN_TRUTH), 1).argmin())
        others[asked] = False
        examples.append(teaching.answered(asked, concept))
        concept = teaching.concept(examples)
        truths = concept.tokens(teaching.photos, teaching.parts)
    return score, _rise(before[others], truths[others], right[others])


def _rise(before: Floats, after: Floats, right: Flags) -> list[float]:
    return [f1(after >= MIN_TRUTH, right) - f1(before >= MIN_TRUTH, right)] if right.any() else []


def honest_user(lessons: Lessons) -> Iterator[Figure]:
    """Yield the rise of F1 on one half of the photos, as the user corrects the other half."""
    random, weak = np.random.default_rng(1), []
    for group, quick in (("animals", False), ("everyday", False), ("everyday", True)):
        user, rises = User(lessons, getattr(lessons, group), quick=quick), []
        for lesson in (one for one in lessons.all if one.group == group):
            own = [user.rises(lesson, random) for _ in range(SPLITS)]
            rises += own
            weak += own if f1(user.truths(lesson) >= MIN_TRUTH, lesson.right) < WEAK else []
        for count, rise in zip(CORRECTIONS, np.mean(rises, axis=0), strict=True):
            title = f"{group}{', --quick' * quick}, {count} corrections a concept"
            yield Figure(f"Honest user, {title}: rise of F1", rise, least=0)
    yield Figure(f"Concepts that began under {WEAK}", len(weak) // SPLITS)
    for count, rise in zip(CORRECTIONS, np.mean(weak, axis=0), strict=True):
        least = LEAST_RISE if count == CORRECTIONS[-1] else 0
        yield Figure(f"Those, {count} corrections a concept: rise of F1", rise, least)


class User:
    """Corrects the mistakes in some photos at random, then answers for the doubtful ones."""

    def __init__(self, lessons: Lessons, rows: Indices, *, quick: bool) -> None:
        self._lessons, self._library = lessons, lessons.vectors[rows]
        self._reasoner = Reasoner(lessons.knowledge, lessons.prompts)
        self._evidence = {row: self._seen(row, quick) for row in rows.tolist()}
        self._truths = dict(
            zip(self._evidence, self._fired([*self._evidence.values()]), strict=True)
        )
        space = shipped_few_shot().photos
        self._photos = {row: Photos(lessons.vectors[[row]], lessons.known, space) for row in rows}

    def _seen(self, row: int, quick: bool) -> Evidence:
        recognisers, detections = self._reasoner.recognisers, self._lessons.detections[row]
        found = [recognisers.from_embeddings(self._lessons.embeddings[row])]
        found += [recognisers.from_detections(detections)] if detections and not quick else []
        return recognisers.together(found, taught=False)

    def _fired(self, evidence: Sequence[Evidence]) -> list[dict[str, float]]:
        found = self._reasoner.annotate(evidence)
        return [{one.concept: one.truth for one in photo.annotations} for photo in found]

    def truths(self, lesson: Lesson) -> Floats:
        name = self._reasoner.recognisers.lexicon.require(lesson.name)
        return np.array([self._truths[row].get(name, 0) for row in lesson.rows], np.float32)

    def rises(self, lesson: Lesson, random: np.random.Generator) -> list[float]:
        """The rise of F1 on the half that is left alone, after each number of corrections."""
        before, right = self.truths(lesson), lesson.right
        sides = (random.permutation(np.flatnonzero(side)) for side in (right, ~right))
        seen = random.permutation(np.concatenate([one[: len(one) // 2] for one in sides]))
        others = np.setdiff1d(np.arange(len(right)), seen)
        doubt = np.where((before >= MIN_TRUTH) != right, -1, abs(before - MIN_TRUTH))
        order = [
            index for index in sorted(seen, key=doubt.__getitem__) if before[index] or right[index]
        ]
        rises = []
        for count in CORRECTIONS:
            after = self._corrected(lesson, order[:count], others)
            rises += _rise(before[others], after, right[others])
        return rises

    def _corrected(self, lesson: Lesson, corrected: Sequence[int], others: Indices) -> Floats:
        lessons, truths = self._lessons, self.truths(lesson)[others]
        name = self._reasoner.recognisers.lexicon.require(lesson.name)
        place, rows = lessons.hierarchy.index[name], lesson.rows[list(corrected)]
        kinds, vectors = lessons.hierarchy.below(place), lessons.vectors[rows]
        radii = reaches(vectors, self._library, defines=False)
        examples = [
            Example(vector.tobytes(), bool(holds), support(self._evidence[row], kinds), reach)
            for row, vector, holds, reach in zip(
                rows, vectors, lesson.right[list(corrected)], radii, strict=True
            )
        ]
        concept = CorrectedConcept(
            lessons.hierarchy, place, examples, lessons.known, shipped_few_shot(), is_stuff=False
        )
        after = [
            concept.applied(self._evidence[row], self._photos[row]) for row in lesson.rows[others]
        ]
        # Firing is the slow part. Where neither side reaches the cut-off, it would tell nothing.
        matters = [
            index
            for index, one in enumerate(after)
            if max(truths[index], support(one, kinds)) >= MIN_TRUTH
        ]
        truths[matters] = [one.get(name, 0) for one in self._fired([after[i] for i in matters])]
        return truths


if __name__ == "__main__":
    main(run, __doc__)
