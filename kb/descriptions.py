"""What files say of a photo besides its keywords, and that as a list of texts to store.

Each text is a key, `=` and a value. A photo has the texts of all its copies.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple, Self, get_args

type DateSource = Literal["sidecar", "file", "takeout", "name", "modified"]
"""Where a date comes from. An earlier one counts before a later one."""

_DATE_SOURCES: tuple[DateSource, ...] = get_args(DateSource.__value__)
_TEXTS = ("type", "title", "caption", "location", "camera", "lens")


class Face(NamedTuple):
    """A named face, and its box as x0, y0, x1, y1 in 0..1 of the upright photo."""

    name: str
    box: tuple[float, float, float, float]


@dataclass(frozen=True)
class Description:
    """`taken` is by the camera's clock. `position` is latitude and longitude.

    `location` is for people to read, and `localities` are all the names that find the photo.
    """

    type: str | None = None
    taken: datetime | None = None
    dated_by: DateSource | None = None
    people: tuple[str, ...] = ()
    faces: tuple[Face, ...] = ()
    title: str | None = None
    caption: str | None = None
    location: str | None = None
    localities: tuple[str, ...] = ()
    position: tuple[float, float] | None = None
    camera: str | None = None
    lens: str | None = None
    rating: int | None = None

    def texts(self) -> list[str]:
        """The description as it is stored."""
        pairs = [(key, getattr(self, key)) for key in (*_TEXTS, "rating")]
        pairs += [("person", name) for name in self.people]
        pairs += [("locality", name) for name in self.localities]
        pairs += [("face", " ".join([*map(str, face.box), face.name])) for face in self.faces]
        pairs += [("position", self.position and "{} {}".format(*self.position))]
        pairs += [(str(self.dated_by), self.taken and self.taken.isoformat())]
        return sorted({f"{key}={value}" for key, value in pairs if value})

    @classmethod
    def of(cls, texts: Iterable[str] | None) -> Self:
        """The description in stored texts. Of several dates or ratings, the best wins."""
        values = by_key(texts)
        dated_by = next((source for source in _DATE_SOURCES if values[source]), None)
        positions = (tuple(map(float, text.split())) for text in values["position"])
        faces = (text.split(" ", 4) for text in values["face"])
        return cls(
            taken=datetime.fromisoformat(min(values[dated_by])) if dated_by else None,
            dated_by=dated_by,
            people=tuple(values["person"]),
            faces=tuple(
                Face(name, (float(x0), float(y0), float(x1), float(y1)))
                for x0, y0, x1, y1, name in faces
            ),
            localities=tuple(values["locality"]),
            position=next(((latitude, longitude) for latitude, longitude in positions), None),
            rating=max(map(int, values["rating"]), default=None),
            **{key: min(values[key], default=None) for key in _TEXTS},
        )


def by_key(texts: Iterable[str] | None) -> defaultdict[str, list[str]]:
    """All the values that stored texts have for each key."""
    values = defaultdict(list)
    for text in texts or ():
        key, _, value = text.partition("=")
        values[key].append(value)
    return values
