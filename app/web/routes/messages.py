"""What the requests of several subjects take and give."""

import json
from typing import Annotated, Any

from fastapi import Response
from pydantic import BaseModel, Field

from petrilens.json_values import plain

Id = Annotated[str, Field(pattern="^[0-9a-f]{32}$")]
Count = Annotated[int, Field(ge=0, le=10**9)]


class Photos(BaseModel):
    """A body that names photos by their ids."""

    photos: list[Id] = []


def answer(result: Any, status: int = 200) -> Response:
    """A result as JSON. It is ASCII, so a name that is not Unicode passes too."""
    return Response(json.dumps(plain(result)), status, media_type="application/json")
