"""Feature extraction from a dataset's photos: the costly step, free of knowledge and labels."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from petrilens.errors import DatasetError, UnreadablePhotoError, UsageError
from petrilens.loader.datasets.dataset import Dataset, DescribedPhoto, LabelledPhoto
from petrilens.loader.training.classic import described_features
from petrilens.parallel.runner import Runner
from petrilens.progress import Progress
from petrilens.vision.io.decoding import read_picture
from petrilens.vision.regions.ncut import classic_regions
from petrilens.vision.sight import PatchEmbeddings, RegionFeatures
from petrilens.vision.siglip.encoder import shared_encoder

type PhotoFeatures = RegionFeatures | PatchEmbeddings
"""A classic photo's regions are final. In the default setting, knowledge draws them later."""


def check_setting(dataset: Dataset, classic: bool) -> None:
    """Refuse a table of descriptors in the default setting, which needs the photos."""
    if dataset.described and not classic:
        raise UsageError(f"{dataset.name} holds descriptors and no photos; add --classic")


def embed_file(path: Path) -> PatchEmbeddings:
    """The embeddings of the photo in a file."""
    return shared_encoder().embed(read_picture(path).pixels)


def _classic_regions(path: Path) -> RegionFeatures:
    return classic_regions(read_picture(path).pixels)


@dataclass(frozen=True)
class FeatureExtractor:
    """Returns the features of a photo. It can be sent to a worker."""

    extract: Callable[[Path], PhotoFeatures]

    @classmethod
    def of(cls, classic: bool, progress: Progress) -> FeatureExtractor:
        """The extractor of a setting. The default one prepares its model first."""
        if classic:
            return cls(_classic_regions)
        shared_encoder(progress)
        return cls(embed_file)

    def __call__(self, photo: LabelledPhoto) -> PhotoFeatures:
        return (
            described_features(photo)
            if isinstance(photo, DescribedPhoto)
            else self.extract(photo.path)
        )


@dataclass(frozen=True)
class PhotoMapper:
    """Maps a function over photos, with progress. `warn` is told of each one that is skipped."""

    runner: Runner
    progress: Progress
    warn: Callable[[str], None]

    def map[R](
        self, task: str, work: Callable[[LabelledPhoto], R], photos: Sequence[LabelledPhoto]
    ) -> Iterator[tuple[LabelledPhoto, R]]:
        """Yield each readable photo with the result of `work` on it."""
        return self.skip_unreadable(task, self.runner.map(work, photos), len(photos))

    def skip_unreadable[R](
        self,
        task: str,
        results: Iterable[tuple[LabelledPhoto, R | UnreadablePhotoError]],
        total: int,
    ) -> Iterator[tuple[LabelledPhoto, R]]:
        """Yield the results that are no errors. It raises if all `total` of them are."""
        skipped = 0
        for done, (photo, result) in enumerate(results, 1):
            self.progress(task, done, total)
            if not isinstance(result, UnreadablePhotoError):
                yield photo, result
            elif (skipped := skipped + 1) < total:
                self.warn(f"skipped {photo.name}: {result}")
            else:
                raise DatasetError(f"no photo can be read, such as {photo.name}: {result}")
