"""The cost of metadata and of video, and the filters and `duplicates` at 100,000 photos."""

import tempfile
import time
from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import partial
from itertools import batched
from pathlib import Path

import av
import numpy as np
from figures import Figure, main, scratch_library
from PIL import Image
from threadpoolctl import threadpool_limits

from petrilens import Library
from petrilens.files.scanner import Found, scan
from petrilens.kb.descriptions import Description
from petrilens.kb.store import files, meta, photos
from petrilens.kb.store.files import File
from petrilens.kb.store.photos import NewPhoto
from petrilens.kb.store.transactions import Transaction
from petrilens.progress import silent
from petrilens.reason.refresh import refresh_if_abandoned
from petrilens.sources.contract import PhotoFile
from petrilens.sources.extraction import file_records
from petrilens.sources.registry import Sources
from petrilens.sources.thumbnails import SIDE, Thumbnail
from petrilens.workspace import Workspace

PHOTOS = 100_000
FILTERS = (
    "keyword:word{n}", "person:First{n}", "caption:term{n}", "name:img_0{n}1", "location:Town{n}",
    "location:Country{n}", "camera:Model{n}", "rating:4..", "rating:5", "type:video", "type:photo",
    "taken:2015-0{n}", "in:album{n}1", "First{n} in Town{n} without First1{n}",
)  # fmt: skip


def run(data: Path) -> Iterator[Figure]:
    yield from metadata(data)
    yield from videos(data)
    yield from at_scale(data)


def metadata(data: Path) -> Iterator[Figure]:
    """Keywords and descriptions, from the files of real cameras and editors."""
    sources = Sources().in_scope("file")
    found = [one for one in scan([data.parent / "files"]) if isinstance(one, Found)]
    found = [one for one in found if {"camera", "xmp", "raw"} & set(one.path.parts)]
    for _ in range(2):  # The first round loads the libraries and the gazetteer.
        start = time.process_time()
        for one in found:
            file_records(sources, PhotoFile(one.path, bool(one.sidecar_mtime_ns)))
    took = 1000 * (time.process_time() - start) / len(found)
    yield Figure(f"Metadata of {len(found)} real files, CPU ms each", took, most=3)


def videos(data: Path) -> Iterator[Figure]:
    """Every source, on a minute of 30 shots that pan, at 30 frames and 16 Mbit a second."""
    sources = Sources().in_setting("default").in_scope("photo")
    shots = sorted((data / "animals").glob("*/*"))[::15][:30]
    for source in sources:
        source.prepare(silent)
        source.extract(PhotoFile(shots[0]))
    with tempfile.TemporaryDirectory(prefix="petrilens-") as folder:
        for seconds in (1, 10):
            file = PhotoFile(_minute(Path(folder) / f"{seconds}.mp4", shots, 30 * seconds))
            wall, cpu = time.perf_counter(), time.process_time()
            with threadpool_limits(1):  # As `annotate` runs them.
                for source in sources:
                    source.extract(file)
            what = f"A minute of 1080p, a key frame every {seconds} s"
            yield Figure(f"{what}: CPU s", time.process_time() - cpu)
            yield Figure(f"{what}: s", time.perf_counter() - wall, most=5)


def _minute(path: Path, shots: list[Path], group: int) -> Path:
    with av.open(path, "w") as file:
        stream = file.add_stream("libx264", 30, width=1920, height=1080, bit_rate=16_000_000)
        stream.cctx.gop_size = group
        stream.cctx.options = {"preset": "ultrafast", "coder": "cabac", "bf": "2"}
        for shot in shots:
            planes = Image.open(shot).convert("YCbCr").resize((2160, 1080)).split()
            luma, blue, red = map(np.asarray, planes)
            for left in range(0, 240, 4):
                chroma = (
                    plane[::2, left : left + 1920 : 2].reshape(-1, 1920) for plane in (blue, red)
                )
                pixels = np.vstack([luma[:, left : left + 1920], *chroma])
                file.mux(stream.encode(av.VideoFrame.from_ndarray(pixels, "yuv420p")))
        file.mux(stream.encode(None))
    return path


def at_scale(data: Path, size: int = PHOTOS) -> Iterator[Figure]:
    """The photos have made-up metadata and no annotations. One in ten is a copy of another."""
    with scratch_library() as library:
        _fill(library, data, size)
        for query in FILTERS:
            took = [_ms(library, query.format(n=1 + n % 9)) for n in range(30)][10:]
            label = f"{size:,}: `{query.format(n=1)}`, first 100, p95 ms"
            yield Figure(label, float(np.percentile(took, 95)), most=100)
        start = time.perf_counter()
        library.facets()
        yield Figure(f"{size:,}: `facets`, s", time.perf_counter() - start)
        start = time.perf_counter()
        groups = len(library.duplicates())
        yield Figure(
            f"{size:,}: `duplicates`, {groups:,} groups, s", time.perf_counter() - start, most=60
        )


def _ms(library: Library, query: str) -> float:
    start = time.perf_counter()
    library.search(query, limit=100)
    return 1000 * (time.perf_counter() - start)


def _fill(library: Library, data: Path, size: int) -> None:
    space = Workspace(library.folder, silent, print, managed=True, refresh=refresh_if_abandoned)
    graph, random = space.prepared().graph, np.random.default_rng(0)
    real = sorted((data / "everyday" / "images").glob("*.jpg"))
    seeds = np.array([np.frombuffer(Thumbnail().extract(PhotoFile(p)), np.uint8) for p in real])
    for numbers in batched(range(size), 1000):
        mixed = seeds[random.integers(len(seeds), size=(len(numbers), 3))].mean(axis=1)
        mixed[9::10] = mixed[8::10]
        mixed[9::10, : SIDE**2] += random.normal(0, 0.5, mixed[9::10, : SIDE**2].shape)
        made = [
            _photo(library.folder.parent, number, thumbnail.tobytes(), random)
            for number, thumbnail in zip(numbers, mixed.clip(0, 255).astype(np.uint8), strict=True)
        ]
        graph.transact(partial(_commit, made=made))
    space.close()


def _photo(
    folder: Path, number: int, thumbnail: bytes, random: np.random.Generator
) -> tuple[NewPhoto, File]:
    def common(stem: str, among: int) -> str:
        return f"{stem}{int(among ** random.random())}"

    (path := folder / f"album{number // 500}" / f"IMG_{number:06}.jpg").parent.mkdir(exist_ok=True)
    path.touch()
    described = Description(
        type="video" if number % 50 == 0 else "photo",
        taken=datetime(2010, 1, 1) + timedelta(hours=number),
        dated_by="file",
        people=tuple(f"{common('First', 200)} Smith" for _ in range(number % 3)),
        caption=" ".join(common("term", 5000) for _ in range(6)) if number % 10 == 0 else None,
        localities=(common("Town", 1000), common("Region", 100), common("Country", 20)),
        camera=f"Make {common('Model', 20)}",
        rating=number % 20 if number % 20 <= 5 else None,
    )
    records = {"metadata": described.texts(), "keyword_paths": [common("word", 2000)]}
    photo = random.bytes(16).hex()
    properties = {"pixel_id": photo, "width": 4032, "height": 3024, "thumbnail": thumbnail}
    return NewPhoto(photo, properties, {}), File(str(path), photo, 0, 0, 0, records, {})


def _commit(tx: Transaction, made: list[tuple[NewPhoto, File]]) -> None:
    meta.lock(tx)
    photos.put_photos(tx, [photo for photo, _ in made])
    files.summarise(tx, files.link(tx, [file for _, file in made]), ["metadata", "keyword_paths"])


if __name__ == "__main__":
    main(run, __doc__)
