"""Any photo as an upright sRGB JPEG: a thumbnail that the library keeps, or a screenful."""

import os
import secrets
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from pathlib import Path

from PIL import Image

from petrilens.admin.removal import THUMBNAILS
from petrilens.errors import UnreadablePhotoError
from petrilens.files.identity import text_to_path
from petrilens.kb.store.photos import PhotoFacts
from petrilens.library import Library
from petrilens.xmp.orientation import read_upright

THUMBNAIL = (1200, 400)
"""A row of the grid, on a screen with two pixels to the point."""

LARGE = (3200, 2000)

_LARGE_FROM = 1000
"""The shorter side from which a RAW's preview, or a JPEG's cheap reduction, fills a screen."""

_FRESH_SECONDS = 5
"""For so long after a search, the paths that it read are used without asking the graph again."""


class Pictures:
    """Makes the JPEGs that the page shows. It is thread-safe.

    A photo is named by its id, which the caller has checked to be hexadecimal.
    """

    def __init__(self, library: Library) -> None:
        self._library = library
        self._folder = library.folder / THUMBNAILS
        self._decoders = threading.Semaphore(min(os.cpu_count() or 1, 4))
        self._expected: dict[str, tuple[list[str], float]] = {}
        self._lock = threading.Lock()
        self._making = 0
        self._unchecked: set[str] = set()

    def expect(self, photos: Iterable[PhotoFacts]) -> None:
        """Remember the paths of photos that are about to be shown.

        A query for each would cost more than decoding it.
        """
        now = time.monotonic()
        fresh = {photo: known for photo, known in self._expected.copy().items() if now < known[1]}
        self._expected = fresh | {one.id: (one.paths, now + _FRESH_SECONDS) for one in photos}

    def thumbnail(self, photo: str) -> bytes:
        """The photo's thumbnail, from the library's cache or made now."""
        with suppress(OSError):
            if (data := self._file(photo).read_bytes()).endswith(b"\xff\xd9"):  # It is whole.
                return data
        with self._dropped_if_outdated(photo):
            data = self._render(photo, THUMBNAIL[1], THUMBNAIL, quality=82)
            with suppress(OSError):  # A full disk only makes the page slower.
                self._keep(photo, data)
        return data

    def large(self, photo: str) -> bytes:
        """The photo at a screen's size, or its thumbnail if its drive is not there."""
        try:
            return self._render(photo, _LARGE_FROM, LARGE, quality=90)
        except UnreadablePhotoError:
            return self.thumbnail(photo)

    def _file(self, photo: str) -> Path:
        return self._folder / f"{photo}.jpg"

    def _paths(self, photo: str) -> list[Path]:
        """The photo's files; last those that may show something else by now."""
        texts, until = self._expected.pop(photo, ([], 0.0))
        if not texts or time.monotonic() >= until:
            texts = [path for facts in self._library.facts([photo]) for path in facts.paths]
        paths = list(map(text_to_path, texts))
        changed = self._library.changed_files(paths) if len(paths) > 1 else []
        return sorted(paths, key=changed.__contains__)

    def changed(self, photos: Iterable[str]) -> set[str]:
        """The ids of the photos whose every file was written since it was annotated."""
        return self._changed(self._library.facts(photos))

    def _changed(self, photos: Iterable[PhotoFacts]) -> set[str]:
        paths = {one.id: list(map(text_to_path, one.paths)) for one in photos}
        written = set(self._library.changed_files(path for own in paths.values() for path in own))
        return {photo for photo, own in paths.items() if own and written.issuperset(own)}

    def _render(self, photo: str, min_side: int, box: tuple[int, int], quality: int) -> bytes:
        reason = "the library has no such photo, or no file of it"
        for path in self._paths(photo):
            try:
                with self._decoders:
                    image = Image.fromarray(read_upright(path, min_side).pixels)
                    image.thumbnail(box, Image.Resampling.LANCZOS)
                    image.save(stream := BytesIO(), "JPEG", quality=quality)
                return stream.getvalue()
            except UnreadablePhotoError as error:
                reason = str(error)
        raise UnreadablePhotoError(reason)

    def _keep(self, photo: str, data: bytes) -> None:
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft = self._folder / f"{photo}.{secrets.token_hex(4)}.tmp"
        try:
            draft.write_bytes(data)
            draft.replace(self._file(photo))
        finally:
            draft.unlink(missing_ok=True)

    @contextmanager
    def _dropped_if_outdated(self, photo: str) -> Iterator[None]:
        """Delete a thumbnail made in this block if its photo is forgotten, or its file changed.

        The last thread to finish asks the graph for all of them.
        """
        with self._lock:
            self._making += 1
        try:
            yield
        finally:
            made: set[str] = set()
            with self._lock:
                self._making -= 1
                self._unchecked.add(photo)
                if not self._making:
                    made, self._unchecked = self._unchecked, made
            if made:
                facts = self._library.facts(made)
                for gone in made.difference(one.id for one in facts) | self._changed(facts):
                    self._file(gone).unlink(missing_ok=True)
