"""The patterns of `--exclude`."""

import os
import re
from collections.abc import Sequence
from fnmatch import translate
from pathlib import Path
from unicodedata import normalize

from petrilens.folders import expand_home


class Exclusions:
    """Globs, each matched against the end of a file's or folder's path, whatever the case.

    A glob that starts with `/`, `~` or `.` and a slash names one place instead.
    """

    def __init__(self, patterns: Sequence[str]) -> None:
        self._globs = [(text, _Glob(anchored(text))) for text in patterns if text.strip()]

    def __bool__(self) -> bool:
        return bool(self._globs)

    def matching(self, path: str | Path) -> str | None:
        """The first pattern that names this absolute path itself."""
        names = _names(os.fspath(path))
        return next((text for text, glob in self._globs if glob.matches(names)), None)

    def covering(self, path: Path) -> str | None:
        """The first pattern that names this absolute path, or a folder that it lies in."""
        return next(filter(None, map(self.matching, (path, *path.parents))), None)


def anchored(pattern: str) -> str:
    """The pattern as it should be remembered: the same from any working folder."""
    pattern = pattern.strip().replace("\\", "/")
    if re.match(r"~?/|\.\.?/", pattern):
        return expand_home(pattern).resolve().as_posix()
    return pattern


def _names(path: str) -> list[str]:
    """The names in a path, in one case and one Unicode form.

    macOS stores accents apart from their letters, and keyboards type them joined.
    """
    return normalize("NFC", path).casefold().replace(os.sep, "/").rstrip("/").split("/")


class _Glob:
    def __init__(self, pattern: str) -> None:
        self._parts = [(name, re.compile(translate(name))) for name in _names(pattern)]

    def matches(self, names: list[str]) -> bool:
        """Whether the glob matches the end of a path.

        Walks backward, keeping each count of leading names that may be left unmatched.
        """
        left = {len(names)}
        for text, glob in reversed(self._parts):
            if text == "**":
                left = set(range(max(left) + 1))
            else:  # Equality lets a folder such as "[2019] Rome" be typed as it is.
                left = {
                    n - 1 for n in left if n and (names[n - 1] == text or glob.match(names[n - 1]))
                }
            if not left:
                return False
        return True
