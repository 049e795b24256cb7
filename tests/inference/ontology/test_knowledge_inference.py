import pytest

from petrilens.errors import KnowledgeError
from petrilens.inference.ontology.inheritance import describe
from petrilens.inference.ontology.intersection import relate
from petrilens.kb.check import check
from petrilens.kb.knowledge import Concept, Contradiction, Knowledge, Relation, Rule
from petrilens.loader.ontology.builtin import builtin_knowledge


def knowing(*sentences):
    words = [sentence.split() for sentence in sentences]
    relations = [Relation(*parts[:3], *map(float, parts[3:])) for parts in words]
    return Knowledge([*(Concept(n) for r in relations for n in (r.subject, r.object)), *relations])


def truths(knowledge, name):
    return {f"{p.relation} {p.object}": p.truth for p in describe(knowledge, name)}


def test_a_penguin_is_a_bird_and_does_not_fly():
    held = {(p.relation, p.object): p for p in describe(builtin_knowledge(), "Penguins")}
    assert ("is_a", "bird") in held
    assert ("can", "fly") not in held
    assert held["cannot", "fly"].overrides == ("bird",)
    assert held["has", "feathers"].source == "bird"


def test_truth_is_the_product_along_the_best_path():
    knowledge = knowing("a is_a b 0.9", "b is_a c 0.5", "a is_a c 0.2", "c has d 0.8")
    assert truths(knowledge, "a") == pytest.approx({"is_a b": 0.9, "is_a c": 0.45, "has d": 0.36})


def test_an_exception_to_an_exception_has_its_own_truth():
    knowledge = knowing("a is_a b", "b is_a c", "c can fly", "b cannot fly", "a can fly 0.3")
    assert truths(knowledge, "a") == {"is_a b": 1, "is_a c": 1, "can fly": 0.3}


def test_of_two_equally_near_the_more_specific_wins_and_equals_both_stay():
    sentences = ["a is_a b", "a is_a c", "c can fly", "b cannot fly"]
    assert {"can fly", "cannot fly"} <= truths(knowing(*sentences), "a").keys()
    assert "can fly" not in truths(knowing(*sentences, "b is_a c"), "a")


def test_parts_inherit_nothing_and_cycles_end():
    knowledge = knowing("a is_a b", "b is_a a", "a is_part_of c", "c can fly")
    assert truths(knowledge, "a") == {"is_a b": 1, "is_part_of c": 1}


def test_a_misspelt_concept_is_an_error():
    with pytest.raises(KnowledgeError, match="did you mean 'penguin'"):
        describe(builtin_knowledge(), "pengiun")


def test_a_meeting_has_both_paths():
    knowledge = knowing("lion is_a beast", "beast is_part_of trip 0.6", "grass is_part_of trip 0.4")
    (meeting,) = relate(knowledge, "lion", "grass")
    assert (meeting.concept, meeting.truth) == ("trip", 0.4)
    assert [step.object for step in meeting.path_a] == ["beast", "trip"]
    assert meeting.path_b == (Relation("grass", "is_part_of", "trip", 0.4),)
    assert relate(knowledge, "lion", "beast")[0].path_b == ()


def test_meetings_come_nearest_first_and_honour_exceptions():
    knowledge = builtin_knowledge()
    assert relate(knowledge, "lion", "tiger")[0].concept == "big cat"
    assert "fly" in {meeting.concept for meeting in relate(knowledge, "eagle", "bat")}
    assert "fly" not in {meeting.concept for meeting in relate(knowledge, "penguin", "bat")}


@pytest.mark.parametrize(
    ("item", "kind"),
    [
        (Relation("c", "is_a", "a"), "cycle"),
        (Relation("a", "is_part_of", "a"), "cycle"),
        (Relation("a", "is_on", "nothing"), "dangling"),
        (Relation("a", "has_y", "no value"), "dangling"),
        (Rule(("a", "nothing"), "b"), "dangling"),
        (Relation("a", "is_on", "b", 1.2), "truth"),
        (Rule(("a",), "b", float("nan")), "truth"),
        (Relation("b", "cannot", "fly"), "contradiction"),
        (Contradiction(("a", "c")), "contradiction"),
        (Concept("d", synonyms=("Flies",)), "ambiguous"),
    ],
)
def test_check_finds_the_one_problem(item, kind):
    sound = knowing("a is_a b", "b is_a c", "b can fly", "a cannot fly")
    assert check(sound) == check(Knowledge()) == []
    (problem,) = check(sound.plus([item]))
    assert problem.kind == kind
    assert item.key in problem.keys
