"""What the words of a query can mean in one library."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from petrilens.cypher.filters import Names

type OwnKind = Literal["person", "location", "keyword", "other"]
"""Where a word of the user's own is found. `other` is a folder's name, a caption or a camera."""


def _nothing(*_: object) -> None:
    return None


@dataclass(frozen=True)
class Vocabulary:
    """The concepts, and all else that the parser asks about words.

    With only `concepts`, it reads the inputs of rules: any filter goes, and no word is guessed at.
    """

    concepts: Names
    keys: Collection[str] | None = None
    """Those of the filters. None lets any pass."""
    free_text: bool = False
    """Whether an unknown word is matched by appearance. Otherwise it is an error."""
    own_word: Callable[[str, str | None], OwnKind | None] = _nothing
    """Takes a text and the concept that it names. Says where the user has that word."""
    counted: Callable[[str], str | None] = str
    """Takes a concept. Gives it, or what it is a kind of, if the objects of that are counted."""
    is_large: Callable[[str], bool] = bool
    """Whether a counted concept's objects are so seldom missed that prose can insist on them."""
    respelt: Callable[[str], str | None] = _nothing
    """Takes an unknown word. Gives the concept that it is a misspelling of."""
    is_common: Callable[[str], bool] = bool
    """Whether a word in lower case is an everyday word, and not only a name."""
    translated: Callable[[str], str | None] = _nothing
    """Takes unknown words. Gives the concept that they mean, as in another language."""
    today: date = field(default_factory=date.today)
