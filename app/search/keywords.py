"""The user's own words in a query, and the photos that have them."""

from collections.abc import Callable
from dataclasses import dataclass
from types import MappingProxyType
from typing import override

from petrilens.cypher import statement
from petrilens.cypher.filters import Names
from petrilens.cypher.language.lexer import runs_of_words
from petrilens.cypher.language.parser import MAX_LENGTH
from petrilens.cypher.language.vocabulary import OwnKind
from petrilens.cypher.tree import AddParameter, Condition
from petrilens.kb.countries import usual_name
from petrilens.kb.server.connection import Graph
from petrilens.kb.tags import spaced, tag

OWN_KINDS: MappingProxyType[str, OwnKind] = MappingProxyType(
    {
        "person": "person",
        "keyword": "keyword",
        "location": "location",
        "folder": "other",
        "caption": "other",
        "camera": "other",
    }
)
"""The kinds of tag that a bare word finds, the most telling first, and what each is to a query."""

_ARCS = MappingProxyType({"keyword": "HAS_KEYWORD", "person": "HAS_PERSON", "location": "TAKEN_IN"})
_HAS_PART = "node.tag STARTS WITH part[0] AND node.words CONTAINS part[1]"


@dataclass(frozen=True)
class Tagged(Condition):
    """The photo has one of these `tags`, such as "keyword:rose", or a tag with one of the `parts`.

    A part is a kind with its colon, and some `spaced` words. Where the condition stands in for a
    `concept`, a photo on which the user rejected that does not match.
    """

    tags: tuple[str, ...]
    parts: tuple[tuple[str, str], ...] = ()
    concept: str | None = None

    @override
    def cypher(self, parameter: AddParameter) -> str:
        test = f"node.tag IN {parameter('tags', list(self.tags))}"
        if self.parts:
            parts = parameter("parts", list(map(list, self.parts)))
            test += f" OR any(part IN {parts} WHERE {_HAS_PART})"
        return self._unless_rejected(
            f"EXISTS {{ (photo)-[:{self._arcs}]->(node) WHERE {test} }}", parameter
        )

    @override
    def seek(self, parameter: AddParameter) -> str:
        tags, parts = (
            parameter("tags", list(self.tags)),
            parameter("parts", list(map(list, self.parts))),
        )
        return (
            f"CALL () {{ UNWIND {tags} AS tag MATCH (node:Petrilens {{tag: tag}}) RETURN node\n"
            f"  UNION UNWIND {parts} AS part\n"
            "  MATCH (node:Petrilens) USING INDEX SEEK node:Petrilens(tag)\n"
            f"  WHERE {_HAS_PART} RETURN node }}\n"
            f"MATCH (node)<-[:{self._arcs}]-(photo)\n"
            f"WHERE {self._unless_rejected('true', parameter)}"
        )

    @property
    def _arcs(self) -> str:
        """The types of the arcs that can lead to a match."""
        kinds = {text.partition(":")[0] for text in (*self.tags, *(kind for kind, _ in self.parts))}
        return "|".join(sorted({_ARCS.get(kind, "HAS_TAG") for kind in kinds})) or "HAS_TAG"

    def _unless_rejected(self, test: str, parameter: AddParameter) -> str:
        if self.concept is None:
            return test
        about = f"({{name: {parameter('concept', self.concept)}}})"
        rejection = f"(photo)-[:HAS_CORRECTION]->({{holds: false}})-[:ABOUT]->{about}"
        return f"({test} AND NOT EXISTS {{ {rejection} }})"


def by_words(text: str, *kinds: str) -> Tagged:
    """The condition that a tag of one of the kinds is the text, or has its words in a row."""
    return Tagged(
        tuple(tag(kind, text) for kind in kinds), tuple((f"{k}:", spaced(text)) for k in kinds)
    )


def own_word(text: str, names: Names) -> Tagged:
    """The condition that a photo has a word of the user's own, of whichever kind."""
    return _meanings(text, names.find(text))


def own_words_in(
    graph: Graph, query: str, names: Names
) -> Callable[[str, str | None], OwnKind | None]:
    """`Vocabulary.own_word` for a query's runs of words, which one statement looks up."""
    meanings = [own_word(run, names) for run in runs_of_words(query[:MAX_LENGTH])]
    tags = sorted({tag for one in meanings for tag in one.tags})
    parts = sorted({part for one in meanings for part in one.parts})
    kinds = sorted({kind for kind, _ in parts})
    [found] = graph.read(
        statement("search/tags"), tags=tags, kinds=kinds, parts=list(map(list, parts))
    )
    known = {*found["tags"], *map(tuple, found["parts"])}

    def kind(text: str, concept: str | None) -> OwnKind | None:
        if not known:
            return None
        meant = _meanings(text, concept)
        kinds = {tag.partition(":")[0] for tag in meant.tags if tag in known}
        in_part = {kind.removesuffix(":") for kind, words in meant.parts if (kind, words) in known}
        # In lower case, a part of a name may be an everyday word: a young woman is no Neil Young.
        found = (
            own
            for name, own in OWN_KINDS.items()
            if name in kinds or (name in in_part and not text.islower())
        )
        return next(found, "other" if in_part else None)

    return kind


def _meanings(text: str, concept: str | None) -> Tagged:
    """All that a bare text may be. Only a concept has a plural: William is no Williams.

    A concept's name is never a camera's, or `apple` would find all that a phone took.
    """
    texts = [text, *(f"{concept}{ending}" for ending in ("", "s", "es") if concept)]
    tags = {tag(kind, one) for kind in ("keyword", "folder", "caption") for one in texts}
    tags |= {tag("person", text), tag("location", usual_name(text))}
    has_letters = sum(map(str.isalpha, text)) > 1 or not text.isascii()
    kinds = ["person", *([] if concept else ["camera"])] if has_letters else []
    if not has_letters:  # A number in a caption must not hide a date or a count.
        tags = {one for one in tags if one.startswith("keyword:")}
    return Tagged(tuple(sorted(tags)), tuple((f"{kind}:", spaced(text)) for kind in kinds), concept)
