"""Spoken set-up."""

from dataclasses import dataclass
from typing import Literal

from voice_mia.messages.intents.base import AboutPlayer, Request, WithGuests


@dataclass(frozen=True)
class Names(WithGuests):
    blurted = True
    variant: Literal["", "more", "spelled"] = ""


@dataclass(frozen=True)
class Rename(AboutPlayer, WithGuests):
    """In set-up, it is the last name unless another is given."""


@dataclass(frozen=True)
class Drop(Request):
    name: str | None = None


@dataclass(frozen=True)
class GoOn(Request):
    blurted = True
    variant: Literal["", "now"] = ""


@dataclass(frozen=True)
class SameAsLastTime(WithGuests):
    blurted = True
    own_words = False
    absent: tuple[str, ...] = ()


class StartOver(Request): ...
