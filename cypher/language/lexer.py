"""Split a query into operators, names, numbers, finished terms, and words that are none."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from enum import Enum, auto
from types import MappingProxyType

from petrilens.cypher.language import dates, numbers
from petrilens.cypher.language.numbers import Range
from petrilens.cypher.language.vocabulary import OwnKind, Vocabulary
from petrilens.cypher.tree import Filtered, Has, Phrase, Query, any_of
from petrilens.errors import UsageError

MAX_OWN_WORDS = 8
"""A keyword of more words is found only as the whole query, or by its filter."""

OWN_WORD, TAKEN, CONCEPT, ABOUT = "word", "taken", "concept", "about"
"""The keys of the filters that the language itself writes. It also reads the last two."""


class Kind(Enum):
    OPEN = auto()
    CLOSE = auto()
    OR = auto()
    AND = auto()
    NOT = auto()
    SPATIAL = auto()
    NUMBER = auto()
    NAME = auto()
    """A concept, a word of the user's own, or both."""
    DATE = auto()
    TERM = auto()
    """What was quoted or filtered, or words that were read already."""
    ABOUT = auto()
    FILLER = auto()
    STOP = auto()
    WORD = auto()


@dataclass(frozen=True)
class Token:
    """Some `text` of the query, which begins at `start`. Its kind says which other fields count."""

    kind: Kind
    text: str
    start: int
    query: Query | None = None
    concept: str | None = None
    own: OwnKind | None = None
    word: str = ""
    """What an operator means."""
    range: Range | None = None


def _operators(kind: Kind, **spellings: str) -> dict[str, tuple[Kind, str]]:
    return {
        spelling: (kind, meaning.replace("_", " "))
        for meaning, listed in spellings.items()
        for spelling in listed.split(",")
    }


OPERATORS = MappingProxyType(
    _operators(Kind.OR, or_="or,|,and/or")
    | _operators(Kind.AND, and_="and,but,&,+")
    | _operators(
        Kind.NOT,
        without="not,without,except,excluding,w/o,ohne,sans,senza,zonder",
        no="no,neither,nor,not a single,not one",
    )
    | _operators(
        Kind.SPATIAL,
        above="above,over",
        below="below,under,underneath,beneath",
        left_of="left of,to the left of,on the left of",
        right_of="right of,to the right of,on the right of",
        on="on,on top of,atop",
        next_to="next to,beside,near",
    )
)
"""Each spelling, with its kind and its meaning."""

ARTICLES = frozenset({"a", "an", "the"})
PREPOSITIONS = frozenset({"in", "at", "with", "from", "during"})
FILLERS = ARTICLES | PREPOSITIONS | {"some", "any", "my", "our", "either", "both", "×"}
"""Words that are passed over between names, so that "a dog in the snow" is `dog and snow`."""

_NOBODY = frozenset({"nobody", "no one", "no-one"})
_PHOTOS = "(?:photo(?:graph)?|pic(?:ture)?|image|shot)s?"
_LEAD_IN = re.compile(
    rf"\s*(?:(?:show me|find(?: me)?|search for|i want)\s+)?(?:(?:all|my|our|the|some|an?)\s+)*"
    rf"{_PHOTOS}\s+(?:of|showing|containing|that show|(?=with|from|taken|in|at))\b\s*(?=\S)"
    r"|\s*(?:show me|find me|search for)\s+(?=\S)",
    re.IGNORECASE,
)
_PLURAL_PHOTOS = re.compile("photos|photographs|pictures|pics|images", re.IGNORECASE)

QUOTES = '"“”„'
_STOPS = r".!?;:…。！？；、¿¡\[\]{}"
_PIECE = re.compile(
    rf"""(?P<smiley>(?<!\w)[:;]-?[()](?=\s|$))
    |(?P<sign>[(),，]|(?<![^\s(,])-(?=[^\s-]))
    |(?:(?P<key>[A-Za-z]+):)?(?<![0-9])[{QUOTES}]
        (?P<quoted>(?:[^{QUOTES}]|[{QUOTES}]{{2}}(?=.*[{QUOTES}]))*)(?P<closed>[{QUOTES}])?
    |(?P<filter>[A-Za-z]+):(?P<value>[^\s()]*)
    |[0-9][-/0-9]*\.\.(?![^\s)])|\.\.[0-9][-/0-9]*
    |[{_STOPS}{QUOTES}]+
    |[^\s(),，{QUOTES}]*[^\s(),，{QUOTES}{_STOPS}]""",
    re.VERBOSE | re.DOTALL,
)
_SIGNS = MappingProxyType({"(": Kind.OPEN, ")": Kind.CLOSE, "-": Kind.NOT})
_SHOWN = 24


class QuerySyntaxError(UsageError):
    """A query that cannot be read. `position` counts characters from 0."""

    def __init__(self, query: str, position: int, problem: str) -> None:
        before = ("…" if position > _SHOWN else "") + query[max(0, position - _SHOWN) : position]
        after = query[position:][:_SHOWN] + ("…" if len(query) - position > _SHOWN else "")
        place = re.sub(r"[\s\x00-\x1f]", " ", f"{before}►{after}")
        super().__init__(f"The query fails at character {position + 1} ({place}): {problem}.")
        self.position, self.problem = position, problem


def phrase_text(text: str) -> str:
    """A text with single spaces, in valid Unicode. Only a filter's path may hold other bytes."""
    return " ".join(text.split()).encode(errors="replace").decode()


def runs_of_words(query: str) -> set[str]:
    """Every text that `tokens` may look up as a word of the user's own."""
    pieces = list(_PIECE.finditer(query))
    return {
        query,
        *(_quoted(piece) for piece in pieces if piece["quoted"]),
        *(
            query[first.start() : last.end()]
            for at, first in enumerate(pieces)
            for last in pieces[at : at + MAX_OWN_WORDS]
        ),
    }


def tokens(query: str, vocabulary: Vocabulary) -> Iterator[Token]:
    """Yield the tokens of a query, without a "photos of" at its start."""
    lead_in = _LEAD_IN.match(query)
    pieces = list(_PIECE.finditer(query, lead_in.end() if lead_in else 0))
    most = max(vocabulary.concepts.longest, MAX_OWN_WORDS, dates.LONGEST)
    index = 0
    while index < len(pieces):
        count, token = _longest_match(query, pieces[index : index + most], vocabulary)
        index += count
        if token.kind is Kind.NOT and token.word == "nobody":
            yield Token(Kind.NOT, "no", token.start, word="no")
            token = name_token("people", token.start, vocabulary) or token
        yield token


def name_token(text: str, start: int, vocabulary: Vocabulary) -> Token | None:
    """The token of a text that is a concept, a word of the user's own, or both."""
    concept = vocabulary.concepts.find(text)
    own = None if text.lower() in FILLERS else vocabulary.own_word(text, concept)
    meanings: list[Query] = [Has(concept)] if concept else []
    meanings += map(Has, vocabulary.concepts.namesakes(text))
    meanings += [Filtered(OWN_WORD, phrase_text(text))] if own else []
    return Token(Kind.NAME, text, start, any_of(meanings), concept, own) if meanings else None


def _longest_match(
    query: str, pieces: Sequence[re.Match[str]], vocabulary: Vocabulary
) -> tuple[int, Token]:
    """The longest run of words with a meaning that the pieces start with, and its length."""
    first = pieces[0]
    if first.lastgroup is None and not _is_stop(first[0]):
        for count in range(len(pieces), 0, -1):
            last = pieces[count - 1]
            text = query[first.start() : last.end()]
            if last["sign"] != "-" and (token := _meaning(text, first.start(), count, vocabulary)):
                return count, token
    return 1, _single_piece(query, first, vocabulary)


def _meaning(text: str, start: int, count: int, vocabulary: Vocabulary) -> Token | None:
    words = " ".join(text.lower().replace("’", "'").split())
    if words in OPERATORS:
        kind, word = OPERATORS[words]
        return Token(kind, text, start, word=word)
    if words in _NOBODY and vocabulary.concepts.find("people"):
        return Token(Kind.NOT, text, start, word="nobody")
    name = name_token(text, start, vocabulary)
    if name and name.concept:
        return name
    if period := dates.read_date(words, vocabulary.today):
        also = [name.query] if name and name.query else []
        return Token(Kind.DATE, text, start, any_of([Filtered(TAKEN, period), *also]))
    if count <= numbers.LONGEST + 1 and (number := numbers.read_range(words)):
        return Token(Kind.NUMBER, text, start, name.query if name else None, range=number)
    if _PLURAL_PHOTOS.fullmatch(text):
        return Token(Kind.STOP, text, start)
    return name


def _is_stop(text: str) -> bool:
    """Whether a piece is only punctuation, and no operator."""
    is_punctuation = all(unicodedata.category(letter)[0] in "PC" for letter in text)
    return is_punctuation and text not in OPERATORS


def _single_piece(query: str, piece: re.Match[str], vocabulary: Vocabulary) -> Token:
    """The token of one piece that starts no name, operator, date or number."""
    text, start = piece[0], piece.start()
    if piece["sign"]:
        return Token(_SIGNS.get(text, Kind.AND), text, start, word="without")
    if (piece["key"] or piece["filter"]) and (token := _filter(query, piece, vocabulary)):
        return token
    if piece["smiley"] or _is_stop("".join(text.split())):
        return Token(Kind.STOP, text, start)
    if piece["quoted"] is None or piece["key"]:
        return Token(Kind.FILLER if text.lower() in FILLERS else Kind.WORD, text, start)
    quoted = _quoted(piece)
    name, phrase = name_token(quoted, start, vocabulary), Phrase(phrase_text(quoted))
    if name and name.concept:
        return Token(Kind.TERM, text, start, name.query, name.concept)
    own = [name.query] if name and name.query else []
    # In quotes, a word of the user's own also finds the photos that look like it.
    return Token(Kind.TERM, text, start, any_of([phrase, *own]))


def _quoted(piece: re.Match[str]) -> str:
    return re.sub(f"([{QUOTES}])[{QUOTES}]", r"\1", piece["quoted"])


def _filter(query: str, piece: re.Match[str], vocabulary: Vocabulary) -> Token | None:
    """The token of `key:value`. It is None where the key is neither a filter's nor nearly so."""

    def error(problem: str) -> QuerySyntaxError:
        return QuerySyntaxError(query, piece.start(), problem)

    key = (piece["key"] or piece["filter"]).lower()
    value = _quoted(piece) if piece["key"] else piece["value"]
    keys = [*({key} if vocabulary.keys is None else vocabulary.keys), CONCEPT, ABOUT]
    if key not in keys:
        if value and (near := get_close_matches(key, keys, n=1, cutoff=0.75)):
            raise error(f"there is no filter {key}:. Did you mean {near[0]}:? Quote plain text")
        return None
    if piece["key"] and not piece["closed"]:
        raise error("this quotation mark is never closed")
    if not value.strip():
        raise error(f"{key}: needs a value straight after the colon, in quotes if it has spaces")
    if key == ABOUT:
        return Token(Kind.ABOUT, value, piece.start())
    if key != CONCEPT:
        return Token(Kind.TERM, piece[0], piece.start(), Filtered(key, value))
    if not (concept := vocabulary.concepts.find(value)):
        raise error(f"{value!r} is not a concept")
    return Token(Kind.TERM, piece[0], piece.start(), Has(concept), concept)
