"""The fuzzy connectives, as Cypher expressions over truths."""

from collections.abc import Sequence


def least(truths: Sequence[str]) -> str:
    """The minimum of the truths."""
    return f"reduce(m = 1.0, t IN [{', '.join(truths)}] | CASE WHEN t < m THEN t ELSE m END)"


def greatest(truths: Sequence[str]) -> str:
    """The maximum of the truths, which is their disjunction."""
    return f"reduce(m = 0.0, t IN [{', '.join(truths)}] | CASE WHEN t > m THEN t ELSE m END)"


def conjunction(truths: Sequence[str]) -> str:
    """The product, which ranks better than the minimum and keeps a truth's meaning as a chance."""
    return f"({' * '.join(truths)})"


def complement(truth: str) -> str:
    """One minus the truth."""
    return f"(1.0 - {truth})"
