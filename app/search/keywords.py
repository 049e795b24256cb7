"""The user's own words in a query, and the photos that have them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import override

from petrilens.cypher import statement
from petrilens.cypher.filters import Names
from petrilens.cypher.language.lexer import runs_of_words
from petrilens.cypher.language.parser import MAX_LENGTH
from petrilens.cypher.language.vocabulary import OwnKind
from petrilens.cypher.tree import AddParameter, Condition
from petrilens.kb.names import fold
from petrilens.kb.server.connection import Graph

OWN_KINDS: dict[str, OwnKind] = {"keyword": "keyword"}
"""The kinds of tag that a bare word finds, the most telling first, and what each is to a query."""


@dataclass(frozen=True)
class Tagged(Condition):
    """The photo has a node with one of these `tags`, such as "keyword:rose".

    Where it stands in for a `concept`, a photo on which the user rejected that does not match.
    """

    tags: tuple[str, ...]
    concept: str | None = None

    @override
    def cypher(self, parameter: AddParameter) -> str:
        tags = parameter("tags", list(self.tags))
        return self._unless_rejected(
            f"EXISTS {{ (photo)-[:HAS_KEYWORD]->(node) WHERE node.tag IN {tags} }}", parameter
        )

    @override
    def seek(self, parameter: AddParameter) -> str:
        return (
            f"UNWIND {parameter('tags', list(self.tags))} AS tag\n"
            "MATCH (:Petrilens {tag: tag})<--(photo)\n"
            f"WHERE {self._unless_rejected('photo.id IS NOT NULL', parameter)}"
        )

    def _unless_rejected(self, test: str, parameter: AddParameter) -> str:
        if self.concept is None:
            return test
        about = f"({{name: {parameter('concept', self.concept)}}})"
        rejection = f"(photo)-[:HAS_CORRECTION]->({{holds: false}})-[:ABOUT]->{about}"
        return f"({test} AND NOT EXISTS {{ {rejection} }})"


def own_word(text: str, names: Names) -> Tagged:
    """The condition that a photo has a word of the user's own, of whichever kind."""
    concept = names.find(text)
    return Tagged(tuple(_tags(text, concept)), concept)


def own_words_in(
    graph: Graph, query: str, names: Names
) -> Callable[[str, str | None], OwnKind | None]:
    """`Vocabulary.own_word` for a query's runs of words, which one look-up in the index finds."""
    runs = runs_of_words(query[:MAX_LENGTH])
    tags = sorted({tag for run in runs for tag in _tags(run, names.find(run))})
    known = set(graph.read(statement("search/tags"), tags=tags)[0]["tags"])

    def kind(text: str, concept: str | None) -> OwnKind | None:
        found = (tag for tag in (_tags(text, concept) if known else ()) if tag in known)
        return next((OWN_KINDS[tag.partition(":")[0]] for tag in found), None)

    return kind


def spelling(text: str) -> str:
    """Typed text as a tag holds it."""
    return fold(text.encode(errors="replace").decode())


def _tags(text: str, concept: str | None) -> list[str]:
    """The tags that a text may mean. Only a concept has a plural: William is no Williams."""
    names = [f"{concept}{ending}" for ending in ("", "s", "es")] if concept else []
    spellings = sorted(set(map(spelling, [text, *names])))
    return [f"{kind}:{one}" for kind in OWN_KINDS for one in spellings]
