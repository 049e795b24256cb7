import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from repository import ROOT

from petrilens.errors import KnowledgeError
from petrilens.kb.check import check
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
from petrilens.kb.names import normalise
from petrilens.loader.ontology.builtin import builtin_knowledge
from petrilens.loader.ontology.files import MAX_BYTES, read_knowledge, write_knowledge

BASE = Knowledge(
    [
        Concept("animal", "generalization"),
        Concept("lion", synonyms=("lioness",), looks=("lion",)),
        Concept("grass", looks=("green grass",)),
        Concept("safari", "scene"),
        Concept("day", "derived"),
        Concept("night", "derived", looks=("night",)),
        Concept("roar", "attribute"),
        Relation("lion", "is_a", "animal"),
        Relation("lion", "can", "roar"),
        Rule(("lion", "grass"), "safari", 0.9),
        Contradiction(("day", "night")),
    ]
)
LEARNT = [
    Training("trip", "classic", 3),
    Concept("dust", origin="training:trip"),
    Value("trip:y:0", "y", "training:trip"),
    Relation("lion", "has_y", "trip:y:0", 0.7, "training:trip"),
    Relation("lion", "is_on", "grass", 0.6, "training:trip"),
]
CHAIN = "  a0:\n" + "".join(f"  a{n + 1}: {{is_a: a{n}}}\n" for n in range(60))
SEEDED = settings(derandomize=True, deadline=None, max_examples=100)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("ontology") / "mine.yaml"

    def read(text, base=BASE):
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_knowledge(path, base)

    return read


def added(after, before=BASE):
    return set(after) - set(before)


def test_a_file_adds_to_the_knowledge(read):
    after = read("""
concepts:
  quokka: {is_a: [animal], can: hop, is_on: {grass: 0.5}}
  picnic:
    kind: scene
    when:
      - {all: [look], any: [grass, quokka], truth: 0.8}
contradictions:
  - [picnic, night]
""")
    assert set(BASE) < set(after)
    assert added(after) == {
        Concept("quokka", looks=("quokka",), origin=USER),
        Concept("hop", "attribute", origin=USER),
        Concept("picnic", "scene", looks=("picnic",), origin=USER),
        Relation("quokka", "is_a", "animal", 1, USER),
        Relation("quokka", "can", "hop", 1, USER),
        Relation("quokka", "is_on", "grass", 0.5, USER),
        Rule(("grass",), "picnic", 0.8, True, USER),
        Rule(("quokka",), "picnic", 0.8, True, USER),
        Contradiction(("night", "picnic"), USER),
    }


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffconcepts:\r\n\r\n  quokka:\r\n    is_a: animal\r\n",
        "Concepts:\n  quokka: {Is A: ANIMALS, Kind: Image}",
        "---\nconcepts:\n  - quokka:\n      is-a:\n        - animal: '1'\n      synonyms:\n---\n",
        '{"concepts": {"quokka": {"is_a": ["animal"]}}}',
    ],
)
def test_other_ways_of_typing_it_read_alike(read, text):
    assert read(text) == read("concepts:\n  quokka: {is_a: animal}")


def test_words_that_yaml_takes_for_other_things_are_names(read):
    after = read("concepts:\n  747:\n  no: {synonyms: [on, 1.50, 2024-01-02]}")
    assert after.concepts["747"].looks == ("747",)
    assert after.concepts["no"].synonyms == ("on", "1.50", "2024-01-02")


def test_an_entry_for_a_known_concept_keeps_what_it_does_not_mention(read):
    after = read("concepts:\n  Lions: {synonyms: simba, is_a: {animal: 0.9}}")
    assert len(after.items) == len(BASE.items)
    assert added(after) == {
        Concept("lion", synonyms=("lioness", "simba"), looks=("lion",), origin=USER),
        Relation("lion", "is_a", "animal", 0.9, USER),
    }


def test_replace_drops_what_the_entry_does_not_mention(read):
    after = read("concepts:\n  lion: {replace: yes, is_a: animal}")
    assert after.concepts["lion"].synonyms == ()
    assert after.relations("is_a", "can") == [Relation("lion", "is_a", "animal")]
    assert after.of(Rule) == BASE.of(Rule)


def test_remove_takes_everything_that_names_the_concept(read):
    text = "remove:\n  concepts: [lion]\n  contradictions: [[night, day]]"
    after = read(text, BASE.plus(LEARNT))
    assert "lion" not in after.concepts
    assert after.of(Relation) == after.of(Rule) == after.of(Contradiction) == []


def test_the_builtin_knowledge_round_trips(read):
    knowledge = builtin_knowledge()
    assert read(write_knowledge(knowledge), knowledge) == knowledge


@pytest.mark.parametrize(
    ("line", "gone"),
    [
        ("    is_a: [animal]\n", Relation("lion", "is_a", "animal")),
        ("    - {all: [grass, lion], truth: 0.9}\n", Rule(("lion", "grass"), "safari", 0.9)),
        ("- [day, night]\n", Contradiction(("day", "night"))),
    ],
)
def test_a_line_deleted_from_an_export_is_deleted_from_the_knowledge(read, line, gone):
    assert set(read(write_knowledge(BASE).replace(line, ""))) == set(BASE) - {gone}


def test_an_entry_deleted_from_an_export_goes_unless_it_is_still_named(read):
    more = BASE.plus([Concept("yeti", "instance")])
    assert read(write_knowledge(BASE), more) == BASE
    text = write_knowledge(BASE).replace("  animal: {kind: generalization}\n", "")
    with pytest.raises(KnowledgeError, match=r"line \d+: 'animal' no longer has an entry"):
        read(text)
    assert read(text + "remove: {concepts: [animal]}").relations("is_a") == []


def test_training_is_not_exported_and_survives_an_import(read):
    trained = BASE.plus(LEARNT)
    assert "is_on" not in write_knowledge(trained)
    assert read(write_knowledge(trained), trained) == trained
    assert read(write_knowledge(BASE), trained) == trained


def test_a_problem_that_was_there_before_does_not_stop_an_import(read):
    cyclic = BASE.plus([Relation("animal", "is_a", "lion")])
    assert "quokka" in read("concepts: [quokka]", cyclic).concepts


@pytest.mark.parametrize(
    ("body", "line", "cause"),
    [
        ("  a: {is_a: animol}", 2, "did you mean 'animal'"),
        ("  a:\n    synonym: b", 3, "did you mean `synonyms`"),
        ("  a: {kind: thing}", 2, "not a kind"),
        ("  cub:\n  Cubs:", 3, "has an entry already"),
        ("  a:\n    can: b\n    can: c", 4, "given twice"),
        ("  a:\n    is_a:\n      lion: 1\n      lion: 0.5", 5, "another truth"),
        ("  a: {is_a: {lion: 1.5}}", 2, "not a truth"),
        ("  a: {is_a: {lion: nan}}", 2, "not a truth"),
        ("  a: {has: {fur: 0,8}}", 2, "with a point"),
        ("  a: {when: {all: lion, truth: 0,8}}", 2, "with a point"),
        ("  a:\n    synonyms: b, c", 3, "one name or several"),
        ("  a: lion", 2, "expected `name: value`"),
        ("  a: {when: [{truth: 1}]}", 2, "no inputs"),
        ("  a:\n  animal: {is_a: lion}", 3, "cycle"),
        ("  lion: {cannot: roar}", 2, "but also cannot"),
        ("  dusk: {is_a: [day, night]}", 2, "would be both"),
        ("  dusk: {when: {all: [day, night]}}", 2, "which contradict"),
        ("  safari: {when: {all: [look, lion]}}", 2, "needs a look"),
        ("  lioness: {can: hunt}", 2, "would mean each of"),
        ('  "a\\e[0m":', 2, "cannot be a name"),
        ("  a:\n\tcan: b", 3, "not tabs"),
        ("  a:\n    can:\xa0b\n    has: c", 4, "no-break spaces"),
        ("  a: {can: [b}\n", 2, "not valid YAML"),
        ("  é:\n  a\x00:", 3, "control character"),
        ("  a:\n---\nconcepts: [b]", 4, "second document"),
        ("  a:\ncontradictions: [day, night]", 3, "is a pair"),
        ("  a:\nremove: {concepts: [loin]}", 3, "did you mean 'lion'"),
        ("complete: true", 2, "remove every concept"),
        ("  a: &x [*x]", 2, "no anchor"),
        pytest.param(CHAIN, 53, "levels down", id="chain"),
        pytest.param("  a: " + "[" * 50, 2, "levels deep", id="nesting"),
        pytest.param("  a: {looks: " + "x" * 2000 + "}", 2, "characters", id="length"),
    ],
)
def test_a_bad_file_gets_one_line_with_its_place_and_cause(read, body, line, cause):
    with pytest.raises(KnowledgeError) as caught:
        read("concepts:\n" + body)
    assert f"mine.yaml, line {line}: " in str(caught.value)
    assert cause in str(caught.value)
    assert "\n" not in str(caught.value)


def test_aliases_count_for_what_they_repeat(read):
    levels = [f"a{n}: &a{n} [{f'*a{n - 1}, ' * 10}]" for n in range(1, 12)]
    with pytest.raises(KnowledgeError, match="counting what aliases repeat"):
        read("\n".join(["a0: &a0 [x]", *levels]))


def test_files_that_are_no_knowledge_are_refused(read, tmp_path):
    for content, cause in [
        (b"#" * (MAX_BYTES + 1), "larger than"),
        ("concepts: [café]".encode("utf-16"), "save it as UTF-8"),
        (b"", "no knowledge here"),
    ]:
        with pytest.raises(KnowledgeError, match=cause):
            read(content)
    with pytest.raises(KnowledgeError, match="cannot read"):
        read_knowledge(tmp_path / "absent.yaml", BASE)


WORDS = st.sampled_from(["no", "null", "~", "0.5", "1e3", "<<", "a, b", "Rex", "犬", "🐕"]) | (
    st.text("ab é:#[{,'\"&*!?-\\", min_size=1, max_size=6)
    .map(lambda text: " ".join(text.split()))
    .filter(normalise)
)


@st.composite
def sound_knowledge(draw):
    names = draw(st.lists(WORDS, min_size=4, max_size=8, unique_by=normalise))
    synonym, truths = names.pop(), st.floats(0, 1)
    kinds = st.sampled_from(
        ["image", "generalization", "derived", "scene", "instance", "attribute"]
    )
    items = [Concept(n, draw(kinds), looks=tuple(draw(st.lists(WORDS, max_size=2)))) for n in names]
    items[0] = replace(items[0], synonyms=(synonym,))
    for place, concept in enumerate(items[1:], 1):
        earlier = st.sampled_from(names[:place])
        for relation in draw(st.lists(st.sampled_from(["is_a", "is_on", "can", "lacks"]))):
            items.append(Relation(concept.name, relation, draw(earlier), draw(truths)))
        for inputs in draw(st.lists(st.lists(earlier, min_size=1), max_size=2)):
            look = bool(concept.looks) and draw(st.booleans())
            items.append(Rule(tuple(inputs), concept.name, draw(truths), look))
    return Knowledge(replace(item, origin=USER) for item in items)


@SEEDED
@given(sound_knowledge())
def test_any_export_imports_to_the_same_knowledge(read, knowledge):
    text = write_knowledge(knowledge)
    assert read(text, Knowledge()) == read(text, BASE) == read(text, knowledge) == knowledge


@SEEDED
@given(st.integers(0, 500), st.integers(0, 12), st.text(":-[]{},#&*!|>? \n\t0a", max_size=4))
def test_a_mangled_file_gives_sound_knowledge_or_a_line_number(read, start, length, insert):
    text = write_knowledge(BASE).partition("deletes nothing.\n")[2]
    start %= len(text)
    try:
        knowledge = read(text[:start] + insert + text[start + length :])
    except KnowledgeError as error:
        assert ", line " in str(error)
    else:
        assert check(knowledge) == []


def test_the_examples_in_the_manual_import(read):
    manual = (ROOT / "docs/knowledge.md").read_text(encoding="utf-8")
    examples = re.findall(r"```yaml\n(.*?)```", manual, re.DOTALL)
    assert examples
    for example in examples:
        assert added(read(example, builtin_knowledge()), builtin_knowledge())


def test_a_rule_takes_any_query_and_a_repeated_name_counts(tmp_path):
    file = tmp_path / "rules.yaml"
    rules = "[{all: [lion, lion, lions]}, {all: [no lions, grass, lion on grass, 'taken:2020']}]"
    file.write_text(f"concepts:\n  pride: {{kind: derived, when: {rules}}}\n")
    after = read_knowledge(file, BASE)
    assert [rule.spelt_inputs() for rule in after.of(Rule) if rule.output == "pride"] == [
        ["at least 3 × lion"],
        ["grass", "taken:2020", "not lion", "lion on grass"],
    ]
    file.write_text(write_knowledge(after))
    assert read_knowledge(file, after) == after
    for rule, problem in {
        "{all: [no lions]}": "line 2.*deny itself: 'lion', whose absence",
        "{all: [grass and zeppelins]}": "'zeppelins' is not a concept",
    }.items():
        file.write_text(f"concepts:\n  lion: {{when: [{rule}]}}\n")
        with pytest.raises(KnowledgeError, match=problem):
            read_knowledge(file, BASE)
