"""`undo`, `redo`, `unconfirm`, `kb rename` and `kb remove`."""

import pytest
from library_answers import found, truth

from petrilens import Example, PetrilensError
from petrilens.errors import KnowledgeError, UsageError


def test_undo_takes_back_the_named_change_and_redo_makes_it_again(small, annotated, album):
    cat, rocket = album / "cat.png", album / "rocket.jpg"
    first = small.confirm("zebra", Example(rocket, (0.25, 0, 0.75, 1)))
    second = small.reject("cat", cat)
    third = small.unconfirm("cat", cat)
    assert found(small, "cat") == ["cat.png"]
    with pytest.raises(PetrilensError, match="undo the later unconfirm 'cat' first"):
        small.undo(second.id)
    assert small.undo(first.id).concept == "zebra"
    with pytest.raises(PetrilensError, match="already taken back"):
        small.undo(first.id)
    assert small.undo().id == third.id
    assert (found(small, "cat"), found(small, "zebra")) == ([], [])

    assert [small.redo().id for _ in range(2)] == [third.id, first.id]
    assert small.cypher("MATCH (c:Correction) RETURN c.about AS about, c.box AS box") == [
        {"about": "zebra", "box": [0.25, 0, 0.75, 1]}
    ]
    small.undo()
    small.confirm("sky", rocket)
    with pytest.raises(PetrilensError, match="nothing to redo"):
        small.redo()
    with pytest.raises(UsageError, match="fractions"):
        small.confirm("sky", Example(rocket, (10, 20, 300, 400)))


def test_a_concept_is_renamed_and_removed_with_its_corrections(small, annotated, album, run):
    knowledge, rocket = small.knowledge(), album / "rocket.jpg"
    small.teach("Rex", rocket, is_a="lion", instance=True)
    with pytest.raises(KnowledgeError, match="a concept already"):
        small.rename_concept("Rex", "cat")
    with pytest.raises(KnowledgeError, match="would mean each"):
        small.rename_concept("Rex", "Cats")
    assert run("kb", "rename", "rex", "Max").code == 0
    assert small.show(rocket).confirmed == ("Max",)
    small.remove_concept("lion")
    assert truth(small, rocket, "animal") == 1
    assert run("kb", "remove", "Max", "--json").rows[0]["photos"] == 1
    assert small.status().corrections == 0
    before = truth(small, album / "cat.png", "cat")
    small.rename_concept("cat", "Max")
    assert small.infer().changed == 0
    assert truth(small, album / "cat.png", "Max") == pytest.approx(before, abs=0.005)

    for _ in range(4):
        small.undo()
    assert (found(small, "Rex"), found(small, "lion")) == (["rocket.jpg"], ["rocket.jpg"])
    small.undo()
    assert small.knowledge() == knowledge
    assert [small.redo().concept for _ in range(5)] == ["Rex", "Max", "lion", "Max", "Max"]
    assert found(small, "Max") == ["cat.png"]


def test_review_asks_about_doubtful_photos_and_learns(small, annotated, album, run, monkeypatch):
    small.cypher("MATCH (a:Annotation {concept: 'cat'}) SET a.truth = 0.45", write=True)
    assert run("review", "cats").out.splitlines()[0] == str(album / "cat.png")
    answers = iter(["what?", "Yes"])
    monkeypatch.setattr("petrilens.cli.teaching._is_interactive", lambda _: True)
    monkeypatch.setattr("builtins.input", lambda _: next(answers))
    assert run("review", "cat", "--limit", 1).code == 0
    assert small.show(album / "cat.png").confirmed == ("cat",)
    assert album / "cat.png" not in [match.path for match in small.uncertain("cat")]
