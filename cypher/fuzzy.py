"""The fuzzy connectives, as Cypher expressions over truths."""

from collections.abc import Sequence


def least(truths: Sequence[str]) -> str:
    return f"reduce(m = 1.0, t IN [{', '.join(truths)}] | CASE WHEN t < m THEN t ELSE m END)"


def greatest(truths: Sequence[str]) -> str:
    return f"reduce(m = 0.0, t IN [{', '.join(truths)}] | CASE WHEN t > m THEN t ELSE m END)"


def product(truths: Sequence[str]) -> str:
    return f"({' * '.join(truths)})"


def complement(truth: str) -> str:
    return f"(1.0 - {truth})"


conjunction = least
"""What `and` means. Searches need only that it never exceeds its least operand."""
