import random
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from query_oracle import Photo, spell, store, truth

from petrilens.cypher import statement
from petrilens.cypher.compiler import compile_query
from petrilens.cypher.language.parser import MAX_NESTING, MAX_TERMS
from petrilens.cypher.planning import cheapest_start
from petrilens.cypher.tree import And, AtLeast, Has, Not, Or, Phrase, Placed
from petrilens.errors import UsageError
from petrilens.search.filters.dates import Taken
from petrilens.search.filters.folders import Within
from petrilens.search.parsing import QueryParser
from petrilens.search.query import related, search

SHARES = {"sky": 0.9, "tree": 0.6, "wild cat": 0.3, "dog": 0.1, "unicorn": 0.0}
WORDS = ["above", "below", "left of", "right of", "on", "next to"]
FOLDERS = ["trips/kenya", "trips/kenya 2", "Home"]
DATES = [None, "2022-12-31T23:59:59", "2023-01-01T00:00:00", "2023-05-14T12:00:00"]
PHRASES = [Phrase("red kite"), Phrase("dunes")]


def random_photos(count):
    rng = random.Random(0)

    def some_truth():
        return rng.choice([0.0, 0.5, 1.0, *(rng.uniform(0.01, 1) for _ in range(5))])

    def extent():
        xs, ys = (sorted(rng.choices(range(101), k=3)) for _ in "xy")
        return [xs[1], ys[1], xs[0], ys[0], xs[2], ys[2]]

    def with_objects():
        return extent() + [edge for _ in range(rng.choice([0, 0, 2, 3])) for edge in extent()[2:]]

    for index in range(count):
        truths = {name: some_truth() for name, share in SHARES.items() if rng.random() < share}
        folders = rng.sample(FOLDERS, rng.choice([0, 1, 1, 1, 1, 2]))
        yield Photo(
            id=f"{rng.getrandbits(128):032x}",
            paths=[f"/photos/{folder}/{index}.jpg" for folder in folders],
            truths=truths,
            extents={name: with_objects() for name in truths if rng.random() < 0.8},
            counts={name: [t * 0.9, t / 2][: rng.randrange(3)] for name, t in truths.items()},
            taken=rng.choice(DATES),
            looks={phrase: some_truth() for phrase in PHRASES},
        )


def queries(*more_terms):
    names = st.sampled_from(list(SHARES))
    filters = [Taken("2023", "2023"), Taken("2022-12", "2023-01-01"), Within("kenya")]
    leaves = st.one_of(
        st.builds(Has, names),
        st.builds(AtLeast, st.just("dog"), st.sampled_from([2, 3])),
        st.builds(Placed, names, st.sampled_from(WORDS), names),
        st.sampled_from([*filters, Within("home"), *more_terms]),
    )

    def combined(inner):
        operands = st.lists(inner, min_size=2, max_size=3).map(tuple)
        return st.builds(And, operands) | st.builds(Or, operands) | st.builds(Not, inner)

    return st.recursive(leaves, combined, max_leaves=5)


def test_neo4j_agrees_with_the_plain_evaluator(graph, tmp_path):
    photos = list(random_photos(150))
    store(graph, photos, SHARES)
    graph.write("CREATE (:Petrilens:Object)")

    @settings(max_examples=25)
    @given(
        queries(),
        st.sampled_from([0.5, 0, 0.3, 1]),
        st.sampled_from([1, 3, 40]),
        st.sampled_from(["truth", "truth", "date"]),
    )
    def check(query, cut, limit, sort):
        found = search(graph, tmp_path, spell(query), min_truth=cut, sort=sort)
        truths = {photo.id: truth(query, photo) for photo in photos if photo.paths}
        expected = {key: value for key, value in truths.items() if value >= cut and value > 0}
        assert {match.id: match.truth for match in found} == pytest.approx(expected)
        ordered = sorted(found, key=lambda match: (-match.truth, match.id))
        if sort == "date":
            ordered.sort(key=lambda match: match.taken or "", reverse=True)
        assert list(found) == ordered
        first = search(graph, tmp_path, spell(query), min_truth=cut, sort=sort, limit=limit)
        assert list(first) == ordered[:limit]

    check()


def test_on_and_next_to_hold_between_any_two_objects(graph, tmp_path):
    rider, walkers = [40, 10, 50, 50], [[0, 50, 10, 100], [90, 50, 100, 100]]
    extents = {"dog": [50, 75, 0, 10, 100, 100, *rider, *walkers[0], *walkers[1]]}
    extents["tree"] = [45, 55, 35, 35, 55, 70]
    store(graph, [Photo("a", ["/a.jpg"], dict.fromkeys(extents, 1.0), extents)])
    assert search(graph, tmp_path, "dog on tree")[0].truth > 0.9
    assert not search(graph, tmp_path, "dog next to dog")


def test_lookups_and_joins_agree_from_any_start(graph):
    photos = list(random_photos(60))
    store(graph, photos, SHARES)

    def scores(term, floor):
        return {p.id: p.looks[term] for p in photos if p.looks[term] >= floor}

    @settings(max_examples=25)
    @given(st.sampled_from([And, Or]), queries(*PHRASES), st.booleans(), st.randoms())
    def check(connective, other, negated, rng):
        query = connective((Not(Has("tree")) if negated else Has("tree"), other))
        start = cheapest_start(query, lambda _: rng.random())
        expected = {p.id: truth(query, p) for p in photos if truth(query, p) >= 0.4}
        for join in (False, True):
            terms = start and start.terms
            ran = compile_query(query, scores, floor=0.4, start_terms=terms, join=join)
            found = {row["id"]: row["truth"] for row in graph.read(ran.text, **ran.parameters)}
            assert found == pytest.approx(expected)

    check()


def operators(plan):
    yield plan
    for child in plan.get("children", ()):
        yield from operators(child)


def test_a_search_by_concept_reads_only_what_it_needs(graph, tmp_path):
    photos = list(random_photos(1500))
    store(graph, photos, SHARES)

    def most_rows(plan):
        steps = list(operators(plan))
        assert not [
            s for s in steps if "Scan" in s["operatorType"] and "Index" not in s["operatorType"]
        ]
        return max(step["rows"] for step in steps)

    def rows_for(text, limit):
        found = search(graph, tmp_path, text, limit=limit)
        assert len(found) == limit
        return most_rows(graph.plan(found.cypher, **found.parameters))

    ranked = graph.plan(statement("search/truth_at_rank"), concept="sky", floor=0.1, rank=5)
    assert most_rows(ranked) < 10
    assert rows_for("sky", 5) < 400
    assert rows_for("sky without tree", 1) < 1000  # A join would read about 1,600.
    wanted = sum(p.truths.get(name, 0) >= 0.5 for p in photos for name in ("sky", "tree"))
    for text in ("sky and tree", "sky above tree", "sky or tree"):
        assert rows_for(text, 20) <= wanted
    dogs = sum("dog" in p.truths for p in photos)
    assert rows_for("sky without dog", 5) <= dogs + sum(
        p.truths.get("sky", 0) >= 0.5 for p in photos
    )
    assert rows_for("not dog", 5) <= dogs + len(photos)


def test_spatial_words_mean_what_people_mean(graph, tmp_path):
    extents = {
        "sky": [50, 15, 0, 0, 100, 35],
        "grass": [50, 68, 0, 35, 100, 100],
        "cow": [30, 66, 20, 52, 40, 80],
        "calf": [48, 72, 42, 62, 54, 80],
        "bird": [90, 8, 86, 5, 94, 11],
    }
    truths = dict.fromkeys([*extents, "farm"], 1.0)
    store(graph, [Photo("a", ["/a.jpg"], truths, extents)])
    true = (
        "sky above grass,cow below sky,cow left of calf,bird right of cow,cow on grass,cow on farm"
    )
    false = "grass above sky,cow above calf,calf left of cow,bird on grass,grass on cow,cow on calf"
    for text in [*true.split(","), "calf next to cow"]:
        assert search(graph, tmp_path, text, min_truth=0.8), text
    for text in [*false.split(","), "bird next to cow"]:
        assert not search(graph, tmp_path, text), text
        assert search(graph, tmp_path, text, min_truth=0), text


def test_one_match_for_a_raw_with_its_jpeg_and_for_copies(graph, tmp_path):
    here = tmp_path / "here.jpg"
    here.touch()
    photos = [
        Photo("raw", ["/a/1.CR2"], {"dog": 0.8}),
        Photo("jpeg", ["/a/1.jpg"], {"dog": 0.9}),
        Photo("elsewhere", ["/b/1.jpg"], {"dog": 0.7}),
        Photo("edit", ["/a/1.small.jpg"], {"dog": 0.65}),
        Photo("copies", ["/gone/2.jpg", str(here)], {"dog": 0.6}),
        Photo("rejected", ["/a/3.jpg"], {"dog": 0.0}),
    ]
    store(graph, photos)
    found = search(graph, tmp_path, "dogs", min_truth=0)
    assert [match.id for match in found] == ["jpeg", "elsewhere", "edit", "copies"]
    assert found[0].paths == (Path("/a/1.jpg"), Path("/a/1.CR2"))
    assert found[-1].path == here
    assert search(graph, tmp_path, "dog", limit=1)[0] == found[0]
    assert not search(graph, tmp_path, "dog", limit=0)


def test_in_takes_whole_folder_names(graph, tmp_path, monkeypatch):
    paths = [
        tmp_path / "trips/Cafe\u0301/1.jpg",
        tmp_path / "roadtrips/2.jpg",
        Path("/trips/3.jpg"),
    ]
    store(graph, [Photo(path.stem, [str(path)], {}) for path in paths])
    monkeypatch.chdir(tmp_path)
    for folder, ids in [
        ("trips/", "13"),
        ("/trips", "3"),
        ("café", "1"),
        (".", "12"),
        ("rips", ""),
    ]:
        assert [match.id for match in search(graph, tmp_path, f"in:{folder}")] == list(ids)


def test_what_is_typed_is_only_a_parameter(graph, tmp_path):
    name = "x'}) DETACH DELETE a1 //"
    store(graph, [Photo("a", ["/it's/a.jpg"], {name: 0.9})])
    graph.write("CREATE (:Concept {name: 'x'}), (:Photo {id: 'b', paths: ['/b.jpg']})")
    found = search(graph, tmp_path, f'"{name}" in:it\'s')
    assert [match.id for match in found] == ["a"]
    assert "DELETE" not in found.cypher
    assert "it's" not in found.cypher
    assert not search(graph, tmp_path, f'not "{name}"')


def test_the_largest_queries_run(graph, tmp_path):
    names = [f"thing{index}" for index in range(MAX_TERMS)]
    store(graph, [Photo("a", ["/a.jpg"], {names[0]: 0.9})], names)
    deep = names[0]
    for _ in range(MAX_NESTING):
        deep = f"not ({names[1]} or {deep})"
    for text in (" or ".join(names), deep):
        assert [match.truth for match in search(graph, tmp_path, text)] == pytest.approx([0.9])


def test_names_follow_the_graph(graph, tmp_path):
    store(graph, [Photo("a", ["/a.jpg"], {"dog": 0.9})])
    parser = QueryParser()
    assert search(graph, tmp_path, "dog", parser=parser)
    graph.write("MATCH (c:Concept {name: 'dog'}) SET c.synonyms = 'pooch'")
    assert search(graph, tmp_path, "pooches", parser=parser)


def test_related_counts_concepts(graph):
    truths = [{"dog": 0.9, "sky": 0.8}, {"dog": 0.7, "sky": 0.2}, {"tree": 0.9}]
    store(graph, [Photo(str(i), [f"/{i}.jpg"], t) for i, t in enumerate(truths)])
    assert related(graph, ["0", "1", "1", "gone"]) == [("dog", 2), ("sky", 1)]


@pytest.mark.parametrize(
    "options", [{"min_truth": 50}, {"min_truth": float("nan")}, {"limit": -1}, {"sort": "size"}]
)
def test_bad_options(graph, tmp_path, options):
    with pytest.raises(UsageError):
        search(graph, tmp_path, "dog", **options)
