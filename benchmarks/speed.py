"""`annotate` and `annotate --quick`, from file to commit, each against its baseline in one run.

Usage: python benchmarks/speed.py
"""

import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from baseline import Baseline
from commanding import Shell
from figures import Figure, main, scratch_library
from PIL import Image
from watching import watch

from petrilens import Library
from petrilens.parallel.threads import in_threads

PHOTOS = 300
WARM_UP = 20
NOISE = 5.2
"""The standard deviation of the sensor-like noise, in levels of 255."""

SIZES = {"12 MP": ((4032, 3024), 2.5), "640 px": ((640, 480), 2.0)}
OTHER_FORMATS = {
    "12 MP HEIC": "camera/heic/mobile/iphone_13_pro_max.HEIC",
    "RAW": "raw/colorchart.dng",
}
COPIES = 30


def run(data: Path) -> Iterator[Figure]:
    sources, baseline = sorted((data / "animals").glob("*/*")), Baseline()
    for name, (size, target) in SIZES.items():
        with TemporaryDirectory() as folder:
            photos = _enlarge(sources[:PHOTOS], size, Path(folder))
            yield Figure(f"{name}: MB a file", np.mean([p.stat().st_size for p in photos]) / 1e6)
            for options in ((), ("--quick",)):
                job = f"{name}, `{' '.join(('annotate', *options))}`"
                theirs = baseline.rate(photos, quick=bool(options))
                with scratch_library() as library:
                    library.annotate(sources[-WARM_UP:])
                    command = watch(Shell(library.folder), "annotate", *options, folder)
                ours = len(photos) / command.seconds
                yield Figure(f"{job}: the baseline, photos a second", theirs)
                yield Figure(f"{job}: the whole command, photos a second", ours)
                yield Figure(f"{job}: over the baseline", ours / theirs, least=target)
                yield Figure(f"{job}: peak GB, with Neo4j", max(command.gigabytes), most=2.5)
    with scratch_library() as library:
        library.annotate(sources[-WARM_UP:])
        for name, sample in OTHER_FORMATS.items():
            photos = _copy(data.parent / "files" / sample, library.folder.parent)
            yield Figure(f"{name}: Library.annotate, photos a second", _rate(library, photos))


def _copy(sample: Path, folder: Path) -> list[Path]:
    """Copies of a file, each made another photo by an empty box at its end."""
    copies = [folder / f"{number}{sample.suffix}" for number in range(COPIES)]
    for number, copy in enumerate(copies):
        copy.write_bytes(sample.read_bytes() + b"\0\0\0\x0cfree" + number.to_bytes(4))
    return copies


def _rate(library: Library, photos: Sequence[Path]) -> float:
    start = time.perf_counter()
    return library.annotate(photos, quick=True, again=True).added / (time.perf_counter() - start)


def _enlarge(sources: Sequence[Path], size: tuple[int, int], folder: Path) -> list[Path]:
    noise = np.random.default_rng(0).normal(0, NOISE, (*size[::-1], 3)).round().astype(np.int16)

    def save(source: Path) -> Path:
        with Image.open(source) as image:
            pixels = np.asarray(image.convert("RGB").resize(size, Image.Resampling.BICUBIC))
        noisy = Image.fromarray((pixels + noise).clip(0, 255).astype(np.uint8))
        noisy.save(folder / source.name, quality=92)
        return folder / source.name

    return [path for _, path in in_threads(save, sources) if isinstance(path, Path)]


if __name__ == "__main__":
    main(run, __doc__)
