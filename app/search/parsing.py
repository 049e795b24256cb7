"""Parsing a query with the names in a library's graph, and with its filters."""

from collections.abc import Iterable
from types import MappingProxyType

from petrilens.cypher import statement
from petrilens.cypher.filters import Filter
from petrilens.cypher.parser import Parsed, parse
from petrilens.cypher.tree import Phrase, terms
from petrilens.kb.knowledge import Concept
from petrilens.kb.names import Lexicon
from petrilens.kb.server.connection import Graph
from petrilens.search.filters.registry import FILTERS
from petrilens.search.keywords import keywords_in


class QueryParser:
    """Parses with the built-in filters and `more_filters`, which replace any of the same key.

    It keeps the concepts' names between the searches of one connection. Threads may share it.
    """

    def __init__(self, more_filters: Iterable[Filter] = ()) -> None:
        self.filters = MappingProxyType({one.key: one for one in (*FILTERS, *more_filters)})
        self._cached: tuple[Graph, str | None, Lexicon] | None = None

    def parse(self, graph: Graph, text: str) -> tuple[Parsed, list[str]]:
        """The query as read with the graph's concepts, and a note on each phrase that is none."""
        revision = graph.read(statement("search/revision"))[0]["knowledge"]
        if (cached := self._cached) and cached[:2] == (graph, revision):
            parsed = self._parse(graph, text, cached[2])
            # An edit in Neo4j Browser leaves the revision alone, so unknown words are asked again.
            if not _phrases(parsed):
                return parsed, []
        lexicon = read_lexicon(graph)
        self._cached = (graph, revision, lexicon)
        parsed = self._parse(graph, text, lexicon)
        return parsed, [_note(phrase, parsed, lexicon) for phrase in _phrases(parsed)]

    def _parse(self, graph: Graph, text: str, lexicon: Lexicon) -> Parsed:
        return parse(text, lexicon, self.filters, keywords_in(graph, text, lexicon))


def read_lexicon(graph: Graph) -> Lexicon:
    """The names and synonyms of the graph's concepts."""
    concepts = graph.read(statement("search/names"))[0]["concepts"]
    return Lexicon(Concept(name, synonyms=_texts(synonyms)) for name, synonyms in concepts)


def _texts(value: object) -> tuple[str, ...]:
    """A concept's synonyms, as a tuple.

    Someone who edits that list in Cypher may leave one text, or none.
    """
    items = value if isinstance(value, list) else [value]
    return tuple(item for item in items if isinstance(item, str))


def _phrases(parsed: Parsed) -> list[str]:
    return list(dict.fromkeys(t.phrase for t in terms(parsed.query) if isinstance(t, Phrase)))


def _note(phrase: str, parsed: Parsed, lexicon: Lexicon) -> str:
    note = f"{phrase!r} is not a known concept, so it is matched by appearance"
    note += ", anywhere in the photo." if phrase in parsed.unplaced else "."
    if near := lexicon.suggest(phrase):
        note += f" Did you mean {' or '.join(map(repr, near))}?"
    return note
