"""What was meant for the referee, but didn't get through."""

from dataclasses import dataclass
from typing import Literal

from voice_mia.messages.intents.base import Intent


class Unclear(Intent):
    """It is what is left when no other reading holds."""

    aside = True


@dataclass(frozen=True)
class Unknown(Unclear):
    """The variant says what is beyond the referee. In set-up, what is `overheard` may be for it."""

    variant: Literal["", "request", "question", "rule", "later", "half", "overheard"] = ""


class TooLong(Unclear): ...


class NoSuchDice(Unclear):
    """Dice that can't be, as a six and a seven."""


class Missed(Unclear):
    """Spoken over the referee, and destroyed by the echo canceller."""
