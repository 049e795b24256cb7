"""Search photos by meaning. Start with `Library`.

Names are imported on first use, so that `petrilens --help` does not wait for them.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from petrilens.errors import PetrilensError
    from petrilens.library import Library
    from petrilens.results import (
        Activity,
        Annotated,
        Changed,
        ConceptSummary,
        Duplicates,
        Example,
        Explained,
        Inferred,
        Loaded,
        Missing,
        Photo,
        PhotoId,
        ShownAnnotation,
        ShownRegion,
        Status,
    )
    from petrilens.search.matches import Match, Results

__all__ = [
    "Activity",
    "Annotated",
    "Changed",
    "ConceptSummary",
    "Duplicates",
    "Example",
    "Explained",
    "Inferred",
    "Library",
    "Loaded",
    "Match",
    "Missing",
    "PetrilensError",
    "Photo",
    "PhotoId",
    "Results",
    "ShownAnnotation",
    "ShownRegion",
    "Status",
]

_HOMES = {
    "Library": "library",
    "PetrilensError": "errors",
    "Match": "search.matches",
    "Results": "search.matches",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'petrilens' has no attribute {name!r}")
        return getattr(import_module(f"petrilens.{_HOMES.get(name, 'results')}"), name)
