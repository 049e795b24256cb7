"""A branch of WordNet as knowledge: a noun and all its kinds, read through the `wn` library."""

from collections import defaultdict
from textwrap import shorten
from typing import TYPE_CHECKING

from petrilens.errors import KnowledgeError
from petrilens.kb.knowledge import USER, Concept, Item, Knowledge, Relation
from petrilens.kb.names import Lexicon, normalise

if TYPE_CHECKING:
    from wn import Synset, Wordnet

MAX_SYNSETS = 10_000


def wordnet_branch(root: str, base: Knowledge) -> Knowledge:
    """`base` with all the kinds of `root`: a noun, or one sense of it, as in "crane#2".

    Concepts that are there already keep their entries, and at most gain a new one as a parent.
    """
    wordnet = _english_wordnet()
    top = _sense(wordnet, root)
    kinds = _branch(top, root)
    builder = _BranchBuilder(wordnet, base, top.lemmas()[0])
    names = {synset: builder.name(synset, is_leaf=not below) for synset, below in kinds.items()}
    links = [(names[kind], names[synset]) for synset, below in kinds.items() for kind in below]
    if parent := next(filter(None, map(builder.known, top.closure("hypernym"))), None):
        links.append((names[top], parent))
    for kind, parent in sorted(links, key=lambda link: link[0] in base.concepts):
        builder.link(kind, parent)
    return base.plus(builder.items)


def _english_wordnet() -> Wordnet:
    try:
        import wn
    except ImportError as error:
        raise KnowledgeError(
            "WordNet needs the `wn` library; install petrilens[wordnet]"
        ) from error
    try:
        english = [lexicon for lexicon in wn.lexicons() if lexicon.language == "en"]
        if english:
            return wn.Wordnet(english[-1].specifier())
    except wn.Error as error:
        reason = " ".join(str(error).split())
        raise KnowledgeError(f"the `wn` library cannot read its data: {reason}") from error
    raise KnowledgeError("no English WordNet is installed; run `python -m wn download oewn:2024`")


def _sense(wordnet: Wordnet, root: str) -> Synset:
    """The synset that `root` names. Where it could name several, the error lists them."""
    word, _, number = (part.strip() for part in root.partition("#"))
    nouns = word and (wordnet.synsets(word, "n") or wordnet.synsets(normalise(word), "n"))
    if not nouns:
        raise KnowledgeError(f"WordNet has no noun {word!r}; check its spelling")
    senses = {str(place): synset for place, synset in enumerate(nouns, 1)}
    if number in senses:
        return senses[number]
    branching = {place: s for place, s in senses.items() if s.get_related("hyponym")} or senses
    if not number and len(branching) == 1:
        return next(iter(branching.values()))
    choices = "; ".join(
        f"'{word}#{place}' ({shorten(synset.definition() or synset.id, 50, placeholder='...')})"
        for place, synset in branching.items()
    )
    raise KnowledgeError(f"say which sense of {word!r} you mean: {choices}")


def _branch(top: Synset, root: str) -> dict[Synset, list[Synset]]:
    """The kinds directly under each synset, from the top down. Named individuals are no kinds."""
    kinds: dict[Synset, list[Synset]] = {}
    queue = [top]
    for synset in queue:
        if synset not in kinds:
            kinds[synset] = [kind for kind in synset.get_related("hyponym") if kind.lemmas()]
            queue += kinds[synset]
        if len(kinds) > MAX_SYNSETS:
            raise KnowledgeError(f"{root!r} has over {MAX_SYNSETS:,} kinds; pick a narrower noun")
    return kinds


class _BranchBuilder:
    """Collects the new items, so that no word gets a second meaning and `is_a` gets no cycle."""

    def __init__(self, wordnet: Wordnet, base: Knowledge, topic: str) -> None:
        self.items: list[Item] = []
        self._wordnet, self._topic = wordnet, topic
        self._lexicon = Lexicon(base.concepts.values())
        self._base = base
        self._taken: set[str] = set()
        self._parents = defaultdict(list)
        for statement in base.relations("is_a"):
            self._parents[statement.subject].append(statement.object)
        self._old_parents = {name: list(parents) for name, parents in self._parents.items()}

    def known(self, synset: Synset) -> str | None:
        """The concept that has one of these words in this sense: a toy dog is no toy."""
        for lemma in synset.lemmas():
            name = self._lexicon.find(lemma)
            if name is None or self._base.concepts[name].kind in ("attribute", "instance"):
                continue
            broader = {
                self._lexicon.find(word)
                for hypernym in synset.closure("hypernym")
                for word in hypernym.lemmas()
            }
            is_usual_sense = self._wordnet.synsets(lemma, "n")[:1] == [synset]
            ancestors = _ancestors(name, self._old_parents)
            if broader & ancestors or (is_usual_sense and not ancestors):
                return name
            narrower = {
                self._lexicon.find(word)
                for hyponym in synset.get_related("hyponym")
                for word in hyponym.lemmas()
            }
            if any(name in self._old_parents.get(kind, ()) for kind in narrower if kind):
                return name
        return None

    def name(self, synset: Synset, *, is_leaf: bool) -> str:
        """The concept for `synset`, which is made if it is new."""
        if name := self._lexicon.find(_qualified(synset)) or self.known(synset):
            return name
        name, *synonyms = [w for w in synset.lemmas() if self._claim(w)] or [_qualified(synset)]
        word = synset.lemmas()[0]
        prompt = word if self._topic in word else f"{word}, a kind of {self._topic}"
        self.items.append(
            Concept(name, "image", tuple(synonyms), (prompt,), USER)
            if is_leaf
            else Concept(name, "generalization", tuple(synonyms), (), USER)
        )
        return name

    def link(self, kind: str, parent: str) -> None:
        """Add `kind` is_a `parent`, unless that is implied already or would make a cycle.

        No old concept becomes a kind of another: to WordNet, a wild cat is a cat.
        """
        had, gained = _ancestors(kind, self._parents), {parent, *_ancestors(parent, self._parents)}
        if parent in had or kind in gained:
            return
        if kind not in self._base.concepts or self._base.concepts.keys().isdisjoint(gained - had):
            self._parents[kind].append(parent)
            self.items.append(Relation(kind, "is_a", parent, origin=USER))

    def _claim(self, word: str) -> bool:
        """Mark a word as taken, and return whether it was free."""
        is_free = normalise(word) not in self._taken and self._lexicon.find(word) is None
        self._taken.add(normalise(word))
        return is_free


def _qualified(synset: Synset) -> str:
    """A name for a synset whose words all mean something else already."""
    parents = [word for parent in synset.get_related("hypernym") for word in parent.lemmas()]
    return " ".join([*synset.lemmas()[:1], *parents[:1]])


def _ancestors(name: str, parents: dict[str, list[str]]) -> set[str]:
    found, queue = set(), [name]
    for kind in queue:
        new = [parent for parent in parents.get(kind, ()) if parent not in found]
        found.update(new)
        queue += new
    return found
