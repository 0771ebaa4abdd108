"""What all intents share."""

import re
from dataclasses import dataclass, field
from enum import StrEnum
from typing import ClassVar, Literal


class Form(StrEnum):
    """How a value was put."""

    NUMBER = "number"
    NAME = "name"
    BACKWARDS = "backwards"  # a number with the lower die first, which is no claim


@dataclass(frozen=True)
class Intent:
    aside: ClassVar[bool] = False  # it leaves an open question open
    blurted: ClassVar[bool] = True  # in the players' own words, it counts without the wake word
    own_words: ClassVar[bool] = False  # it holds words that no two hypotheses need spell alike

    @classmethod
    def kind(cls) -> str:
        return re.sub(r"(?<!^)(?=[A-Z])", "_", cls.__name__).lower()


class Request(Intent):
    """Something that the referee is told to do or to note."""

    blurted = False


Until = Literal["", "round", "next_round", "game"]
"""Before a round's first claim, the next round is the one that is about to open."""


@dataclass(frozen=True, kw_only=True)
class CanWait(Request):
    """It can be put off."""

    until: Until = ""


@dataclass(frozen=True)
class AboutPlayer(Request):
    """Without a name, as after "I" or "she", the referee asks for it."""

    name: str | None = None


@dataclass(frozen=True)
class AboutPlayers(Request):
    """The same, for one player or several."""

    names: tuple[str, ...] = ()


@dataclass(frozen=True)
class WithGuests(Request):
    own_words = True
    guests: tuple[str, ...] = ()
    alike: tuple[str, str] | None = field(default=None, compare=False)  # a guest, and whom they sound like
