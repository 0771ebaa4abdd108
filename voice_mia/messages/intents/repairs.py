"""Putting the referee right, and penalties beside the round."""

from dataclasses import dataclass, field
from typing import Literal

from voice_mia.messages.intents.base import AboutPlayer, AboutPlayers, Form, Request


@dataclass(frozen=True)
class Correct(Request):
    """With `said`, the speaker only insists, perhaps on a call that went unheard."""

    blurted = True
    value: int | None = None
    form: Form | None = field(default=None, compare=False)
    variant: Literal["", "said", "true", "lie", "doubt"] = ""
    name: str | None = None  # whose claim it was


@dataclass(frozen=True)
class Undo(Request):
    blurted = True
    number: int = 1


class ThatWas(AboutPlayer):
    blurted = True


class SetTurn(AboutPlayer): ...


class NobodyDoubted(Request):
    blurted = True


@dataclass(frozen=True)
class MissedCall(AboutPlayer):
    value: int | None = None


class MissedDoubt(Request): ...


class MovePenalty(AboutPlayer):
    """The last penalty belongs to this player."""


@dataclass(frozen=True)
class SetLives(AboutPlayers):
    number: int = field(kw_only=True)


class KnockOut(AboutPlayers):
    """They have no lives left."""


class RestartRound(Request): ...


@dataclass(frozen=True)
class Charge(AboutPlayers):
    number: int = 1


@dataclass(frozen=True)
class Refund(AboutPlayers):
    number: int = 1


@dataclass(frozen=True)
class DroppedDie(AboutPlayer):
    number: int = 1
    variant: Literal["", "both"] = ""


class Breach(AboutPlayer): ...
