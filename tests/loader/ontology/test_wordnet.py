import pytest

from petrilens.errors import KnowledgeError
from petrilens.kb.check import check
from petrilens.kb.knowledge import USER, Concept, Knowledge, Relation
from petrilens.loader.ontology.wordnet import wordnet_branch

wn = pytest.importorskip("wn")

SCHEMAS = "http://globalwordnet.github.io/schemas"
# id: (words, definition, kinds). A word's senses are in this order.
SYNSETS = {
    "plaything": (["toy"], "a thing to play with", []),
    "animal": (["animal"], "a living thing that moves", ["dog", "wader"]),
    "dog": (["dog", "domestic dog"], "a tame canine", ["pug", "lapdog", "hound"]),
    "pug": (["pug"], "a dog with a flat face", []),
    "lapdog": (["toy"], "a tiny dog", []),
    "hound": (["hound"], "a hunting dog", ["saluki"]),
    "saluki": (["saluki", "gazelle hound"], "a slender hound", []),
    "wader": (["crane"], "a tall bird", ["whooper"]),
    "whooper": (["whooper"], "a white crane", []),
    "hoist": (["crane"], "a lifting machine", ["derrick"]),
    "derrick": (["derrick"], "a crane on a ship", []),
}
BASE = Knowledge(
    [
        *map(Concept, ["animal", "dog", "pug", "toy"]),
        Relation("dog", "is_a", "animal"),
        Relation("pug", "is_a", "dog"),
    ]
)


def lexicon_xml():
    lines = []
    for number, word in enumerate(dict.fromkeys(w for s in SYNSETS.values() for w in s[0])):
        lines += [f'<LexicalEntry id="w{number}"><Lemma writtenForm="{word}" partOfSpeech="n"/>']
        ids = [id for id, (words, _, _) in SYNSETS.items() if word in words]
        lines += [*(f'<Sense id="w{number}-{id}" synset="{id}"/>' for id in ids), "</LexicalEntry>"]
    for id, (_, definition, kinds) in SYNSETS.items():
        lines += [
            f'<Synset id="{id}" ili="" partOfSpeech="n"><Definition>{definition}</Definition>'
        ]
        arcs = [("hyponym", kind) for kind in kinds]
        arcs += [("hypernym", other) for other in SYNSETS if id in SYNSETS[other][2]]
        lines += [*(f'<SynsetRelation relType="{r}" target="{t}"/>' for r, t in arcs), "</Synset>"]
    return "\n".join(
        [
            '<?xml version="1.0" encoding="UTF-8"?>',
            f'<!DOCTYPE LexicalResource SYSTEM "{SCHEMAS}/WN-LMF-1.1.dtd">',
            '<LexicalResource><Lexicon id="tiny" label="Tiny" language="en" email="" license=""',
            ' version="1">',
            *lines,
            "</Lexicon></LexicalResource>",
        ]
    )


@pytest.fixture
def no_wordnet(tmp_path):
    wn.config.data_directory = tmp_path


@pytest.fixture
def wordnet(no_wordnet, tmp_path):
    (tmp_path / "tiny.xml").write_text(lexicon_xml())
    wn.add(tmp_path / "tiny.xml", progress_handler=None)


def test_a_branch_joins_the_known_concepts_and_takes_none_of_their_words(wordnet):
    after = wordnet_branch("Dogs", BASE)
    assert set(after) == set(BASE) | {
        Concept("hound", "generalization", origin=USER),
        Concept("saluki", "image", ("gazelle hound",), ("saluki, a kind of dog",), USER),
        Concept("toy dog", "image", (), ("toy, a kind of dog",), USER),
        Relation("hound", "is_a", "dog", origin=USER),
        Relation("saluki", "is_a", "hound", origin=USER),
        Relation("toy dog", "is_a", "dog", origin=USER),
    }
    assert check(after) == []


def test_a_known_concept_gains_new_parents_but_no_known_ones(wordnet):
    base = BASE.plus([Concept("saluki"), Relation("saluki", "is_a", "dog")])
    assert Relation("saluki", "is_a", "hound", origin=USER) in set(wordnet_branch("dog", base))
    base = base.plus([Concept("hound"), Relation("hound", "is_a", "dog")])
    assert Relation("saluki", "is_a", "hound").key not in wordnet_branch("dog", base).items


@pytest.mark.parametrize("root", ["dog", "crane#1", "crane#2"])
def test_a_second_import_changes_nothing(wordnet, root):
    once = wordnet_branch(root, BASE)
    assert wordnet_branch(root, once) == once != BASE


def test_a_word_with_several_senses_needs_a_choice(wordnet):
    with pytest.raises(KnowledgeError, match=r"'crane#1' \(a tall bird\); 'crane#2' \(a lifting"):
        wordnet_branch("crane", BASE)
    assert Relation("crane", "is_a", "animal", origin=USER) in set(wordnet_branch("crane#1", BASE))
    with pytest.raises(KnowledgeError, match="no noun 'unicorn'"):
        wordnet_branch("unicorn", BASE)


def test_missing_data_names_the_download(no_wordnet):
    with pytest.raises(KnowledgeError, match="python -m wn download"):
        wordnet_branch("dog", BASE)
