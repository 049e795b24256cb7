"""Any photo as an upright sRGB JPEG: a thumbnail that the library keeps, or a screenful."""

import os
import secrets
import threading
from contextlib import suppress
from io import BytesIO
from pathlib import Path

from PIL import Image

from petrilens.errors import UnreadablePhotoError
from petrilens.identity import text_to_path
from petrilens.library import Library
from petrilens.removing import THUMBNAILS
from petrilens.vision.decoding import read_picture

THUMBNAIL = (1200, 400)
"""A row of the grid, on a screen with two pixels to the point."""

LARGE = (3200, 2000)

_LARGE_FROM = 1000
"""The shorter side from which a RAW's preview, or a JPEG's cheap reduction, fills a screen."""


class Pictures:
    """Thread-safe. A photo is named by its id, which the caller has checked to be hexadecimal."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._folder = library.folder / THUMBNAILS
        self._decoders = threading.Semaphore(min(os.cpu_count() or 1, 4))

    def thumbnail(self, photo: str) -> bytes:
        with suppress(OSError):
            if (data := self._file(photo).read_bytes()).endswith(b"\xff\xd9"):  # It is whole.
                return data
        data = self._render(photo, THUMBNAIL[1], THUMBNAIL, quality=82)
        with suppress(OSError):  # A full disk only makes the page slower.
            self._keep(photo, data)
        return data

    def large(self, photo: str) -> bytes:
        """The thumbnail stands in for a file on a drive that is not there."""
        try:
            return self._render(photo, _LARGE_FROM, LARGE, quality=90)
        except UnreadablePhotoError:
            return self.thumbnail(photo)

    def _file(self, photo: str) -> Path:
        return self._folder / f"{photo}.jpg"

    def _render(self, photo: str, min_side: int, box: tuple[int, int], quality: int) -> bytes:
        reason = "the library has no such photo, or no file of it"
        for path in (path for facts in self._library.facts([photo]) for path in facts.paths):
            try:
                with self._decoders:
                    image = Image.fromarray(read_picture(text_to_path(path), min_side).pixels)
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
        if not self._library.facts([photo]):  # It was forgotten meanwhile.
            self._file(photo).unlink(missing_ok=True)
