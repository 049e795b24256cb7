"""The versions of a node's records, stored in its property `sources` as texts `id=version`."""

from collections.abc import Iterable, Mapping

type Versions = Mapping[str, str]
"""The version of each source that has a record, by the source's id."""


def packed(versions: Versions) -> list[str]:
    """The value of the property."""
    return [f"{source}={version}" for source, version in versions.items()]


def unpacked(texts: Iterable[str] | None) -> Versions:
    """The versions in the property's value."""
    return dict(text.partition("=")[::2] for text in texts or ())
