"""The three-way merge of the built-in knowledge, and training sets coming and going."""

from petrilens.kb.knowledge import USER, Concept, Knowledge, Relation, Rule, Training
from petrilens.kb.revisions import hand_over, in_range, merge_builtin, reverted, without_training
from petrilens.kb.store.knowledge.packing import pack, unpack

CAT, DOG, PET, YAK = (Concept(name, looks=(name,)) for name in ("cat", "dog", "pet", "yak"))
BASE = Knowledge([CAT, DOG, PET, YAK, Relation("cat", "is_a", "pet")])


def without(knowledge, *items):
    return Knowledge(item for item in knowledge if item not in items)


def test_an_untouched_library_becomes_the_update():
    update = without(BASE, YAK).plus([Concept("emu"), Relation("cat", "is_a", "pet", 0.9)])
    assert merge_builtin(BASE, update, BASE) == update
    assert merge_builtin(Knowledge(), BASE, Knowledge()) == BASE


def test_what_the_user_added_changed_or_deleted_stays_so():
    mine = [Concept("rex", origin=USER), Relation("cat", "is_a", "pet", 0.4)]
    ours = without(BASE, DOG).plus(mine)
    update = BASE.plus([Relation("cat", "is_a", "pet", 0.9), Relation("dog", "is_a", "pet")])
    assert merge_builtin(BASE, update, ours) == ours


def test_edits_to_different_fields_of_a_concept_both_count():
    ours = BASE.plus([Concept("cat", synonyms=("mog",), looks=("cat",))])
    update = BASE.plus([Concept("cat", looks=("a cat",))])
    merged = merge_builtin(BASE, update, ours).concepts["cat"]
    assert (merged.synonyms, merged.looks) == (("mog",), ("a cat",))


def test_a_dropped_concept_stays_if_the_user_relies_on_it():
    ours = BASE.plus([Rule(("dog",), "pet", origin=USER)])
    merged = merge_builtin(BASE, without(BASE, DOG, YAK), ours, corrected=["yak"])
    assert {merged.concepts[name].origin for name in ("dog", "yak")} == {USER}


def test_unloading_drops_only_the_concepts_that_nothing_else_needs():
    own = [Concept(name, origin="training:a") for name in ("alone", "shared", "corrected")]
    uses = Relation("shared", "is_on", "cat", 0.5, "training:b")
    learnt = [Training("a", "classic", 1), Relation("alone", "is_on", "cat", 1, "training:a")]
    rest = without_training(BASE.plus([*own, uses, *learnt]), "training:a", ["corrected"])
    kept = [Concept("shared", origin="training:b"), Concept("corrected", origin=USER), uses]
    assert hand_over(rest, "training:a") == BASE.plus(kept)


def test_undo_keeps_a_concept_that_a_training_set_has_come_to_use():
    taught = Knowledge([Concept("emu", origin=USER)])
    assert reverted(BASE.plus(taught), Knowledge(), taught) == BASE
    trained = BASE.plus([*taught, Relation("emu", "is_on", "cat", 1, "training:a")])
    assert reverted(trained, Knowledge(), taught) == trained


def test_truths_out_of_range_never_fire():
    wild = [Relation("cat", "is_a", "pet", 7), Rule(("dog",), "pet", float("nan"))]
    assert [item.truth for item in in_range(Knowledge(wild))] == [1, 0]


def test_packed_knowledge_comes_back_equal():
    knowledge = BASE.plus([Rule(("dog", "cat"), "pet", 0.3, look=True)])
    assert unpack(pack(knowledge)) == knowledge
