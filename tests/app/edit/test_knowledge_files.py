"""An export that is imported later applies its own edits, and takes nothing else back."""

import pytest

from petrilens.kb.knowledge import Relation


@pytest.fixture
def exported(small, tmp_path):
    file = tmp_path / "knowledge.yaml"
    file.write_text(small.export_knowledge())
    return file


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def parents(library, concept):
    return {r.object for r in library.knowledge().of(Relation) if r.subject == concept}


def test_later_teaching_stays_and_the_files_own_edits_apply(small, exported):
    small.teach("okapi", is_a="animal")
    small.teach("zebra", is_a="animal")
    before = small.knowledge()
    small.import_knowledge(exported)
    assert small.knowledge() == before

    edit(exported, "  sky: {}\n", "  calf: {is_a: okapi}\n")
    small.import_knowledge(exported)
    assert small.knowledge().concepts.keys() == before.concepts.keys() - {"sky"} | {"calf"}
    assert [parents(small, name) for name in ("okapi", "zebra")] == [{"animal"}] * 2


def test_an_edit_that_is_taken_back_in_the_file_is_taken_back(small, exported):
    before, text = small.knowledge().items.keys(), exported.read_text()
    edit(exported, "  sky: {}\n", "  calf: {is_a: animal}\n")
    small.import_knowledge(exported)
    small.teach("okapi")
    exported.write_text(text)
    small.import_knowledge(exported)
    assert small.knowledge().items.keys() - before == {("concept", "okapi")}
    assert "sky" in small.knowledge().concepts


def test_another_librarys_export_brings_its_teaching_and_removes_none(small, graph, tmp_path):
    small.teach("okapi", is_a="animal")
    (file := tmp_path / "theirs.yaml").write_text(small.export_knowledge())
    graph.write("MATCH (n) DETACH DELETE n")
    small.teach("quokka", is_a="animal")
    small.import_knowledge(file)
    assert [parents(small, name) for name in ("okapi", "quokka")] == [{"animal"}] * 2
