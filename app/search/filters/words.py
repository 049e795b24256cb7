"""`keyword:Rose`, and `word:Rose`, which is all that a bare word means apart from a concept."""

from petrilens.cypher.filters import Filter
from petrilens.cypher.language.lexer import OWN_WORD
from petrilens.search.keywords import Tagged, own_word, spelling

KEYWORD = Filter("keyword", lambda value, _: Tagged((f"keyword:{spelling(value)}",)))
WORD = Filter(OWN_WORD, own_word)
