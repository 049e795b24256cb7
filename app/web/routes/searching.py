"""Results, their facets and counts, and the words that a query can use."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import Field

from petrilens.library import Library
from petrilens.web import views
from petrilens.web.listings import PAGE, Listings, Search
from petrilens.web.pictures import Pictures
from petrilens.web.routes.messages import Count, answer

MOST_COUNTED = 5000
"""A search that is run only for its count stops past this."""


class Opening(Search, frozen=True):
    """A search to show, from its start or `at` a photo. `whole` waits for all results."""

    whole: bool = False
    at: str = ""


class Stretch(Search, frozen=True):
    """Some results of a search, as they were at a revision."""

    revision: str = ""
    start: Count = 0
    stop: Count = PAGE
    photo: str = ""


class Queries(Search, frozen=True):
    """Queries whose results are to be counted."""

    queries: Annotated[list[str], Field(max_length=100)]


def router(library: Library, listings: Listings, pictures: Pictures) -> APIRouter:
    routes = APIRouter(prefix="/api")

    @routes.get("/results")
    def results(asked: Annotated[Opening, Query()]) -> Response:
        listing = listings.whole(asked) if asked.whole else listings.first(asked)
        return answer(views.overview(library, pictures, listing, asked.at))

    @routes.get("/tiles")
    def tiles(asked: Annotated[Stretch, Query()]) -> Response:
        listing = listings.whole(asked, asked.revision)
        entries = listing.entries[asked.start : min(asked.stop, asked.start + PAGE)]
        found = views.tiles(library, pictures, entries)
        return answer({"revision": listing.revision, "tiles": found})

    @routes.get("/ids")
    def ids(asked: Annotated[Stretch, Query()]) -> Response:
        entries = listings.whole(asked, asked.revision).entries[asked.start : asked.stop]
        return answer([one.id for one in entries])

    @routes.get("/place")
    def place(asked: Annotated[Stretch, Query()]) -> Response:
        return answer(listings.whole(asked, asked.revision).place(asked.photo))

    @routes.get("/facets")
    def facets(asked: Annotated[Stretch, Query()]) -> Response:
        return answer(views.facets(library, listings.whole(asked, asked.revision)))

    @routes.post("/counts")
    def counts(asked: Queries) -> Response:
        searches = (Search(q=query, truth=asked.truth) for query in asked.queries)
        found = [len(one.run(library, MOST_COUNTED + 1)) for one in searches]
        return answer([{"photos": min(n, MOST_COUNTED), "more": n > MOST_COUNTED} for n in found])

    @routes.get("/vocabulary")
    def vocabulary() -> Response:
        return answer(views.vocabulary(library))

    @routes.get("/concept")
    def concept(name: str) -> Response:
        return answer(views.concept(library.knowledge(), name))

    @routes.get("/duplicates")
    def duplicates() -> Response:
        return answer(views.duplicates(library))

    return routes
