"""`export xmp`: keywords in the sidecars of every copy of every photo."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, get_args

from petrilens.errors import PetrilensError, UsageError
from petrilens.export.choice import chosen_keywords
from petrilens.export.records import MISSING, ExportedPhoto, ExportReport
from petrilens.export.registry import NEW_SIDECARS, NO_SIDECAR
from petrilens.files.atomic import write_atomically
from petrilens.files.sidecars import Sidecars, Style
from petrilens.results import Skipped
from petrilens.xmp.keywords import ROOT, read_keywords, words_of
from petrilens.xmp.merge import merged_sidecars, under_root


def export_xmp(
    photos: Iterable[ExportedPhoto],
    *,
    create: Annotated[bool, f"Also make the sidecars that are missing. {NEW_SIDECARS}"] = False,
    dry_run: Annotated[bool, "List the sidecars, and write none."] = False,
    style: Annotated[Style, "A new sidecar's name: a.jpg.xmp, or a.xmp."] = "darktable",
) -> ExportReport:
    """Write each photo's keywords to its sidecars, and remove those that it no longer has."""
    if style not in get_args(Style):
        raise UsageError(f"Unknown sidecar style {style!r}: use darktable or lightroom")
    written: list[Path] = []
    skipped: list[Skipped] = []
    changed = unchanged = 0
    for photo in photos:
        outcomes = list(_export(photo, style, create, dry_run))
        written += (paths := [one for one in outcomes if isinstance(one, Path)])
        skipped += [one for one in outcomes if isinstance(one, Skipped)]
        changed += bool(paths)
        unchanged += not outcomes
    return ExportReport(changed, tuple(written), unchanged, tuple(skipped))


def _export(
    photo: ExportedPhoto, style: Style, create: bool, dry_run: bool
) -> Iterator[Path | Skipped]:
    """Yield each sidecar of a photo as it is written, and each copy that is left out."""
    copies = list(filter(os.path.isfile, photo.paths))
    if not copies:
        yield from (Skipped(path, MISSING) for path in photo.paths[:1])
    targets = [path for path in copies if create or Sidecars.beside(path).existing(path.name)]
    yield from (Skipped(path, NO_SIDECAR) for path in copies if path not in targets)
    if not targets:
        return
    wanted = under_root((*one.ancestors, one.concept) for one in chosen_keywords(photo.annotations))
    found = {path: read_keywords(path, photo.exported) for path in copies}
    guesses = words_of(wanted).union(*(one.guesses for one in found.values())) - {ROOT}
    guesses -= words_of(path for one in found.values() for path in one.own)
    if not dry_run and not guesses <= photo.exported:
        photo.remember(guesses)  # First, so that no crash leaves a guess that nothing knows of.
    for path in targets:
        try:
            merged = merged_sidecars(path, wanted, style, photo.exported, found[path].flattened)
            for sidecar, content in merged.items():
                if not dry_run:
                    with write_atomically(sidecar) as file:
                        file.write(content)
                yield sidecar
        except PetrilensError as error:
            yield Skipped(path, str(error))
