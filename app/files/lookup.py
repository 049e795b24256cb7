"""From what the user names to what the library holds: a path to a photo, a word to a concept."""

from collections.abc import Sequence
from pathlib import Path

from petrilens.errors import PetrilensError, UnreadablePhotoError
from petrilens.files.identity import path_to_text, photo_id, pixel_id, text_to_path
from petrilens.files.paths import real_path
from petrilens.folders import expand_home
from petrilens.kb.knowledge import Knowledge
from petrilens.kb.names import Lexicon
from petrilens.kb.server.connection import Graph
from petrilens.kb.store import files, photos
from petrilens.results import PhotoId, PhotoRef
from petrilens.vision.io.formats import is_raw


def find_photo(graph: Graph, photo: PhotoRef) -> str | None:
    """The id of the photo that a file holds now; for a file that is gone, the one that it held."""
    if isinstance(photo, PhotoId):
        return photo.id if photos.source_versions(graph, [photo.id]) else None
    path = real_path(Path(photo))
    text = path_to_text(path)
    known = files.known_files(graph, [text]).get(text)
    if not path.is_file():
        return known.photo if known else None
    if known and _is_as_read(path, known):
        return known.photo
    return next(iter(photo_with_content(graph, path)), None)


def changed_on_disk(graph: Graph, paths: Sequence[Path]) -> list[Path]:
    """Those of the library's files that exist, and were written since it read them."""
    known = files.known_files(graph, list(map(path_to_text, paths)))
    found = ((text_to_path(text), file) for text, file in known.items())
    return [path for path, file in found if path.is_file() and not _is_as_read(path, file)]


def _is_as_read(path: Path, known: files.KnownFile) -> bool:
    status = path.stat()
    return (known.size, known.mtime_ns) == (status.st_size, status.st_mtime_ns)


def photo_with_content(graph: Graph, path: Path) -> list[str]:
    """The photo with the file's bytes, or else those with its image data."""
    try:
        if photos.source_versions(graph, [photo := photo_id(path)]):
            return [photo]
        return photos.with_pixels(graph, pixel_id(path))
    except UnreadablePhotoError:
        return []


def locate(graph: Graph, photo: PhotoRef) -> str:
    """The id of the photo that the user named. It is an error if the library lacks it."""
    if found := find_photo(graph, photo):
        return found
    raise not_in_library(photo)


def not_in_library(photo: PhotoRef) -> PetrilensError:
    """The error that says why a named photo is not in the library."""
    if isinstance(photo, PhotoId):
        return PetrilensError(f"The library has no photo with the id {photo.id!r}.")
    path = expand_home(photo)
    text = path_to_text(path)
    if path.is_dir():
        return PetrilensError(f"{text} is a folder. Name a photo in it.")
    if path.exists():
        return PetrilensError(
            f"{text} is not in the library, or was edited since. Run `petrilens annotate` on it."
        )
    return PetrilensError(f"{text} is neither in the library nor on disk. Check the path.")


def companions(graph: Graph, path: Path) -> list[str]:
    """The other halves of a RAW and JPEG pair, which a search shows as one photo."""
    stem = path.with_suffix("")
    paths = [
        text
        for text, _ in files.files_under(graph, [f"{path_to_text(stem)}."])
        if (other := text_to_path(text)).with_suffix("") == stem and is_raw(other) != is_raw(path)
    ]
    return [file.photo for file in files.known_files(graph, paths).values()] if paths else []


def annotatable(knowledge: Knowledge) -> Lexicon:
    """The names of the concepts that a photo can have."""
    return Lexicon(one for one in knowledge.concepts.values() if one.kind != "attribute")
