"""Failures that the user can mend. Each message is one line, with the cause and the remedy."""

from collections.abc import Callable
from typing import Self

from voice_mia.messages.lines import Line

Notify = Callable[[str], object]


class Notice(str):
    """A message for the screen that affects play, with the line that tells the table."""

    line: Line
    passing: bool  # it explains a wait, and is no news afterwards

    def __new__(cls, text: str, line: Line, passing: bool = False) -> Self:
        notice = super().__new__(cls, text)
        notice.line, notice.passing = line, passing
        return notice


class Trouble(Exception):
    """Ends the program with a message instead of a traceback."""

    status = 1


class WrongUse(Trouble):
    """A wrong flag, name or rule."""

    status = 2


class Damaged(Trouble):
    """A model that a new download would mend."""


class Missing(Trouble):
    """A model that is not on the disk, or couldn't be downloaded."""


class TooSlow(Trouble):
    """A model that this machine can't keep up with."""


def cause_of(error: Exception) -> str:
    """Short enough for the middle of a message."""
    lines = str(error.__cause__ or error).strip().splitlines() or [type(error).__name__]
    return lines[0][:80].rstrip(". ").removesuffix(": None")
