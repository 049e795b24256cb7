"""`load` on the training split of Corel-5k, against `annotate` on the same photos.

Usage: python benchmarks/loading.py
"""

from collections.abc import Iterator
from pathlib import Path

from commanding import Shell
from figures import Figure, main, scratch_library
from watching import watch

from petrilens import Library


def run(data: Path) -> Iterator[Figure]:
    with scratch_library() as library:
        yield from measure(library, data / "corel5k/train")


def measure(library: Library, dataset: Path) -> Iterator[Figure]:
    """Yield the time and memory to annotate the photos into `library`, and to load them anew."""
    annotating = watch(Shell(library.folder), "annotate", "--quick", dataset)
    memory = annotating.gigabytes
    yield Figure("Corel-5k, annotate: seconds", annotating.seconds)
    yield Figure(
        "Corel-5k, annotate: peak GB in the first quarter", max(memory[: len(memory) // 4])
    )
    yield Figure("Corel-5k, annotate: peak GB, with Neo4j", max(memory), most=2.5)
    with scratch_library() as empty:
        loading = watch(Shell(empty.folder), "load", dataset)
    yield Figure(
        "Corel-5k, load: time over annotate", loading.seconds / annotating.seconds, most=1.5
    )
    yield Figure("Corel-5k, load: peak GB, with Neo4j", max(loading.gigabytes), most=3)


if __name__ == "__main__":
    main(run, __doc__)
