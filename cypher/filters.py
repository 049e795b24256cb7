"""The contract of a query filter, such as `taken:2023`. `petrilens.search.filters` has them all."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from petrilens.cypher.tree import Query


class Names(Protocol):
    """The concepts that a query may name. `longest` counts the words of the longest name."""

    longest: int

    def find(self, text: str) -> str | None:
        """The name of the concept that the text spells, if there is one."""

    def namesakes(self, text: str) -> list[str]:
        """The instances that share the text with that concept, such as a cat called Tiger."""


@dataclass(frozen=True)
class Filter:
    """What is typed as `key:value`, or as `key:"a value"`.

    `parse` turns the value, which is never blank, into a node of the query's tree: usually a
    `Condition` of the filter's own. A `ValueError` from it is shown with its place in the query.
    """

    key: str
    parse: Callable[[str, Names], Query]

    def __post_init__(self) -> None:
        if not re.fullmatch("[a-z]+", self.key):
            raise ValueError(f"A filter's key is made of the letters a to z, unlike {self.key!r}.")
