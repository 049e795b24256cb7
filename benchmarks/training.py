"""What loading one dataset does to the F1 on each of the others. It needs no Neo4j.

Usage: python benchmarks/training.py [--photos N]
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import fmean
from types import MappingProxyType

import numpy as np
from figures import Figure, command_line, report
from ranking import f1

from petrilens.kb.knowledge import Knowledge
from petrilens.kb.names import Lexicon
from petrilens.kb.revisions import with_training
from petrilens.loader.datasets.dataset import Dataset
from petrilens.loader.datasets.layouts import read_dataset
from petrilens.loader.ontology.builtin import builtin_knowledge
from petrilens.loader.training.photos import evenly_spaced
from petrilens.loader.training.vocabulary import phrase_of
from petrilens.reason.reasoning import build_reasoner
from petrilens.results import MIN_TRUTH
from petrilens.sources.contract import PhotoFile
from petrilens.sources.embeddings import Embeddings
from petrilens.train.trainer import train_on

SPLITS = MappingProxyType(
    {
        "panoptic": ("everyday/annotations/panoptic.json", "everyday/annotations/boxes.json"),
        "animals": ("animals", "animals"),
        "SIFT Flow": ("siftflow/train", "siftflow/test"),
        "MSRC-21": ("msrc21/train", "msrc21/test"),
        "Corel-5k": ("corel5k/train", "corel5k/test"),
    }
)
"""What is loaded of each dataset, and what is scored. A loaded photo is never scored."""

MOST_LOSS, LEAST_PHOTOS = 0.005, 3


class Scored:
    """A dataset's photos, without the detector, and its words that are built-in concepts."""

    def __init__(self, dataset: Dataset) -> None:
        find = Lexicon(builtin_knowledge().concepts.values()).find
        self._paths = [sample.path.resolve() for sample in dataset.samples]
        self._embeddings = [Embeddings().extract(PhotoFile(path)) for path in self._paths]
        labels = [{find(phrase_of(word)) for word in one.words} for one in dataset.samples]
        self._concepts = sorted(filter(None, set().union(*labels)))
        self._right = np.array([[name in one for name in self._concepts] for one in labels])

    def found(self, knowledge: Knowledge) -> np.ndarray:
        """(photos, concepts): whether each reaches the cut-off."""
        reasoner = build_reasoner(knowledge, appearance=True)
        recognisers = reasoner.recognisers
        evidence = [
            recognisers.together([recognisers.from_embeddings(e)]) for e in self._embeddings
        ]
        sure = (
            {one.concept for one in photo.annotations if one.truth >= MIN_TRUTH}
            for photo in reasoner.annotate(evidence)
        )
        return np.array([[name in one for name in self._concepts] for one in sure])

    def f1(self, found: np.ndarray, loaded: Dataset) -> float | None:
        """The mean over the concepts, on the photos that were not loaded."""
        paths = {sample.path.resolve() for sample in loaded.samples}
        others = np.array([path not in paths for path in self._paths])
        pairs = zip(found[others].T, self._right[others].T, strict=True)
        scores = [f1(given, right) for given, right in pairs if right.sum() >= LEAST_PHOTOS]
        return fmean(scores) if scores else None


def _read(path: Path, most: int | None) -> Dataset:
    dataset = read_dataset(path)
    samples = sorted(dataset.samples, key=lambda sample: sample.path)
    chosen = evenly_spaced(len(samples), most or len(samples))
    return replace(dataset, samples=tuple(samples[number] for number in chosen))


def run(data: Path, photos: int | None = None) -> Iterator[Figure]:
    built_in = builtin_knowledge()
    tests = {name: Scored(_read(data / test, photos)) for name, (_, test) in SPLITS.items()}
    before = {name: test.found(built_in) for name, test in tests.items()}
    for loaded, (train, _) in SPLITS.items():
        dataset = _read(data / train, photos)
        knowledge = with_training(built_in, train_on(dataset, loaded, built_in))
        for name, test in tests.items():
            old, new = (test.f1(one, dataset) for one in (before[name], test.found(knowledge)))
            if old is not None and new is not None:
                title = f"`load` {loaded}: change of F1 on {name}, from {old:.3f}"
                yield Figure(title, new - old, least=-MOST_LOSS)


if __name__ == "__main__":
    parser = command_line(__doc__)
    parser.add_argument("--photos", type=int, help="use at most so many of each split")
    arguments = parser.parse_args()
    report(partial(run, photos=arguments.photos), arguments.data, arguments.cache)
