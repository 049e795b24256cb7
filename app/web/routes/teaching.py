"""The user's changes, and the photos to ask them about."""

from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from petrilens.library import Library
from petrilens.results import Example, PhotoId
from petrilens.web.routes.messages import Count, Id, Photos, answer

Edge = Annotated[float, Field(ge=0, le=1)]


class Correction(Photos):
    """A concept and photos. `boxes` has the part that is meant, for some of them."""

    concept: str
    boxes: dict[Id, tuple[Edge, Edge, Edge, Edge]] = Field(default_factory=dict)

    def ids(self) -> list[PhotoId]:
        return list(map(PhotoId, self.photos))

    def examples(self) -> list[PhotoId | Example]:
        return [
            Example(one, self.boxes[one.id]) if one.id in self.boxes else one for one in self.ids()
        ]


class Lesson(Correction):
    """A concept to teach: by its name, by examples or by a query."""

    is_a: str = ""
    instance: bool = False
    query: str = ""


class Renaming(BaseModel):
    """A concept and its new name."""

    concept: str
    name: str


class Undoing(BaseModel):
    """The change to take back, or none for the last."""

    change: str | None = None


def router(library: Library) -> APIRouter:
    routes = APIRouter(prefix="/api")

    @routes.post("/confirm")
    def confirm(body: Correction) -> Response:
        return answer(library.confirm(body.concept, body.examples()))

    @routes.post("/reject")
    def reject(body: Correction) -> Response:
        return answer(library.reject(body.concept, body.ids()))

    @routes.post("/unconfirm")
    def unconfirm(body: Correction) -> Response:
        return answer(library.unconfirm(body.concept, body.ids()))

    @routes.post("/teach")
    def teach(body: Lesson) -> Response:
        return answer(
            library.teach(
                body.concept,
                body.examples(),
                is_a=body.is_a or None,
                instance=body.instance,
                query=body.query or None,
            )
        )

    @routes.post("/rename")
    def rename(body: Renaming) -> Response:
        return answer(library.rename_concept(body.concept, body.name))

    @routes.post("/remove")
    def remove(body: Correction) -> Response:
        return answer(library.remove_concept(body.concept))

    @routes.post("/undo")
    def undo(body: Undoing) -> Response:
        return answer(library.undo(change=body.change))

    @routes.post("/redo")
    def redo() -> Response:
        return answer(library.redo())

    @routes.get("/uncertain")
    def uncertain(concept: str, limit: Count) -> Response:
        return answer(library.uncertain(concept, limit=limit))

    return routes
