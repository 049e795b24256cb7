"""A query and the concept that is taught from it are one thing."""

import shutil
from importlib.resources import files

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from PIL import Image

from petrilens.cypher.spatial import WORDS
from petrilens.errors import KnowledgeError
from petrilens.inference.reasoner import LAMBDA
from petrilens.kb.knowledge import Concept, Knowledge, Relation, Rule

pytestmark = pytest.mark.model

THINGS = ("cat", "person", "cup", "spoon", "table", "rocket", "sky", "coffee")
DATA = files("skimage") / "data"


@pytest.fixture
def things(library, album, monkeypatch):
    """A library of a few concepts. One of its photos has two people."""
    kinds = [Relation(name, "is_a", "tableware") for name in ("cup", "spoon")]
    concepts = [Concept(name, looks=(name,)) for name in THINGS]
    knowledge = Knowledge([*concepts, Concept("tableware", "generalization"), *kinds])
    monkeypatch.setattr("petrilens.workspace.builtin_knowledge", lambda: knowledge)
    (album / "trip").mkdir()
    pair = Image.new("RGB", (1024, 512))
    with Image.open(DATA / "astronaut.png") as one:
        pair.paste(one)
        pair.paste(one.transpose(Image.Transpose.FLIP_LEFT_RIGHT), (512, 0))
    pair.save(album / "trip" / "pair.png")
    library.annotate(album)
    return library


def truths(library, query):
    return {m.path.name: m.truth for m in library.search(query, min_truth=LAMBDA + 0.001)}


def queries():
    names = st.sampled_from([*THINGS, "tableware"])
    leaves = st.one_of(
        names,
        st.tuples(st.sampled_from(["one", "two", "at least 2", "at most 1", "no"]), names),
        st.tuples(names, st.sampled_from(WORDS), names),
        st.sampled_from(["in:trip", '"a launch pad"', "a striped cat", "taken:2020"]),
    ).map(lambda words: words if isinstance(words, str) else " ".join(words))

    def combined(inner):
        joined = st.tuples(inner, st.sampled_from(["and", "or", "or", "without", "or not"]), inner)
        return joined.map(lambda parts: "(({}) {} ({}))".format(*parts))

    return combined(st.recursive(leaves, combined, max_leaves=3))


def test_a_taught_query_finds_the_same_photos_with_the_same_truths(things, album):
    found = []

    @settings(max_examples=12, phases=[Phase.generate])
    @given(queries())
    def check(query):
        things.teach("saved", query=query)
        found.append(expected := truths(things, query))
        assert truths(things, "saved") == pytest.approx(expected, abs=1e-3)
        explained = things.explain(album / "coffee.png", query)
        assert explained.truth == pytest.approx(expected.get("coffee.png", 0), abs=LAMBDA + 0.001)
        assert not explained.stale

    check()
    assert sum(map(bool, found)) > len(found) / 2


def test_a_taught_query_is_a_rule_like_any_other(things, album, tmp_path, run):
    assert run("teach", "couple", "--query", "two people without cats in:trip").code == 0
    assert list(truths(things, "couple")) == ["pair.png"]
    arcs = things.cypher(
        "MATCH (c:Concept)-[arc]->(:Transition)-[:OUTPUT]->(:Concept {name: 'couple'}) "
        "RETURN c.name AS name, type(arc) AS type, arc.weight AS weight ORDER BY arc.order"
    )
    assert [tuple(arc.values()) for arc in arcs] == [
        ("person", "INPUT", 2),
        ("person", "INHIBITS", 3),
        ("cat", "INHIBITS", None),
    ]
    [saved] = (one.query for one in things.concepts() if one.query)
    assert saved == "2 × person and not cat and in:trip"

    things.teach("no couple", query="not couple")
    with pytest.raises(KnowledgeError, match="deny itself: 'couple' → 'no couple'"):
        things.teach("couple", query='not "no couple"')
    shutil.copyfile(DATA / "astronaut.png", album / "trip" / "one.png")
    things.annotate(album)
    assert truths(things, '"no couple"')["one.png"] > 0.5

    (file := tmp_path / "edited.yaml").write_text(things.export_knowledge().replace("2 ×", "1 ×"))
    things.import_knowledge(file)
    assert [match.path.name for match in things.search("couple")] == ["one.png"]
    things.undo()
    things.cypher("MATCH (:Concept {name: 'person'})-[arc:INPUT]->() DELETE arc", write=True)
    things.infer()
    assert {match.path.name for match in things.search("couple")} == {"one.png", "pair.png"}
    for _ in range(2):
        things.undo()
    assert not things.knowledge().of(Rule)
    assert not things.cypher("MATCH (n:Place|Transition) RETURN n")


def test_explain_says_which_part_held_and_objects_are_related(things, album):
    explained = things.explain(album / "coffee.png", "a cup with no cat and two people")
    assert [(part.query, part.truth > 0.5) for part in explained.parts] == [
        ("cup", True),
        ("not cat", True),
        ("2 × person", False),
    ]
    assert explained.sentence.startswith("The photo does not match (0.00): ‘cup’ (")
    assert explained.sentence.endswith("hold, but ‘2 × person’ (0.00) does not hold.")
    assert explained.steps[-1].conjunction == "product"
    related = "MATCH (a:Object)-[:NEXT_TO]-(b:Object) RETURN a.concept AS a, b.concept AS b"
    assert {"a": "cup", "b": "spoon"} in things.cypher(related)
    assert not things.infer().changed
