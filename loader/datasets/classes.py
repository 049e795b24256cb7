"""Class names: the files that list them, and the names that stand for no class."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from pathlib import Path

from petrilens.loader.datasets.dataset import Sample
from petrilens.loader.datasets.text import fault, quoted, read_text

MAX_CLASSES = 30_000
MAX_WORD_LENGTH = 200

CLASS_FILES = (
    "classes.txt", "class_names.txt", "labels.txt", "obj.names", "classes.names", "_classes.txt",
    "_darknet.labels",
)  # fmt: skip

_INVISIBLE = re.compile(
    r"\x1b\[[\d;]*m|[\0-\x08\x0e-\x1b\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069"
    r"\ud800-\udfff\ufeff]"
)
_UNKNOWN = frozenset({"void", "ignore", "unlabeled", "unlabelled", "no_label"})
_NUMBERED = re.compile(r"(\d{1,9})(?:\s*[:,;=\t]|\.?\s)\s*(\S.*)")
_HEADERS = frozenset({"class", "classes", "class name", "class names", "name", "names", "labels"})


def clean_word(text: str) -> str:
    """A label as datasets report it: lower case, single spaces, nothing invisible."""
    plain = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).lower()
    return unicodedata.normalize("NFC", " ".join(plain.split()).rstrip(". "))


def is_background(word: str) -> bool:
    """Whether the word marks pixels that are known to be none of the classes."""
    return word.strip("_") == "background"


def is_void(word: str) -> bool:
    """Whether the word stands for no class at all."""
    return not word or is_background(word) or word.strip("_").lower() in _UNKNOWN


def real_classes(words: Iterable[str], source: Path) -> tuple[str, ...]:
    """The distinct classes among `words`, in their order."""
    classes = tuple(word for word in dict.fromkeys(words) if not is_void(word))
    if not classes:
        raise fault(source, "names no class; label at least one photo")
    if len(classes) > MAX_CLASSES:
        raise fault(source, f"has over {MAX_CLASSES:,} classes; keep those that matter")
    if len(longest := max(classes, key=len)) > MAX_WORD_LENGTH:
        raise fault(source, f"{quoted(longest)} is over {MAX_WORD_LENGTH} characters; shorten it")
    return classes


def classes_and_samples(
    words: Mapping[Path, set[str]], source: Path
) -> tuple[tuple[str, ...], tuple[Sample, ...]]:
    """The classes among some photos' words, and a sample with no mask for each. Both are sorted."""
    classes = real_classes(sorted(set().union(*words.values())), source)
    known = frozenset(classes)
    return classes, tuple(Sample(photo, known & words[photo]) for photo in sorted(words))


def by_value(names: Mapping[int, str], source: Path) -> list[str]:
    """Numbered names as a list in which item i is value i, and gaps are void."""
    if not names or min(names) < 0 or max(names) > 65_535:
        raise fault(source, "must number its classes from 0 to at most 65535")
    return [names.get(value, "void") for value in range(max(names) + 1)]


def read_class_lines(path: Path) -> list[str]:
    """The names in a class list, where item i is mask value i. Void names are kept in place."""
    lines = [(n, line.strip()) for n, line in enumerate(read_text(path).split("\n"), 1)]
    named = [(n, line) for n, line in lines if clean_word(line) and not line.startswith("#")]
    if not named:
        raise fault(path, "is empty; write one class a line")
    if any(_NUMBERED.fullmatch(line) for _, line in named[:2]) and all(
        _NUMBERED.fullmatch(line) for _, line in named[1:]
    ):
        return _numbered(path, named)
    names = _positional(path, named, lines[: named[-1][0]])
    # LabelMe's own lists begin with __ignore__, which it numbers -1.
    return names[1:] if names[:2] == ["__ignore__", "_background_"] else names


def _name(text: str) -> str:
    return clean_word(text.rstrip(",;").strip("\"'"))


def _numbered(path: Path, named: list[tuple[int, str]]) -> list[str]:
    """The names of a list whose lines each start with their value."""
    names: dict[int, str] = {}
    for number, line in named:
        if match := _NUMBERED.fullmatch(line):
            if int(match[1]) in names:
                raise fault(path, f"value {match[1]} is named twice; remove one", number)
            names[int(match[1])] = _name(match[2])
        elif not _HEADERS & {*re.split(r"[\s,;:]+", line.lower())}:
            raise fault(path, f"{quoted(line)} has no number; number every line or none", number)
    return by_value(names, path)


def _positional(
    path: Path, named: list[tuple[int, str]], lines: list[tuple[int, str]]
) -> list[str]:
    """The names of a list in which a line's position is its value.

    Whatever might shift the names is refused.
    """
    for number, line in lines:
        if not _name(line):
            problem = "is empty, which could shift the mask values after it"
            raise fault(path, f"{problem}; delete the line or write void", number)
    number, first = named[0]
    if _name(first).rstrip(":") in _HEADERS:
        raise fault(path, f"{quoted(first)} would be mask value 0; delete this heading", number)
    if len(named) == 1 and re.search(r"[,;|\t]", _name(first)):
        raise fault(path, "has all its names on one line; write one class a line", number)
    return [_name(line) for _, line in named]
