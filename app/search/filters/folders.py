"""`in:trips/kenya` and `name:IMG_12`: the photos that have a file in a folder, or of a name."""

import os
import re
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

_WILDCARDS = re.compile(r"[*?]")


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
    def seek(self, parameter: AddParameter) -> str:
        return _by_index(self._fragments, self, parameter)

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


@dataclass(frozen=True)
class Named(Condition):
    """The name of one of the photo's files has a text in it, or fits a pattern with * and ?."""

    pattern: str

    @override
    def cypher(self, parameter: AddParameter) -> str:
        name = f"toLower(split(path, {parameter('separator', os.sep)})[-1])"
        return f"any(path IN photo.paths WHERE {name} =~ {parameter('name', self._expression)})"

    @override
    def seek(self, parameter: AddParameter) -> str:
        return _by_index(
            [max(_WILDCARDS.split(one), key=len) for one in self._forms], self, parameter
        )

    @override
    def prefers(self, path: str) -> bool:
        return bool(re.fullmatch(self._expression, path.rpartition(os.sep)[2].lower()))

    @cached_property
    def _forms(self) -> list[str]:
        text = path_to_text(self.pattern).lower()
        return sorted({unicodedata.normalize(form, text) for form in ("NFC", "NFD")})

    @cached_property
    def _expression(self) -> str:
        """A regular expression that Java and Python read alike, and that never backtracks far."""
        choices = []
        for form in self._forms:
            pieces = (form if _WILDCARDS.search(form) else f"*{form}*").split("*")
            first, *rest = (re.escape(piece).replace(r"\?", ".") for piece in pieces)
            middle = "".join(f"(?>.*?{piece})" for piece in rest[:-1])
            choices.append(first + middle + "".join(f".*{piece}" for piece in rest[-1:]))
        return f"(?s){'|'.join(choices)}"


def _by_index(fragments: list[str], exact: Condition, parameter: AddParameter) -> str:
    """Clauses that test only the photos whose paths have one of the fragments."""
    tests = (f"photo.path_text CONTAINS {parameter('fragment', one)}" for one in fragments)
    return (
        "MATCH (photo:Petrilens) USING INDEX photo:Petrilens(path_text)\n"
        "WHERE photo.path_text IS NOT NULL\n"
        f"WITH photo WHERE CASE WHEN {' OR '.join(tests)} OR photo.path_text = '*'\n"
        f"  THEN {exact.cypher(parameter)} ELSE false END"
    )


FILTERS = (
    Filter("in", lambda value, _: Within(value)),
    Filter("name", lambda value, _: Named(value)),
)
