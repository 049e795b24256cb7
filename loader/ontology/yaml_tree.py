"""YAML as a tree of plain text that remembers its lines.

Scalars stay text, so `no`, `on` and `747` are names like any other, and no tag is ever acted on.
The tree is built from libyaml's events, so the limits hold before anything large or deep exists.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from types import MappingProxyType

import yaml

from petrilens.errors import KnowledgeError

MAX_DEPTH = 20
MAX_VALUES = 1_000_000
"""An alias counts as all the values that it stands for, and a long text as several."""
_CHARACTERS_PER_VALUE = 20
_COMMON_MISTAKES = MappingProxyType(
    {
        "\t": "indent with spaces, not tabs",
        "\xa0": "replace the no-break spaces with plain ones",
        "```": "remove the Markdown fence",
    }
)


@dataclass(frozen=True, slots=True)
class Node:
    """A scalar's text, a list, the pairs of a mapping, or None where a value was left out."""

    value: str | list[Node] | tuple[tuple[Node, Node], ...] | None
    source: str
    line: int

    def error(self, message: str) -> KnowledgeError:
        return KnowledgeError(f"{self.source}, line {self.line}: {message}")


def parse_yaml(text: str, source: str) -> Node:
    """The one document in `text`. `source` names it in errors."""
    try:
        return _Composer(yaml.parse(text, yaml.CSafeLoader), source).document()
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, text, source) from error
    except yaml.reader.ReaderError as error:
        line = text.encode()[: error.position].count(b"\n") + 1
        raise Node(None, source, line).error(
            "there is a control character here; save the file as plain UTF-8 text"
        ) from error


def _syntax_error(error: yaml.MarkedYAMLError, text: str, source: str) -> KnowledgeError:
    line = error.problem_mark.line + 1 if error.problem_mark else 1
    # The parser often stumbles one line after the mistake.
    culprit = "".join(text.split("\n")[max(line - 2, 0) : line])
    fix = next((fix for mistake, fix in _COMMON_MISTAKES.items() if mistake in culprit), None)
    if fix is None:
        fix = "check the indentation, colons, brackets and quotes"
        if error.context_mark and error.context_mark.line + 1 != line:
            fix += f" from line {error.context_mark.line + 1} on"
    return Node(None, source, line).error(f"this is not valid YAML ({error.problem}); {fix}")


class _Composer:
    def __init__(self, events: Iterator[yaml.Event], source: str) -> None:
        self._events = events
        self._source = source
        self._anchors: dict[str | None, tuple[Node, int]] = {}
        self._values = 0

    def document(self) -> Node:
        root = Node(None, self._source, 1)
        for event in self._events:
            if isinstance(event, yaml.NodeEvent):
                node = self._node(event, 1)
                if node.value is None:
                    continue
                if root.value is not None:
                    raise node.error("a second document starts here; remove the `---` above it")
                root = node
        return root

    def _node(self, event: yaml.NodeEvent, depth: int) -> Node:
        before = self._values
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise self._here(event).error(f"no anchor &{event.anchor} ends above this alias")
            node, size = self._anchors[event.anchor]
            self._count(size, event)
            return node
        self._count(1, event)
        if isinstance(event, yaml.ScalarEvent):
            self._count(len(event.value) // _CHARACTERS_PER_VALUE, event)
            left_out = not event.style and event.value in ("", "~", "null")
            node = Node(None if left_out else event.value, self._source, _line(event))
        else:
            node = self._collection(event, depth)
        if event.anchor:
            self._anchors[event.anchor] = node, self._values - before
        return node

    def _collection(self, start: yaml.NodeEvent, depth: int) -> Node:
        if depth > MAX_DEPTH:
            raise self._here(start).error(f"this nests over {MAX_DEPTH} levels deep; flatten it")
        children = []
        while isinstance(event := next(self._events), yaml.NodeEvent):
            children.append(self._node(event, depth + 1))
        if isinstance(start, yaml.SequenceStartEvent):
            return Node(children, self._source, _line(start))
        pairs = tuple(zip(children[::2], children[1::2], strict=True))
        return Node(pairs, self._source, _line(start))

    def _count(self, values: int, event: yaml.Event) -> None:
        self._values += values
        if self._values > MAX_VALUES:
            raise self._here(event).error(
                f"the file holds over {MAX_VALUES:,} values, counting what aliases repeat; split it"
            )

    def _here(self, event: yaml.Event) -> Node:
        return Node(None, self._source, _line(event))


def _line(event: yaml.Event) -> int:
    return event.start_mark.line + 1 if event.start_mark else 1
