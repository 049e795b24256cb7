"""Sources that are added or change their version, in a real library."""

import pytest
from library_answers import found
from PIL import Image
from toy_filter import DARKER
from toy_source import Darkness

from petrilens import Library
from petrilens.sources.embeddings import Embeddings
from petrilens.sources.keywords import FileKeywords

pytestmark = pytest.mark.model

KNOWLEDGE = """
concepts:
  zorblat: {kind: derived, looks: [], is_a: quux}
  quux: {kind: generalization}
"""


def test_a_toy_source_is_found_through_the_net_and_a_toy_filter(
    library, album, tmp_path, monkeypatch
):
    Image.new("RGB", (300, 300), (5, 5, 9)).save(album / "dark.png")
    (tmp_path / "toy.yaml").write_text(KNOWLEDGE)
    library.import_knowledge(tmp_path / "toy.yaml")
    library.annotate(album)
    cat = library.show(album / "cat.png")

    monkeypatch.setattr(Embeddings, "extract", None)  # Only what is missing runs.
    with Library(library.folder, sources=[Darkness()], filters=[DARKER]) as extended:
        assert extended.annotate(album).added == 4
        assert extended.annotate(album).added == 0
        assert found(extended, "quux") == ["dark.png"]
        steps = extended.explain(album / "dark.png", "quux").steps
        assert [step.relation for step in steps] == ["is_dark", "is_a"]
        assert extended.show(album / "cat.png").regions == cat.regions
        assert found(extended, "cat") == ["cat.png"]
        assert found(extended, "darker:0.9") == ["dark.png"]
        assert found(extended, "quux and darker:0.9") == ["dark.png"]
        assert found(extended, "(quux or cat) not darker:0.9") == ["cat.png"]
        assert extended.export_csv(tmp_path / "dark.csv", query="darker:0.9").photos == 1


def test_a_new_version_erases_nothing_and_is_extracted_once(annotated, album):
    class Newer(Embeddings):
        version = "next"

    before = annotated.show(album / "cat.png")
    with Library(annotated.folder, sources=[Newer()]) as updated:
        assert updated.infer().changed == 0
        assert updated.show(album / "cat.png") == before
        assert [updated.annotate(album).added for _ in range(2)] == [3, 0]
        assert updated.show(album / "cat.png").regions == before.regions


def test_a_new_version_of_a_files_source_reads_the_files_and_runs_no_model(annotated, album):
    class Newer(FileKeywords):
        version = "next"

        def extract(self, photo):
            read.append(photo.path)
            return super().extract(photo)

    read = []
    with Library(annotated.folder, sources=[Newer()]) as updated:
        assert [updated.annotate(album).added for _ in range(2)] == [0, 0]
    assert sorted(read) == sorted(album.iterdir())
