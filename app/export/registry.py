"""The export formats. A new one is a module in this package and a line in `EXPORTS`.

The module `NAME` holds the function `export_NAME(photos, ...) -> ExportReport`, where `photos`
yields `ExportedPhoto`s. Its other parameters become those of `petrilens export NAME`:

- One with no default is an argument, and one with a default is an option. Its help is the text in
  `Annotated[type, "help"]`.
- `min_truth` is given the cut-off, which every export takes along with `query`.
- With `dry_run` set, the command lists the files that the report names.
- Where photos are skipped with `NO_SIDECAR`, it offers in a terminal to run again with `create`.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_type_hints

from petrilens.errors import UsageError
from petrilens.folders import expand_home

if TYPE_CHECKING:
    from petrilens.export.records import ExportedPhoto, ExportReport

NO_SIDECAR = "it has no sidecar, and --create makes one"
NEW_SIDECARS = (
    "A new sidecar holds no edits. An editor that keeps yours only in its catalogue may drop them "
    "when it reads one, so let it write its own sidecars first."
)


@dataclass(frozen=True)
class Export:
    """A format's name, which is also its module's and its command's, and the command's help."""

    name: str
    help: str

    @property
    def function(self) -> Callable[..., ExportReport]:
        """The function that writes the format. It is imported here, so that `--help` is quick."""
        module = import_module(f"petrilens.export.{self.name}")
        function: Callable[..., ExportReport] = getattr(module, f"export_{self.name}")
        return function

    def writer(
        self, min_truth: float, **options: Any
    ) -> Callable[[Iterable[ExportedPhoto]], ExportReport]:
        """The function with all but its photos given. A path may be text, and start with `~`."""
        types = get_type_hints(self.function)
        for name, value in options.items():
            if value is not None and types.get(name) in (Path, Path | None):
                options[name] = expand_home(value)
        if "min_truth" in types:
            options["min_truth"] = min_truth
        return partial(self.function, **options)


EXPORTS = (
    Export("xmp", "Merge keywords into the XMP sidecars that exist. No photo is written to."),
    Export("csv", "Write a table of the annotations."),
    Export("coco", "Write the regions as COCO JSON."),
    Export("masks", "Write an index mask for each photo. Nothing is overwritten."),
)


def find_export(name: str) -> Export:
    """The registered export of that name."""
    for export in EXPORTS:
        if export.name == name:
            return export
    names = ", ".join(export.name for export in EXPORTS)
    raise UsageError(f"There is no export {name!r}. Choose one of {names}.")
