"""The driver's errors as one-line messages that name the cause and the fix."""

import re

from neo4j import exceptions

from petrilens.cypher import VERSION_PREFIX
from petrilens.errors import DatabaseError
from petrilens.kb.server.managed import ManagedServer

FAILURES = (exceptions.Neo4jError, exceptions.DriverError)
LOST = (exceptions.ServiceUnavailable, exceptions.SessionExpired)


def has_panicked(error: Exception) -> bool:
    """Whether Neo4j begins no transaction until it restarts, as after a write to a full disk."""
    is_misuse = "IN TRANSACTIONS" in str(error)  # Such a statement in a transaction has this code.
    return _code(error) == "Neo.DatabaseError.Transaction.TransactionStartFailed" and not is_misuse


def explained(error: Exception, uri: str, server: ManagedServer | None) -> DatabaseError:
    """The error to raise for a failure of the managed `server`, or of the user's own at `uri`."""
    code, message = _code(error), _one_line(getattr(error, "message", None) or str(error))
    is_internal = isinstance(error, exceptions.DatabaseUnavailable | exceptions.DatabaseError)
    if server and is_internal and (damage := server.damage(message)):
        return damage
    if isinstance(error, exceptions.AuthError) or code.endswith("AuthenticationRateLimit"):
        return DatabaseError(
            f"Neo4j refused the password in {server.status().password_file}. "
            "Delete that file to get a new one."
            if server
            else f"Neo4j at {uri} refused the user or password. "
            "Check PETRILENS_NEO4J_USER and PETRILENS_NEO4J_PASSWORD."
        )
    if isinstance(error, LOST):
        return DatabaseError(
            f"Neo4j stopped answering. Try again; its logs are in {server.status().folder}."
            if server
            else f"Cannot reach Neo4j at {uri}. Start it, correct PETRILENS_NEO4J_URI, "
            "or unset that to let petrilens run its own."
        )
    if code.endswith("DatabaseNotFound"):
        return DatabaseError(
            f"Neo4j at {uri} has no such database. Check PETRILENS_NEO4J_DATABASE."
        )
    if code.endswith("AccessMode"):
        return DatabaseError(
            "This statement writes, but was run read-only. Add --write to allow it."
        )
    return DatabaseError(f"Neo4j rejected the statement: {message}")


def _code(error: Exception) -> str:
    return getattr(error, "code", None) or ""


def _one_line(message: str) -> str:
    """Neo4j follows a syntax error's position with the statement and a caret; drop those.

    The position becomes that in the statement as it was typed, before its version was stated.
    """
    text, _, quoted = message.partition('\n"')
    shift = len(VERSION_PREFIX) if quoted.startswith(VERSION_PREFIX) else 0
    text = re.sub(r"(?<=\(line 1, column )\d+", lambda column: str(int(column[0]) - shift), text)
    return " ".join(re.sub(r" \(offset: \d+\)", "", text).split())
