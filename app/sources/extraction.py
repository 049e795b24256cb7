"""Running sources on one photo. The same code runs in threads and on Dask."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from petrilens.kb.store.photos import NewPhoto
from petrilens.sources.contract import PhotoFile, Properties
from petrilens.sources.registry import Sources

ORIENTATION = "orientation"
"""Among a photo's versions, the orientation that a sidecar gave it when it was looked at."""


@dataclass(frozen=True)
class Job:
    """One file of a photo, and the ids of the sources that are to run on it."""

    path: Path
    photo: str
    pixel_id: str
    sources: frozenset[str]


@dataclass(frozen=True)
class Extractor:
    """Turns a job into a photo to commit. The records of `displaced` sources are removed."""

    sources: Sources
    displaced: Sources

    def __call__(self, job: Job) -> NewPhoto:
        file = PhotoFile(job.path)
        records = {one.id: one.extract(file) for one in self.sources if one.id in job.sources}
        picture = file.picture
        facts = {"width": picture.width, "height": picture.height, "duration": picture.duration}
        new = self.new_photo(job.photo, facts | {"pixel_id": job.pixel_id}, records)
        versions = {**new.versions, **orientation_of(job.path)}
        return replace(new, versions=versions, displaced=[*new.displaced, ORIENTATION])

    def new_photo(self, photo: str, facts: Properties, records: Mapping[str, Any]) -> NewPhoto:
        """A photo with its records, which are given by the ids of their sources, packed."""
        ran = Sources(tuple(source for source in self.sources if source.id in records))
        kept = {name for source in self.sources for name in source.properties}
        properties = {n: None for one in self.displaced for n in one.properties if n not in kept}
        for source in ran:
            properties |= source.pack(records[source.id])
        displaced = [source.id for source in self.displaced]
        return NewPhoto(photo, {**facts, **properties}, ran.versions(), displaced)


def orientation_of(path: Path) -> dict[str, str]:
    """The entry `ORIENTATION` for a file, or none where no sidecar turns it."""
    from petrilens.xmp.orientation import sidecar_orientation

    orientation = sidecar_orientation(path)
    return {ORIENTATION: str(orientation)} if orientation else {}


def file_records(sources: Sources, file: PhotoFile) -> Properties:
    """The packed records of a file, from sources of the scope `file`."""
    return {k: v for one in sources for k, v in one.pack(one.extract(file)).items()}
