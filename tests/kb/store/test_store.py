"""Knowledge in a real Neo4j: written as a difference, and read back after edits by hand."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from petrilens.errors import DatabaseError
from petrilens.kb.knowledge import (
    USER,
    Concept,
    Contradiction,
    Knowledge,
    Relation,
    Rule,
    Training,
    Value,
)
from petrilens.kb.store import meta
from petrilens.kb.store.knowledge.builtin import install_builtin
from petrilens.kb.store.knowledge.differences import apply
from petrilens.kb.store.knowledge.reading import pull

ODD = "it's `odd` {name}"
SMALL = Knowledge(
    [
        *(Concept(name, looks=(name,)) for name in ("lion", "grass", ODD)),
        Concept("safari", "scene", ("game drive",)),
        Relation("lion", "is_on", "grass", 0.5),
        Rule(("lion", "grass"), "safari", 0.8, look=True),
        Contradiction(("lion", ODD)),
    ]
)
TRAINED = [
    Training("lion", "classic", 3, "", (("slope", 0.25),), b"\x00arrays"),
    Value("y#1@lion", "y", "training:lion", 0.5, 0.1, 2.0, b"\x01\x02"),
    Relation("lion", "has_y", "y#1@lion", 0.75, "training:lion"),
    Relation("lion", "is_on", "grass", 0.25, "training:lion"),
]


@pytest.fixture
def stored(graph):
    meta.create(graph)
    graph.transact(lambda tx: install_builtin(tx, SMALL, "first"))
    return graph


def store(graph, knowledge):
    graph.transact(lambda tx: apply(tx, pull(tx), knowledge))
    return graph.transact(pull)


def test_every_kind_of_item_is_added_changed_and_removed(stored):
    assert stored.transact(pull) == SMALL
    trained = SMALL.plus(TRAINED)
    changed = trained.plus(
        [Rule(("lion", "grass"), "safari", 0.1, True), Relation("lion", "is_on", "grass", 1, USER)]
    )
    for knowledge in (trained, changed, SMALL, Knowledge()):
        assert store(stored, knowledge) == knowledge
    assert stored.read("MATCH (n) WHERE n.meta IS NULL RETURN n") == []


def test_what_people_type_in_browser_is_understood(stored):
    stored.write(
        "MATCH (lion {name: 'lion'}) "
        "CREATE (:Petrilens:Concept {name: 'cub', synonyms: 'whelp'})-[:IS_A]->(lion), "
        "(:Petrilens:Concept {note: 'no name'})-[:IS_A]->(lion), "
        "(:Petrilens:Concept {name: 'hunt', kind: 'Scene'})<-[:IS_PART_OF {truth: '0.5'}]-(lion)"
    )
    assert stored.transact(pull) == SMALL.plus(
        [
            Concept("cub", "image", ("whelp",), ("cub",), USER),
            Concept("hunt", "scene", (), ("hunt",), USER),
            Relation("cub", "is_a", "lion", 1.0, USER),
            Relation("lion", "is_part_of", "hunt", 0.5, USER),
        ]
    )


def test_a_rule_goes_with_a_concept_that_it_needs_but_not_with_an_arc(stored):
    stored.write("MATCH ({name: 'grass'})-[arc:INPUT]->() DELETE arc")
    assert [rule.inputs for rule in stored.transact(pull).of(Rule)] == [("lion",)]
    stored.write("MATCH (grass {name: 'grass'}) DETACH DELETE grass")
    assert stored.transact(pull).of(Rule) == []
    assert store(stored, SMALL) == SMALL


def test_a_built_in_update_keeps_edits_made_by_hand(stored):
    stored.write("MATCH ()-[arc:IS_ON]->() SET arc.truth = 0.1")
    stored.write("MATCH (rule:Transition) DETACH DELETE rule")
    update = SMALL.plus([Concept("zebra"), Relation("lion", "is_on", "grass", 0.9)])
    stored.transact(lambda tx: install_builtin(tx, update, "second"))
    merged = stored.transact(pull)
    assert "zebra" in merged.concepts
    assert [one.truth for one in merged.of(Relation)] == [0.1]
    assert merged.of(Rule) == []


def test_writers_take_turns(stored):
    def owe(number):
        stored.transact(lambda tx: meta.mark_stale(tx, concepts=[str(number)]))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(owe, range(40)))
    assert len(meta.read_meta(stored).stale.concepts) == 40


def test_format_1_gets_todays_indexes(stored):
    def indexes():
        return stored.read("SHOW INDEXES YIELD name, properties ORDER BY name")

    today = indexes()
    stored.write("DROP INDEX petrilens_annotations")
    for keys in (("concept", "truth"), ("photo", "concept")):
        name = "_".join(("petrilens", *keys))
        stored.write(f"CREATE INDEX {name} FOR (n:Petrilens) ON (n.{keys[0]}, n.{keys[1]})")
    stored.transact(lambda tx: meta.update(tx, format=1))
    with pytest.raises(ZeroDivisionError):
        meta.migrate(stored, meta.read_meta(stored), lambda _: 1 / 0)
    assert meta.read_meta(stored).format == meta.FORMAT - 1
    meta.migrate(stored, meta.read_meta(stored))
    assert indexes() == today
    assert meta.read_meta(stored).format == meta.FORMAT


def test_a_newer_format_is_refused(stored):
    stored.transact(lambda tx: meta.update(tx, format=meta.FORMAT + 1))
    with pytest.raises(DatabaseError, match="Upgrade petrilens"):
        meta.read_meta(stored)
