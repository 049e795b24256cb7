"""How the words that people type find a concept, whatever their case, number and hyphens."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from functools import cached_property
from types import MappingProxyType

from petrilens.errors import KnowledgeError
from petrilens.kb.knowledge import Concept, Contradiction, Item, Relation, Rule

_HYPHENS = re.compile(r"[-_\u2010-\u2015]")
_APOSTROPHES = re.compile("['’]")
_LATIN_ACCENTS = re.compile(r"(?<=[a-z])[\u0300-\u036f]+")

_SHORT_WORD, _LONG_WORD = 5, 7

_IRREGULAR = MappingProxyType(
    {
        "people": "person",
        "children": "child",
        "mice": "mouse",
        "geese": "goose",
        "teeth": "tooth",
        "feet": "foot",
        "oxen": "ox",
        "cacti": "cactus",
        "fungi": "fungus",
        "octopi": "octopus",
        "hippopotami": "hippopotamus",
        "oases": "oasis",
        "skis": "ski",
        "taxis": "taxi",
        "kiwis": "kiwi",
        "safaris": "safari",
        "emus": "emu",
        "gnus": "gnu",
        "menus": "menu",
    }
)
_NOT_PLURAL = re.compile(
    r"(ss|us|is)$|^(.{1,2}|gas|lens|news|canvas|atlas|christmas|series|species|rhinoceros"
    r"|glasses|woods|omen|ramen|abdomen|specimen|stamen|cyclamen)$"
)
# The first ending that matches gives the singular.
_ENDINGS = tuple(
    (re.compile(plural), singular)
    for plural, singular in (
        (r"men$", "man"),
        (r"(kni|wi)ves$", r"\1fe"),
        (r"(lea|loa|wol|cal|hal|shel|scar|hoo|whar|dwar)ves$", r"\1f"),
        (r"^(.|magp|cook|mov|self|brown|smooth|hood|prair|coll)ies$", r"\1ie"),
        (r"ies$", "y"),
        (r"(tomat|potat|mang|volcan|buffal|flaming|mosquit|tornad|her|domin|ding)oes$", r"\1o"),
        (r"(stache|avalanche|quiche|niche)s$", r"\1"),
        (r"(ss|sh|ch|zz|[^a]x)es$", r"\1"),
        (r"(bus|[^aeo]us|lens|canvas|iris|ibis|mantis|rhinoceros)(?<!fus)es$", r"\1"),
        (r"s$", ""),
    )
)
_CHANGED_ENDINGS = (("man$", "men"), ("fe?$", "ves"), ("(?<![aeou])y$", "ies"))


def fold(text: str) -> str:
    """`text` without its case, accents, apostrophes, hyphens and spare spaces."""
    plain = _LATIN_ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    words = _HYPHENS.sub(" ", _APOSTROPHES.sub("", plain)).split()
    return unicodedata.normalize("NFC", " ".join(words))


def normalise(text: str) -> str:
    """The form that all spellings of a name share: folded, with each word in the singular."""
    return " ".join(map(_singular, fold(text).split()))


def irregular_plural(name: str) -> str | None:
    """The folded plural of a name, if it does not start with the name: "people", "wolves"."""
    head, space, word = fold(name).rpartition(" ")
    forms = [plural for plural, singular in _IRREGULAR.items() if singular == word]
    forms += (re.sub(ending, plural, word) for ending, plural in _CHANGED_ENDINGS)
    fitting = (one for one in forms if not one.startswith(word) and _singular(one) == word)
    return next((head + space + one for one in fitting), None)


def _singular(word: str) -> str:
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if word.endswith(("s", "men")) and not _NOT_PLURAL.search(word):
        for plural, singular in _ENDINGS:
            if plural.search(word):
                return plural.sub(singular, word)
    return word


def named_concepts(item: Item) -> tuple[str, ...]:
    """The names of the concepts that `item` refers to, without which it means nothing."""
    match item:
        case Concept():
            return (item.name,)
        case Relation() if item.relation.startswith("has_"):
            return (item.subject,)
        case Relation():
            return item.subject, item.object
        case Rule():
            return (*item.concepts, item.output)
        case Contradiction():
            return item.concepts
    return ()


class Lexicon:
    """The names and synonyms of some concepts.

    The closest spelling wins. Among equally close spellings a name beats a synonym, and a concept
    that can be annotated beats an attribute.
    """

    def __init__(self, concepts: Iterable[Concept]) -> None:
        ranked = sorted(concepts, key=lambda concept: (concept.kind == "attribute", concept.name))
        self._concepts = ranked
        self._names = {concept.name for concept in ranked}
        self._folded: dict[str, str] = {}
        for concept in ranked:
            self._folded.setdefault(fold(concept.name), concept.name)
        self._instances: dict[str, list[str]] = {}
        for concept in sorted(ranked, key=lambda concept: concept.kind == "instance"):
            for synonym in concept.synonyms:
                self._folded.setdefault(fold(synonym), concept.name)
                if concept.kind == "instance":
                    self._instances.setdefault(fold(synonym), []).append(concept.name)
        self.longest = max((len(words.split()) for words in self._folded), default=0)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Lexicon) and self._concepts == other._concepts

    def find(self, text: str) -> str | None:
        """The name of the concept that `text` means, if there is one."""
        if text in self._names:
            return text
        return next(filter(None, self._readings(text)), None)

    def namesakes(self, text: str) -> list[str]:
        """The instances that are also called `text`, beside the concept that it means."""
        return [name for name in self._instances.get(fold(text), ()) if name != self.find(text)]

    def suggest(self, text: str) -> list[str]:
        """The names of up to three concepts that are spelt nearly like `text`."""
        near = get_close_matches(normalise(text), self._normalised, n=3, cutoff=0.75)
        return list(dict.fromkeys(self._normalised[words] for words in near))

    def misspelt(self, word: str) -> str | None:
        """The concept that a word would spell but for one slip of the keys, or two in a long word.

        The first letter must be right, and a short word may only have two letters swapped.
        """
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        for typed in dict.fromkeys((fold(word), normalise(word))):
            names = {key: name for key, name in self._spellings.items() if key[:1] == typed[:1]}
            if len(typed) < _SHORT_WORD:
                names = {key: name for key, name in names.items() if sorted(key) == sorted(typed)}
            slips = 1 + (
                len(typed) >= _LONG_WORD and not typed.endswith(("ed", "er", "ers", "ing"))
            )
            if near := process.extractOne(typed, [*names], scorer=OSA.distance, score_cutoff=slips):
                return names[near[0]]
        return None

    def require(self, text: str) -> str:
        """The name of the concept that `text` means. If there is none, it raises an error."""
        name = self.find(text)
        if name is None:
            raise KnowledgeError(self.complaint(text, "`petrilens teach` adds one"))
        return name

    def complaint(self, text: str, fix: str) -> str:
        """A message that `text` is unknown, with its near spellings or else with `fix`."""
        near = " or ".join(map(repr, self.suggest(text)))
        return f"{text!r} is not a concept; " + (f"did you mean {near}?" if near else fix)

    def _readings(self, text: str) -> Iterator[str | None]:
        """Yield the concept, or None, for each way to read `text`, the most literal first."""
        folded = fold(text)
        yield self._folded.get(folded)
        yield self._normalised.get(normalise(text))
        # Plurals that the endings get wrong, as a user's own words may be: "yetis", "aunties".
        yield self._folded.get(folded.removesuffix("s"))
        yield self._folded.get(folded.removesuffix("es"))
        # "wildcat" and "sail-boat" are one word. Typed spaces stay: "not ice" is no notice.
        yield self._joined.get(normalise(_HYPHENS.sub("", text)))

    @cached_property
    def _normalised(self) -> dict[str, str]:
        return {normalise(words): name for words, name in reversed(self._folded.items())}

    @cached_property
    def _spellings(self) -> dict[str, str]:
        plurals = {many: self.find(one) for many, one in _IRREGULAR.items()}
        return self._folded | {many: name for many, name in plurals.items() if name}

    @cached_property
    def _joined(self) -> dict[str, str]:
        return {words.replace(" ", ""): name for words, name in self._normalised.items()}
