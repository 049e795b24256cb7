"""The fuzzy connectives, as Cypher expressions over truths."""

from collections.abc import Sequence


def least(numbers: Sequence[str]) -> str:
    """The minimum of two numbers or more."""
    first, *rest = numbers
    return f"reduce(m = {first}, t IN [{', '.join(rest)}] | CASE WHEN t < m THEN t ELSE m END)"


def greatest(truths: Sequence[str]) -> str:
    """The maximum of the truths, which is their disjunction."""
    return f"reduce(m = 0.0, t IN [{', '.join(truths)}] | CASE WHEN t > m THEN t ELSE m END)"


def conjunction(truths: Sequence[str]) -> str:
    """The product, which ranks better than the minimum and keeps a truth's meaning as a chance."""
    return f"({' * '.join(truths)})"


def complement(truth: str) -> str:
    """One minus the truth."""
    return f"(1.0 - {truth})"
