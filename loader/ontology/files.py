"""Knowledge to and from YAML that people edit."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import yaml

from petrilens.errors import KnowledgeError
from petrilens.kb.check import Problem, check
from petrilens.kb.knowledge import USER, Concept, Contradiction, Knowledge, Relation, Rule
from petrilens.kb.names import Lexicon
from petrilens.kb.revisions import with_edits
from petrilens.loader.ontology.entries import LOOK, RELATIONS, parse_ontology
from petrilens.loader.ontology.merge import Merged, default_looks, is_editable, merge

MAX_BYTES = 16 * 2**20
EXPORT_TITLE = "# The knowledge of a petrilens library."

_HEADER = f"""\
{EXPORT_TITLE} Edit it, then run `petrilens kb import` on this file.
# With `complete: true` your edits apply, deletions included, and what was taught since this export
# stays. Without that line, an import adds all that is here and deletes nothing.
"""


class KnowledgeFile:
    """A parsed file. It is refused whole if it would bring any new problem."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.ontology = parse_ontology(_read_text(path), str(path))

    def applied_to(self, base: Knowledge) -> Knowledge:
        """`base` with all that the file says."""
        return self._checked(merge([self.ontology], base, USER), base)

    def edits_applied_to(
        self, current: Knowledge, exported: Knowledge, last_import: Knowledge | None = None
    ) -> tuple[Knowledge, Knowledge]:
        """`current` with the edits that were made to an export, and the state that the file holds.

        `last_import` is the state that this file held when it was last imported, so that an edit
        which was since taken back in the file is taken back here too.
        """
        later = Knowledge(c for c in current.of(Concept) if c.key not in exported.items)
        base = exported.plus(later)
        merged = merge([self.ontology], base, USER, later.items)
        state = Knowledge(item for item in merged.knowledge if item.key in merged.nodes)
        new = with_edits(current, base, merged.knowledge)
        if last_import is not None:
            new = with_edits(new, last_import, state)
        return self._checked(Merged(new, merged.nodes), current), state

    def _checked(self, merged: Merged, base: Knowledge) -> Knowledge:
        problems = check(merged.knowledge)
        old_problems = set(check(base)) if problems else set()
        for problem in problems:
            if problem not in old_problems:
                raise _refusal(problem, merged, base, self._path)
        return merged.knowledge


def read_knowledge(path: Path, base: Knowledge) -> Knowledge:
    """`base` with a file applied."""
    return KnowledgeFile(path).applied_to(base)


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
        (merged.knowledge.items.get(key) != base.items.get(key), merged.nodes[key].line, key)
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


def write_knowledge(knowledge: Knowledge, key: str | None = None) -> str:
    """All of `knowledge` but its training statistics, as a file that imports to the same.

    `key` is the name under which the library remembers this state.
    """
    statements, rules = defaultdict(list), defaultdict(list)
    for statement in filter(is_editable, knowledge.of(Relation)):
        statements[statement.subject].append(statement)
    for rule in filter(is_editable, knowledge.of(Rule)):
        rules[rule.output].append(rule)
    names = Lexicon(knowledge.concepts.values())
    document = {
        "complete": True,
        **({"exported_from": key} if key else {}),
        "concepts": {
            name: _entry(concept, statements[name], rules[name], names)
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
    concept: Concept, statements: Sequence[Relation], rules: Sequence[Rule], names: Lexicon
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
            _OneLine(all=[LOOK] * rule.look + rule.spelt_inputs(names), truth=float(rule.truth))
            for rule in rules
        ]
    return entry
