"""The fuzzy connectives, as Cypher expressions over truths."""

from collections.abc import Sequence


def least(truths: Sequence[str]) -> str:
    return f"reduce(m = 1.0, t IN [{', '.join(truths)}] | CASE WHEN t < m THEN t ELSE m END)"


def greatest(truths: Sequence[str]) -> str:
    return f"reduce(m = 0.0, t IN [{', '.join(truths)}] | CASE WHEN t > m THEN t ELSE m END)"


def conjunction(truths: Sequence[str]) -> str:
    """The product, which ranks better than the minimum and keeps a truth's meaning as a chance."""
    return f"({' * '.join(truths)})"


def complement(truth: str) -> str:
    return f"(1.0 - {truth})"
