"""The application: the page's files, and the requests of `routes`."""

from pathlib import Path
from types import MappingProxyType

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError

from petrilens.errors import DatabaseError, PetrilensError, UnreadablePhotoError
from petrilens.library import Library
from petrilens.web.listings import Listings
from petrilens.web.pictures import Pictures
from petrilens.web.routes import intake, photos, searching, teaching
from petrilens.web.routes.messages import answer
from petrilens.web.runs import Runs

_STATIC = Path(__file__).parent / "static"
_TYPES = MappingProxyType(
    {
        ".html": "text/html",
        ".js": "text/javascript",
        ".css": "text/css",
        ".svg": "image/svg+xml",
    }
)
_KEEP = MappingProxyType({"Cache-Control": "private, max-age=86400, immutable"})
"""The page's own files cannot go stale, as their addresses hold the token of one start."""


def create_app(library: Library, listings: Listings, runs: Runs) -> FastAPI:
    """The application, without the checks of `guard.Guard`."""
    app = FastAPI(openapi_url=None, redirect_slashes=False, telemetry={"auto_configure": False})
    pictures = Pictures(library)
    for router in (
        photos.router(library, pictures),
        searching.router(library, listings, pictures),
        teaching.router(library),
        intake.router(library, runs),
        _files(),
    ):
        app.include_router(router)

    @app.exception_handler(PetrilensError)
    async def refused(_: Request, error: PetrilensError) -> Response:
        statuses = ((DatabaseError, 503), (UnreadablePhotoError, 404))
        status = next((code for kind, code in statuses if isinstance(error, kind)), 400)
        return answer({"error": str(error)}, status)

    @app.exception_handler(RequestValidationError)
    async def malformed(_: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        return answer({"error": f"{first['loc'][-1]}: {first['msg']}."}, 400)

    return app


def _files() -> APIRouter:
    router = APIRouter()
    files = {
        file.relative_to(_STATIC).as_posix(): file
        for file in _STATIC.rglob("*")
        if file.suffix in _TYPES
    }

    @router.get("/{name:path}")
    async def static(name: str) -> Response:
        if file := files.get(name or "index.html"):
            return Response(file.read_bytes(), 200, _KEEP if name else None, _TYPES[file.suffix])
        return answer({"error": "There is no such page."}, 404)

    return router
