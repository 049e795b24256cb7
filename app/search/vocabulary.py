"""The names that a query may use, kept between the searches of one connection."""

from weakref import WeakKeyDictionary

from petrilens.cypher import statement
from petrilens.cypher.parser import Parsed, parse
from petrilens.cypher.tree import Looks, terms
from petrilens.kb.knowledge import Concept
from petrilens.kb.names import Lexicon
from petrilens.kb.server.connection import Graph

_kept: WeakKeyDictionary[Graph, tuple[str | None, Lexicon]] = WeakKeyDictionary()


def understand(graph: Graph, text: str) -> tuple[Parsed, list[str]]:
    """Parse a query against the graph's concepts, with a note on each word that it lacks."""
    revision = graph.read(statement("search/revision"))[0]["knowledge"]
    if (kept := _kept.get(graph)) and kept[0] == revision:
        parsed = parse(text, kept[1])
        # An edit in Neo4j Browser leaves the revision alone, so unknown words get a second look.
        if not _phrases(parsed):
            return parsed, []
    lexicon = read_lexicon(graph)
    _kept[graph] = (revision, lexicon)
    parsed = parse(text, lexicon)
    return parsed, [_note(phrase, parsed, lexicon) for phrase in _phrases(parsed)]


def read_lexicon(graph: Graph) -> Lexicon:
    concepts = graph.read(statement("search/names"))[0]["concepts"]
    return Lexicon(Concept(name, synonyms=_texts(synonyms)) for name, synonyms in concepts)


def _texts(value: object) -> tuple[str, ...]:
    """Someone who edits a list of synonyms in Cypher may leave one text, or none."""
    items = value if isinstance(value, list) else [value]
    return tuple(item for item in items if isinstance(item, str))


def _phrases(parsed: Parsed) -> list[str]:
    return list(dict.fromkeys(t.phrase for t in terms(parsed.query) if isinstance(t, Looks)))


def _note(phrase: str, parsed: Parsed, lexicon: Lexicon) -> str:
    note = f"{phrase!r} is not a known concept, so it is matched by appearance"
    note += ", anywhere in the photo." if phrase in parsed.unplaced else "."
    if near := lexicon.suggest(phrase):
        note += f" Did you mean {' or '.join(map(repr, near))}?"
    return note
