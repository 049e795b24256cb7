"""What a file states is told apart from what the user said, and may need the picture to agree."""

import pytest

from petrilens.cypher.tree import Has
from petrilens.inference.reasoner import Reasoner
from petrilens.inference.recognisers.evidence import combined
from petrilens.kb.knowledge import Concept, Knowledge, Relation

KNOWLEDGE = Knowledge([Concept("bird"), Concept("robin"), Relation("robin", "is_a", "bird", 1.0)])


@pytest.mark.parametrize(
    ("stated", "seen", "said", "source", "origin"),
    [
        ({"robin": 0}, {}, {}, "file", "the file"),
        ({"robin": 0.2}, {"robin": 0.3}, {}, "file", "the file"),
        ({"bird": 0.2}, {"robin": 0.3}, {}, "file", "the file"),
        ({"robin": 0.5}, {"robin": 0.3}, {}, "inferred", "whole photo"),
        ({"robin": 0.2}, {"bird": 0.9}, {}, None, None),
        ({"robin": 0}, {}, {"robin": True}, "user", "the user"),
        ({"robin": 0}, {}, {"robin": False}, None, None),
        ({"robin": 0}, {}, {"bird": False}, None, None),
    ],
)
def test_a_statement_holds_where_nothing_stands_against_it(stated, seen, said, source, origin):
    reasoner = Reasoner(KNOWLEDGE, {})
    recognisers = reasoner.recognisers
    evidence = combined(
        [recognisers.from_truths(seen, "x"), recognisers.from_statements(stated)], 2
    )
    (concept,) = stated
    (found,) = reasoner.annotate([evidence], [said])
    assert {one.concept: one.source for one in found.annotations}.get(concept) == source
    steps = reasoner.explain(evidence, said, [Has(concept)]).steps
    assert (steps[0].inputs[0] if steps else None) == origin
