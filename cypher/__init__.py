"""Every Cypher statement, and the query language that compiles to Cypher."""

import re
from functools import cache
from importlib.resources import files

VERSION_PREFIX = "CYPHER 5 "
"""The version of Cypher that every server from Neo4j 5.26 on speaks, whatever its default."""

_STATED_VERSION = re.compile(
    r"(?: \s | //[^\n]* | /\*.*?\*/ | EXPLAIN | PROFILE | CYPHER(?!\s+\d) | \w+\s*=\s*\w+ )*+"
    r"CYPHER\s+\d",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)


@cache
def statement(name: str) -> str:
    """The text of `statements/<name>.cypher`, such as `statement("photos/put")`."""
    return (files(__name__) / "statements" / f"{name}.cypher").read_text(encoding="utf-8")


def versioned(text: str) -> str:
    """The statement with its version of Cypher stated, unless it states one itself."""
    return text if _STATED_VERSION.match(text) else VERSION_PREFIX + text
