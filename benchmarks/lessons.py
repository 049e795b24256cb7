"""Concepts to teach, with their right answers: species, everyday things, and styles."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from types import MappingProxyType

import numpy as np
from animal_labels import KINDS
from box_queries import PRESENT, read_boxes
from PIL import Image, ImageFilter, ImageOps

from petrilens.inference.findings import Box, Example
from petrilens.inference.reasoner import Reasoner
from petrilens.inference.recognisers.examples.boxes import WINDOWS, Parts, packed_box
from petrilens.inference.recognisers.examples.defined import DefinedConcept
from petrilens.inference.recognisers.examples.fitted import FewShot, Whitening
from petrilens.inference.recognisers.examples.photos import Photos
from petrilens.inference.recognisers.examples.recogniser import known_things
from petrilens.loader.ontology.builtin import builtin_knowledge
from petrilens.reason.reasoning import embedded_prompts
from petrilens.sources.contract import PhotoFile
from petrilens.sources.embeddings import Embeddings
from petrilens.sources.objects import Objects
from petrilens.vision.detr.checkpoint import CLASSES
from petrilens.vision.parts import areas
from petrilens.vision.sight import DIMENSIONS, Detections, Flags, Floats, Indices
from petrilens.vision.siglip.encoder import shared_encoder

STYLES: Mapping[str, Callable[[Image.Image], Image.Image]] = MappingProxyType(
    {
        "black and white": ImageOps.grayscale,
        "sepia": lambda one: ImageOps.colorize(one.convert("L"), "#2b1708", "#fff0d0", "#a0784c"),
        "blurred": lambda one: one.filter(ImageFilter.GaussianBlur(max(one.size) / 100)),
        "outlines": lambda one: one.convert("L").filter(ImageFilter.CONTOUR),
        "framed": lambda one: ImageOps.expand(one, max(one.size) // 10, "white"),
        "posterised": lambda one: ImageOps.posterize(one, 2),
    }
)
STYLED, LEAST_PHOTOS, LEAST_SATURATION = 20, 6, 15

_UNCHANGED = Whitening(*(np.zeros(n, np.float32) for n in (1, (1, DIMENSIONS), 1, ())))


@dataclass(frozen=True, eq=False)
class Lesson:
    """A concept, the `rows` of the photos that it is scored on, and which of those are `right`.

    `boxes` holds its largest box in each right photo, by row.
    """

    group: str
    name: str
    rows: Indices
    right: Flags
    boxes: Mapping[int, Floats] = field(default_factory=dict)
    repeats: int = 1


class Lessons:
    """Both models' outputs for the everyday photos and the animals, and what they can teach."""

    def __init__(self, data: Path) -> None:
        self.knowledge = builtin_knowledge()
        self.prompts = embedded_prompts(self.knowledge)
        self.recognisers = Reasoner(self.knowledge, self.prompts).recognisers
        self.hierarchy = self.recognisers.hierarchy
        self.known = known_things(self.hierarchy, self.recognisers.zero_shot.things)
        self._boxes = read_boxes(data / "everyday")
        self._paths = [*self._boxes.photos, *sorted((data / "animals").glob("*/*"))]
        self.everyday, self.animals = np.split(
            np.arange(len(self._paths)), [len(self._boxes.photos)]
        )
        self.embeddings, self._coloured = [], []
        self.detections: list[Detections | None] = []
        for file in map(PhotoFile, self._paths):
            self.embeddings.append(Embeddings().extract(file))
            self.detections.append(Objects().extract(file))
            saturation = np.ptp(file.picture.pixels[::8, ::8], axis=2).mean()
            self._coloured.append(saturation >= LEAST_SATURATION)
        self.all = [*self._species(), *self._things(), *self._styles()]
        self.vectors = np.array([one.vector for one in self.embeddings])

    def _species(self) -> Iterator[Lesson]:
        """An animal's box is the surest detection, as a user would pick it, or the whole photo."""
        names = np.array([self._paths[row].parent.name for row in self.animals])
        for name in sorted(set(names.tolist())):
            right = np.isin(names, list(KINDS.get(name, {name})))
            boxes = {
                row: next(iter(found.boxes if (found := self.detections[row]) else ()), WINDOWS[-1])
                for row in self.animals[right].tolist()
            }
            yield Lesson("animals", name, self.animals, right, boxes, repeats=2)

    def _things(self) -> Iterator[Lesson]:
        """Photos that show only a small one are not scored."""
        for (number, name), largest in zip(CLASSES.items(), self._boxes.layout()[0].T, strict=True):
            right = largest >= PRESENT
            boxes = {
                row: found.boxes[(areas(found.boxes) * (found.classes == number)).argmax()]
                for row, found in enumerate(self._boxes.objects)
                if right[row]
            }
            if right.sum() >= LEAST_PHOTOS:
                clear = right | (largest == 0)
                yield Lesson("everyday", name, self.everyday[clear], right[clear], boxes)

    def _styles(self) -> Iterator[Lesson]:
        """Each style is put on a few photos, among half of those that are plainly in colour."""
        plain = np.flatnonzero(self._coloured)[::2]
        for number, (name, style) in enumerate(STYLES.items()):
            first = len(self.embeddings)
            for path in self._paths[5 * number :: 40][:STYLED]:
                with Image.open(path) as image:
                    pixels = np.asarray(style(image.convert("RGB")).convert("RGB"))
                self.embeddings.append(shared_encoder().embed_parts(pixels))
                self.detections.append(None)
            rows = np.concatenate([plain, np.arange(first, len(self.embeddings))])
            yield Lesson("styles", name, rows, rows >= first, repeats=4)

    def twins(self, lesson: Lesson) -> Indices:
        """The places of the built-in concept that a lesson teaches, and of its kinds."""
        name = self.recognisers.lexicon.find(lesson.name)
        return self.hierarchy.below(self.hierarchy.index[name]) if name else np.zeros(0, np.intp)

    def known_without(self, lesson: Lesson) -> Floats:
        """The known things' prototypes, less those of a lesson's twin."""
        return self.known[~np.isin(self.recognisers.zero_shot.things.owners, self.twins(lesson))]

    def parts(self, rows: Indices, space: Whitening = _UNCHANGED, *, quick: bool = False) -> Parts:
        """The parts of some photos. With `quick`, the detector has not run."""
        each = (
            vars(Parts.of(self.embeddings[row], None if quick else self.detections[row], space))
            for row in rows
        )
        return Parts(*map(np.concatenate, zip(*(one.values() for one in each), strict=True)))


class Teaching:
    """One lesson as a user gives it, with its built-in twin removed.

    With `parts`, the first examples are boxes. Unless `detected`, the detector has no class for it.
    """

    def __init__(
        self,
        lessons: Lessons,
        lesson: Lesson,
        fitted: FewShot,
        parts: Parts | None,
        *,
        detected: bool = True,
    ) -> None:
        self._lessons, self._lesson, self._fitted, self._detected = (
            lessons,
            lesson,
            fitted,
            detected,
        )
        self._known = lessons.known_without(lesson)
        self.photos = Photos(lessons.vectors[lesson.rows], self._known, fitted.photos)
        self.parts = parts and Parts(*(field[lesson.rows] for field in vars(parts).values()))

    def shown(self, index: int) -> Example:
        """One of the right photos as an example, with its true box."""
        row = self._lesson.rows[index]
        return self._example(index, tuple(self._lesson.boxes[row]) if self.parts else None)

    def answered(self, index: int, concept: DefinedConcept) -> Example:
        """The true word on a photo. As in `review`, it is about the part that looks most alike."""
        parts = self.parts and Parts(*(field[[index]] for field in vars(self.parts).values()))
        return self._example(index, concept.best_box(parts) if parts else None)

    def _example(self, index: int, box: Box | None) -> Example:
        lessons, row = self._lessons, self._lesson.rows[index]
        found = lessons.detections[row] if self._detected else None
        packed = packed_box(box, lessons.embeddings[row], found) if box else None
        return Example(
            lessons.vectors[row].tobytes(), bool(self._lesson.right[index]), 0, -1, packed
        )

    def concept(self, examples: Sequence[Example]) -> DefinedConcept:
        return DefinedConcept(self._lessons.hierarchy, 0, examples, self._known, self._fitted)
