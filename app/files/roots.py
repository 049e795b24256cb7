"""The root of a file: the folder whose absence means that the file is offline, not deleted."""

from collections.abc import Collection
from functools import lru_cache
from pathlib import Path

from petrilens.files.identity import path_to_text


class Roots:
    """The roots of the files that a scan of the `named` paths finds."""

    def __init__(self, named: Collection[Path]) -> None:
        self._named = named
        self._of_folder = lru_cache(maxsize=256)(self._find)

    def of(self, path: Path, known: int | None) -> int:
        """The length of the root's path, as text. It is never shorter than the `known` one.

        The root is the nearest named folder above the file, or a drive mounted below that folder.
        A file that was named itself, or reached through a link, has its own folder as its root.
        """
        if found := self._of_folder(path.parent):
            return max(found, known or 0)
        return known or len(path_to_text(path.parent))

    def _find(self, folder: Path) -> int | None:
        lineage = [folder, *folder.parents]
        if not any(one in self._named for one in lineage):
            return None
        root = next(one for one in lineage if one in self._named or one.is_mount())
        return len(path_to_text(root))
