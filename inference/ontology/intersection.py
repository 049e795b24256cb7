"""Intersection: how two concepts are related, shown by what both of them reach."""

from dataclasses import dataclass

from petrilens.inference.ontology.inheritance import Path, arcs, best_paths, describe, truth_of
from petrilens.kb.knowledge import HIERARCHY, Knowledge
from petrilens.kb.names import Lexicon


@dataclass(frozen=True)
class Meeting:
    """A concept that two others both reach, at the lesser truth of their two paths.

    A path is empty where the meeting is that concept itself.
    """

    concept: str
    truth: float
    path_a: Path
    path_b: Path


def relate(knowledge: Knowledge, a: str, b: str) -> list[Meeting]:
    """The kinds and wholes that `a` and `b` share, then their shared properties.

    The truest come first, and of those the nearest. Properties are those that inheritance leaves,
    so a penguin does not meet a bat at "fly".
    """
    lexicon = Lexicon(knowledge.concepts.values())
    names = lexicon.require(a), lexicon.require(b)
    upward = arcs(knowledge.relations(*HIERARCHY))
    above_a, above_b = (best_paths(upward, name) for name in names)
    kinds = [_meeting(name, above_a[name], above_b[name]) for name in above_a if name in above_b]
    held_a, held_b = (
        {(p.relation, p.object): p.path for p in describe(knowledge, name)} for name in names
    )
    properties = [
        _meeting(target, path, held_b[relation, target])
        for (relation, target), path in held_a.items()
        if relation not in HIERARCHY and (relation, target) in held_b
    ]
    return sorted(kinds, key=_nearness) + sorted(properties, key=_nearness)


def _meeting(concept: str, path_a: Path, path_b: Path) -> Meeting:
    return Meeting(concept, min(truth_of(path_a), truth_of(path_b)), path_a, path_b)


def _nearness(meeting: Meeting) -> tuple[float, int, str]:
    return -meeting.truth, len(meeting.path_a) + len(meeting.path_b), meeting.concept
