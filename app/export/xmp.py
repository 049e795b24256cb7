"""`export xmp`: a sidecar beside every copy of every photo."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, get_args

from petrilens.errors import PetrilensError, UsageError
from petrilens.export.records import MISSING, ExportedPhoto, ExportReport
from petrilens.files.sidecars import Style
from petrilens.results import Skipped
from petrilens.xmp.merge import write_sidecar


def export_xmp(
    photos: Iterable[ExportedPhoto],
    *,
    dry_run: Annotated[bool, "List the sidecars, and write none."] = False,
    style: Annotated[Style, "A new sidecar's name: a.jpg.xmp, or a.xmp."] = "darktable",
) -> ExportReport:
    """Write each photo's annotations to its sidecars, and remove those it no longer has."""
    if style not in get_args(Style):
        raise UsageError(f"Unknown sidecar style {style!r}: use darktable or lightroom")
    written: list[Path] = []
    skipped: list[Skipped] = []
    changed = unchanged = 0
    for photo in photos:
        hierarchies = [(*one.ancestors, one.concept) for one in photo.annotations]
        copies = list(filter(os.path.isfile, photo.paths))
        before = len(written), len(skipped)
        if not copies:
            skipped += [Skipped(path, MISSING) for path in photo.paths[:1]]
        for path in copies:
            try:
                written += write_sidecar(path, hierarchies, style, dry_run)
            except PetrilensError as error:
                skipped.append(Skipped(path, str(error)))
        changed += len(written) > before[0]
        unchanged += (len(written), len(skipped)) == before
    return ExportReport(changed, tuple(written), unchanged, tuple(skipped))
