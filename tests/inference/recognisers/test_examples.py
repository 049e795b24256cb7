"""What examples teach of other photos, with the real models and no server."""

import numpy as np
import pytest
import skimage.data
from PIL import Image

from petrilens.inference.findings import Example
from petrilens.inference.reasoner import Reasoner
from petrilens.inference.recognisers.examples.boxes import packed_box
from petrilens.inference.recognisers.examples.corrections import (
    NEIGHBOURS,
    reaches,
    support,
    within_reach,
)
from petrilens.kb.knowledge import USER, Concept, Relation
from petrilens.loader.ontology.builtin import builtin_knowledge
from petrilens.reason.reasoning import embedded_prompts
from petrilens.sources.contract import PhotoFile
from petrilens.sources.embeddings import Embeddings
from petrilens.vision.sight import DIMENSIONS, quantise
from petrilens.vision.siglip.encoder import shared_encoder

pytestmark = pytest.mark.model

TAUGHT = [Concept("zorblat", origin=USER), Concept("Rex", "instance", origin=USER)]


@pytest.fixture(scope="module")
def taught():
    """Gives the reasoner that has some examples of one concept."""
    knowledge = builtin_knowledge().plus([*TAUGHT, Relation("Rex", "is_a", "cat", origin=USER)])
    prompts = embedded_prompts(knowledge)
    return lambda name, examples: Reasoner(knowledge, prompts, {name: examples} if examples else {})


@pytest.fixture(scope="module")
def animals(shared):
    def of(species):
        paths = sorted((shared / "data/animals" / species).iterdir())
        return [Embeddings().extract(PhotoFile(path)) for path in paths]

    return {species: of(species) for species in ("wolf", "coyote")}


def seen(reasoner, photo, **options):
    recognisers = reasoner.recognisers
    return recognisers.together([recognisers.from_embeddings(photo)], **options)


def truths(reasoner, photos, concept):
    found = reasoner.annotate([seen(reasoner, photo) for photo in photos])
    return np.array(
        [{a.concept: a.truth for a in one.annotations}.get(concept, 0) for one in found]
    )


def word(reasoner, photo, concept, holds):
    hierarchy = reasoner.recognisers.hierarchy
    token = support(seen(reasoner, photo), hierarchy.below(hierarchy.index[concept]))
    return Example(photo.vector.tobytes(), holds, token, -1)


def embedded(*pictures, grey=False):
    """The embeddings of scikit-image's pictures, side by side."""
    images = [
        Image.fromarray(getattr(skimage.data, name)()).resize((224, 224)) for name in pictures
    ]
    pixels = [np.asarray(one.convert("L" if grey else "RGB").convert("RGB")) for one in images]
    return shared_encoder().embed_parts(np.hstack(pixels))


@pytest.mark.parametrize(
    ("concept", "holds"), [("snow", False), ("forest", True), ("safari", True), ("wolf", False)]
)
def test_one_word_does_not_turn_the_other_wolves(taught, animals, concept, holds):
    plain, wolves = taught(concept, []), animals["wolf"]
    before = truths(plain, wolves, concept)
    coyotes = animals["coyote"]
    if concept == "wolf":
        photo = coyotes[truths(plain, coyotes, concept).argmax()]
    else:
        photo = wolves[before.argmin() if holds else before.argmax()]
    after = truths(taught(concept, [word(plain, photo, concept, holds)]), wolves, concept)
    others = np.array([wolf is not photo for wolf in wolves])
    assert ((after >= 0.5) == (before >= 0.5))[others].all()
    assert holds or (before >= 0.5)[others].any()


def test_a_rejection_holds_for_another_shot_and_moves_nothing_out_of_reach(taught):
    cat = embedded("chelsea")
    shot = shared_encoder().embed_parts(skimage.data.chelsea()[4:, 6:])
    example = word(plain := taught("cat", []), cat, "cat", False)
    assert truths(taught("cat", [example]), [shot], "cat") == 0
    narrow = Example(example.vector, False, example.token, reach=0.9999)
    assert truths(taught("cat", [narrow]), [shot], "cat") == truths(plain, [shot], "cat") > 0.5


def test_a_correction_reaches_as_many_photos_in_any_library():
    for size in (200, 5000):
        library = quantise(np.random.default_rng(0).normal(2, 1, (size, DIMENSIONS)))
        (reach,) = reaches(library[:1], library, defines=False)
        example = Example(library[0].tobytes(), True, 0.5, reach)
        assert within_reach(library, [example]).sum() == 1 + NEIGHBOURS


def test_a_style_is_learnt_and_not_its_examples_subjects(taught):
    subjects = ("chelsea", "coffee", "rocket")
    examples = [Example(embedded(one, grey=True).vector.tobytes(), True, 0, -1) for one in subjects]
    reasoner = taught("zorblat", examples)
    grey = truths(reasoner, [embedded("astronaut", grey=True)], "zorblat")
    coloured = truths(reasoner, [embedded(one) for one in ("astronaut", *subjects)], "zorblat")
    assert grey > 0.5 > coloured.max()


def test_a_box_teaches_its_own_part_of_the_photo(taught):
    examples = [
        Example(photo.vector.tobytes(), True, 0, -1, packed_box(box, photo, None))
        for photo, box in (
            (embedded("chelsea", "coffee"), (0, 0, 0.5, 1)),
            (embedded("coffee", "chelsea"), (0.5, 0, 1, 1)),
        )
    ]
    others = [embedded("rocket", "chelsea"), embedded("rocket", "coffee"), embedded("coffee")]
    assert (truths(taught("Rex", examples), others, "Rex") >= 0.5).tolist() == [True, False, False]
