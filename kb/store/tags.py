"""Tags as nodes: a Keyword, Person, Location or plain Tag, which photos share."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from petrilens.kb.store.transactions import Transaction, run, run_rows
from petrilens.kb.tags import spaced

BY_WORD = ("person", "camera", "lens")
"""The kinds of tag that are also found by some of their words: Emma finds Emma Smith."""


class Retagged(NamedTuple):
    """A photo's id, its stored tags, and those that it should have, each with its text."""

    photo: str
    old: Collection[str]
    new: Mapping[str, str]


def retag(tx: Transaction, photos: Sequence[Retagged]) -> None:
    """Link photos to their new tags only. A node that no photo has any more is deleted."""
    gone = [(photo, [tag for tag in old if tag not in new]) for photo, old, new in photos]
    run_rows(tx, "tags/unlink", [{"id": photo, "tags": tags} for photo, tags in gone if tags])
    linked: dict[str, tuple[str, list[str]]] = {}
    for photo, old, new in photos:
        for tag in new.keys() - old:
            linked.setdefault(tag, (new[tag], []))[1].append(photo)
    run_rows(tx, "tags/link", [_row(tag, *linked[tag]) for tag in sorted(linked)])


def untag(tx: Transaction, ids: Sequence[str]) -> None:
    """Take all their tags from the photos."""
    run(tx, "tags/unlink", rows=[{"id": photo, "tags": None} for photo in ids])


def _row(tag: str, text: str, ids: list[str]) -> dict[str, object]:
    kind, _, folded = tag.partition(":")
    properties = {
        "text": text,
        "keyword": folded if kind == "keyword" else None,
        "words": spaced(text) if kind in BY_WORD else None,
    }
    return {"tag": tag, "kind": kind, "properties": properties, "ids": ids}
