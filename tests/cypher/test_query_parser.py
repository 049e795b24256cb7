import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from petrilens.cypher.parser import MAX_LENGTH, MAX_NESTING, MAX_TERMS, QuerySyntaxError, parse
from petrilens.cypher.tree import And, Has, Not, Or, Phrase, Placed, terms
from petrilens.errors import UsageError
from petrilens.kb.knowledge import Concept
from petrilens.kb.names import Lexicon
from petrilens.search.filters.dates import Taken
from petrilens.search.filters.folders import Within
from petrilens.search.filters.like import Like
from petrilens.search.parsing import QueryParser

HOSTILE = "x'}) DETACH DELETE n // \""
NAMES = ["dog", "cat", "wild cat", "snow", "sky", "sea", "fish", "chips", "fish and chips", "gate"]
LEXICON = Lexicon(
    [
        *map(Concept, [*NAMES, "forget-me-not", "crane (bird)", "on the road", HOSTILE]),
        Concept("person", synonyms=("human",)),
    ]
)
FILTERS = QueryParser().filters
dog, cat, snow, sky, sea, person = map(Has, ["dog", "cat", "snow", "sky", "sea", "person"])


def tree(text):
    return parse(text, LEXICON, FILTERS).query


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
        ("golden gate without dog", And((Phrase("golden gate"), Not(dog)))),
        ("雪の中の犬", Phrase("雪の中の犬")),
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


def test_a_phrase_has_no_place():
    parsed = parse("cat on windowsill", LEXICON, FILTERS)
    assert parsed.query == And((cat, Phrase("windowsill")))
    assert parsed.unplaced == ("windowsill",)


@pytest.mark.parametrize(
    ("marked", "cause"),
    [
        ("dog and►", "must follow"),
        ("dog and ►or cat", "must come here"),
        ("►and dog", "must come here"),
        ("dog and ►(cat or snow", "never closed"),
        ("dog►) or cat", "never opened"),
        ("dog (►)", "must come here"),
        ('dog ►"red kite', "never closed"),
        ('dog ►""', "nothing between"),
        ("►above sea", "each side"),
        ("(not dog) ►above sea", "only concepts"),
        ("dog ►taken:2023-02-30", "real date"),
        ("►taken:2024..2023", "real date"),
        ("►taken:yesterday", "real date"),
        ("dog ►in: trips", "needs a value"),
        ("dog ►tkaen:2023", "no filter tkaen:, only taken:, in:.* like:"),
    ],
)
def test_an_error_points_at_the_place(marked, cause):
    with pytest.raises(QuerySyntaxError, match=cause) as caught:
        tree(marked.replace("►", ""))
    assert caught.value.position == marked.index("►")
    assert f"({marked})" in str(caught.value)


def test_limits():
    assert tree("(" * MAX_NESTING + "dog" + ")" * MAX_NESTING) == dog
    assert len(list(terms(tree(" or ".join(["dog"] * MAX_TERMS))))) == MAX_TERMS
    many = "(" + " or ".join(["dog"] * 11) + ")"
    for text, cause in [
        (" ", "empty"),
        ("x" * (MAX_LENGTH + 1), "characters"),
        ("(" * 1000 + "dog" + ")" * 1000, "nest"),
        ("not " * 900 + "dog", "nest"),
        (" or ".join(["dog"] * (MAX_TERMS + 1)), "terms"),
        (f"{many} above {many}", "terms"),
    ]:
        with pytest.raises(UsageError, match=cause):
            tree(text)


PIECES = [*NAMES, *"and or not without on left of next to above the in: taken: 2023 ..".split()]  # noqa: SIM905


@settings(max_examples=400)
@given(st.lists(st.sampled_from([*PIECES, *'()"-,:\n\\']) | st.text(max_size=3)), st.booleans())
def test_any_text_gives_a_tree_or_one_line(pieces, spaced):
    try:
        assert list(terms(tree((" " if spaced else "").join(pieces))))
    except UsageError as error:
        assert len(str(error).splitlines()) == 1
