"""Looking at a dataset's photos: the costly step, which no knowledge or label takes part in."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from petrilens.errors import DatasetError, UnreadablePhotoError, UsageError
from petrilens.loader.classic_training import sight_of
from petrilens.loader.datasets.dataset import Dataset, DescribedPhoto, LabelledPhoto
from petrilens.observing import Glancer
from petrilens.progress import Progress
from petrilens.runner import Runner
from petrilens.vision.decoding import read_picture
from petrilens.vision.ncut import see_classic
from petrilens.vision.sight import Glance, Sight

type View = Sight | Glance
"""A classic photo's regions are final. In the default setting, knowledge draws them later."""


def check_setting(dataset: Dataset, classic: bool) -> None:
    if dataset.described and not classic:
        raise UsageError(f"{dataset.name} holds descriptors and no photos; add --classic")


def _see_classic(path: Path) -> Sight:
    return see_classic(read_picture(path).pixels)


@dataclass(frozen=True)
class Looker:
    """Gives the view of a photo. It can be sent to a worker."""

    look: Callable[[Path], View]

    @classmethod
    def of(cls, classic: bool, progress: Progress) -> Looker:
        if classic:
            return cls(_see_classic)
        glancer = Glancer()
        glancer.prepare(progress)
        return cls(glancer)

    def __call__(self, photo: LabelledPhoto) -> View:
        return sight_of(photo) if isinstance(photo, DescribedPhoto) else self.look(photo.path)


@dataclass(frozen=True)
class Rounds:
    """Runs work over photos, with progress. `warn` hears of each one that is skipped."""

    runner: Runner
    progress: Progress
    warn: Callable[[str], None]

    def each[R](
        self, task: str, work: Callable[[LabelledPhoto], R], photos: Sequence[LabelledPhoto]
    ) -> Iterator[tuple[LabelledPhoto, R]]:
        return self.readable(task, self.runner.map(work, photos), len(photos))

    def readable[R](
        self,
        task: str,
        results: Iterable[tuple[LabelledPhoto, R | UnreadablePhotoError]],
        total: int,
    ) -> Iterator[tuple[LabelledPhoto, R]]:
        skipped = 0
        for done, (photo, result) in enumerate(results, 1):
            self.progress(task, done, total)
            if not isinstance(result, UnreadablePhotoError):
                yield photo, result
            elif (skipped := skipped + 1) < total:
                self.warn(f"skipped {photo.name}: {result}")
            else:
                raise DatasetError(f"no photo can be read, such as {photo.name}: {result}")
