import pytest
from query_oracle import Photo, store
from repository import ROOT

from petrilens.cypher.named import named_queries
from petrilens.errors import PetrilensError
from petrilens.kb.knowledge import Knowledge, Relation, Value
from petrilens.kb.store.knowledge.differences import apply
from petrilens.kb.store.meta import create
from petrilens.loader.ontology.builtin import builtin_knowledge
from petrilens.view.subgraph import subgraph


@pytest.fixture
def knowing(graph):
    create(graph)
    learnt = [
        Value("y#0@a", "y", "training:a"),
        Relation("sky", "has_y", "y#0@a", 0.8, "training:a"),
    ]
    graph.transact(lambda tx: apply(tx, Knowledge(), builtin_knowledge().plus(learnt)))
    return graph


def test_each_named_query_finds_what_it_says(knowing):
    store(knowing, [Photo("a", ["/a.jpg"], {"safari": 0.9, "zebra": 0.9, "grass": 0.8})])
    expected = {
        "safari": {"safari", "savanna", "grass", "zebra"},
        "safari-photos": {"safari", "zebra"},
        "water": {"water", "river", "wave"},
        "airplane": {"airplane", "sky"},
        "below-sky": {"grass", "sky"},
        "sky-values": {"sky", "y#0@a"},
    }
    results = {name: knowing.read(query.text) for name, query in named_queries().items()}
    assert results.pop("co-occurrence") == [{"first": "grass", "second": "zebra", "photos": 1}]
    for name, rows in results.items():
        assert expected[name] <= {node["name"] for row in rows for node in row["path"].nodes}


def test_the_docs_show_each_named_query():
    page = (ROOT / "docs/neo4j.md").read_text(encoding="utf-8")
    for query in named_queries().values():
        assert f"`{query.name}`\n\n```cypher\n{query.text}```" in page


def test_subgraph(knowing):
    pytest.importorskip("py2neo")
    lion = subgraph(knowing, "Lions")
    arcs = {
        (a.start_node["name"], type(a).__name__, a.end_node["name"]) for a in lion.relationships
    }
    assert ("lion", "IS_A", "big cat") in arcs
    assert any(node.has_label("Transition") for node in subgraph(knowing, "safari").nodes)
    with pytest.raises(PetrilensError, match="Did you mean 'zebra'"):
        subgraph(knowing, "zebrra")
