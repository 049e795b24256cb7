"""Knowledge to and from YAML that people edit."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import yaml

from petrilens.errors import KnowledgeError
from petrilens.kb.check import Problem, check
from petrilens.kb.knowledge import USER, Concept, Contradiction, Knowledge, Relation, Rule
from petrilens.loader.ontology.entries import LOOK, RELATIONS, parse_ontology
from petrilens.loader.ontology.merge import Merged, default_looks, is_editable, merge

MAX_BYTES = 16 * 2**20

_HEADER = """\
# The knowledge of a petrilens library. Edit it, then run `petrilens kb import` on this file.
# With `complete: true` the library ends up with just what is here: whatever you delete goes, and so
# does whatever was taught since this export. Without that line, an import only adds and changes.
"""


def read_knowledge(path: Path, base: Knowledge) -> Knowledge:
    """`base` with the file applied. A file that brings any new problem is refused whole."""
    merged = merge([parse_ontology(_read_text(path), str(path))], base, USER)
    problems = check(merged.knowledge)
    old_problems = set(check(base)) if problems else set()
    for problem in problems:
        if problem not in old_problems:
            raise _refusal(problem, merged, base, path)
    return merged.knowledge


def _read_text(path: Path) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise KnowledgeError(f"cannot read {path}: {error.strerror}; check the path") from error
    except UnicodeDecodeError as error:
        raise KnowledgeError(f"{path} is not UTF-8 text; save it as UTF-8") from error
    if len(text) > MAX_BYTES:
        raise KnowledgeError(f"{path} is larger than {MAX_BYTES // 2**20} MiB; split it")
    return text


def _refusal(problem: Problem, merged: Merged, base: Knowledge, path: Path) -> KnowledgeError:
    """The error for a problem, at the last line that changed one of its items."""
    blamed = [
        (merged.knowledge.items[key] != base.items.get(key), merged.nodes[key].line, key)
        for key in problem.keys
        if key in merged.nodes
    ]
    if not blamed:
        return KnowledgeError(f"{path}: {problem}")
    return merged.nodes[max(blamed)[2]].error(problem.message)


class _OneLine(dict[str, object]):
    """A rule, which is easier to read and to delete on one line."""


class _Dumper(yaml.CSafeDumper):
    pass


_Dumper.add_representer(
    _OneLine, lambda dumper, rule: dumper.represent_mapping("tag:yaml.org,2002:map", rule, True)
)


def write_knowledge(knowledge: Knowledge) -> str:
    """All of `knowledge` but its training statistics, as a file that imports to the same."""
    statements, rules = defaultdict(list), defaultdict(list)
    for statement in filter(is_editable, knowledge.of(Relation)):
        statements[statement.subject].append(statement)
    for rule in filter(is_editable, knowledge.of(Rule)):
        rules[rule.output].append(rule)
    document = {
        "complete": True,
        "concepts": {
            name: _entry(concept, statements[name], rules[name])
            for name, concept in knowledge.concepts.items()
        },
        "contradictions": [
            list(pair.concepts) for pair in knowledge.of(Contradiction) if is_editable(pair)
        ],
    }
    return _HEADER + yaml.dump(
        document,
        Dumper=_Dumper,
        allow_unicode=True,
        default_flow_style=None,
        sort_keys=False,
        width=-1,
    )


def _entry(
    concept: Concept, statements: Sequence[Relation], rules: Sequence[Rule]
) -> dict[str, object]:
    entry: dict[str, object] = {} if concept.kind == "image" else {"kind": concept.kind}
    if concept.synonyms:
        entry["synonyms"] = list(concept.synonyms)
    if concept.looks != default_looks(concept.name, concept.kind):
        entry["looks"] = list(concept.looks)
    for relation in RELATIONS:
        truths = {s.object: float(s.truth) for s in statements if s.relation == relation}
        if truths:
            entry[relation] = list(truths) if set(truths.values()) == {1} else truths
    if rules:
        entry["when"] = [
            _OneLine(all=[LOOK] * rule.look + list(rule.inputs), truth=float(rule.truth))
            for rule in rules
        ]
    return entry
