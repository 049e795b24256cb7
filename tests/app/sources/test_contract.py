"""What every source must do, the toy one included."""

import pickle
import shutil
from importlib.resources import files

import numpy as np
import pytest
from toy_source import Darkness

from petrilens.cypher.tree import Has
from petrilens.errors import UnreadablePhotoError
from petrilens.kb.knowledge import Concept
from petrilens.loader.datasets.layouts import read_dataset
from petrilens.loader.landscapes import generate_landscapes
from petrilens.loader.ontology.builtin import builtin_knowledge
from petrilens.progress import silent
from petrilens.reason.reasoning import build_reasoner
from petrilens.sources.contract import PhotoFile
from petrilens.sources.registry import SOURCES
from petrilens.train.trainer import train_on

pytestmark = pytest.mark.model

ALL = (*SOURCES, Darkness())
SIDECAR = """<x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description rdf:about="" xmlns:dc="http://purl.org/dc/elements/1.1/">
<dc:subject><rdf:Bag><rdf:li>Animals|cat</rdf:li></rdf:Bag></dc:subject>
</rdf:Description></rdf:RDF></x:xmpmeta>"""


@pytest.fixture(scope="module")
def reasoner(tmp_path_factory):
    folder = tmp_path_factory.mktemp("landscapes")
    generate_landscapes(folder, 12, seed=0)
    knowledge = builtin_knowledge().plus([Concept("zorblat", "derived")])
    learnt = train_on(read_dataset(folder), "landscapes", knowledge, classic=True)
    return build_reasoner(knowledge.plus(learnt), appearance=True)


@pytest.fixture(scope="module")
def cat(tmp_path_factory):
    path = tmp_path_factory.mktemp("photos") / "cat.png"
    shutil.copyfile(files("skimage") / "data" / "chelsea.png", path)
    path.with_suffix(".png.xmp").write_text(SIDECAR)
    return path


@pytest.fixture(scope="module", params=ALL, ids=lambda source: source.id)
def source(request, reasoner):
    source = request.param
    source.check(reasoner.recognisers)
    source.prepare(silent)
    return source


@pytest.fixture(scope="module")
def record(source, cat):
    return source.extract(PhotoFile(cat))


def names_concepts(source):
    """Whether it sees anything in a still photo. Others serve videos, filters and duplicates."""
    return source.id not in ("scenes", "thumbnail", "metadata")


def annotations(reasoner, source, record):
    evidence = source.evidence(record, reasoner.recognisers)
    return reasoner.annotate([reasoner.recognisers.together([evidence])])[0].annotations


def test_it_shares_no_id_and_no_property_with_a_source_that_runs_beside_it(source):
    assert source.id.isidentifier() and source.version
    for other in ALL:
        if other.id != source.id and {other.setting, source.setting} != {"default", "classic"}:
            assert set(other.properties).isdisjoint(source.properties)
    assert [other.id for other in ALL].count(source.id) == 1


def test_a_copy_sent_to_a_worker_extracts_the_same_and_writes_nothing(source, record, cat):
    before = {path: path.read_bytes() for path in cat.parent.iterdir()}
    copy = pickle.loads(pickle.dumps(source))
    assert copy.pack(copy.extract(PhotoFile(cat))) == source.pack(record)
    assert {path: path.read_bytes() for path in cat.parent.iterdir()} == before


def test_the_graph_can_hold_its_record_and_gives_back_the_same_evidence(source, record, reasoner):
    packed = source.pack(record)
    assert set(packed) == set(source.properties)
    for value in packed.values():
        is_texts = isinstance(value, list) and all(isinstance(item, str) for item in value)
        assert is_texts or (
            source.scope == "photo" and isinstance(value, bytes | str | float | None)
        )
    stored = source.unpack({name: value for name, value in packed.items() if value})
    assert annotations(reasoner, source, stored) == annotations(reasoner, source, record)


def test_its_tokens_are_truths_and_each_annotation_is_explained(source, record, reasoner):
    evidence = source.evidence(record, reasoner.recognisers)
    for tokens in (evidence.tokens.regions, evidence.tokens.photo, evidence.tokens.scenes):
        assert np.all((tokens >= 0) & (tokens <= 1))
    found = annotations(reasoner, source, record)
    assert bool(found) == names_concepts(source)
    for one in found[:5]:
        assert reasoner.explain(evidence, {}, [Has(one.concept)]).truth == pytest.approx(one.truth)


def test_the_users_rejection_beats_it(source, record, reasoner):
    if not names_concepts(source):
        pytest.skip("it gives no annotation to reject")
    best = annotations(reasoner, source, record)[0].concept
    evidence = source.evidence(record, reasoner.recognisers)
    (corrected,) = reasoner.annotate([evidence], [{best: False}])
    assert best not in [one.concept for one in corrected.annotations]


def test_a_broken_file_is_a_reason_or_an_empty_record(source, reasoner, tmp_path):
    (broken := tmp_path / "broken.jpg").write_bytes(b"\xff\xd8\xff no photo")
    if source.scope == "file":
        assert annotations(reasoner, source, source.extract(PhotoFile(broken))) == ()
    else:
        with pytest.raises(UnreadablePhotoError):
            source.extract(PhotoFile(broken))
