"""Parsing a query with the names in a library's graph, and with its filters."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from types import MappingProxyType

from petrilens.cypher import statement
from petrilens.cypher.filters import Filter, Names
from petrilens.cypher.language.parser import Parsed, QuerySyntaxError, parse
from petrilens.cypher.language.spelling import parts, spell
from petrilens.cypher.language.vocabulary import Vocabulary
from petrilens.cypher.tree import (
    Filtered,
    Or,
    Phrase,
    Query,
    Sentence,
    Term,
    concepts_in,
    conjuncts,
    mapped,
    terms,
)
from petrilens.errors import UsageError
from petrilens.kb.knowledge import Concept
from petrilens.kb.names import Lexicon
from petrilens.kb.server.connection import Graph
from petrilens.progress import Progress, silent
from petrilens.search.filters.registry import FILTERS
from petrilens.search.guessing import Counting, Guesses
from petrilens.search.keywords import own_words_in


@dataclass(frozen=True)
class Reading:
    """How a query was read.

    `written` is its tree, and `query` the same with each filter applied. `text` spells it in the
    query language, and `parts` spells each of the trees that must all hold.
    """

    written: Query
    query: Query
    text: str
    parts: tuple[tuple[str, Query], ...]
    notes: tuple[str, ...]


class QueryParser:
    """Parses with the built-in filters and `more_filters`, which replace any of the same key.

    It keeps the concepts' names between the searches of one connection. Threads may share it.
    """

    def __init__(self, more_filters: Iterable[Filter] = (), progress: Progress = silent) -> None:
        self.filters = MappingProxyType({one.key: one for one in (*FILTERS, *more_filters)})
        self._progress = progress
        self._cached: tuple[Graph, str | None, Lexicon, Guesses] | None = None

    def parse(self, graph: Graph, text: str) -> Reading:
        """The query as read with the graph's concepts and the user's own words."""
        revision = graph.read(statement("search/revision"))[0]["knowledge"]
        cached = self._cached
        if not cached or cached[:2] != (graph, revision):
            lexicon = read_lexicon(graph)
            cached = (graph, revision, lexicon, Guesses(graph, lexicon, self._progress))
        elif _has_unknown_word(text, cached[2]) and (lexicon := read_lexicon(graph)) != cached[2]:
            # An edit in Neo4j Browser leaves the revision alone.
            cached = (graph, revision, lexicon, Guesses(graph, lexicon, self._progress))
        _, _, lexicon, guesses = self._cached = cached
        counting = Counting(graph, lexicon)
        vocabulary = Vocabulary(
            lexicon,
            self.filters,
            free_text=True,
            own_word=own_words_in(graph, text, lexicon),
            counted=counting.counted,
            is_large=counting.is_large,
            respelt=guesses.respelt,
            is_common=guesses.is_common,
            translated=cache(guesses.translated),
        )
        return self.read(text, vocabulary, lexicon)

    def read(self, text: str, vocabulary: Vocabulary, lexicon: Lexicon) -> Reading:
        """The query as read with a vocabulary."""
        parsed = parse(text, vocabulary)

        def applied(term: Term) -> Query:
            try:
                return self.applied(term, lexicon)
            except ValueError as error:
                position = next((at for one, at in parsed.positions if one == term), 0)
                raise QuerySyntaxError(text, position, str(error)) from None

        query, pieces = mapped(parsed.query, applied), list(parts(conjuncts(parsed.query)))
        texts = [spell(piece, vocabulary) for piece in pieces]
        texts = [
            f"({one})" if isinstance(piece, Or) and pieces[1:] else one
            for one, piece in zip(texts, pieces, strict=True)
        ]
        whole = spell(parsed.query, vocabulary) if pieces[1:] else texts[0]
        notes = (*parsed.notes, *_phrase_notes(parsed, lexicon))
        return Reading(parsed.query, query, whole, tuple(zip(texts, pieces, strict=True)), notes)

    def applied(self, term: Term, names: Names) -> Query:
        """What a filter makes of its value, which may raise a `ValueError`. Other terms stay."""
        if not isinstance(term, Filtered):
            return term
        if term.key not in self.filters:
            raise ValueError(f"there is no filter {term.key}:")
        return self.filters[term.key].parse(term.value, names)


def _has_unknown_word(text: str, lexicon: Lexicon) -> bool:
    try:
        return any(isinstance(t, Phrase) for t in terms(parse(text, Vocabulary(lexicon)).query))
    except UsageError:
        return True


def read_lexicon(graph: Graph) -> Lexicon:
    """The names and synonyms of the graph's concepts."""
    concepts = graph.read(statement("search/names"))[0]["concepts"]
    return Lexicon(
        Concept(name, "instance" if is_instance else "image", _texts(synonyms))
        for name, synonyms, is_instance in concepts
    )


def _texts(value: object) -> tuple[str, ...]:
    """A concept's synonyms, as a tuple.

    Someone who edits that list in Cypher may leave one text, or none.
    """
    items = value if isinstance(value, list) else [value]
    return tuple(item for item in items if isinstance(item, str))


def _phrase_notes(parsed: Parsed, lexicon: Lexicon) -> Iterable[str]:
    """Yield a note on each phrase that goes by appearance alone, or lost its spatial word."""
    looks = (term for term in terms(parsed.query) if isinstance(term, Phrase | Sentence))
    phrases = [term.phrase for term in looks if not any(concepts_in(term))]
    for phrase in dict.fromkeys([*phrases, *parsed.unplaced]):
        note = f"{phrase!r} is not a known concept, so it is matched by appearance"
        note += ", anywhere in the photo." if phrase in parsed.unplaced else "."
        if near := lexicon.suggest(phrase):
            note += f" Did you mean {' or '.join(map(repr, near))}?"
        yield note
