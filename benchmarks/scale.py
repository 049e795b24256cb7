"""A library of 10,000 photos, then 100,000: searching, teaching, inferring, writing and disk."""

import argparse
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from figures import DATA, Figure, report
from scale_replay import real_photos, replay, stored_features, tiny_path
from scale_searches import plans, processes, searches, seconds

from petrilens import Library
from petrilens.kb.store.photos import count_photos
from petrilens.progress import silent
from petrilens.reason.refresh import refresh_if_abandoned
from petrilens.workspace import Workspace

SIZES = (10_000, 100_000)
REAL_PHOTOS = 300
NEW_CONCEPTS = ("antlers", "snowy peak", "office tower", "grassy bank", "country lane", "sandbank")
"""Not built in, and near what many of the photos show. A kept library learns the next two."""


def run(data: Path, sizes: Sequence[int] = SIZES, keep: Path | None = None) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory(prefix="petrilens-") as scratch:
        growing = GrowingLibrary(real_photos(data, REAL_PHOTOS), (keep or Path(scratch)).resolve())
        with closing(growing):
            for size in sorted(sizes):
                if size >= growing.size():
                    figures = growing.at(size)
                    yield from (replace(f, measure=f"{size:,}: {f.measure}") for f in figures)


class GrowingLibrary:
    """A library in `folder` that grows, and the files of its replayed photos."""

    def __init__(self, real: Sequence[Path], folder: Path) -> None:
        self._real = real
        self._files = folder / "photos"
        self._library = Library(folder / "library", managed=True)
        self._space = Workspace(
            self._library.folder, silent, print, managed=True, refresh=refresh_if_abandoned
        )

    def close(self) -> None:
        self._space.close()
        self._library.close()
        self._library.server.stop()

    def size(self) -> int:
        return count_photos(self._space.prepared().graph)

    def at(self, size: int) -> Iterator[Figure]:
        library = self._library
        yield from self._grow(size)
        yield from searches(library, self._real[::30])
        yield from plans(library, self._space.graph)
        yield Figure("`annotate` with nothing changed, s", seconds(self._annotate_nothing), most=20)
        sample = self._real[::3]
        annotating = len(sample) / seconds(partial(library.annotate, sample, again=True))
        yield Figure("`annotate` of small real photos, photos/s", annotating)
        yield from self._inferring("`infer`", annotating)
        yield from self._teaching()
        if size <= min(SIZES):  # It rewrites nearly every photo, which takes long.
            yield from self._inferring("`infer` after `teach`", annotating)
        self._space.close()
        yield from processes(library)
        library.server.stop()
        yield Figure("disk, KB a photo", _bytes_in(library.folder) / size / 1000, most=45)

    def _grow(self, size: int) -> Iterator[Figure]:
        self._library.annotate(self._real)
        photo_features = stored_features(self._space, self._real)
        if numbers := range(self.size(), size):
            took = seconds(lambda: replay(self._space, photo_features, self._files, numbers))
            yield Figure("reasoning and writing, photos/s", len(numbers) / took)
        [row] = self._library.cypher("MATCH (a:Annotation) RETURN count(a) AS annotations")
        yield Figure("annotations a photo", row["annotations"] / size)

    def _annotate_nothing(self) -> None:
        done = self._library.annotate([self._files, *self._real])
        assert not (done.added or done.moved or done.skipped), done

    def _inferring(self, what: str, annotating: float) -> Iterator[Figure]:
        results = []
        rate = self.size() / seconds(lambda: results.append(self._library.infer()))
        yield Figure(f"{what}, which rewrote {results[0].changed:,} photos, photos/s", rate)
        yield Figure(f"{what}, times the rate of `annotate`", rate / annotating, least=30)

    def _teaching(self) -> Iterator[Figure]:
        """Yield the time from `teach` to a search, by name and by examples.

        The examples are three variations of one real photo.
        """
        known, real = self._library.knowledge().concepts, len(self._real)
        names = [name for name in NEW_CONCEPTS if name not in known][:2]
        numbers = range(real + len(known) % real, self.size(), real)[:3]
        examples_of: dict[str, list[Path]] = {name: [] for name in names}
        examples_of[f"thing {len(known)}"] = [tiny_path(self._files, number) for number in numbers]
        for concept, examples in examples_of.items():
            took = seconds(partial(self._teach, concept, examples))
            found = len(self._library.search(f'"{concept}"'))
            how = "by examples" if examples else repr(concept)
            yield Figure(f"`teach` {how} until searchable ({found:,} matches), s", took, most=30)

    def _teach(self, concept: str, examples: Sequence[Path]) -> None:
        self._library.teach(concept, examples)
        self._library.search(f'"{concept}"', limit=100)


def _bytes_in(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA, help="the folder of the datasets")
    parser.add_argument("--sizes", type=int, nargs="+", default=SIZES, help="numbers of photos")
    parser.add_argument(
        "--keep", type=Path, metavar="DIR", help="build here, or measure again what is built here"
    )
    options = parser.parse_args()
    report(partial(run, sizes=options.sizes, keep=options.keep), options.data)
