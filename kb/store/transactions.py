"""Running the named statements inside a transaction."""

from collections.abc import Sequence
from typing import Any

from neo4j import Record

from petrilens.cypher import statement
from petrilens.kb.server.connection import Transaction as Transaction


def run(tx: Transaction, name: str, /, **parameters: Any) -> list[Record]:
    """The rows of one statement."""
    return list(tx.run(statement(name), parameters))


def run_rows(tx: Transaction, name: str, rows: Sequence[object]) -> list[Record]:
    """Run a statement over `$rows`, and spare the round trip when there are none."""
    return run(tx, name, rows=rows) if rows else []


def column(tx: Transaction, name: str, /, **parameters: Any) -> list[Any]:
    """The first value of each row."""
    return [record[0] for record in run(tx, name, **parameters)]
