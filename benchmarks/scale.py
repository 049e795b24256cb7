"""Generated libraries of 10,000 and 100,000 photos: searches, changes, whole-library jobs and disk.

Usage: python benchmarks/scale.py [--sizes N...] [--parts PART...] [--keep DIR]
"""

import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from commanding import Shell
from figures import Figure, command_line, report
from scale_bulk import Seed, build, tiny_path
from scale_searches import commonest, plans, processes, searches, seconds
from watching import watch

from petrilens import Library
from petrilens.export.registry import EXPORTS
from petrilens.kb.server.connection import connect

SIZES = (10_000, 100_000)
PARTS = ("searches", "changes", "jobs")
REAL = ("animals", "everyday/images", "siftflow/test/images")
NEW_CONCEPTS = ("antlers", "snowy peak")
"""Not built in, and near what many of the photos show."""

_GROWTH = {"one concept": 1.5, "of the": 4, "job:": 11}
"""How many times larger a figure with these words may be for ten times the photos."""


def run(
    data: Path, sizes: Sequence[int] = SIZES, parts: Sequence[str] = PARTS, keep: Path | None = None
) -> Iterator[Figure]:
    real = sorted(path for source in REAL for path in (data / source).rglob("*.jp*g"))
    measured: dict[int, dict[str, float]] = {}
    with tempfile.TemporaryDirectory(prefix="petrilens-") as scratch:
        folder = (keep or Path(scratch)).resolve()
        seed = cache(partial(_seed, folder / "seed", real))
        for size in sorted(sizes):
            for figure in _at(size, folder / str(size), seed, real, parts):
                measured.setdefault(size, {})[figure.measure] = figure.value
                yield replace(figure, measure=f"{size:,}: {figure.measure}")
            if size // 10 in measured:
                yield from _growth(measured[size // 10], measured[size])


def _growth(small: dict[str, float], large: dict[str, float]) -> Iterator[Figure]:
    for measure, value in small.items():
        most = next((most for words, most in _GROWTH.items() if words in measure), None)
        if most and "median" not in measure:
            most = 1.5 if "GB" in measure else most
            yield Figure(f"ten times the photos: {measure}", large[measure] / value, most=most)


@contextmanager
def _opened(folder: Path) -> Iterator[Library]:
    library = Library(folder, managed=True)
    try:
        yield library
    finally:
        library.close()
        library.server.stop()


def _seed(folder: Path, real: Sequence[Path]) -> Seed:
    with _opened(folder) as library:
        library.annotate(real)
        with connect(folder) as graph:
            return Seed(graph)


def _at(
    size: int, folder: Path, seed: Callable[[], Seed], real: Sequence[Path], parts: Sequence[str]
) -> Iterator[Figure]:
    home, files = folder / "library", folder / "photos"
    if not home.exists():
        draft = folder / "draft"
        shutil.rmtree(draft, ignore_errors=True)
        yield Figure("building it, s", seconds(partial(build, seed(), draft, files, size)))
        draft.rename(home)
        yield Figure("disk, KB a photo", _bytes_in(home) / size / 1000, most=45)
    with _opened(home) as library:
        if "searches" in parts:
            yield from searches(library, real[:: len(real) // 10])
            with connect(home) as graph:
                yield from plans(library, graph)
            yield Figure("memory of Neo4j, GB", _server_gigabytes(home), most=4)
            yield from processes(library)
        if "changes" in parts:
            yield from _changes(library, real[0], tiny_path(files, size - 1))
        if "jobs" in parts:
            yield from _jobs(Shell(home), files)


def _changes(library: Library, example: Path, copy: Path) -> Iterator[Figure]:
    """Yield the time of each kind of change, and of its `undo`."""
    common = commonest(library)[1][0].strip('"')
    scenes = (concept for concept in library.concepts() if concept.kind == "scene")
    scene = max(scenes, key=lambda concept: concept.photos).name
    changes = {f"`teach` {name!r} by name": partial(library.teach, name) for name in NEW_CONCEPTS}
    changes["`teach` by examples"] = partial(library.teach, "something new", [example, copy])
    for name in (scene, common):
        [match] = library.search(f'"{name}"', limit=1)
        changes[f"`reject` {name!r}"] = partial(library.reject, name, match.path)
    for what, change in changes.items():
        yield Figure(f"{what}, s", seconds(change), most=2 if "reject" in what else None)
        yield Figure(
            f"`undo` of {what}, s", seconds(library.undo), most=2 if "reject" in what else None
        )


def _jobs(shell: Shell, files: Path) -> Iterator[Figure]:
    """Yield the time and memory of each command that visits every photo."""
    with tempfile.TemporaryDirectory(dir=files.parent) as out:
        jobs: dict[str, tuple[str | Path, ...]] = {
            "`annotate` with nothing changed": ("annotate", files),
            "`infer`": ("infer",),
            "`backup`": ("backup", Path(out, "backup")),
        }
        for name in (export.name for export in EXPORTS):
            # Sidecars would lie beside the real photos too.
            target = ("--create", "--dry-run") if name == "xmp" else (Path(out, name),)
            jobs[f"`export {name}`"] = ("export", name, *target)
        for what, arguments in jobs.items():
            command = watch(shell, *arguments)
            yield Figure(f"job: {what}, s", command.seconds)
            yield Figure(f"job: {what}, peak GB with Neo4j", max(command.gigabytes))


def _server_gigabytes(library: Path) -> float:
    return sum(process.memory_info().rss for process in Shell(library).processes()) / 1e9


def _bytes_in(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


if __name__ == "__main__":
    parser = command_line(__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=SIZES, help="numbers of photos")
    parser.add_argument("--parts", nargs="*", choices=PARTS, default=PARTS, help="what to measure")
    parser.add_argument(
        "--keep", type=Path, metavar="DIR", help="build here, or measure again what is built here"
    )
    options = parser.parse_args()
    measure = partial(run, sizes=options.sizes, parts=options.parts, keep=options.keep)
    report(measure, options.data, options.cache)
