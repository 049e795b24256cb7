"""Weights and inhibitor arcs against a literal net, in which a place holds a list of tokens."""

from math import prod

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from petrilens.inference.net.petri import Transition
from petrilens.inference.net.strata import Arc, Gate, StratifiedNet, least, nth_token, product

PLACES = tuple("abcde")


def feeders(net, place):
    """The places from which a token can reach a place, itself among them."""
    links = [(a, b) for t in net.transitions for a in t.inputs for b in t.outputs]
    links += [(arc.place, gate.output) for gate in net.gates for arc in gate.arcs]
    found = {place}
    while more := {a for a, b in links if b in found} - found:
        found |= more
    return found


def literal_fire(net, tokens, blocked=()):
    """Settle each place after all that feed it and that it does not feed, a token at a time."""
    best = {p: 0 if p in blocked else max(tokens.get(p, [0])) for p in PLACES}

    def passed(arc):
        token = best[arc.place] if best[arc.place] > net.threshold else 0
        if arc.weight > 1:
            held = sorted(tokens.get(arc.place, []), reverse=True)
            token = min(token, held[arc.weight - 1] if len(held) >= arc.weight else 0)
        return 1 - token if arc.inhibits else token

    gates = [
        gate
        for gate in net.gates
        if not any(arc.inhibits and gate.output in feeders(net, arc.place) for arc in gate.arcs)
    ]
    gates += [
        Gate(tuple(map(Arc, t.inputs)), "", output, t.truth)
        for t in net.transitions
        for output in t.outputs
    ]
    for place in sorted(PLACES, key=lambda place: len(feeders(net, place))):
        moved = True
        while moved:
            moved = False
            for gate in gates:
                joined = (prod if gate.conjunction is product else min)(map(passed, gate.arcs))
                output, token = gate.output, joined * gate.truth
                if output in feeders(net, place) and output not in blocked and token > best[output]:
                    best[output], moved = token, True
    return [best[place] for place in PLACES]


def marking_of(net, tokens):
    held = {place: sorted(row, reverse=True) for place, row in tokens.items()}
    unfolded = {nth_token(p, n): t for p, row in held.items() for n, t in enumerate(row, 1)}
    every = unfolded | {place: row[0] for place, row in held.items()}
    return np.array([every.get(place, 0) for place in net.places], np.float32)


truths = st.sampled_from([0.0, 0.25, 0.5, 0.75, 1.0, 1.0])
places = st.sampled_from(PLACES)
ends = st.lists(places, min_size=1, max_size=2, unique=True).map(tuple)
arcs = st.lists(st.builds(Arc, places, st.integers(1, 3), st.booleans()), min_size=1, max_size=3)
gates = st.builds(
    Gate, arcs.map(tuple), st.just(""), places, truths, st.sampled_from([least, product])
)
nets = st.builds(
    StratifiedNet,
    st.just(PLACES),
    st.lists(st.builds(Transition, ends, st.just("is_a"), ends, truths), max_size=4),
    st.lists(gates, max_size=5),
    st.just(()),
    st.sampled_from([0.0, 0.25]),
)
markings = st.dictionaries(places, st.lists(truths, min_size=1, max_size=3))


@settings(max_examples=200)
@given(nets, st.lists(st.tuples(markings, st.sets(places, max_size=1)), min_size=1, max_size=2))
def test_firing_equals_the_literal_net(net, rows):
    marking = np.array([marking_of(net, tokens) for tokens, _ in rows])
    blocked = np.array([[place in barred for place in net.places] for _, barred in rows])
    expected = [literal_fire(net, *row) for row in rows]
    np.testing.assert_allclose(net.fire(marking, blocked)[:, : len(PLACES)], expected, atol=1e-6)


@settings(max_examples=120)
@given(nets, markings)
def test_each_cause_gives_its_place_the_truth(net, tokens):
    marking = marking_of(net, tokens)
    truths = net.fire(marking[None])
    causes = net.causes(marking, np.zeros(len(marking), bool))
    for number, place in enumerate(PLACES):
        cause = causes.get(place)
        if isinstance(cause, Transition):
            cause = Gate(tuple(map(Arc, cause.inputs)), "", place, cause.truth)
        token = net.token(cause, truths)[0] if cause else marking[number]
        assert token == pytest.approx(truths[0, number])


def test_an_inhibitor_waits_for_all_that_leads_to_its_place():
    gates = [Gate((Arc("b", inhibits=True),), "", "c"), Gate((Arc("a", 2),), "", "d")]
    net = StratifiedNet(PLACES, [Transition(("d",), "is_a", ("b",), 1)], gates)
    assert net.fire(marking_of(net, {"a": [1, 0.75]})[None])[0, 2] == 0.25
