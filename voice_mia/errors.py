"""Failures that the user can mend. Each message is one line, with the cause and the remedy."""


class Trouble(Exception):
    """Ends the program with a message instead of a traceback."""

    status = 1


class WrongUse(Trouble):
    """A wrong flag, name or rule."""

    status = 2


class Damaged(Trouble):
    """A model that a new download would mend."""
