"""How long work tells its caller how far it has come."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]  # the stage's name, the steps done, the steps in all


def silent(stage: str, done: int, total: int) -> None:
    """Report to nobody."""
