"""`export csv`: one row for each annotation of each photo."""

import codecs
import csv
from collections.abc import Iterable

from petrilens.export.records import ExportedPhoto, ExportReport, Target
from petrilens.export.spreadsheets import as_text
from petrilens.files.atomic import FileKind, write_atomically
from petrilens.files.identity import path_to_text

COLUMNS = ("path", "concept", "truth", "kind", "source", "taken")
_KIND = FileKind.starting_with("CSV export", ",".join(COLUMNS))


def export_csv(photos: Iterable[ExportedPhoto], file: Target) -> ExportReport:
    """Write a row for each annotation.

    The file is UTF-8 with a byte order mark, without which Excel garbles accents.
    """
    count = 0
    with write_atomically(file, kind=_KIND) as stream:
        rows = csv.writer(codecs.getwriter("utf-8-sig")(stream))
        rows.writerow(COLUMNS)
        for photo in photos:
            if not (photo.paths and photo.annotations):
                continue
            count += 1
            path = as_text(path_to_text(photo.paths[0]))
            taken = photo.taken.isoformat(" ") if photo.taken else ""
            rows.writerows(
                (path, as_text(a.concept), f"{a.truth:.3f}", as_text(a.kind), a.source, taken)
                for a in photo.annotations
            )
    return ExportReport(count, (file,))
