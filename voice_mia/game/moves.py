"""Everything that can change a game. Saved games hold these by class and field name: never rename one."""

from dataclasses import dataclass

from voice_mia.game.house_rules import HouseRules


@dataclass(frozen=True, slots=True)
class Move:
    pass


@dataclass(frozen=True, slots=True)
class Terms(Move):
    """On which one player takes part tonight."""

    name: str
    lives: int | None = None  # at the start, as a handicap
    times: int = 1  # each penalty counts so often
    driver: bool = False  # and so pays in points


@dataclass(frozen=True, slots=True)
class Start(Move):
    players: tuple[str, ...]
    rules: HouseRules
    computers: tuple[str, ...] = ()  # among the players
    strength: str = "normal"
    practice: bool = False
    opener: str | None = None  # or else the first player
    terms: tuple[Terms, ...] = ()
    no_dice: bool = False


@dataclass(frozen=True, slots=True)
class Claim(Move):
    value: int
    unseen: bool = False  # on the same dice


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
    keys: tuple[str, ...] = ()  # only these, so that what has changed meanwhile stays


@dataclass(frozen=True, slots=True)
class Join(Move):
    name: str
    after: str | None = None
    computer: bool = False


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


@dataclass(frozen=True, slots=True)
class Reseat(Move):
    names: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Rename(Move):
    name: str
    other: str  # the new one
    keeps_row: bool = True  # the earlier nights of the league go with it


@dataclass(frozen=True, slots=True)
class PutOff(Move):
    """A change of seats or rules that waits for the end of the `round`, or for the next `game`."""

    change: Move
    until: str


@dataclass(frozen=True, slots=True)
class LastRound(Move):
    called: bool = True  # or else called off


@dataclass(frozen=True, slots=True)
class Stop(Move):
    """The game ends as it stands."""


@dataclass(frozen=True, slots=True)
class PlayOff(Move):
    """A deciding round among those who share the lead."""


@dataclass(frozen=True, slots=True)
class Draw(Move):
    """They do without one."""


@dataclass(frozen=True, slots=True)
class NoDice(Move):
    """The referee rolls for the one person."""

    on: bool = True


@dataclass(frozen=True, slots=True)
class Automatic(Move):
    """Begins a step that no person made."""


@dataclass(frozen=True, slots=True)
class Roll(Move):
    """Dice that the referee rolled. They stay out of the state and the events, which everyone may see."""

    dice: int


@dataclass(frozen=True, slots=True)
class SetStrength(Move):
    strength: str


@dataclass(frozen=True, slots=True)
class BestOf(Move):
    games: int


@dataclass(frozen=True, slots=True)
class Forget(Move):
    """The league starts afresh, for this player or without a name for everyone."""

    name: str
