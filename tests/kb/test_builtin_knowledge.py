from collections import Counter

import pytest

from petrilens.inference.ontology.inheritance import arcs, best_paths
from petrilens.kb.check import check
from petrilens.kb.knowledge import BUILT_IN, SPATIAL, Contradiction, Rule
from petrilens.kb.names import Lexicon
from petrilens.loader.ontology.builtin import builtin_knowledge

PAPER = (
    "airplane, bear, polar bear, bird, fox, wolf, lion, elephant, tiger, cloud, sky, water, trees, "
    "grass, rock, sand, mountain, snow, plane, train, tracks, roads, wild cat, animal, winter, "
    "mountain view, outdoor, safari, river, sea, lake, waterfall, wave, giraffe, wild animal, "
    "savanna, leaves, branches, locomotive, wagon, people, beach"
)


@pytest.fixture(scope="module")
def knowledge():
    return builtin_knowledge()


@pytest.fixture(scope="module")
def lexicon(knowledge):
    return Lexicon(knowledge.concepts.values())


def test_it_has_no_problems(knowledge):
    assert check(knowledge) == []
    assert {item.origin for item in knowledge} == {BUILT_IN}


def test_it_is_broad(knowledge):
    kinds = Counter(concept.kind for concept in knowledge.concepts.values())
    assert kinds.total() - kinds["attribute"] >= 1000
    assert min(kinds[kind] for kind in ("image", "generalization", "derived", "scene")) > 0
    assert len({rule.output for rule in knowledge.of(Rule)}) >= 60
    assert knowledge.relations(*SPATIAL)
    assert knowledge.of(Contradiction)


def test_it_knows_the_concepts_of_the_paper(lexicon):
    assert [word for word in PAPER.split(", ") if lexicon.find(word) is None] == []


def test_every_word_finds_its_own_concept(knowledge, lexicon):
    for concept in knowledge.concepts.values():
        for word in (concept.name, *concept.synonyms):
            assert lexicon.find(word.upper()) == concept.name


def test_every_concept_can_get_a_token(knowledge):
    reached = {rule.output for rule in knowledge.of(Rule)}
    reached |= {statement.object for statement in knowledge.relations("is_a")}
    assert [
        name
        for name, concept in knowledge.concepts.items()
        if concept.kind != "attribute" and not concept.looks and name not in reached
    ] == ["black and white"]


def test_a_part_alone_does_not_prove_its_whole(knowledge):
    assert [s for s in knowledge.relations("is_part_of") if s.truth >= 0.5] == []


@pytest.mark.parametrize(
    ("name", "ancestor", "holds"),
    [
        ("lion", "wild cat", True),
        ("cat", "wild cat", False),
        ("gorilla", "primate", True),
        ("zebra", "savanna animal", True),
        ("cow", "savanna animal", False),
        ("rooster", "farm animal", True),
        ("waterfall", "water", True),
        ("bus", "vehicle", True),
    ],
)
def test_the_hierarchy(knowledge, name, ancestor, holds):
    assert (ancestor in best_paths(arcs(knowledge.relations("is_a")), name)) == holds
