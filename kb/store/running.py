"""Running the named statements inside a transaction."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

from neo4j import ManagedTransaction, Record

from petrilens.cypher import statement

Transaction = ManagedTransaction
_T = TypeVar("_T")


def run(tx: Transaction, name: str, /, **parameters: Any) -> list[Record]:
    """The rows of one statement."""
    return list(tx.run(statement(name), parameters))


def run_rows(tx: Transaction, name: str, rows: Sequence[object]) -> list[Record]:
    """Run a statement over `$rows`, and spare the round trip when there are none."""
    return run(tx, name, rows=rows) if rows else []


def column(tx: Transaction, name: str, /, **parameters: Any) -> list[Any]:
    """The first value of each row."""
    return [record[0] for record in run(tx, name, **parameters)]


def batches(items: Iterable[_T], size: int) -> Iterator[list[_T]]:
    """`itertools.batched`, which Python 3.11 lacks."""
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
