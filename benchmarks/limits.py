"""Files at and past the stated limits, each read by a process with capped memory and CPU time.

It needs Linux. The files are generated, and none is kept.
"""

import resource
import struct
import tempfile
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from figures import Figure, main
from PIL import Image

from petrilens.errors import PetrilensError
from petrilens.files.identity import photo_id, pixel_id
from petrilens.kb.knowledge import Knowledge
from petrilens.loader.datasets.text import read_json
from petrilens.loader.ontology.files import MAX_BYTES, read_knowledge
from petrilens.vision.io.decoding import read_picture
from petrilens.vision.io.formats import MAX_FILE_BYTES
from petrilens.xmp.keywords import read_keywords
from petrilens.xmp.packet import read_sidecar

MEMORY_BYTES = 3 * 2**30
CPU_SECONDS = 60


@dataclass(frozen=True)
class Case:
    """One generated file, and what must become of it.

    `refusal` is part of the message that the file must get, or None if it must be read.
    """

    title: str
    name: str
    write: Callable[[Path], object]
    refusal: str | None = None

    def expects(self, refusal: str | None) -> bool:
        return self.refusal in (refusal or "") if self.refusal else refusal is None


def _jpeg(path: Path, *, progressive: bool) -> None:
    Image.new("RGB", (16320, 12240), "teal").save(path, progressive=progressive)


def _png(path: Path, *, side: int) -> None:
    """Write a black RGBA square, a row at a time."""

    def chunk(kind: bytes, data: bytes) -> bytes:
        return len(data).to_bytes(4) + kind + data + zlib.crc32(kind + data).to_bytes(4)

    packer, row = zlib.compressobj(1), bytes(1 + 4 * side)
    data = b"".join(packer.compress(row) for _ in range(side)) + packer.flush()
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", side, side, 8, 6, 0, 0, 0))
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", data) + chunk(b"IEND", b""))


def _zeros(path: Path, *, size: int) -> None:
    """Write only zeros, as a copy leaves that reserved its space and then failed."""
    with path.open("wb") as file:
        file.truncate(size)


def _text(path: Path, *, parts: tuple[tuple[str, int], ...]) -> None:
    path.write_text("".join(text * times for text, times in parts), encoding="utf-8")


def _aliases(path: Path) -> None:
    lines = (f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))
    path.write_text("a0: &a0 [x]\n" + "".join(lines), encoding="utf-8")


def _concepts(path: Path) -> None:
    lines = (f"  thing {n}: {{is_a: thing {n // 10}}}\n" for n in range(1, 50_000))
    path.write_text("concepts:\n  thing 0: {}\n" + "".join(lines), encoding="utf-8")


def _repeating(*parts: tuple[str, int]) -> Callable[[Path], None]:
    return partial(_text, parts=parts)


CASES = (
    Case("200-megapixel JPEG", "a.jpg", partial(_jpeg, progressive=False)),
    Case("200-megapixel progressive JPEG", "a.jpg", partial(_jpeg, progressive=True)),
    Case("250-megapixel PNG with alpha", "a.png", partial(_png, side=15_811)),
    Case("560-megapixel PNG", "a.png", partial(_png, side=23_700), "250 megapixels"),
    Case("2 GiB of zeros, named as a RAW", "a.nef", partial(_zeros, size=MAX_FILE_BYTES), "RAW"),
    Case("file over 2 GiB", "a.tif", partial(_zeros, size=MAX_FILE_BYTES + 1), "2 GiB"),
    Case("sidecar over 32 MiB", "a.xmp", partial(_zeros, size=33 * 2**20), "32 MiB"),
    Case("sidecar nested a million deep", "a.xmp", _repeating(("<a>", 10**6)), "XML"),
    Case("YAML of 50,000 concepts", "a.yaml", _concepts),
    Case("YAML over 16 MiB", "a.yaml", _repeating(("#", MAX_BYTES + 1)), "16 MiB"),
    Case("YAML nested a million deep", "a.yaml", _repeating(("[", 10**6)), "nest"),
    Case("YAML of 5 million values", "a.yaml", _repeating(("[", 1), ("a, ", 5 * 10**6)), "values"),
    Case("YAML whose aliases repeat 9^12 values", "a.yaml", _aliases, "values"),
    Case("JSON nested a million deep", "a.json", _repeating(("[", 10**6)), "nesting"),
)


def _read(path: Path) -> None:
    if path.suffix == ".yaml":
        read_knowledge(path, Knowledge())
    elif path.suffix == ".json":
        read_json(path)
    elif path.suffix == ".xmp":
        read_sidecar(path)
    else:
        for read in (photo_id, pixel_id, read_keywords, read_picture):
            read(path)


def _capped(path: Path) -> tuple[str | None, float, int]:
    """The refusal if there was one, the CPU seconds, and the peak memory in MiB."""
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    refusal = None
    try:
        _read(path)
    except PetrilensError as error:
        refusal = str(error)
    usage = resource.getrusage(resource.RUSAGE_SELF)
    return refusal, usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024


def run(data: Path) -> Iterator[Figure]:
    with (
        tempfile.TemporaryDirectory(prefix="petrilens-") as folder,
        ProcessPoolExecutor(1, max_tasks_per_child=1) as pool,
    ):
        for case in CASES:
            path = Path(folder) / case.name
            pool.submit(case.write, path).result()
            refusal, seconds, peak = pool.submit(_capped, path).result()
            if not case.expects(refusal):
                raise RuntimeError(f"{case.title}: {refusal or 'it was read'}")
            outcome = "refused" if refusal else "read"
            yield Figure(f"{case.title}, {outcome}: MiB", peak, most=MEMORY_BYTES // 2**20)
            yield Figure("  CPU seconds", seconds, most=CPU_SECONDS)


if __name__ == "__main__":
    main(run, __doc__)
