"""What a file's sidecars mean for `annotate`: a complaint, or another look at the photo."""

from petrilens.files.identity import text_to_path
from petrilens.ingest.triage import Identified
from petrilens.kb.store.files import File
from petrilens.kb.store.versions import Versions
from petrilens.results import Skipped
from petrilens.sources.extraction import ORIENTATION, orientation_of
from petrilens.sources.keywords import FileKeywords


def damaged_sidecars(file: File) -> list[Skipped]:
    """The file's sidecars that could not be read."""
    entries = (one.split("/", 1) for one in FileKeywords().unpack(file.records).damaged_sidecars)
    return [
        Skipped(
            text_to_path(file.path).parent / text_to_path(name),
            f"it {reason}. The keywords known before are kept; repair or remove it",
        )
        for name, reason in entries
    ]


def is_turned(one: Identified, versions: Versions | None) -> bool:
    """Whether a sidecar turns a stored photo otherwise than when its records were extracted.

    A copy that never had a sidecar does not turn it back.
    """
    time = one.file.sidecar_mtime_ns
    changed = one.known is not None and one.known.sidecar_mtime_ns != time
    if not versions or not (time or changed) or damaged_sidecars(one.file):
        return False
    now = orientation_of(one.path).get(ORIENTATION)
    return now != versions.get(ORIENTATION) and (changed or now is not None)
