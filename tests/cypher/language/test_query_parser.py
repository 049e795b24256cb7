from dataclasses import replace
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from petrilens.cypher.language.parser import (
    MAX_LENGTH,
    MAX_NESTING,
    MAX_TERMS,
    QuerySyntaxError,
    parse,
)
from petrilens.cypher.language.spelling import spell
from petrilens.cypher.language.vocabulary import Vocabulary
from petrilens.cypher.spatial import WORDS
from petrilens.cypher.tree import (
    And,
    AtLeast,
    Filtered,
    Has,
    Not,
    Or,
    Phrase,
    Placed,
    Sentence,
    all_of,
    any_of,
    negation,
    terms,
)
from petrilens.errors import UsageError
from petrilens.kb.knowledge import Concept
from petrilens.kb.names import Lexicon
from petrilens.search.filters.dates import Taken
from petrilens.search.filters.folders import Within
from petrilens.search.filters.like import Like
from petrilens.search.parsing import QueryParser

HOSTILE = "x'}) DETACH DELETE n // \""
NAMES = ["dog", "cat", "wild cat", "snow", "sky", "sea", "fish", "chips", "fish and chips", "gate"]
NAMES += ["man", "car", "horse", "orange", "candle", "beach", "summer", "rose", "elephant"]
LEXICON = Lexicon(
    [
        *map(Concept, [*NAMES, "forget-me-not", "crane (bird)", "on the road", HOSTILE]),
        Concept("person", synonyms=("human",)),
    ]
)
PARSER = QueryParser()
OWN = {"emma": "person", "tom": "person", "paris": "location", "rose": "keyword", "new": "other"}
COUNTED = {name: name for name in ("dog", "cat", "person", "car", "horse")} | {"man": "person"}
VOCABULARY = Vocabulary(
    LEXICON,
    PARSER.filters,
    free_text=True,
    own_word=lambda text, _: OWN.get(text.lower()),
    counted=COUNTED.get,
    respelt=LEXICON.misspelt,
    today=date(2027, 1, 8),
)
dog, cat, snow, sky, sea, person = map(Has, ["dog", "cat", "snow", "sky", "sea", "person"])


def tree(text):
    return PARSER.read(text, VOCABULARY, LEXICON).query


def reading(text):
    return PARSER.read(text, VOCABULARY, LEXICON).text


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("Wild-Cats", Has("wild cat")),
        ("  HUMANS ", person),
        ("sea AND sky", And((sea, sky))),
        ("sea, sky", And((sea, sky))),
        ("a dog in the snow", And((dog, snow))),
        ("sea without people", And((sea, Not(person)))),
        ("sea but not people", And((sea, Not(person)))),
        ("sea -people", And((sea, Not(person)))),
        ("-people", Not(person)),
        ("not not dog", dog),
        ("dog or cat and snow", Or((dog, And((cat, snow))))),
        ("(dog or cat) and snow", And((Or((dog, cat)), snow))),
        ("not dog and cat", And((Not(dog), cat))),
        ("not sky above sea", Not(Placed("sky", "above", "sea"))),
        ("dog to the LEFT  of the cat", Placed("dog", "left of", "cat")),
        ("(dog or cat) on snow", Or((Placed("dog", "on", "snow"), Placed("cat", "on", "snow")))),
        (
            "sky above dog next to cat",
            And((Placed("sky", "above", "dog"), Placed("dog", "next to", "cat"))),
        ),
        ("fish and chips or dog", Or((Has("fish and chips"), dog))),
        ("chips and fish", And((Has("chips"), Has("fish")))),
        ("forget me nots and dog", And((Has("forget-me-not"), dog))),
        ("dog on the road", And((dog, Has("on the road")))),
        ("(crane (bird) or dog)", Or((Has("crane (bird)"), dog))),
        (HOSTILE, Has(HOSTILE)),
        ("golden gate without dog", And((Sentence("golden gate", ("gate",)), Not(dog)))),
        ("雪の中の犬", Sentence("雪の中の犬", ())),
        ('"a red kite over the dunes"', Phrase("a red kite over the dunes")),
        ("“dog and cat” snow", And((Phrase("dog and cat"), snow))),
        ('"wild cats"', Has("wild cat")),
        ("dog Taken:2023", And((dog, Taken("2023", "2023")))),
        ("taken:2023/5", Taken("2023-05", "2023-05")),
        ("taken:2021-2023", Taken("2021", "2023")),
        ("taken:2023-05-14..2023", Taken("2023-05-14", "2023")),
        ("taken:..2020.2.29", Taken("0000", "2020-02-29")),
        ("(dog in:trips/kenya)", And((dog, Within("trips/kenya")))),
        (r'in:"C:\My Photos (old)"', Within(r"C:\My Photos (old)")),
        ("like:photos/rex.jpg not cat", And((Like("photos/rex.jpg"), Not(cat)))),
    ],
)
def test_meaning(text, meaning):
    assert tree(text) == meaning


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("Show me photos of dogs!", "dog"),
        ("dog pictures :)", "dog"),
        ("photos with a dog in the snow.", "dog and snow"),
        ("dog and", "dog"),
        ("and dog and or cat ()", "dog or cat"),
        ("above sea", "sea"),
        ("???", 'about:"???"'),
        ('dog "red kite', 'dog and "red kite"'),
        ('a 12" cat', 'about:"a 12" and cat'),
        ("http://dog", 'about:"http://dog"'),
        ("elefants without peple", "elephant and not person"),
        ("dgo", "dog"),
        ("no people", "not person"),
        ("beach with nobody", "beach and not person"),
        ("no people or cars", "not person and not car"),
        ("one person", "1 × person"),
        ("two dogs on a beach", "2 × dog and dog on beach"),
        ("at least 3 people", "at least 3 × person"),
        ("3+ people", "at least 3 × person"),
        ("more than two cats", "at least 3 × cat"),
        ("at most 2 cats", "at most 2 × cat"),
        ("fewer than one cat", "not cat"),
        ("two or three cats", "2 to 3 × cat"),
        ("not two cats", "not 2 × cat"),
        ("two men", 'man and 2 × person or about:"two men" and at least 2 × person'),
        ("new cat", 'word:new and cat or about:"new cat"'),
        ("cat without new", "cat and not word:new"),
        ("a New dog running", 'about:"dog running" and word:New'),
        ("three candles", 'about:"three candles"'),
        ("two red cars", 'about:"two red cars" and 2 × car'),
        ("a two door car", 'about:"a two door car"'),
        ("orange cat", 'about:"orange cat"'),
        ("red and blue car or dog", 'about:"red and blue car" or dog'),
        ("red car and dog", 'about:"red car" and dog'),
        ("dog not on snow", "dog and not dog on snow"),
        (
            "A man riding on a brown horse, with no dogs around.",
            'about:"A man riding on a brown horse around" and person on horse and not dog',
        ),
        ("a sunny beach without red cars", 'about:"a sunny beach" and not about:"red cars"'),
        ("Emma in Paris without Tom", "word:Emma and word:Paris and not word:Tom"),
        ("Emma petting a new dog", 'about:"petting a new dog" and word:Emma'),
        ("rose on snow", "rose on snow"),
        ("concept:rose", "concept:rose"),
        ("sea in Paris 2019..2021", "sea and word:Paris and taken:2019..2021"),
        ("a dog running in July 2026", 'about:"a dog running" and taken:2026-07'),
        ("beach last summer", "beach and taken:2026-06..2026-08"),
        ("beach summer", "beach and summer"),
    ],
)
def test_reading(text, read):
    assert reading(text) == read


@pytest.mark.parametrize(
    ("text", "period"),
    [
        ("July 2026", "2026-07"),
        ("in sept 2019", "2019-09"),
        ("14 July 2026", "2026-07-14"),
        ("July 4th, 2026", "2026-07-04"),
        ("2026-07-14", "2026-07-14"),
        ("4.7.2026", "2026-07-04"),
        ("14/7/2026", "2026-07-14"),
        ("Christmas 2019", "2019-12-24..2019-12-26"),
        ("Easter 2024", "2024-03-29..2024-04-01"),
        ("winter 2019", "2019-12..2020-02"),
        ("last Christmas", "2026-12-24..2026-12-26"),
        ("this winter", "2026-12..2027-02"),
        ("last winter", "2025-12..2026-02"),
        ("last year", "2026"),
        ("last week", "2026-12-28..2027-01-03"),
        ("yesterday", "2027-01-07"),
        ("3 months ago", "2026-10"),
        ("in the last 2 weeks", "2026-12-25..2027-01-08"),
        ("1990s", "1990..1999"),
        ("2019-2021", "2019..2021"),
        ("between May 2020 and 2021", "2020-05..2021-12"),
        ("before 2020", "..2019"),
        ("since March 2020", "2020-03.."),
        ("in May", "may"),
    ],
)
def test_dates_in_words(text, period):
    assert reading(f"dog {text}") == f"dog and taken:{period}"


def trees():
    names = st.sampled_from([*NAMES, "crane (bird)", "on the road", HOSTILE])
    leaves = st.one_of(
        st.builds(Has, names),
        st.builds(AtLeast, names, st.integers(2, 5)),
        st.builds(Placed, names, st.sampled_from(WORDS), names),
        st.builds(Filtered, st.just("in"), st.sampled_from(["a", 'a "b" (c)', "C:\\"])),
        st.sampled_from([Phrase('a "red" kite'), Sentence("a red car", ("car",))]),
    )

    def combined(inner):
        operands = st.lists(inner, min_size=2, max_size=3)
        return operands.map(all_of) | operands.map(any_of) | inner.map(negation)

    return st.recursive(leaves, combined, max_leaves=6)


@settings(max_examples=200)
@given(trees())
def test_a_spelt_tree_reads_back(query):
    of_rules = Vocabulary(LEXICON)
    assert parse(spell(query, of_rules), of_rules).query == query


def test_a_rule_guesses_at_no_word():
    with pytest.raises(QuerySyntaxError, match="'zeppelin' is not a concept"):
        parse("dog and zeppelin", replace(VOCABULARY, free_text=False))


def test_a_phrase_has_no_place():
    parsed = parse("cat on windowsill", VOCABULARY)
    assert parsed.query == And((cat, Sentence("windowsill", ())))
    assert parsed.unplaced == ("windowsill",)


@pytest.mark.parametrize(
    ("marked", "cause"),
    [
        ("dog and ►(cat or snow", "never closed"),
        ("dog►) or cat", "never opened"),
        ('dog ►in:"red kite', "never closed"),
        ("dog ►concept:zeppelin", "not a concept"),
        ("dog ►taken:2023-02-30", "real date"),
        ("►taken:2024..2023", "real date"),
        ("►taken:someday", "real date"),
        ("dog ►in: trips", "needs a value"),
        ("dog ►tkaen:2023", "no filter tkaen:. Did you mean taken:"),
    ],
)
def test_an_error_points_at_the_place(marked, cause):
    with pytest.raises(QuerySyntaxError, match=cause) as caught:
        tree(marked.replace("►", ""))
    assert caught.value.position == marked.index("►")
    assert f"({marked})" in str(caught.value)


def test_limits():
    assert tree("(" * MAX_NESTING + "dog" + ")" * MAX_NESTING) == dog
    assert len(list(terms(tree(" and ".join(["dog"] * MAX_TERMS))))) == MAX_TERMS
    many = "(" + " and ".join(["dog"] * 11) + ")"
    for text, cause in [
        (" ", "empty"),
        ("x" * (MAX_LENGTH + 1), "characters"),
        ("(" * 1000 + "dog" + ")" * 1000, "nest"),
        ("not " * 900 + "dog", "nest"),
        (" and ".join(["dog"] * (MAX_TERMS + 1)), "terms"),
        (f"{many} above {many}", "terms"),
    ]:
        with pytest.raises(UsageError, match=cause):
            tree(text)


PIECES = [*NAMES, *"and or not without on left of next to above the in: taken: 2023 ..".split()]  # noqa: SIM905


PIECES += "no two 3+ at least a last July Emma red nobody photos of . - ? × about:".split()  # noqa: SIM905


@settings(max_examples=500)
@given(st.lists(st.sampled_from([*PIECES, *'()"-,:\n\\']) | st.text(max_size=3)), st.booleans())
def test_any_text_is_a_query_but_for_a_bad_filter_or_bracket(pieces, spaced):
    text = (" " if spaced else "").join(pieces)
    try:
        assert list(terms(tree(text)))
    except UsageError as error:
        assert len(str(error).splitlines()) == 1
        assert not text.strip() or set(text) & set("():")
