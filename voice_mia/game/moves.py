"""Everything that can change a game. Saved games hold these by class and field name: never rename one."""

from dataclasses import dataclass

from voice_mia.game.house_rules import HouseRules


@dataclass(frozen=True, slots=True)
class Move:
    pass


@dataclass(frozen=True, slots=True)
class Start(Move):
    players: tuple[str, ...]
    rules: HouseRules


@dataclass(frozen=True, slots=True)
class Claim(Move):
    value: int


@dataclass(frozen=True, slots=True)
class Doubt(Move):
    name: str | None = None  # of a doubter who is not on turn


@dataclass(frozen=True, slots=True)
class Reveal(Move):
    dice: int


@dataclass(frozen=True, slots=True)
class Verdict(Move):
    true: bool


@dataclass(frozen=True, slots=True)
class GiveUp(Move):
    """Also believing a covered Meier."""


@dataclass(frozen=True, slots=True)
class PassOn(Move):
    pass


@dataclass(frozen=True, slots=True)
class HandBack(Move):
    pass


@dataclass(frozen=True, slots=True)
class ShowIt(Move):
    pass


@dataclass(frozen=True, slots=True)
class LowClaim(Move):
    pass


@dataclass(frozen=True, slots=True)
class Slip(Move):
    """A value claimed by a number that the rules forbid."""


@dataclass(frozen=True, slots=True)
class Riedo(Move):
    pass


@dataclass(frozen=True, slots=True)
class Charge(Move):
    """A penalty beside the round: `overruled`, `dropped_die`, `said_twice` or `breach`."""

    name: str
    reason: str
    points: int = 1


@dataclass(frozen=True, slots=True)
class ChargeTogether(Move):
    """One penalty for several players, so that their order can't decide the game."""

    names: tuple[str, ...]
    points: int = 1


@dataclass(frozen=True, slots=True)
class Refund(Move):
    name: str
    points: int = 1


@dataclass(frozen=True, slots=True)
class MakeRule(Move):
    text: str


@dataclass(frozen=True, slots=True)
class SetTurn(Move):
    name: str


@dataclass(frozen=True, slots=True)
class RestartRound(Move):
    pass


@dataclass(frozen=True, slots=True)
class ChangeRules(Move):
    rules: HouseRules


@dataclass(frozen=True, slots=True)
class Join(Move):
    name: str
    after: str | None = None


@dataclass(frozen=True, slots=True)
class Leave(Move):
    name: str


@dataclass(frozen=True, slots=True)
class SitOut(Move):
    name: str


@dataclass(frozen=True, slots=True)
class ComeBack(Move):
    name: str


@dataclass(frozen=True, slots=True)
class Swap(Move):
    name: str
    other: str
