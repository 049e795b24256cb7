"""`undo`, `redo`, `unconfirm`, `kb rename` and `kb remove`."""

import itertools
import os
import random

import pytest
from library_answers import found, truth
from PIL import Image

from petrilens import Example, PetrilensError
from petrilens.errors import KnowledgeError, UsageError
from petrilens.inference.reasoner import LAMBDA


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


def all_truths(library):
    rows = library.cypher("MATCH (a:Annotation) RETURN a.photo AS p, a.concept AS c, a.truth AS t")
    return {(row["p"], row["c"]): row["t"] for row in rows}


def assert_same(truths, expected):
    """An annotation that is not stored is at the firing threshold or below."""
    for key in truths.keys() | expected.keys():
        assert truths.get(key, LAMBDA) == pytest.approx(expected.get(key, LAMBDA), abs=0.005), key


@pytest.mark.parametrize("seed", range(int(os.environ.get("HISTORIES", "1"))))
def test_undoing_any_history_restores_every_truth(small, album, seed, monkeypatch):
    monkeypatch.setattr("petrilens.inference.recognisers.examples.corrections.NEIGHBOURS", 2)
    for path in list(album.iterdir()):
        with Image.open(path) as image:
            image.crop((0, 0, image.width * 0.6, image.height)).save(
                path.with_stem(f"{path.stem}2")
            )
    small.annotate(album, quick=True)
    photos, chance, names = sorted(album.iterdir()), random.Random(seed), itertools.count()

    def concept():
        return chance.choice(list(small.knowledge().concepts))

    def photo():
        return chance.choice(photos)

    steps = [
        lambda: small.confirm(concept(), photo()),
        lambda: small.reject(concept(), photo()),
        lambda: small.reject(
            "cat" if "cat" in small.knowledge().concepts else concept(), photos[0]
        ),
        lambda: small.unconfirm(concept(), photos),
        lambda: small.teach(f"thing {next(names)}", photo(), is_a=concept()),
        lambda: small.teach(f"part {next(names)}", Example(photo(), (0.2, 0.1, 0.8, 0.9))),
        lambda: small.teach("espresso cup"),
        lambda: small.rename_concept(concept(), f"name {next(names)}"),
        lambda: small.remove_concept(concept()),
    ]
    knowledge, before = small.knowledge(), {}
    for step in chance.sample(steps, len(steps)) + chance.choices(steps, k=3):
        truths = all_truths(small)
        before.setdefault(step().id, truths)
    last = all_truths(small)
    for change in reversed(before):
        assert small.undo().id == change
        assert_same(all_truths(small), before[change])
    assert (small.knowledge(), small.status().corrections) == (knowledge, 0)
    for _ in before:
        small.redo()
    assert_same(all_truths(small), last)
