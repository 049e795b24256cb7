"""`in:trips/kenya`: the photos that have a file in or below a folder."""

import os
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import override

from petrilens.cypher.filters import Filter
from petrilens.cypher.tree import AddParameter, Condition
from petrilens.files.identity import path_to_text
from petrilens.folders import expand_home

_PATH_START = "|"
"""Put before each path, so that one kind of test finds a folder anywhere or only at the root."""


@dataclass(frozen=True)
class Within(Condition):
    """One of the photo's files lies in or below a folder."""

    folder: str

    @override
    def cypher(self, parameter: AddParameter) -> str:
        fragments = parameter("folder", self._fragments)
        test = f"any(f IN {fragments} WHERE '{_PATH_START}' + toLower(path) CONTAINS f)"
        return f"any(path IN photo.paths WHERE {test})"

    @override
    def prefers(self, path: str) -> bool:
        return any(fragment in _PATH_START + path.lower() for fragment in self._fragments)

    @cached_property
    def _fragments(self) -> list[str]:
        """The texts of which a path in the folder contains one, once marked and in lower case.

        A relative folder is found at any depth of a path, and also from the working folder.
        """
        path = expand_home(self.folder)
        spellings = [f"{_PATH_START if path.is_absolute() else os.sep}{path_to_text(path)}"]
        with suppress(OSError, ValueError, RuntimeError):
            spellings.append(_PATH_START + path_to_text(path.resolve()))
        ended = [spelling.rstrip(os.sep).lower() + os.sep for spelling in spellings]
        return sorted({unicodedata.normalize(f, text) for text in ended for f in ("NFC", "NFD")})


FILTER = Filter("in", lambda value, _: Within(value))
