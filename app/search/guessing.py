"""What the parser asks about a query's words, answered by the library and the text model."""

from functools import cache, cached_property
from typing import TYPE_CHECKING

from petrilens.cypher import statement
from petrilens.kb.names import Lexicon, normalise
from petrilens.kb.server.connection import Graph
from petrilens.progress import Progress

if TYPE_CHECKING:
    from petrilens.vision.sight import Floats

SAME_MEANING = 0.925
"""The least cosine between a word and the concept that it translates."""

LARGE = frozenset({"person", "animal", "vehicle", "furniture"})
"""The detector seldom misses one of these."""

_SHORTEST_TRANSLATED = 3


class Counting:
    """Which concepts have objects to count, for one query."""

    def __init__(self, graph: Graph, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._rows = cache(lambda name: graph.read(statement("search/counted"), name=name))

    def counted(self, concept: str) -> str | None:
        """The concept if its objects are counted, or else the detector's class that it is of."""
        from petrilens.vision.detr.checkpoint import CLASSES

        classes = set(map(self._lexicon.find, CLASSES.values()))
        for row in self._rows(concept):
            if row["seen"] or (row["detected"] and not classes.isdisjoint(row["kinds"])):
                return concept
            if row["detected"]:
                return next((str(name) for name in row["parents"] if name in classes), None)
        return None

    def is_large(self, concept: str) -> bool:
        """Whether a concept is one of `LARGE`, or a kind of one."""
        return any(LARGE.intersection([concept, *row["parents"]]) for row in self._rows(concept))


class Guesses:
    """Misspellings and translations, for one state of the knowledge."""

    def __init__(self, graph: Graph, lexicon: Lexicon, progress: Progress) -> None:
        self._graph, self._lexicon, self._progress = graph, lexicon, progress
        self._has_model = False

    def respelt(self, word: str) -> str | None:
        """The concept that a word nearly spells, unless the word is one in its own right."""
        concept = self._lexicon.misspelt(word)
        spellings = (word.lower(), word.capitalize(), normalise(word))
        return None if not concept or any(map(self._rank, spellings)) else concept

    def is_common(self, word: str) -> bool:
        """Whether a word is known, and more often written in lower case than as a name."""
        rank = self._rank(word)
        return rank is not None and rank <= (self._rank(word.capitalize()) or rank)

    def _rank(self, word: str) -> int | None:
        if not self._uses_model():
            return None
        from petrilens.vision.siglip.text import word_rank

        return word_rank(word, self._progress)

    def translated(self, word: str) -> str | None:
        """The concept that the text model takes for the same as a word."""
        if (len(word) < _SHORTEST_TRANSLATED and word.isascii()) or not self._uses_model():
            return None
        from petrilens.vision.siglip.text import embed_query

        names, vectors = self._prototypes
        cosines = vectors @ embed_query(f"the {word}", self._progress)
        return names[cosines.argmax()] if cosines.max(initial=0) >= SAME_MEANING else None

    def _uses_model(self) -> bool:
        """Whether any photo has embeddings. Without one, the model is not worth a download."""
        self._has_model = self._has_model or bool(
            self._graph.read(statement("photos/any_with_appearance"))
        )
        return self._has_model

    @cached_property
    def _prototypes(self) -> tuple[list[str], Floats]:
        """The concepts that have looks, and the vector of each one's first."""
        from petrilens.vision.siglip.text import embed_prompts

        looks = dict(self._graph.read(statement("search/looks"))[0]["looks"])
        return list(looks), embed_prompts(list(looks.values()), self._progress)
