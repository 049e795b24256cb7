"""`duplicates`: groups of files that hold the same picture, the best copy first."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import lru_cache
from itertools import batched
from pathlib import Path

import numpy as np
from PIL import Image

from petrilens.cypher import statement
from petrilens.duplicates.comparison import NOISE, agree, is_plain, same_pairs
from petrilens.errors import UnreadablePhotoError
from petrilens.files.identity import text_to_path
from petrilens.kb.descriptions import Description
from petrilens.kb.server.connection import Graph
from petrilens.results import Duplicates
from petrilens.vision.sight import Pixels
from petrilens.workspace import Workspace
from petrilens.xmp.orientation import read_upright

SERIES = timedelta(minutes=10)
"""Two exposures that are this near in time are frames of a series, however alike they look."""

FINE_SIDE = 128
"""Pages and screens are read again, and compared on a square of this side."""

_PHOTOS_A_QUERY = 5000


@dataclass(frozen=True)
class Copy:
    """A photo with its files that are there, and the size of each in bytes."""

    id: str
    width: int
    height: int
    duration: float | None
    described: Description
    paths: Sequence[Path]
    size: int

    def rank(self) -> tuple[object, ...]:
        """Lower for a better copy: more pixels, a RAW, the camera's metadata, more bytes."""
        facts = (self.described.type != "raw", not self.described.camera)
        return (-self.width * self.height, *facts, -self.size, self.paths[0])


def duplicates(workspace: Workspace) -> list[Duplicates]:
    """The groups, in the order of their best copies' paths. Nothing is changed."""
    ids, thumbnails, copied, lacking = _read_thumbnails(workspace.graph)
    if lacking:
        workspace.warn(f"{lacking:,} photos were not compared. Run `petrilens annotate` first.")
    pairs = same_pairs(thumbnails).tolist() if ids else []
    alike = defaultdict(set)
    for first, second in pairs:
        alike[ids[first]].add(ids[second])
        alike[ids[second]].add(ids[first])
    plain = {ids[row] for row in np.unique(pairs).tolist() if is_plain(thumbnails[row])}
    copies = _read_copies(workspace.graph, {*alike, *copied})
    fine = lru_cache(maxsize=256)(_fine)

    def is_same(best: Copy, other: Copy) -> bool:
        if best.id not in plain:
            return True
        side = min(FINE_SIDE, min(other.width, other.height) // 2 or 1)
        first, second = fine(best.paths[0], side), fine(other.paths[0], side)
        return first is not None and second is not None and bool(agree(first, second, 3 * NOISE)[0])

    groups = (
        [(path, copy.id) for copy in group for path in copy.paths]
        for group in _groups(copies, alike, is_same)
    )
    found = (Duplicates(*zip(*group, strict=True)) for group in groups if len(group) > 1)
    return sorted(found, key=lambda group: group.paths)


def _groups(
    copies: Mapping[str, Copy],
    alike: Mapping[str, set[str]],
    is_same: Callable[[Copy, Copy], bool],
) -> Iterator[list[Copy]]:
    """Yield each best copy with those that are like it. A chain of small changes joins nothing."""
    left = dict(copies)
    for best in sorted(copies.values(), key=Copy.rank):
        if left.pop(best.id, None) is None:
            continue
        group = [best]
        for other in sorted(
            (left[id] for id in alike.get(best.id, ()) if id in left), key=Copy.rank
        ):
            if all(_may_be_copies(one, other) for one in group) and is_same(best, other):
                group.append(left.pop(other.id))
        yield group


def _may_be_copies(first: Copy, second: Copy) -> bool:
    """Whether their shapes, lengths and times agree, and they are no camera's RAW and JPEG."""
    rounding = 0.01 + 1 / min(first.width, first.height, second.width, second.height)
    shapes = (first.width * second.height, second.width * first.height)
    lengths = (first.duration or -1, second.duration or -1)
    stems = [{path.with_suffix("") for path in one.paths} for one in (first, second)]
    is_pair = (first.described.type == "raw") != (second.described.type == "raw")
    return (
        math.isclose(*shapes, rel_tol=rounding)
        and math.isclose(*lengths, abs_tol=0.5)
        and not (is_pair and stems[0] & stems[1])
        and not _are_a_series(first.described, second.described)
    )


def _are_a_series(first: Description, second: Description) -> bool:
    if not (first.taken and second.taken and first.dated_by == second.dated_by == "file"):
        return False
    times = [first.taken, second.taken]
    if not all(time.microsecond for time in times):  # Editors drop the fraction.
        times = [time.replace(microsecond=0) for time in times]
    return timedelta() < abs(times[0] - times[1]) < SERIES


def _fine(path: Path, side: int) -> Pixels | None:
    """(1, side, side): the file's picture in grey, or None if it cannot be read now."""
    try:
        grey = Image.fromarray(read_upright(path, 4 * side).pixels).convert("L")
    except UnreadablePhotoError:
        return None
    return np.asarray(grey.resize((side, side), Image.Resampling.BILINEAR))[None]


def _read_thumbnails(graph: Graph) -> tuple[list[str], Pixels, list[str], int]:
    """The ids and thumbnails, the photos with several files, and how many lack a thumbnail."""
    ids, content, copied, lacking, after = [], bytearray(), [], 0, ""
    while after is not None:
        [page] = graph.read(statement("photos/thumbnails"), after=after, limit=_PHOTOS_A_QUERY)
        after = page["last"]
        for photo, thumbnail, files in page["photos"]:
            copied += [photo] if files > 1 else []
            lacking += not thumbnail
            if thumbnail:
                ids.append(photo)
                content += thumbnail
    return (
        ids,
        np.frombuffer(content, np.uint8).reshape(len(ids), -1 if ids else 0),
        copied,
        lacking,
    )


def _read_copies(graph: Graph, ids: Iterable[str]) -> dict[str, Copy]:
    copies = {}
    for batch in batched(ids, _PHOTOS_A_QUERY):
        [page] = graph.read(statement("photos/copies"), ids=list(batch))
        for photo, width, height, duration, metadata, files in page["photos"]:
            # A copy that is gone must not be taken for the one to keep.
            paths = sorted(
                filter(Path.is_file, (text_to_path(path) for path, _ in files)), key=_plainest
            )
            if paths:
                described = Description.of(metadata)
                copies[photo] = Copy(photo, width, height, duration, described, paths, files[0][1])
    return copies


def _plainest(path: Path) -> tuple[bool, int, Path]:
    """Lower for the likelier original of equal files: no link, and `a.jpg` before `a (1).jpg`."""
    return path.is_symlink(), len(path.name), path
