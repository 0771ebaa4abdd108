"""The calls of play."""

from dataclasses import dataclass, field
from typing import Literal

from voice_mia.messages.intents.base import Form, Intent


@dataclass(frozen=True)
class Move(Intent):
    """A call of play. It is never booked to other players than it names."""

    name: str | None = None  # who makes it
    claimant: str | None = None  # whose claim it is about


@dataclass(frozen=True)
class Call(Move):
    """One of the moves that every round is made of."""

    value: int | None = None
    form: Form | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Claim(Call):
    variant: Literal["", "believing", "unseen", "again", "same"] = ""


@dataclass(frozen=True)
class Doubt(Call):
    """The dice or the verdict may follow in the same breath."""

    variant: Literal["", "dice", "true", "lie"] = ""


@dataclass(frozen=True)
class Reveal(Call):
    variant: Literal["", "true", "lie"] = ""


@dataclass(frozen=True)
class Lifted(Move):
    """Dice or a verdict while a claim still stands: the cup may have gone up without a word."""

    value: int | None = None
    form: Form | None = field(default=None, compare=False)
    variant: Literal["", "only", "true", "lie"] = ""


class OneHigher(Move): ...


class Same(Move): ...


class Believe(Move): ...


class GiveUp(Move): ...


class PassOn(Move): ...


class HandBack(Move): ...


class ShowIt(Move): ...


class Riedo(Move): ...
