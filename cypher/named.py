"""Ready-made Cypher for people: each file of `statements/named`, titled by its first line."""

from dataclasses import dataclass
from importlib.resources import files

from petrilens.cypher import statement


@dataclass(frozen=True)
class NamedQuery:
    """A statement with a name. It only reads, and takes no parameters."""

    name: str
    text: str


def named_queries() -> dict[str, NamedQuery]:
    """Every named query, by name and in alphabetical order."""
    folder = files("petrilens.cypher") / "statements" / "named"
    names = sorted(file.name.removesuffix(".cypher") for file in folder.iterdir())
    return {
        name: NamedQuery(name, statement(f"named/{name}"))
        for name in names
        if not name.startswith(".")
    }
