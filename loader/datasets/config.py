"""Ultralytics' `data.yaml`: the class names, and where the photos and their labels lie."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from petrilens.loader.datasets.classes import by_value, clean_word
from petrilens.loader.datasets.photos import SPLITS, child, files_in, photo_folder
from petrilens.loader.datasets.text import fault, read_text, some

YAML_SUFFIXES = (".yaml", ".yml")
MAX_YAML_BYTES = 2**21


@dataclass(frozen=True)
class Config:
    """A YAML file's settings. Each value is text, so that a class named `no` keeps its name."""

    path: Path
    settings: dict[str, Any]

    @classmethod
    def read(cls, path: Path) -> Config:
        if len(text := read_text(path)) > MAX_YAML_BYTES:
            raise fault(path, f"is over {MAX_YAML_BYTES >> 20} MB; keep only its class names")
        try:
            document = yaml.load(text, yaml.BaseLoader)
        except (yaml.YAMLError, RecursionError) as error:
            mark = getattr(error, "problem_mark", None)
            raise fault(path, "is not valid YAML; correct it", mark and mark.line + 1) from None
        return cls(path, document if isinstance(document, dict) else {})

    @classmethod
    def find(cls, folder: Path) -> Config | None:
        """The config directly in a folder, if it has one."""
        found = [
            c for c in map(cls.read, files_in(folder, *YAML_SUFFIXES)) if "names" in c.settings
        ]
        if found[1:] and len({tuple(config.names()) for config in found}) > 1:
            files = some([config.path for config in found])
            raise fault(folder, f"the class names could be in {files}; name that file")
        return found[0] if found else None

    @property
    def has_key_points(self) -> bool:
        return "kpt_shape" in self.settings

    @property
    def masks_folder(self) -> str:
        return str(self.settings.get("masks_dir") or "masks")

    def names(self) -> list[str]:
        """The class of each number."""
        numbered = self._numbered("names", "a list of class names, or one for each number")
        return by_value({n: clean_word(name) for n, name in numbered.items()}, self.path)

    def mask_names(self) -> list[str]:
        """The class of each mask value, after `label_mapping`."""
        names = dict(enumerate(self.names()))
        if not self.settings.get("label_mapping"):
            return list(names.values())
        mapping = self._numbered("label_mapping", "a class's number for each mask value")
        mapped = {
            value: names.get(int(number), "void") if number.isdecimal() else "void"
            for value, number in mapping.items()
            if value >= 0
        }
        return by_value(names | mapped, self.path)

    def photo_folders(self) -> list[Path]:
        """The folders that its splits name and that exist.

        Roboflow writes `../train/images` for a folder beside the file.
        """
        root = self.path.parent
        bases = (root / str(self.settings.get("path") or "").replace("\\", "/"), root)
        found = []
        for value in filter(None, map(self.settings.get, SPLITS)):
            for written in map(str, value if isinstance(value, list) else [value]):
                name = written.replace("\\", "/")
                places = (*(base / name for base in bases), root / name.removeprefix("../"))
                found += [Path(os.path.normpath(p)) for p in places if os.path.isdir(p)][:1]  # noqa: PTH112 (never raises)
        return list(dict.fromkeys(found))

    def _numbered(self, key: str, expected: str) -> dict[int, str]:
        values = self.settings.get(key)
        if isinstance(values, list):
            values = {str(number): value for number, value in enumerate(values)}
        if not isinstance(values, dict) or not all(
            re.fullmatch(r"-?\d{1,9}", number) and isinstance(value, str)
            for number, value in values.items()
        ):
            raise fault(self.path, f"needs `{key}`: {expected}")
        return {int(number): value for number, value in values.items()}


def photo_folders(folder: Path, config: Config | None) -> list[Path]:
    """The folders of photos that a path means: a whole dataset, `train` or `images/train`.

    A config's own paths come last, since they are often those of another machine.
    """
    if "images" in (folder.name.lower(), folder.parent.name.lower()):
        return [folder]
    holders = [folder, *filter(None, (child(folder, split) for split in SPLITS))]
    named = (child(holder, "images") for holder in holders if holder.is_dir())
    found = [images for images in named if images and images.is_dir()]
    found = found or (config.photo_folders() if config else [])
    return found or [*filter(None, [photo_folder(folder)])]
