"""Finding a dataset's photos, however its annotation files spell their paths."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from petrilens.loader.datasets.text import fault, quoted, some
from petrilens.vision.io.formats import PHOTO_SUFFIXES

SPLITS = ("train", "val", "valid", "test")
_ELSEWHERE = re.compile(r"\.\.|[/\\]|\w+:")
_MASK_ENDINGS = ("_mask", "-mask", "_label", "_seg")
_MASK_FOLDERS = ("masks", "annotations", "segmentationclass", "segmentationobject")


def _visible(name: str) -> bool:
    return not name.startswith(".") and name not in ("@eaDir", "__MACOSX")


def entries(folder: Path) -> list[Path]:
    """What a folder holds, sorted, without the litter of file managers."""
    return sorted(path for path in folder.iterdir() if _visible(path.name))


def child(folder: Path, *names: str) -> Path | None:
    """The first of `names` that the folder holds, in any letter case."""
    held = {path.name.lower(): path for path in entries(folder)}
    return next((held[name.lower()] for name in names if name.lower() in held), None)


def walk(folder: Path) -> Iterator[Path]:
    """Every file below a folder, in a fixed order. Links are followed, each folder once."""
    visited = set()
    for parent, folders, files in os.walk(folder, followlinks=True):
        if (real := os.path.realpath(parent)) in visited:
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(filter(_visible, folders))
        yield from (Path(parent, name) for name in sorted(filter(_visible, files)))


def is_photo(path: Path) -> bool:
    return path.suffix.lower() in PHOTO_SUFFIXES


def photos_in(folder: Path) -> list[Path]:
    return [path for path in walk(folder) if is_photo(path)]


def files_in(folder: Path | None, *suffixes: str) -> list[Path]:
    """The files directly in a folder that have one of the suffixes."""
    held = entries(folder) if folder and folder.is_dir() else []
    return [path for path in held if path.suffix.lower() in suffixes and path.is_file()]


def photo_folder(folder: Path) -> Path | None:
    """Where the photos lie whose labels are in subfolders of `folder`.

    That is `images/`, or the one other folder of photos, or else `../images`.
    """
    if named := child(folder, "images", "JPEGImages"):
        return named if named.is_dir() else None
    others = [
        path
        for path in entries(folder)
        if path.is_dir() and path.name.lower() not in _MASK_FOLDERS
        if any(map(is_photo, walk(path)))
    ]
    if others:
        return None if others[1:] else others[0]
    beside = folder.parent / "images"
    return beside if beside.is_dir() else None


def mirror(images: Path, name: str, folder: Path) -> Path | None:
    """The folder of labels called `name` that mirrors some photos of the dataset in `folder`.

    So `images/val` has `labels/val`.
    """
    top = images.parent if images.parent.name.lower() == "images" else images
    bases = (top.parent,) if top.is_relative_to(folder) else (folder, top.parent)
    found = ((child(base, name) or base / name) / images.relative_to(top) for base in bases)
    return next((path for path in found if path.is_dir() and path != images), None)


def masked_keys(key: str) -> list[str]:
    """The `stem_key`s that a photo may have, if its mask has `key` and a name such as a_mask."""
    return [key.removesuffix(ending) for ending in _MASK_ENDINGS if key.endswith(ending)]


def _parts(text: str) -> tuple[str, ...]:
    """A path's parts, free of its letter case, its Unicode form and its kind of slash."""
    folded = unicodedata.normalize("NFC", text.strip()).casefold().replace("\\", "/")
    return tuple(part for part in folded.split("/") if part not in ("", ".", ".."))


def stem_key(path: Path, folder: Path) -> str:
    """What a photo and its annotation file share: the path below their folder, less the suffix."""
    return "/".join(_parts(str(path.relative_to(folder).with_suffix(""))))


class PhotoFinder:
    """Resolves written paths: with backslashes, in another case, or from another machine."""

    def __init__(self, root: Path) -> None:
        self.root = root

    @cached_property
    def _by_name(self) -> dict[str, list[Path]]:
        index = defaultdict(list)
        for path in photos_in(self.root):
            for name in {*_parts(path.name)[-1:], *_parts(path.stem)[-1:]}:
                index[name].append(path)
        return index

    def find(self, written: str, source: Path, line: int | None = None) -> Path | None:
        """The photo that `source` means by `written`, or None if there is none."""
        for folder in (source.parent, self.root, self.root / "images"):
            if path := _photo_at(folder, written):
                return path
        *folders, name = _parts(written) or ("",)
        found = [path for path in self._by_name.get(name, ()) if self._lies_in(path, folders)]
        if len(found) > 1:
            problem = f"{quoted(written)} could be {some(found)}; write its path in full"
            raise fault(source, problem, line)
        if not found and _ELSEWHERE.match(written.strip()):
            # A tool has gathered its uploads into images/, and still names their old places.
            gathered = self.root / "images"
            found = [path for path in self._by_name.get(name, ()) if path.parent == gathered]
        return found[0] if found else _photo_at(self.root.parent / "images", written)

    def require(self, written: str, source: Path, line: int | None = None) -> Path:
        """The photo that `source` means by `written`. It is a fault if there is none."""
        if photo := self.find(written, source, line):
            return photo
        problem = f"there is no photo {quoted(written)} in {self.root}"
        raise fault(source, f"{problem}; put it there, or delete its labels", line)

    def _lies_in(self, path: Path, folders: list[str]) -> bool:
        """Whether the photo's folders end in `folders`, or those in them.

        So train/1.jpg never finds test/1.jpg.
        """
        real = _parts(str(path.parent.relative_to(self.root)))
        pairs = zip(real[::-1], folders[::-1], strict=False)
        return all(a == b for a, b in pairs)


def _photo_at(folder: Path, written: str) -> Path | None:
    path = folder / written.strip().replace("\\", "/")
    is_there = is_photo(path) and os.path.isfile(path)  # noqa: PTH113 (never raises)
    return Path(os.path.normpath(path)) if is_there else None
