"""The evening around the game, and how the referee speaks."""

from dataclasses import dataclass
from typing import Literal

from voice_mia.messages.intents.base import Intent, Request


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


class Rematch(Request):
    blurted = True


class Quit(Request): ...


@dataclass(frozen=True)
class Manner(Request):
    aside = True
    variant: Literal["louder", "quieter", "faster", "slower", "brief", "normal", "chatty"]


@dataclass(frozen=True)
class Language(Request):
    language: str


class SoundCheck(Request): ...


class Attention(Request):
    """The wake word alone."""

    aside = True


@dataclass(frozen=True)
class Both(Request):
    """Two requests in one sentence, or an answer and a request."""

    first: Intent
    second: Intent
