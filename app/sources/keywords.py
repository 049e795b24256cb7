"""The keywords that the user gave a photo in other programs, as a source."""

import re
from collections.abc import Set
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from petrilens.files.identity import path_to_text
from petrilens.kb.knowledge import USER
from petrilens.kb.tags import SEPARATOR
from petrilens.sources.contract import PhotoFile, Properties, Source

if TYPE_CHECKING:
    from petrilens.inference.recognisers.ensemble import Recognisers
    from petrilens.inference.recognisers.evidence import Evidence

PLAUSIBLE = 0.05
"""The truth that the picture must give a keyword with no parents. Tiger may be a cat's name."""

EVIDENT = 0.5
"""The truth that it must give a keyword whose parents do not agree, as in People|Rose."""

_COMMA = re.compile(r"[,\uff0c、](?!\d{3}\b)")


@dataclass(frozen=True)
class KeywordRecord:
    """The keywords of a file, or of all of a photo's files.

    `paths` are the user's keywords after their parents. `unplaced` are those that version 1 read,
    with no parents. `exported` holds our own guesses, case-folded. Each of `damaged_sidecars` is a
    file's name, a slash and a reason.
    """

    paths: tuple[tuple[str, ...], ...]
    unplaced: tuple[str, ...] = ()
    exported: tuple[str, ...] = ()
    damaged_sidecars: tuple[str, ...] = ()


class FileKeywords(Source[KeywordRecord]):
    """A keyword confirms the concept that it names, where its parents or the picture agree."""

    id = "keywords"
    version = "3"
    properties = ("keywords", "keyword_paths", "exported", "damaged_sidecars")
    setting = None
    scope = "file"

    def extract(self, photo: PhotoFile) -> KeywordRecord:
        return self.read(photo, frozenset())

    def read(self, photo: PhotoFile, exported: Set[str]) -> KeywordRecord:
        """The record of a file, given the words that the library has `exported` for its photo."""
        from petrilens.xmp.keywords import keywords_in

        found = keywords_in(photo.stated, exported)
        damaged = (f"{path_to_text(Path(p.name))}/{reason}" for p, reason in found.damaged.items())
        guesses = found.guesses | exported
        texts = (one for own in found.own for one in _unjoined(own, len(found.own), guesses))
        levels = (text.split(SEPARATOR) for text in texts)  # A flat list may hold hierarchies too.
        paths = filter(None, (tuple(filter(None, map(str.strip, one))) for one in levels))
        return KeywordRecord(tuple(paths), (), tuple(found.guesses), tuple(damaged))

    def pack(self, record: KeywordRecord) -> Properties:
        return {
            "keywords": sorted({*record.unplaced, *(path[-1] for path in record.paths)}),
            "keyword_paths": sorted(set(map(SEPARATOR.join, record.paths))),
            "exported": sorted(set(record.exported)),
            "damaged_sidecars": sorted(record.damaged_sidecars),
        }

    def unpack(self, properties: Properties) -> KeywordRecord:
        keywords, texts, exported, damaged = (properties.get(n) or () for n in self.properties)
        paths = tuple(tuple(text.split(SEPARATOR)) for text in texts)
        placed = {path[-1] for path in paths}
        unplaced = tuple(word for word in keywords if word not in placed)
        return KeywordRecord(paths, unplaced, tuple(exported), tuple(damaged))

    def evidence(self, record: KeywordRecord, recognisers: Recognisers) -> Evidence:
        find = recognisers.lexicon.find
        needed = dict.fromkeys(filter(None, map(find, record.unplaced)), 0.0)
        levels = {path[: depth + 1] for path in record.paths for depth in range(len(path))}
        for *parents, word in levels:
            if concept := find(word):
                truth = _needed_truth(concept, parents, recognisers)
                needed[concept] = min(truth, needed.get(concept, truth))
        return recognisers.from_statements(needed)


def _unjoined(path: tuple[str, ...], among: int, guesses: Set[str]) -> list[str]:
    """The keywords in one that a program wrote as a whole list, less our own `guesses`.

    One comma in one keyword `among` several is part of a name: Smith, John.
    """
    text = SEPARATOR.join(path)
    commas = len(_COMMA.findall(text))
    if len(path) > 1 or not (";" in text or commas > 1 or (commas and among == 1)):
        return [text]
    parts = text.split(";") if ";" in text else _COMMA.split(text)
    return [part for part in parts if part.strip().casefold() not in guesses]


def _needed_truth(concept: str, parents: list[str], recognisers: Recognisers) -> float:
    """The truth that the picture must give a concept, for a keyword to confirm it.

    The nearest parent that is a concept decides: Animals|Cats|Tiger is no tiger.
    """
    hierarchy = recognisers.hierarchy
    place = hierarchy.index[concept]
    if parent := next(filter(None, map(recognisers.lexicon.find, reversed(parents))), None):
        return 0.0 if place in hierarchy.below(hierarchy.index[parent]) else EVIDENT
    if hierarchy.concepts[place].origin == USER:  # Both words are the user's own.
        return 0.0
    return EVIDENT if parents else PLAUSIBLE
