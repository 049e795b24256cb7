"""Joins a dataset's words to concepts, so that a trained "cows" is still an animal."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from petrilens.kb.knowledge import Concept, Knowledge
from petrilens.kb.names import Lexicon, normalise

_COCO_STUFF = re.compile(r"(-other|-stuff|-merged)+$")


def phrase_of(word: str) -> str:
    """A dataset's word as people would write it."""
    return " ".join(_COCO_STUFF.sub("", word).replace("_", " ").split()) or word


def keyword(word: str) -> str:
    """One spelling for the forms of a word. Its synonyms keep their own."""
    return normalise(phrase_of(word)) or word


@dataclass(frozen=True)
class Vocabulary:
    """The concept of each word, and the concepts that had to be made. Words may share one."""

    concept_of: Mapping[str, str]
    new: tuple[Concept, ...]

    @classmethod
    def of(cls, words: Iterable[str], knowledge: Knowledge, origin: str) -> Vocabulary:
        """The vocabulary of `words`, with a new concept for each that the knowledge lacks.

        Concepts of the same `origin` are made anew, as loading a name again replaces them.
        """
        kept = {name: c for name, c in knowledge.concepts.items() if c.origin != origin}
        lexicon = Lexicon(concept for concept in kept.values() if concept.kind != "attribute")
        concept_of = {}
        new: dict[str, Concept] = {}
        for word in sorted(set(words)):
            phrase = phrase_of(word)
            if (name := lexicon.find(word) or lexicon.find(phrase)) is None:
                name = phrase
                while name in kept:  # An attribute has the name, and is never annotated.
                    name = f"visible {name}"
                concept = Concept(name, looks=(phrase,), origin=origin)
                name = new.setdefault(normalise(name) or name, concept).name
            concept_of[word] = name
        return cls(concept_of, tuple(new.values()))

    def concepts(self, words: Iterable[str]) -> tuple[str, ...]:
        """The distinct concepts of some words, sorted."""
        return tuple(sorted({self.concept_of[word] for word in words}))
