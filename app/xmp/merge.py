"""Merging our keywords into a photo's XMP sidecars, so that they hide nothing of the user's."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence, Set
from pathlib import Path
from types import MappingProxyType

from petrilens.errors import PetrilensError
from petrilens.files.identity import path_to_text
from petrilens.files.sidecars import Sidecars, Style
from petrilens.vision.io.metadata import Metadata
from petrilens.vision.media import read_metadata
from petrilens.xmp.copies import COPIES, fingerprint, write_copies
from petrilens.xmp.dates import parse_date
from petrilens.xmp.fields import fields_of, photo_fields, seal
from petrilens.xmp.keywords import (
    DIGIKAM,
    FLAT,
    LIGHTROOM,
    LISTS,
    ROOT,
    SEPARATORS,
    Hierarchy,
    KeywordLists,
    clean,
    copies_in,
    is_ours,
    predates_copies,
    words_of,
)
from petrilens.xmp.packet import MalformedXmpError, Packet, embedded_packet, read_sidecar

_ARRAYS = MappingProxyType({FLAT: "rdf:Bag", LIGHTROOM: "rdf:Bag", DIGIKAM: "rdf:Seq"})
_DATE = "exif:DateTimeOriginal"


def under_root(hierarchies: Iterable[Sequence[str]]) -> list[Hierarchy]:
    """Concepts, each after its ancestors, as the hierarchies that stand for them in a sidecar."""
    return sorted({(ROOT, *map(_level, hierarchy)) for hierarchy in hierarchies if hierarchy})


def _level(concept: str) -> str:
    """A concept as one level: some program splits at each of these characters."""
    return clean(re.sub(r"\s*[|/,;]\s*", " ", concept)) or "?"


def merged_sidecars(
    photo: Path,
    wanted: Sequence[Hierarchy],
    style: Style = "darktable",
    guesses: Set[str] = frozenset(),
    flattened: Set[str] = frozenset(),
) -> dict[Path, bytes]:
    """The new content of each sidecar that must change or be made, to have `wanted` as our part.

    `guesses` and `flattened` are those of `PhotoKeywords`.
    """
    changed, metadata = {}, read_metadata(photo)
    embedded = KeywordLists.of_photo(metadata).own(flattened, flattened)
    for path in Sidecars.to_write(photo, style):
        is_new = not os.path.lexists(path)
        sidecar = Packet() if is_new else _open(path)
        lists = KeywordLists.of_sidecar(sidecar)
        if not (wanted or lists.exported or sidecar.has(COPIES)):
            continue
        before, copies = sidecar.values(), copies_in(sidecar)
        marks = _merge_fields(sidecar, metadata, is_new or seal(sidecar) in copies)
        marks |= _merge_keywords(
            sidecar, lists, lists.own(guesses, flattened), embedded, wanted, copies
        )
        write_copies(sidecar, marks)
        if sidecar.values() != before:
            changed[path] = bytes(sidecar)
    return changed


def _open(path: Path) -> Packet:
    try:
        return read_sidecar(path)
    except MalformedXmpError as error:
        name = path_to_text(Path(path.name))
        raise PetrilensError(f"{name} {error} and was left alone: repair or remove it") from None


def _has_copied_date(sidecar: Packet, metadata: Metadata) -> bool:
    """Whether the sidecar's date is the photo's own, spelt as version 0.1.0 copied it."""
    exif, embedded = metadata.exif, embedded_packet(metadata)
    texts = [
        exif.get(f"DateTime{kind}", "") + exif.get(f"OffsetTime{kind}", "")
        for kind in ("Original", "Digitized")
    ]
    for name in (_DATE, "photoshop:DateCreated", "xmp:CreateDate"):
        texts += embedded.items(name)
    for time, zone in filter(None, map(parse_date, texts)):
        return sidecar.items(_DATE) == [
            time.isoformat(timespec="seconds") + zone * (":" in zone or zone == "Z")
        ]
    return False


def _merge_fields(sidecar: Packet, metadata: Metadata, only_copies: bool) -> set[str]:
    """Bring a sidecar that we made in line with the photo. Returns its seal, if it has one."""
    if not only_copies and not predates_copies(sidecar):
        return set()
    if only_copies:
        for name in fields_of(sidecar):
            sidecar.remove(name)
    elif _has_copied_date(sidecar, metadata):
        sidecar.remove(_DATE)
    fields = photo_fields(metadata)
    for name in fields_of(fields):
        if not sidecar.has(name):
            sidecar.copy_from(fields, name)
    return {seal(sidecar)} & {seal(fields)}


def _merge_keywords(
    sidecar: Packet,
    lists: KeywordLists,
    own: Sequence[Hierarchy],
    embedded: Sequence[Hierarchy],
    wanted: Sequence[Hierarchy],
    copies: Set[str],
) -> set[str]:
    """Rewrite the three lists, and return the fingerprints of the copies that they now need.

    `own` are the user's keywords in the sidecar, and `embedded` those in the photo.
    """
    words = words_of(wanted)
    kept = _kept(sidecar, lists, words, copies)
    follows_photo = not own or any(mark.startswith(FLAT) for mark in copies)
    from_photo = embedded if follows_photo else []
    # An entry outside our root marks a flat keyword as the user's, though we use it too.
    shared = [path for path in (*own, *embedded) if not path[1:] and path[0].casefold() in words]
    # A word of the user's is not added, as it could not be told from theirs again.
    users_words = words_of([*own, *from_photo, *shared, *lists.hierarchies])
    marks = set()
    for name in LISTS:
        needed = _texts(name, [*from_photo, *(shared if name == LIGHTROOM else ())])
        mirrored = [] if name == FLAT else _texts(name, own)
        if (
            wanted and not kept[name]
        ):  # Programs read the first list they find, so it must be whole.
            needed += mirrored
        needed += [text for text in mirrored if fingerprint(name, text) in copies]
        own_texts, present = set(kept[name]), set(sidecar.items(name))
        needed = [text for text in dict.fromkeys(needed) if text not in own_texts]
        marks |= {fingerprint(name, text) for text in needed}
        # A copy that the user has deleted stays deleted.
        texts = kept[name] + [
            t for t in needed if t in present or fingerprint(name, t) not in copies
        ]
        ours = _texts(name, wanted)
        if name == FLAT:
            taken = users_words.union(map(str.casefold, texts))
            ours = [word for word in ours if word.casefold() not in taken]
        sidecar.set_items(name, [*texts, *dict.fromkeys(ours)], _ARRAYS[name])
    return marks


def _kept(
    sidecar: Packet, lists: KeywordLists, words: Set[str], copies: Set[str]
) -> Mapping[str, list[str]]:
    """Each list without what earlier exports put there. `words` are those of this export."""
    kept = {
        name: [text for text in sidecar.items(name) if fingerprint(name, text) not in copies]
        for name in LISTS
    }
    written, outdated = lists.flat_guesses(), set()
    if lists.exported and lists.names_root():  # darktable lists the parents as flat keywords too.
        outdated = (lists.guesses() | {ROOT}) - words
    flat = [word for word in kept[FLAT] if word not in written and word.casefold() not in outdated]
    return {FLAT: flat} | {name: [t for t in kept[name] if not is_ours(t)] for name in SEPARATORS}


def _texts(name: str, hierarchies: Sequence[Hierarchy]) -> list[str]:
    """Hierarchies as a list spells them. Its separator in a word becomes the other list's."""
    if name == FLAT:
        return [path[-1] for path in hierarchies]
    separator = SEPARATORS[name]
    other = "/" if separator == "|" else "|"
    return [separator.join(word.replace(separator, other) for word in path) for path in hierarchies]
