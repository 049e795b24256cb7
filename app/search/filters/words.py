"""`keyword:Rose` and `concept:rose`: one meaning each of a word that may have both."""

from petrilens.cypher.filters import Filter, Names
from petrilens.cypher.tree import Has, Keyword
from petrilens.search.keywords import spelling


def _concept(value: str, names: Names) -> Has:
    if name := names.find(value):
        return Has(name)
    raise ValueError(f"{value!r} is not a concept")


KEYWORD = Filter("keyword", lambda value, _: Keyword((spelling(value),)))
CONCEPT = Filter("concept", _concept)
