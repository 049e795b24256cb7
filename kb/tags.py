"""The tags by which a search finds a photo: the user's own words, and what its files say.

A tag is a kind, a colon and a folded text, such as "person:emma".
"""

import re
from collections.abc import Iterable, Iterator
from pathlib import PurePath

from petrilens.kb.countries import usual_name
from petrilens.kb.descriptions import by_key
from petrilens.kb.names import fold

SEPARATOR = "|"
"""Between the levels of each of a photo's `keyword_paths`."""

MAX_TAG_LENGTH = 1000
"""Characters. A longer text is no word to search by, and an index entry holds only 8 KB."""

_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
"""Thai, Lao, Japanese and Chinese, which put no spaces between words."""

_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
_WORD = re.compile(rf"[{_UNSPACED}]|(?:(?![{_UNSPACED}])[\w{_MARKS}])+")
_POSSESSIVE = re.compile(r"['’]s\b")
_JOINED = re.compile("[,;/]")
_PEOPLE = frozenset(
    {"people", "persons", "person", "who", "faces", "personen", "personnes", "personas"}
)
_PLACES = frozenset({"places", "locations", "location", "where", "orte", "lieux", "lugares"})
_ANY_FOLDER = re.compile(
    r"(my )?(photo|picture|pic|image|img|video|movie|album|original|export|download)s?"
    r"|dcim|camera( roll| uploads)?|google photos|takeout|jpe?g|raw|new|folder|from"
    r"|[\W\d]+|\d{3}\w{5}"
)
"""The names that say nothing of what a folder holds. A number in a query is a date or a count."""


def tag(kind: str, text: str) -> str:
    """The tag of a text, as a file or a person spells it."""
    text = text.encode(errors="replace").decode()
    if kind == "rating":  # Folding would take its sign for a hyphen.
        return f"rating:{text}"
    return f"{kind}:{fold(text)}"


def words_in(text: str) -> list[str]:
    """The folded words of a text. In a script without spaces, each character is one."""
    return _WORD.findall(fold(_POSSESSIVE.sub("", text.encode(errors="replace").decode())))


def spaced(text: str) -> str:
    """The words of a text with a space around each, so that CONTAINS finds whole ones."""
    return f" {' '.join(words_in(text))} "


def locations_in(text: str) -> list[str]:
    """The usual names of the locations in a text such as "Austin, Texas, USA"."""
    return [usual_name(name) for name in map(str.strip, usual_name(text).split(",")) if name]


def tags_of(
    keyword_paths: Iterable[str], metadata: Iterable[str], folders: Iterable[str]
) -> dict[str, str]:
    """Each tag of a photo, with the text that it stands for.

    `folders` are the paths of its files' folders, each from the annotated one down.
    """
    values = by_key(metadata)
    pairs = [
        *((kind, text) for kind in ("person", "camera", "lens", "type") for text in values[kind]),
        *(("rating", max(values["rating"], key=int)) for _ in values["rating"][:1]),
        *(("location", name) for text in values["locality"] for name in locations_in(text)),
        *(
            ("caption", word)
            for text in values["title"] + values["caption"]
            for word in words_in(text)
        ),
        *(pair for path in keyword_paths for pair in _of_keyword(path)),
        *(("folder", word) for path in folders for word in _of_folders(path)),
    ]
    tags: dict[str, str] = {}
    for kind, text in pairs:
        if len(kind) + 1 < len(found := tag(kind, text)) <= MAX_TAG_LENGTH:
            tags.setdefault(found, text)
    return tags


def people_among(keyword_paths: Iterable[str]) -> set[str]:
    """The names in keywords such as People|Family|Rose."""
    pairs = (pair for path in keyword_paths for pair in _of_keyword(path))
    return {text for kind, text in pairs if kind == "person"}


def _of_keyword(path: str) -> Iterator[tuple[str, str]]:
    """Yield each level, and the parts that a program may have joined into it: Things/lighthouse."""
    levels = path.split(SEPARATOR)
    for level in levels:
        yield "keyword", level
        parts = [part.strip() for part in _JOINED.split(level)]
        if len(parts) > 1 and min(map(len, parts)) > 2:  # Unlike AC/DC.
            yield from (("keyword", part) for part in parts)
    top, *below = levels if levels[1:] else path.split("/")
    if fold(top) in _PEOPLE:
        yield from (("person", name.strip()) for name in below[-1:])
    elif fold(top) in _PLACES:
        yield from (("location", name) for level in below for name in locations_in(level))


def _of_folders(path: str) -> Iterator[str]:
    """Yield each folder's name, and the words that spaces part in it."""
    for name in PurePath(path).parts:
        if not _ANY_FOLDER.fullmatch(fold(name)):
            yield name
            words = words_in(name) if " " in name or name[:4].isdigit() else ()
            yield from (word for word in words if word[1:] and not _ANY_FOLDER.fullmatch(word))
