"""What training adds to the default setting, on the photos that scikit-image ships."""

import shutil
from importlib.resources import files

import pytest
import skimage.data
from PIL import Image

from petrilens.loader.datasets.layouts import read_dataset
from petrilens.loader.ontology.builtin import builtin_knowledge
from petrilens.reason.reasoning import build_reasoner
from petrilens.sources.contract import PhotoFile
from petrilens.sources.embeddings import Embeddings
from petrilens.train.trainer import train_on

WORDS = {"chelsea": "zorblat|cats", "brick": "stone", "grass": "rocks"}


pytestmark = pytest.mark.model


@pytest.fixture(scope="module")
def keyworded(tmp_path_factory):
    """Four crops of each photo, with a made-up word and two words for one concept."""
    folder = tmp_path_factory.mktemp("keyworded")
    (folder / "images").mkdir()
    rows = ["file,keywords"]
    for name, words in WORDS.items():
        for crop in range(4):
            pixels = getattr(skimage.data, name)()[12 * crop :, 20 * crop :]
            Image.fromarray(pixels).save(folder / f"images/{name}{crop}.png")
            rows.append(f"{name}{crop}.png,{words}")
    (folder / "keywords.csv").write_text("\n".join(rows))
    return folder


@pytest.fixture(scope="module")
def learnt(keyworded):
    return train_on(read_dataset(keyworded), "crops", builtin_knowledge())


def truths(knowledge, name):
    reasoner = build_reasoner(knowledge, appearance=True)
    source = Embeddings()
    record = source.extract(PhotoFile(files("skimage") / "data" / name))
    (found,) = reasoner.annotate([source.evidence(record, reasoner.recognisers)])
    return {one.concept: one.truth for one in found.annotations}


def test_keywords_are_learnt_and_join_the_hierarchy(learnt):
    found = truths(builtin_knowledge().plus(learnt), "chelsea.png")
    assert found["zorblat"] > 0.5
    assert found["animal"] >= found["cat"] > 0.5
    assert found.get("rock", 0) < 0.5


def test_two_words_for_one_concept_get_a_prototype_each(learnt):
    arcs = builtin_knowledge().plus(learnt).relations("has_appearance")
    assert sorted(arc.subject for arc in arcs) == ["cat", "rock", "rock", "zorblat"]


def test_concepts_that_the_dataset_lacks_keep_working(learnt):
    found = truths(builtin_knowledge().plus(learnt), "motorcycle_left.png")
    assert found["motorcycle"] > 0.9
    assert found.get("zorblat", 0) < 0.5


def test_the_same_photos_give_the_same_knowledge(keyworded, learnt):
    assert train_on(read_dataset(keyworded), "crops", builtin_knowledge()) == learnt


def test_the_top_annotation_is_the_subject_and_not_the_truest(library, tmp_path):
    photo = shutil.copy(files("skimage") / "data" / "chelsea.png", tmp_path)
    library.annotate(photo)
    library.confirm("grass", photo)
    assert library.show(photo).annotations[0].truth == 1
    [top] = library.show(photo, top=1).annotations
    assert top.concept in ("cat", "tabby cat")
