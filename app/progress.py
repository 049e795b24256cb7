"""How long work reports where it stands."""

from collections.abc import Callable

type Progress = Callable[[str, int, int | None], None]
"""Called with what is being done, how much of it is done, and the total where it is known."""


def silent(task: str, done: int, total: int | None) -> None:
    """Report nothing."""
