"""A search's results in full, kept so that the page can ask for any stretch of them."""

import threading
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, starmap
from typing import Annotated, Literal, NamedTuple

from pydantic import BaseModel, Field

from petrilens.files.identity import path_to_text
from petrilens.library import Library
from petrilens.results import MIN_TRUTH
from petrilens.search.matches import Results

PAGE = 100
_KEPT = 6


class Search(BaseModel, frozen=True):
    """What the page lists: a query's results, or with a blank `q` every photo by date."""

    q: str = ""
    truth: Annotated[float, Field(ge=0, le=1)] = MIN_TRUTH
    sort: Literal["truth", "date"] = "truth"

    def run(self, library: Library, limit: int | None) -> Results:
        if self.q.strip():
            return library.search(self.q, min_truth=self.truth, sort=self.sort, limit=limit)
        return Results(tuple(library.photos(limit=limit)))


class Entry(NamedTuple):
    """One result. `at` is the moment found in a video, and `name` that of the file found."""

    id: str
    taken: str | None
    truth: float = 1.0
    at: float | None = None
    name: str | None = None


@dataclass(frozen=True)
class Listing:
    """The results at one revision of the library. Unless it is `whole`, only the first are.

    `shared` has the paths of the results that are several files, such as a RAW and its JPEG.
    """

    revision: str
    entries: Sequence[Entry]
    shared: Sequence[str]
    whole: bool
    by_date: bool
    reading: str = ""
    parts: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    @cached_property
    def sections(self) -> list[tuple[str | None, int]]:
        """Each month in order, as "2024-05" or "" for no date, with its number of photos.

        Results in order of truth are one section, with no month.
        """
        months = ((one.taken or "")[:7] if self.by_date else None for one in self.entries)
        return [(month, sum(1 for _ in run)) for month, run in groupby(months)]

    def place(self, photo: str) -> int | None:
        """The index of a photo among the results."""
        return next((at for at, one in enumerate(self.entries) if one.id == photo), None)


class _Slot:
    """Holds a listing once it is made, and makes those who want the same one wait."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.listing: Listing | None = None


class Listings:
    """The last few listings of a library. It is thread-safe."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._slots: OrderedDict[tuple[str, float, str, str], _Slot] = OrderedDict()
        self._lock = threading.Lock()

    def first(self, search: Search) -> Listing:
        """At least the first page of the results as they are now, without waiting for the rest."""
        revision = self._library.revision()
        slot = self._slot(search, revision)
        listing = slot.listing or self._list(search, revision, PAGE + 1)
        if listing.whole:
            slot.listing = listing
        return listing

    def whole(self, search: Search, revision: str = "") -> Listing:
        """All results: those of `revision` while they are kept, and else as they are now."""
        kept = self._slots.get(_key(search, revision))
        if kept and kept.listing:
            return kept.listing
        revision = self._library.revision()
        slot = self._slot(search, revision)
        with slot.lock:
            slot.listing = slot.listing or self._list(search, revision, None)
            return slot.listing

    def _slot(self, search: Search, revision: str) -> _Slot:
        key = _key(search, revision)
        with self._lock:
            slot = self._slots.setdefault(key, _Slot())
            self._slots.move_to_end(key)
            if len(self._slots) > _KEPT:
                self._slots.popitem(last=False)
            return slot

    def _list(self, search: Search, revision: str, limit: int | None) -> Listing:
        if limit is None and not search.q.strip():
            entries = list(starmap(Entry, self._library.timeline()))
            return Listing(revision, entries, (), whole=True, by_date=True)
        found = search.run(self._library, limit)
        entries = [
            Entry(one.id, one.taken, one.truth, one.at, path_to_text(one.path.name))
            for one in found
        ]
        whole = len(entries) != limit
        return Listing(
            revision,
            entries if whole else entries[:-1],
            [str(path) for one in found if len(one.paths) > 1 for path in one.paths],
            whole,
            search.sort == "date" or not search.q.strip(),
            found.reading,
            tuple(found.parts),
            found.notes,
        )


def _key(search: Search, revision: str) -> tuple[str, float, str, str]:
    return (search.q, search.truth, search.sort, revision)
