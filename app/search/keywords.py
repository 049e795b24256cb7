"""The user's own keywords in a query, and the photos that have them."""

import re

from petrilens.cypher import statement
from petrilens.cypher.lexer import QUOTES
from petrilens.cypher.parser import MAX_KEYWORD_WORDS, MAX_LENGTH, Keywords
from petrilens.cypher.tree import Keyword
from petrilens.kb.names import Lexicon, fold
from petrilens.kb.server.connection import Graph

_WORD = re.compile(rf"[^\s(),{QUOTES}-][^\s(),{QUOTES}]*|\)")


def keywords_in(graph: Graph, query: str, lexicon: Lexicon) -> Keywords:
    """The keywords among a query's runs of words, which one look-up in the index finds."""
    words = list(_WORD.finditer(query[:MAX_LENGTH]))
    runs = {query} | {
        query[first.start() : last.end()]
        for at, first in enumerate(words)
        for last in words[at : at + MAX_KEYWORD_WORDS]
    }
    texts = {text for run in runs for text in _spellings(run, lexicon.find(run))}
    known = set(graph.read(statement("search/keywords"), texts=sorted(texts))[0]["keywords"])

    def find(text: str, concept: str | None) -> Keyword | None:
        spellings = known and known.intersection(_spellings(text, concept))
        return Keyword(tuple(sorted(spellings)), concept) if spellings else None

    return find


def spelling(text: str) -> str:
    """Typed text as a keyword is stored."""
    return fold(text.encode(errors="replace").decode())


def photos_with(graph: Graph, keyword: Keyword) -> list[str]:
    """The ids of the photos that a keyword finds."""
    text, spellings = statement("search/with_keyword"), list(keyword.spellings)
    return list(graph.read(text, spellings=spellings, concept=keyword.concept)[0]["ids"])


def _spellings(text: str, concept: str | None) -> set[str]:
    """The keywords that a text may mean. Only a concept has a plural: William is no Williams."""
    names = [f"{concept}{ending}" for ending in ("", "s", "es")] if concept else []
    return set(map(spelling, [text, *names]))
