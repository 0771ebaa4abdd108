"""Failures that the user can mend. Each message is one line, with the cause and the remedy."""

from collections.abc import Callable

Notify = Callable[[str], object]


class Trouble(Exception):
    """Ends the program with a message instead of a traceback."""

    status = 1


class WrongUse(Trouble):
    """A wrong flag, name or rule."""

    status = 2


class Damaged(Trouble):
    """A model that a new download would mend."""


def cause_of(error: Exception) -> str:
    """Short enough for the middle of a message."""
    lines = str(error.__cause__ or error).strip().splitlines() or [type(error).__name__]
    return lines[0][:80].rstrip(". ").removesuffix(": None")
