"""Every Cypher statement, and the query language that compiles to Cypher."""

from functools import cache
from importlib.resources import files


@cache
def statement(name: str) -> str:
    """The text of `statements/<name>.cypher`, such as `statement("photos/put")`."""
    return (files(__name__) / "statements" / f"{name}.cypher").read_text(encoding="utf-8")
