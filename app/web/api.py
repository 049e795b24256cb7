"""The page's files, and the requests that it makes. Each is a thin call to `Library`."""

from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType
from typing import Annotated, Any, Literal

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from petrilens.errors import DatabaseError, PetrilensError, UnreadablePhotoError
from petrilens.json_values import plain
from petrilens.library import Library
from petrilens.results import MIN_TRUTH, PhotoId
from petrilens.web import views
from petrilens.web.outlines import outlines
from petrilens.web.pictures import Pictures

FIRST_PAGE = 100

_STATIC = Path(__file__).parent / "static"
_TYPES = MappingProxyType(
    {
        ".html": "text/html",
        ".js": "text/javascript",
        ".css": "text/css",
        ".svg": "image/svg+xml",
    }
)

Id = Annotated[str, Field(pattern="^[0-9a-f]{32}$")]
Count = Annotated[int, Field(ge=0, le=10**9)]
Truth = Annotated[float, Field(ge=0, le=1)]


class Correction(BaseModel):
    """The body of a confirmation or a rejection."""

    concept: str
    photos: list[Id]


class NewConcept(Correction):
    """The body of a request to teach."""

    is_a: str | None = None
    instance: bool = False


def create_app(library: Library) -> FastAPI:
    """The application, without the checks of `guard.Guard`."""
    app = FastAPI(openapi_url=None, redirect_slashes=False)
    pictures = Pictures(library)
    reading = (_photos(library, pictures), _searching(library, pictures))
    for router in (*reading, _teaching(library), _files()):
        app.include_router(router)

    @app.exception_handler(PetrilensError)
    async def refused(_: Request, error: PetrilensError) -> Response:
        statuses = {DatabaseError: 503, UnreadablePhotoError: 404}
        return JSONResponse({"error": str(error)}, statuses.get(type(error), 400))

    @app.exception_handler(RequestValidationError)
    async def malformed(_: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        return JSONResponse({"error": f"{first['loc'][-1]}: {first['msg']}."}, 400)

    return app


def _json(result: Any) -> Response:
    return JSONResponse(plain(result))


def _files() -> APIRouter:
    router = APIRouter()
    files: Mapping[str, Path] = {f.name: f for f in _STATIC.iterdir() if f.suffix in _TYPES}

    @router.get("/")
    @router.get("/{name}")
    async def static(name: str = "index.html") -> Response:
        if file := files.get(name):
            return Response(file.read_bytes(), media_type=_TYPES[file.suffix])
        return JSONResponse({"error": "There is no such page."}, 404)

    return router


def _searching(library: Library, pictures: Pictures) -> APIRouter:
    router = APIRouter(prefix="/api")

    @router.get("/search")
    def search(
        q: str = "",
        truth: Truth = MIN_TRUTH,
        sort: Literal["truth", "date"] = "truth",
        start: Count = 0,
        stop: Count = FIRST_PAGE,
    ) -> Response:
        return _json(views.page(library, pictures, q, truth, sort, start, stop))

    @router.get("/summary")
    def summary(q: str = "", truth: Truth = MIN_TRUTH) -> Response:
        return _json(views.summary(library, q, truth))

    @router.get("/concepts")
    def concepts() -> Response:
        return _json(library.concepts())

    @router.get("/concept")
    def concept(name: str) -> Response:
        return _json(views.concept(library.knowledge(), name))

    @router.get("/activity")
    def activity() -> Response:
        return _json(library.activity())

    return router


def _photos(library: Library, pictures: Pictures) -> APIRouter:
    router = APIRouter(prefix="/photos/{photo}")

    @router.get("/thumbnail")
    def thumbnail(photo: Id) -> Response:
        return Response(pictures.thumbnail(photo), media_type="image/jpeg")

    @router.get("/large")
    def large(photo: Id) -> Response:
        return Response(pictures.large(photo), media_type="image/jpeg")

    @router.get("/annotations")
    def annotations(photo: Id) -> Response:
        return _json(views.photo(library.show(PhotoId(photo), min_truth=0)))

    @router.get("/outlines")
    def regions(photo: Id) -> Response:
        return _json(outlines(library.labels(PhotoId(photo)), pictures.thumbnail(photo)))

    @router.get("/explanation")
    def explanation(photo: Id, concept: str) -> Response:
        return _json(library.explain(PhotoId(photo), concept))

    return router


def _teaching(library: Library) -> APIRouter:
    router = APIRouter(prefix="/api")

    @router.post("/confirm")
    def confirm(body: Correction) -> Response:
        return _json(library.confirm(body.concept, map(PhotoId, body.photos)))

    @router.post("/reject")
    def reject(body: Correction) -> Response:
        return _json(library.reject(body.concept, map(PhotoId, body.photos)))

    @router.post("/teach")
    def teach(body: NewConcept) -> Response:
        photos, parent = map(PhotoId, body.photos), body.is_a or None
        return _json(library.teach(body.concept, photos, is_a=parent, instance=body.instance))

    @router.post("/undo")
    def undo() -> Response:
        return _json(library.undo())

    return router
