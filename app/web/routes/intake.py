"""Choosing a folder, annotating it, and how the library stands."""

from fastapi import APIRouter, Response
from pydantic import BaseModel

from petrilens.files.identity import path_to_text
from petrilens.library import Library
from petrilens.web.disk import browse
from petrilens.web.routes.messages import answer
from petrilens.web.runs import Runs


class Paths(BaseModel):
    """What to annotate. With no path, it is the folders that were given before."""

    paths: list[str] = []


def router(library: Library, runs: Runs) -> APIRouter:
    routes = APIRouter(prefix="/api")

    @routes.get("/state")
    def state() -> Response:
        # In this order, a run that has ended is within the revision.
        run, activity = runs.last, library.activity()
        return answer({"run": run, "activity": activity, "revision": library.revision()})

    @routes.get("/disk")
    def disk(path: str = "") -> Response:
        return answer(browse(path))

    @routes.get("/folders")
    def folders() -> Response:
        return answer(list(map(path_to_text, library.folders())))

    @routes.post("/annotate")
    def annotate(body: Paths) -> Response:
        runs.start(body.paths)
        return answer(runs.last)

    @routes.post("/stop")
    def stop() -> Response:
        runs.stop()
        return answer(runs.last)

    return routes
