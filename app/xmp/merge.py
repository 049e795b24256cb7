"""Merging our keywords into a photo's XMP sidecars."""

import os
import re
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from petrilens.errors import PetrilensError
from petrilens.files.atomic import write_atomically
from petrilens.files.identity import path_to_text
from petrilens.files.sidecars import Sidecars, Style
from petrilens.vision.io.metadata import read_metadata
from petrilens.xmp.keywords import (
    DIGIKAM,
    FLAT,
    LIGHTROOM,
    ROOT,
    SEPARATORS,
    Hierarchy,
    Keywords,
    clean,
    embedded_packet,
    is_ours,
    read_sidecar,
)
from petrilens.xmp.packet import MalformedXmpError, Packet

_ARRAYS = {FLAT: "rdf:Bag", LIGHTROOM: "rdf:Bag", DIGIKAM: "rdf:Seq"}
_CARRIED_OVER = ("dc:title", "dc:description", "dc:creator", "dc:rights", "xmp:Rating", "xmp:Label")


def write_sidecar(
    photo: Path,
    hierarchies: Sequence[Sequence[str]],
    style: Style = "darktable",
    dry_run: bool = False,
) -> list[Path]:
    """Make these, each from its most general concept down, the keywords under our root.

    Returns the sidecars that were made or changed, or would be. One that has them already is not
    touched, and none is made for no keywords.
    """
    wanted = sorted({(ROOT, *map(_level, hierarchy)) for hierarchy in hierarchies if hierarchy})
    packets = {path: _open(path) for path in Sidecars.to_write(photo, style)}
    changed = []
    for path, packet in packets.items():
        if set(Keywords.of(packet).ours) == set(wanted):
            continue
        if not any(map(packet.has, _ARRAYS)):
            _carry_over(photo, packet, is_new=not path.exists())
        _merge(packet, wanted)
        if not dry_run:
            with write_atomically(path) as file:
                file.write(bytes(packet))
        changed.append(path)
    return changed


def _level(concept: str) -> str:
    """A concept as one level: some program splits at each of these characters."""
    return clean(re.sub(r"\s*[|/,;]\s*", " ", concept)) or "?"


def _open(path: Path) -> Packet:
    try:
        return read_sidecar(path) if os.path.lexists(path) else Packet()
    except MalformedXmpError as error:
        name = path_to_text(Path(path.name))
        raise PetrilensError(f"{name} {error} and was left alone: repair or remove it") from None


def _carry_over(photo: Path, packet: Packet, *, is_new: bool) -> None:
    """Copy what the photo embeds, since a program that finds a sidecar may look no further."""
    metadata = read_metadata(photo)
    embedded = embedded_packet(metadata)
    keywords = Keywords.of(embedded, metadata.keywords)
    packet.set_items(FLAT, keywords.user_flat(), _ARRAYS[FLAT])
    for field in SEPARATORS:
        packet.set_items(field, _joined(field, keywords.user_hierarchies()), _ARRAYS[field])
    if is_new:
        for name in _CARRIED_OVER:
            packet.copy_from(embedded, name)
        if metadata.taken:
            packet.set_text("exif:DateTimeOriginal", metadata.taken.isoformat() + metadata.zone)


def _merge(packet: Packet, wanted: list[Hierarchy]) -> None:
    keywords = Keywords.of(packet)
    user = keywords.user_hierarchies()
    words = {word.casefold() for hierarchy in wanted for word in hierarchy}
    for field in SEPARATORS:
        texts = packet.items(field)
        kept = [text for text in texts if not is_ours(text)]
        if not texts:  # Programs read the first list that they find, so a new one must be whole.
            kept = _joined(field, user)
        elif field == LIGHTROOM:  # This marks a flat keyword as the user's, though we use it too.
            shared = [path for path in user[len(keywords.theirs) :] if path[0].casefold() in words]
            kept += _joined(field, shared)
        packet.set_items(field, kept + _joined(field, wanted), _ARRAYS[field])
    written = keywords.written_flat()
    flat = [word for word in packet.items(FLAT) if word not in written]
    # A word of the user's hierarchies is not added, as it could not be told from theirs again.
    present = {word.casefold() for word in chain(flat, *user)}
    new = dict.fromkeys(path[-1] for path in wanted if path[-1].casefold() not in present)
    packet.set_items(FLAT, [*flat, *new], _ARRAYS[FLAT])


def _joined(field: str, hierarchies: Sequence[Hierarchy]) -> list[str]:
    """A word that holds this list's separator gets the other one in its place, as in Immich."""
    separator = SEPARATORS[field]
    other = "/" if separator == "|" else "|"
    return [separator.join(word.replace(separator, other) for word in path) for path in hierarchies]
