"""What all benchmarks share: where the data lies, and how a figure is printed beside its target."""

import argparse
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path

from model_cache import cached_models

from petrilens import Library

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


@dataclass(frozen=True)
class Figure:
    """A measured value, and the target that it should reach or stay within, if there is one."""

    measure: str
    value: float
    least: float | None = None
    most: float | None = None

    def __str__(self) -> str:
        line = f"{self.measure:<72}{self.value:>10.{0 if isinstance(self.value, int) else 3}f}"
        if self.least is not None:
            return f"{line}  ≥ {self.least:<6g}{'met' if self.value >= self.least else 'MISSED'}"
        if self.most is not None:
            return f"{line}  ≤ {self.most:<6g}{'met' if self.value <= self.most else 'MISSED'}"
        return line


type Benchmark = Callable[[Path], Iterable[Figure]]


def report(benchmark: Benchmark, data: Path, cache: Path | None = None) -> None:
    """Print each figure as it comes. The user's own library and server are never touched."""
    for name in [name for name in os.environ if name.startswith("PETRILENS_NEO4J_")]:
        del os.environ[name]
    with cached_models(cache) if cache else nullcontext():
        for figure in benchmark(data.resolve()):
            print(figure, flush=True)


def command_line(description: str | None) -> argparse.ArgumentParser:
    """The options that all benchmarks share."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, default=DATA, help="the folder of the datasets")
    parser.add_argument(
        "--cache", type=Path, help="keep the models' outputs here; not for measuring speed"
    )
    return parser


def main(benchmark: Benchmark, description: str | None) -> None:
    """Run one benchmark with the arguments of its command line."""
    arguments = command_line(description).parse_args()
    report(benchmark, arguments.data, arguments.cache)


@contextmanager
def scratch_library() -> Iterator[Library]:
    """An empty library with a Neo4j of its own, stopped and deleted afterwards."""
    with tempfile.TemporaryDirectory(prefix="petrilens-") as folder:
        library = Library(Path(folder) / "library", managed=True)
        try:
            yield library
        finally:
            library.close()
            library.server.stop()
