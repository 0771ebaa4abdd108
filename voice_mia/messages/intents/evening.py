"""The evening around the game, and how the referee speaks."""

from dataclasses import dataclass, field
from typing import Literal

from voice_mia.messages.intents.base import CanWait, Intent, Request


class Teach(Request):
    blurted = True


@dataclass(frozen=True)
class BestOf(Request):
    number: int


@dataclass(frozen=True)
class TakeTurns(Request):
    """To open the games of a night."""

    variant: Literal["", "not"] = ""


@dataclass(frozen=True)
class Forget(Request):
    """In the league. The player need not be at the table."""

    name: str | None = None
    guests: tuple[str, ...] = ()
    variant: Literal["", "all"] = ""


class Pause(Request): ...


class CarryOn(Request): ...


@dataclass(frozen=True)
class NewGame(Request):
    variant: Literal["", "players"] = ""


@dataclass(frozen=True)
class Rematch(Request):
    """Where the lead is shared, one more `round` is the deciding one."""

    blurted = True
    variant: Literal["", "round"] = field(default="", compare=False)


@dataclass(frozen=True)
class LastRound(CanWait):
    variant: Literal["", "not"] = ""


class DecidingRound(Request):
    blurted = True


@dataclass(frozen=True)
class Quit(Request):
    """With `night`, the table has said that it is done, and not just the program."""

    variant: Literal["", "night"] = field(default="", compare=False)


@dataclass(frozen=True)
class Manner(Request):
    aside = True
    variant: Literal["louder", "quieter", "faster", "slower", "no_echo", "brief", "normal", "chatty"]


@dataclass(frozen=True)
class NameMeier(Request):
    aside = True
    word: str  # nothing for the language's own


@dataclass(frozen=True)
class Language(Request):
    language: str


class SoundCheck(Request): ...


class ShowPage(Request):
    aside = True


class Attention(Request):
    """The wake word alone."""

    aside = True


@dataclass(frozen=True)
class Both(Request):
    """Two requests in one sentence, or an answer and a request."""

    first: Intent
    second: Intent
