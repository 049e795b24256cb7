"""Splits photos into folds for cross-validation."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence, Set

from petrilens.errors import UsageError

SEED = 0


def assign_folds(photos: Sequence[tuple[str, Set[str]]], folds: int) -> list[int]:
    """The fold of each photo, given as its content's id and its words.

    Copies of a photo share a fold, and neither paths nor order matter. Photos are dealt out by
    their rarest word, so that each fold's training sees that word if any can.
    """
    words: dict[str, set[str]] = defaultdict(set)
    for identity, labels in photos:
        words[identity].update(labels)
    if len(words) < folds:
        raise UsageError(f"{len(words)} distinct photos cannot fill {folds} folds; lower --folds")
    counts = Counter(word for labels in words.values() for word in labels)
    order = sorted(words)
    random.Random(SEED).shuffle(order)
    order.sort(key=lambda photo: min(((counts[w], w) for w in words[photo]), default=(0, "")))
    fold_of = {identity: position % folds for position, identity in enumerate(order)}
    return [fold_of[identity] for identity, _ in photos]
