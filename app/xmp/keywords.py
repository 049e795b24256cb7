"""The keywords in a photo and its sidecars, sorted into the user's own and what we exported.

Hierarchies say who wrote what, because every photo manager keeps them. A flat keyword is ours when
it occurs under our root and in no other hierarchy, or when the library remembers exporting it.
"""

import re
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass
from pathlib import Path
from types import MappingProxyType
from typing import Self

from petrilens.vision.io.metadata import Metadata
from petrilens.xmp.copies import COPIES, fingerprint, read_copies
from petrilens.xmp.packet import Packet, embedded_packet
from petrilens.xmp.stated import Stated, read_stated

type Hierarchy = tuple[str, ...]
"""A keyword after its parents, such as People, Rose. A flat keyword is a hierarchy of one."""

ROOT = "petrilens"
FLAT = "dc:subject"
LIGHTROOM = "lr:hierarchicalSubject"
DIGIKAM = "digiKam:TagsList"
LISTS = (FLAT, LIGHTROOM, DIGIKAM)
SEPARATORS = MappingProxyType({LIGHTROOM: "|", DIGIKAM: "/"})

_NOT_XML = re.compile("[\0-\x1f\ud800-\udfff\ufffe\uffff]")


def clean(word: str) -> str:
    """A keyword without the characters that XML cannot hold."""
    return _NOT_XML.sub(" ", word).strip()


def is_ours(text: str) -> bool:
    """Whether a hierarchy, with either separator, lies under our root."""
    return re.split(r"[|/]", text, maxsplit=1)[0].strip().casefold() == ROOT


def words_of(hierarchies: Iterable[Hierarchy]) -> set[str]:
    """The words at every level, case-folded."""
    return {word.casefold() for hierarchy in hierarchies for word in hierarchy}


def predates_copies(sidecar: Packet) -> bool:
    """Whether an export made this sidecar before copies were marked, and nothing rewrote it."""
    ours = any(map(is_ours, sidecar.items(LIGHTROOM)))
    return ours and sidecar.has_our_frame() and not sidecar.has(COPIES)


def copies_in(sidecar: Packet) -> frozenset[str]:
    """The fingerprints of a sidecar's copies.

    One that `predates_copies` was given each of the photo's keywords in both hierarchical lists.
    """
    if not predates_copies(sidecar):
        return read_copies(sidecar)
    lists = {name: [text for text in sidecar.items(name) if not is_ours(text)] for name in LISTS}
    both = set.intersection(*(set(map(_spelling, lists[name])) for name in SEPARATORS))
    both |= {
        word for text in lists[LIGHTROOM] if _spelling(text) in both for word in text.split("|")
    }
    return frozenset(
        fingerprint(name, text) for name in LISTS for text in lists[name] if _spelling(text) in both
    )


@dataclass(frozen=True)
class KeywordLists:
    """The keywords of one file, by who wrote them.

    `hierarchies` are the user's, `exported` lie under our root, and `copied` are our copies of the
    user's. `flat` holds those of all writers, but no copies.
    """

    flat: tuple[str, ...]
    hierarchies: tuple[Hierarchy, ...]
    exported: tuple[Hierarchy, ...]
    copied: tuple[Hierarchy, ...]

    @classmethod
    def of_photo(cls, metadata: Metadata) -> Self:
        """Those that a photo embeds, in XMP or elsewhere."""
        return cls._of(embedded_packet(metadata), frozenset(), metadata.keywords)

    @classmethod
    def of_sidecar(cls, sidecar: Packet) -> Self:
        """Those of a sidecar."""
        return cls._of(sidecar, copies_in(sidecar), ())

    @classmethod
    def _of(cls, packet: Packet, copies: Set[str], more_flat: Iterable[str]) -> Self:
        own: dict[str, Hierarchy] = {}
        exported, copied = [], []
        for name, separator in SEPARATORS.items():
            for text in packet.items(name):
                hierarchy = tuple(filter(None, map(str.strip, text.split(separator))))
                if is_ours(text):
                    exported.append(hierarchy)
                elif hierarchy and fingerprint(name, text) in copies:
                    copied.append(hierarchy)
                elif hierarchy:
                    own.setdefault(_spelling("/".join(hierarchy)), hierarchy)
        listed = [text for text in packet.items(FLAT) if fingerprint(FLAT, text) not in copies]
        flat = dict.fromkeys(filter(None, map(clean, (*listed, *more_flat))))
        return cls(tuple(flat), tuple(own.values()), tuple(exported), tuple(copied))

    def guesses(self) -> set[str]:
        """The words under our root that the user did not have already, case-folded."""
        return words_of(self.exported) - self._users_words() - {ROOT}

    def flat_guesses(self) -> set[str]:
        """The flat keywords that we wrote: the last word of each of our hierarchies."""
        users_words = self._users_words()
        return {path[-1] for path in self.exported if path[-1].casefold() not in users_words}

    def names_root(self) -> bool:
        """Whether our root is a flat keyword, as when a program has listed every level flat."""
        return ROOT in map(str.casefold, self.flat)

    def own_flat(self, guesses: Set[str] = frozenset()) -> list[str]:
        """The user's flat keywords, given more words that are known to be `guesses`."""
        parents = words_of(path[:-1] for path in self.copied)
        foreign = (self.guesses() | parents | guesses) - words_of(self.hierarchies)
        return [word for word in self.flat if word.casefold() not in foreign and not is_ours(word)]

    def own(
        self, guesses: Set[str] = frozenset(), imported: Set[str] = frozenset()
    ) -> list[Hierarchy]:
        """All the user's keywords.

        `imported` are guesses that a program may have entered at the top of the hierarchies.
        """
        placed = words_of(self.hierarchies)
        loose = [(word,) for word in self.own_flat(guesses) if word.casefold() not in placed]
        kept = [path for path in self.hierarchies if path[1:] or path[0].casefold() not in imported]
        return [*kept, *loose]

    def _users_words(self) -> set[str]:
        return words_of((*self.hierarchies, *self.copied))


@dataclass(frozen=True)
class PhotoKeywords:
    """The keywords of a photo's file and its sidecars together.

    `own` are the user's, and `guesses` the case-folded words that we exported. Those of them that
    a program has copied into the photo are `flattened`. `guesses` holds `ROOT` where such a copy is
    evident, but nothing tells of which words. `damaged` gives the reason for each unread sidecar.
    """

    own: tuple[Hierarchy, ...]
    guesses: frozenset[str]
    flattened: frozenset[str]
    damaged: Mapping[Path, str]

    @property
    def words(self) -> set[str]:
        """The user's keywords without their parents."""
        return {path[-1] for path in self.own}


def read_keywords(photo: Path, exported: Set[str] = frozenset()) -> PhotoKeywords:
    """A photo's keywords, given the case-folded words that were `exported` for it."""
    return keywords_in(read_stated(photo), exported)


def keywords_in(stated: Stated, exported: Set[str]) -> PhotoKeywords:
    """The same as `read_keywords`, from files that are already read."""
    sidecars = list(map(KeywordLists.of_sidecar, stated.sidecars))
    embedded = KeywordLists.of_photo(stated.metadata)
    loose = words_of(path for path in embedded.own() if not path[1:])
    flattened = loose.intersection(exported)
    for sidecar in sidecars:
        written = set(map(str.casefold, sidecar.flat_guesses()))
        # The user may have thought of a few of our words, but hardly of most.
        if embedded.names_root() or len(written & loose) > len(written) / 2:
            flattened |= loose & sidecar.guesses()
    own = embedded.own(flattened, flattened)
    own += [path for one in sidecars for path in one.own(flattened | set(exported), flattened)]
    files = [embedded, *sidecars]
    guesses = {word for one in files for word in one.guesses()} - words_of(own)
    if any(one.names_root() for one in files) and not any(one.exported for one in files):
        guesses.add(ROOT)
    return PhotoKeywords(
        tuple(dict.fromkeys(own)), frozenset(guesses), frozenset(flattened), stated.damaged
    )


def _spelling(text: str) -> str:
    """A hierarchy's text in either list: "AC/DC" is one word to Lightroom and two to digiKam."""
    return text.replace("|", "/")
