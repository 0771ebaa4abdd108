"""Who plays, and by which rules."""

from dataclasses import dataclass, field
from typing import Literal

from voice_mia.game.house_rules import Setting
from voice_mia.messages.intents.base import AboutPlayer, AboutPlayers, CanWait, Request, WithGuests

MORE = "+"
"""Before the number of a limit: so many beyond what has been played."""


@dataclass(frozen=True)
class TableRule(Request):
    """Whatever is said while a rule is due is only `overheard`."""

    own_words = True
    text: str
    variant: Literal["", "overheard"] = ""


@dataclass(frozen=True)
class Join(WithGuests, CanWait):
    """After `name`, unless the variant says otherwise."""

    name: str | None = None
    other: str | None = None
    variant: Literal["", "before", "between"] = ""


@dataclass(frozen=True)
class Leave(AboutPlayers, CanWait): ...


@dataclass(frozen=True)
class SitOut(AboutPlayers, CanWait): ...


@dataclass(frozen=True)
class ComeBack(AboutPlayers, CanWait): ...


@dataclass(frozen=True)
class Swap(AboutPlayer, CanWait):
    other: str = field(kw_only=True)


class Shuffle(CanWait):
    """The seats."""


class PickOpener(CanWait): ...


@dataclass(frozen=True)
class OnTerms(AboutPlayers, CanWait):
    """They are to play on other terms than the rest."""


@dataclass(frozen=True)
class Handicap(OnTerms):
    number: int = 0  # of lives at the start
    variant: Literal["", "none"] = ""


@dataclass(frozen=True)
class PaysMore(OnTerms):
    variant: Literal["single", "double", "triple"] = "double"


@dataclass(frozen=True)
class Driver(OnTerms):
    variant: Literal["", "not"] = ""


FOR_A_GAME = OnTerms, Shuffle, PickOpener
"""In set-up, these need no wake word in any words."""


@dataclass(frozen=True)
class OwnRule(CanWait):
    """A rule whose value is the table's own words."""

    own_words = True
    text: str


class OwnStakes(OwnRule): ...


class Forfeit(OwnRule): ...


@dataclass(frozen=True)
class Rules(CanWait):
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
class PlayWithUs(WithGuests, CanWait):
    """Seats computer players. Whoever is `alone` may give their name with it."""

    blurted = True
    own_words = False
    number: int = 1
    variant: Literal["", "alone"] = ""


@dataclass(frozen=True)
class RollForMe(Request):
    """`now` leaves no choice of doubting first, and `again` is the second, blind roll."""

    blurted = True
    variant: Literal["", "now", "again", "not"] = ""


@dataclass(frozen=True)
class Strength(Request):
    variant: Literal["easy", "normal", "best"]
