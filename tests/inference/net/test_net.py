"""The vectorised net against a literal one, which moves one token at a time."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from petrilens.errors import KnowledgeError
from petrilens.inference.net.petri import Net, Transition

PLACES = tuple("abcde")
quick = settings(max_examples=120, derandomize=True, deadline=None, database=None)


def literal_fire(net, tokens, blocked=()):
    """Keep every token, and fire any enabled transition until no place gets a better one."""
    held = {p: [tokens[p]] if p in tokens and p not in blocked else [] for p in net.places}
    moved = True
    while moved:
        moved = False
        for t in net.transitions:
            if all(any(c > net.threshold for c in held[p]) for p in t.inputs):
                token = min(max(held[p]) for p in t.inputs) * t.truth
                for p in t.outputs:
                    if p not in blocked and token > max(held[p], default=0):
                        held[p].append(token)
                        moved = True
    return [max(held[p], default=0) for p in net.places]


def literal_sums(net, tokens):
    sums = dict.fromkeys(net.places, 0.0)

    def grow(branch, token):
        sums[branch[-1]] += token
        for t in net.transitions:
            if t.inputs == (branch[-1],) and token > net.threshold:
                for p in set(t.outputs) - set(branch):
                    grow([*branch, p], token * t.truth)

    for place, token in tokens.items():
        grow([place], token)
    return list(sums.values())


def marking_of(net, *rows):
    return np.array([[row.get(p, 0) for p in net.places] for row in rows], dtype=np.float32)


def arc(source, target, truth=1.0, relation="is_a"):
    return Transition(tuple(source), relation, tuple(target), truth)


# Quarters multiply exactly in binary, so tokens really do land on the threshold.
truths = st.sampled_from([0.0, 0.25, 0.5, 0.75, 1.0, 1.0])
places = st.sampled_from(PLACES)
ends = st.lists(places, min_size=1, max_size=1) | st.lists(places, min_size=1, unique=True)
nets = st.builds(
    Net,
    st.just(PLACES),
    st.lists(st.builds(arc, ends, ends, truths), max_size=10),
    st.lists(st.tuples(places, places), max_size=3),
    st.sampled_from([0.0, 0.25, 0.5]),
)
markings = st.dictionaries(places, truths)


def test_the_papers_example():
    net = Net("ab", [arc("a", "b", 0.3)])
    assert literal_fire(net, {"a": 0.5}) == pytest.approx([0.5, 0.15])
    assert net.fire(marking_of(net, {"a": 0.5}))[0] == pytest.approx([0.5, 0.15])


def test_every_input_must_exceed_the_threshold():
    net = Net("abc", [arc("ab", "c", 0.5)], threshold=0.25)
    marking = marking_of(net, {"a": 1}, {"a": 1, "b": 0.25}, {"a": 1, "b": 0.5})
    assert net.fire(marking)[:, 2].tolist() == [0, 0, 0.25]


@quick
@given(nets, st.lists(st.tuples(markings, st.sets(places, max_size=2)), min_size=1, max_size=3))
def test_firing_equals_the_literal_net(net, rows):
    marking = marking_of(net, *(tokens for tokens, _ in rows))
    blocked = np.array([[p in barred for p in PLACES] for _, barred in rows])
    before = marking.copy()
    expected = [literal_fire(net, *row) for row in rows]
    np.testing.assert_allclose(net.fire(marking, blocked), expected, rtol=1e-6)
    np.testing.assert_array_equal(marking, before)


@quick
@given(nets, st.lists(markings, min_size=1, max_size=3))
def test_tree_sums_equal_the_literal_trees(net, rows):
    expected = [literal_sums(net, tokens) for tokens in rows]
    np.testing.assert_allclose(net.tree_sums(marking_of(net, *rows)), expected, rtol=1e-5)


@quick
@given(nets, markings)
def test_a_settled_marking_holds_no_contradiction(net, tokens):
    (settled,), (blocked,) = net.fire_consistently(marking_of(net, tokens))
    barred = {p for p in PLACES if blocked[net.index[p]]}
    assert settled == pytest.approx(literal_fire(net, tokens, barred))
    for pair in net.contradictions:
        weak, strong = sorted(settled[net.index[p]] for p in pair)
        assert weak in (0, strong) or strong <= net.threshold


def test_a_beaten_place_beats_nobody_and_loses_what_followed_from_it():
    net = Net("abcd", [arc("b", "d")], [("a", "b"), ("b", "c")])
    settled, _ = net.fire_consistently(marking_of(net, {"a": 1, "b": 0.75, "c": 0.5}))
    assert settled.tolist() == [[1, 0, 0.5, 0]]


def test_inverse_and_selective_firing():
    net = Net("abc", [arc("a", "c", 0.5, "is_on"), arc("b", "c", 0.25), arc("c", "c", 0.75)])
    marking = marking_of(net, {"c": 1})
    assert net.inverse().fire(marking).tolist() == [[0.5, 0.25, 1]]
    assert net.inverse().only("is_on").fire(marking).tolist() == [[0.5, 0, 1]]
    assert (marking @ net.inverse().step_matrix()).tolist() == [[0.5, 0.25, 0.75]]


def test_a_cycle_with_a_truth_over_one_ends():
    net = Net("ab", [arc("a", "b", 7), arc("b", "a", 7)])
    assert net.fire(marking_of(net, {"a": 0.5})).tolist() == [[0.5, 0.5]]


def test_astronomic_trees_are_refused():
    names = "abcdefghijklmnopqrstuvwxyz"
    with pytest.raises(KnowledgeError, match="cycles"):
        Net(names, [arc(a, b) for a in names for b in names]).tree_matrix()
