"""The JSON file in which Google Takeout keeps what Google Photos knew of a photo."""

import json
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from petrilens.files.takeout import takeout_names

MAX_BYTES = 2**20

_BAD_VALUE = (LookupError, TypeError, ValueError, OverflowError, OSError)


@dataclass(frozen=True)
class Takeout:
    """`taken` is in this computer's time zone, as Takeout gives no other."""

    taken: datetime | None = None
    position: tuple[float, float] | None = None
    caption: str = ""
    people: tuple[str, ...] = ()


def read_takeout(photo: Path) -> Takeout:
    """What a photo's Takeout file says. A broken one, or other JSON, says nothing."""
    for name in takeout_names(photo.name):
        with suppress(*_BAD_VALUE, RecursionError):
            if (path := photo.parent / name).is_file() and path.stat().st_size <= MAX_BYTES:
                content = json.loads(path.read_bytes())  # It tells UTF-8, 16 and 32 apart.
                if isinstance(content, dict) and {"photoTakenTime", "creationTime"} & set(content):
                    return _takeout(content)
    return Takeout()


def _takeout(content: dict[str, Any]) -> Takeout:
    taken, position, people = None, None, []
    with suppress(*_BAD_VALUE):
        taken = datetime.fromtimestamp(int(float(content["photoTakenTime"]["timestamp"])))
    for key in ("geoDataExif", "geoData"):
        with suppress(*_BAD_VALUE):
            found = (float(content[key]["latitude"]), float(content[key]["longitude"]))
            position = found if any(found) else position
    with suppress(*_BAD_VALUE):
        people = [one["name"] for one in content["people"] if isinstance(one["name"], str)]
    caption = content.get("description")
    return Takeout(taken, position, caption if isinstance(caption, str) else "", tuple(people))
