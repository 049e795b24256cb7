import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from petrilens.errors import KnowledgeError
from petrilens.kb.knowledge import Concept
from petrilens.kb.names import Lexicon, normalise

LEXICON = Lexicon(
    [
        Concept("wild cat"),
        Concept("sailboat"),
        Concept("notice"),
        Concept("glasses"),
        Concept("drinking glass", synonyms=("glass",)),
        Concept("airplane", synonyms=("plane", "jet")),
        Concept("jet"),
        Concept("yeti"),
        Concept("Café Müller"),
    ]
)


PLURALS = """
buses:bus wolves:wolf knives:knife gloves:glove berries:berry cookies:cookie ties:tie
horses:horse houses:house lighthouses:lighthouse foxes:fox axes:axe churches:church
people:person women:woman tomatoes:tomato canoes:canoe walruses:walrus grass:grass cactus:cactus
skis:ski lenses:lens rhinoceroses:rhinoceros skies:sky
"""


@pytest.mark.parametrize("pair", PLURALS.split())
def test_a_plural_and_its_singular_normalise_alike(pair):
    plural, singular = pair.split(":")
    assert normalise(plural) == normalise(singular) == singular


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("  Wild-Cats ", "wild cat"),
        ("WILD_CAT", "wild cat"),
        ("wildcats", "wild cat"),
        ("sail-boats", "sailboat"),
        ("not ice", None),
        ("Glasses", "glasses"),
        ("glass", "drinking glass"),
        ("drinking glasses", "drinking glass"),
        ("planes", "airplane"),
        ("jets", "jet"),
        ("yetis", "yeti"),
        ("cafe muller", "Café Müller"),
        ("", None),
    ],
)
def test_find(typed, name):
    assert LEXICON.find(typed) == name


def test_an_unknown_word_gets_near_spellings():
    assert LEXICON.suggest("airplain") == ["airplane"]
    assert LEXICON.longest == 2
    with pytest.raises(KnowledgeError, match="did you mean 'airplane'"):
        LEXICON.require("airplain")


def test_marks_that_change_a_word_in_other_scripts_are_kept():
    assert normalise("かき") != normalise("かぎ")


@settings(derandomize=True, deadline=None)
@given(st.text(min_size=1))
def test_any_name_finds_its_concept_through_stray_spaces(name):
    assert Lexicon([Concept(name)]).find(f" {name} ") == name
