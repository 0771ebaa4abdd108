"""What was meant for the referee, but didn't get through."""

from dataclasses import dataclass
from typing import Literal

from voice_mia.messages.intents.base import Intent


class Unclear(Intent):
    """It is what is left when no other reading holds."""

    aside = True


@dataclass(frozen=True)
class Unknown(Unclear):
    """In set-up, even what is only `overheard` may be meant for the referee."""

    variant: Literal["", "rule", "overheard"] = ""


class TooLong(Unclear): ...


class NoSuchDice(Unclear):
    """Dice that can't be, as a six and a seven."""


class Missed(Unclear):
    """Spoken over the referee, and destroyed by the echo canceller."""
