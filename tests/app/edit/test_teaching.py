"""The user's word and knowledge: at once, lasting, and undone on request."""

import pytest
from library_answers import found, truth
from PIL import Image

from petrilens import Library, PetrilensError
from petrilens.errors import KnowledgeError, UsageError
from petrilens.loader.landscapes import generate_landscapes


@pytest.mark.model
def test_corrections_flow_upward_outlive_inference_and_are_undone(annotated, album):
    cat, rocket = album / "cat.png", album / "rocket.jpg"
    before = [annotated.show(photo, min_truth=0) for photo in (cat, rocket)]
    annotated.confirm("Lions", rocket)
    annotated.reject("cat", cat)
    annotated.annotate(album, again=True)
    assert annotated.infer().changed == 0
    assert (found(annotated, "wild cat"), found(annotated, "cat")) == (["rocket.jpg"], [])
    assert [annotated.undo().action for _ in range(2)] == ["reject", "confirm"]
    for old, photo in zip(before, (cat, rocket), strict=True):
        assert {one.concept for one in annotated.show(photo).annotations} == {
            one.concept for one in old.annotations if one.truth >= 0.5
        }
    with pytest.raises(PetrilensError, match=r"no teach.*to undo"):
        annotated.undo()


@pytest.mark.model
def test_an_instance_is_learnt_from_a_photo_that_the_library_lacked(annotated, album, tmp_path):
    knowledge, example = annotated.knowledge(), tmp_path / "example.jpg"
    Image.open(album / "cat.png").transpose(Image.Transpose.FLIP_LEFT_RIGHT).save(example)
    with pytest.raises(KnowledgeError, match="did you mean 'cat'"):
        annotated.teach("Chelsea", example, is_a="catt")
    with pytest.raises(KnowledgeError):
        annotated.teach("animal", is_a="cat")
    with pytest.raises(UsageError):
        annotated.teach(" ")
    assert annotated.status().photos == 3

    annotated.teach("Chelsea", example, is_a="cats", instance=True)
    assert found(annotated, "chelsea") == ["cat.png", "example.jpg"]
    assert annotated.infer().changed == 0
    annotated.undo()
    assert annotated.knowledge() == knowledge
    assert annotated.cypher("MATCH (a:Annotation {concept: 'Chelsea'}) RETURN a") == []


@pytest.mark.model
def test_a_change_cut_short_is_finished_by_the_next_command(annotated, album, graph):
    def crash(task, done, total):
        if task == "Reasoning":
            raise KeyboardInterrupt

    graph.write("MATCH (cat:Concept {name: 'cat'}) DETACH DELETE cat")
    annotated.infer()
    with Library(annotated.folder, progress=crash) as other, pytest.raises(KeyboardInterrupt):
        other.teach("tabby cat face")
    assert graph.read("MATCH (a:Annotation {concept: 'tabby cat face'}) RETURN a") == []
    assert found(annotated, "tabby cat face", min_truth=0) == ["cat.png"]
    annotated.undo()
    assert annotated.infer().changed == 0


@pytest.mark.model
def test_corrections_follow_a_renamed_concept_and_wait_for_a_deleted_one(
    annotated, album, graph, warnings
):
    annotated.confirm("zebra", album / "rocket.jpg")
    graph.write("MATCH (zebra:Concept {name: 'zebra'}) SET zebra.name = 'quagga'")
    annotated.infer()
    assert truth(annotated, album / "rocket.jpg", "quagga") == 1
    graph.write("MATCH (quagga:Concept {name: 'quagga'}) DETACH DELETE quagga")
    annotated.infer()
    assert "'quagga' is no longer a concept" in warnings[-1]
    assert annotated.status().dormant == {"quagga": 1}
    annotated.teach("quagga")
    assert found(annotated, "quagga") == ["rocket.jpg"]


@pytest.mark.model
def test_an_import_takes_effect_whole_or_not_at_all(annotated, tmp_path):
    file, knowledge = tmp_path / "mine.yaml", annotated.knowledge()
    file.write_text("concepts:\n  nap:\n    kind: scene\n    looks: []\n    is_a: nowhere\n")
    with pytest.raises(KnowledgeError, match="5"):
        annotated.import_knowledge(file)
    file.write_text("concepts:\n  nap:\n    kind: scene\n    looks: []\n    when: [{all: [cat]}]\n")
    assert annotated.import_knowledge(file).added == 2
    assert found(annotated, "nap") == ["cat.png"]
    assert annotated.undo().removed == 2
    assert annotated.knowledge() == knowledge


def test_training_sets_replace_add_and_leave(library, tmp_path):
    generate_landscapes(tmp_path / "set", 12, seed=0)
    generate_landscapes(tmp_path / "new", 2, seed=1)
    classes = tmp_path / "set" / "classes.txt"
    classes.write_text(classes.read_text().replace("grass", "zorblat"))
    photos, untrained = tmp_path / "new" / "images", library.knowledge()
    with pytest.raises(PetrilensError, match="load --classic"):
        library.annotate(photos, classic=True)

    assert library.load(tmp_path / "set", name="a", classic=True).concepts == ("zorblat",)
    assert library.annotate(photos, classic=True).added == 2
    assert len(library.search("sky")) == 2
    once = library.knowledge()
    assert library.load(tmp_path / "set", name="a", classic=True).reinferred == 0
    assert library.knowledge() == once

    library.load(tmp_path / "set", name="b", classic=True)
    assert library.unload("a").concepts == ()
    assert library.unload("b").concepts == ("zorblat",)
    assert library.knowledge() == untrained
    assert not library.search("sky", min_truth=0)


@pytest.mark.model
def test_a_repeated_command_is_one_step_of_undo(annotated, album):
    for _ in range(2):
        annotated.reject("cat", album / "cat.png")
    annotated.undo()
    assert len(annotated.search("cat")) == 1
    with pytest.raises(PetrilensError, match="to undo"):
        annotated.undo()


def test_a_name_finds_its_parent_or_takes_from_no_one(annotated, album):
    cat, lion = album / "cat.png", annotated.knowledge().concepts["lion"]
    before = truth(annotated, cat, "cat")
    annotated.teach("ginger tabby moggy")
    assert truth(annotated, cat, "ginger tabby moggy") > 0.1
    assert truth(annotated, cat, "cat") >= before - 0.005
    for name in ("emperor penguin", "lioness", "clothes horse"):
        annotated.teach(name)
    knowledge = annotated.knowledge()
    arcs = {
        (arc.subject, arc.object) for arc in knowledge.relations("is_a") if arc.origin == "user"
    }
    assert arcs == {("emperor penguin", "penguin"), ("lioness", "lion")}
    assert knowledge.concepts["lion"] == lion


def test_an_instance_shares_a_word_with_a_concept(small, annotated, album):
    cat, rocket = album / "cat.png", album / "rocket.jpg"
    assert small.teach("Zebra", cat, is_a="cat").concept == "Zebra the cat"
    assert small.teach("Zebra", cat, instance=True).concept == "Zebra the cat"
    assert small.reject("Zebra", rocket).concept == "Zebra the cat"
    assert small.confirm("zebra", rocket).concept == "zebra"
    assert sorted(found(small, "zebra")) == ["cat.png", "rocket.jpg"]
    assert found(small, "Zebra the cat") == ["cat.png"]
    assert found(small, "concept:zebra") == ["rocket.jpg"]
    assert small.check() == []
