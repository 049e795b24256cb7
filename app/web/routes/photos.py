"""One photo's pictures, facts and explanations, and the originals of one or several."""

import mimetypes

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse, StreamingResponse

from petrilens.files.identity import path_to_text
from petrilens.library import Library
from petrilens.results import PhotoId
from petrilens.web import views
from petrilens.web.originals import Originals
from petrilens.web.outlines import outlines
from petrilens.web.pictures import Pictures
from petrilens.web.routes.messages import Id, Photos, answer


def router(library: Library, pictures: Pictures) -> APIRouter:
    routes, originals = APIRouter(), Originals(library)

    @routes.get("/photos/{photo}/thumbnail")
    def thumbnail(photo: Id) -> Response:
        return Response(pictures.thumbnail(photo), media_type="image/jpeg")

    @routes.get("/photos/{photo}/large")
    def large(photo: Id) -> Response:
        return Response(pictures.large(photo), media_type="image/jpeg")

    @routes.get("/photos/{photo}/annotations")
    def annotations(photo: Id) -> Response:
        return answer(views.photo(library, pictures, photo))

    @routes.get("/photos/{photo}/outlines")
    def regions(photo: Id) -> Response:
        return answer(outlines(library.labels(PhotoId(photo)), pictures.thumbnail(photo)))

    @routes.get("/photos/{photo}/explanation")
    def explanation(photo: Id, q: str) -> Response:
        return answer(library.explain(PhotoId(photo), q))

    @routes.get("/photos/{photo}/original")
    def original(photo: Id) -> Response:
        """Always an attachment, and never of a type that a browser would run."""
        [path] = originals.files([photo])
        kind = mimetypes.guess_file_type(path)[0] or ""
        media_type = kind if kind.startswith("video/") else "application/octet-stream"
        return FileResponse(path, media_type=media_type, filename=path_to_text(path.name))

    @routes.post("/api/changed")
    def changed(body: Photos) -> Response:
        return answer(sorted(pictures.changed(body.photos)))

    @routes.post("/api/archives")
    def offer(body: Photos) -> Response:
        return answer(originals.offer(body.photos))

    @routes.get("/api/archives/{key}")
    def archive(key: str) -> Response:
        headers = {"Content-Disposition": 'attachment; filename="photos.zip"'}
        return StreamingResponse(originals.archive(key), 200, headers, "application/zip")

    return routes
