"""A few built-in concepts in place of all, for tests that change the knowledge many times."""

from petrilens.kb.knowledge import BUILT_IN, Concept, Knowledge, Relation

THINGS = ("cat", "coffee", "rocket", "zebra", "lion", "sky")


def small_knowledge():
    things = [Concept(name, "image", looks=(name,), origin=BUILT_IN) for name in THINGS]
    animals = [Relation(name, "is_a", "animal", origin=BUILT_IN) for name in ("cat", "lion")]
    return Knowledge([*things, Concept("animal", "generalization", origin=BUILT_IN), *animals])
