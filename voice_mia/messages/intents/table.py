"""Who plays, and by which rules."""

from dataclasses import dataclass, field
from typing import Literal

from voice_mia.game.house_rules import Setting
from voice_mia.messages.intents.base import AboutPlayer, AboutPlayers, Request, WithGuests


@dataclass(frozen=True)
class TableRule(Request):
    """Whatever is said while a rule is due is only `overheard`."""

    own_words = True
    text: str
    variant: Literal["", "overheard"] = ""


@dataclass(frozen=True)
class Join(WithGuests):
    """After `name`, unless the variant says otherwise."""

    name: str | None = None
    other: str | None = None
    variant: Literal["", "before", "between"] = ""


class Leave(AboutPlayers): ...


class SitOut(AboutPlayers): ...


class ComeBack(AboutPlayers): ...


@dataclass(frozen=True)
class Swap(AboutPlayer):
    other: str = field(kw_only=True)


@dataclass(frozen=True)
class Rules(Request):
    """`settings` are changes, to the preset or saved set `topic` if the variant names one."""

    settings: tuple[Setting, ...] = ()
    variant: Literal["", "preset", "saved"] = ""
    topic: str = ""


@dataclass(frozen=True)
class UnclearRule(Request):
    topic: str


@dataclass(frozen=True)
class SaveRules(Request):
    own_words = True
    text: str


@dataclass(frozen=True)
class PlayWithUs(WithGuests):
    """Seats computer players. Whoever is `alone` may give their name with it."""

    blurted = True
    own_words = False
    number: int = 1
    variant: Literal["", "alone"] = ""


@dataclass(frozen=True)
class Strength(Request):
    variant: Literal["easy", "normal", "best"]
