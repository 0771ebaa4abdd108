"""The table at one moment."""

import re
from collections.abc import Hashable
from dataclasses import dataclass, replace
from enum import StrEnum

from voice_mia.game.events import Event
from voice_mia.game.house_rules import HouseRules
from voice_mia.game.moves import Join, Move, PutOff, Terms

MIN_PLAYERS, MAX_PLAYERS = 2, 20
MAX_NAME_LENGTH = 24
BLANK = re.compile(r"\?\d+")
"""It stands where the name of an erased player stood."""


def is_erased(name: str) -> bool:
    return bool(BLANK.fullmatch(name))


class Phase(StrEnum):
    SETUP = "setup"
    CLAIM = "claim"
    REVEAL = "reveal"
    OVER = "over"


class Lift(StrEnum):
    """Why the cup is up."""

    DOUBTED = "doubted"
    SHOWN = "shown"
    OFFERED = "offered"  # "I'll show it", after a hand-back


class Illegal(Exception):
    """A move that the rules don't allow now."""

    def __init__(self, reason: str, name: str | None = None) -> None:
        super().__init__(reason)
        self.reason, self.name = reason, name


@dataclass(frozen=True, slots=True)
class Seat:
    name: str
    lives: int
    paid: int = 0
    out: bool = False
    away: bool = False
    computer: bool = False
    sat_after: str | None = None  # of one who has left


@dataclass(frozen=True, slots=True)
class Standing:
    """The claim on the table."""

    value: int
    claimant: str
    row: int = 1  # counter Meiers in a row
    handed_back_by: str | None = None
    lift: Lift | None = None
    virtual: bool = False  # the referee has rolled the dice, and there is no cup to lift


@dataclass(frozen=True, slots=True)
class State:
    rules: HouseRules
    seats: tuple[Seat, ...] = ()
    turn: str = ""
    opener: str = ""
    direction: int = 1
    standing: Standing | None = None
    waiting: tuple[Move, ...] = ()  # changes of rules and seats for the next round
    table_rule: str | None = None
    rule_maker: str | None = None
    over: bool = False
    winner: str | None = None
    earlier_winners: tuple[str, ...] = ()
    strength: str = "normal"  # of the computer players
    rolls: int = 0  # that the referee has made tonight
    rolled: int = 0  # and for the player on turn
    no_dice: bool = False
    practice: bool = False
    best_of: int = 0
    before_series: int = 0  # tonight's wins that came before the best-of began
    departed: tuple[Seat, ...] = ()  # those who have left this game, with what they had
    put_off: tuple[PutOff, ...] = ()
    terms: tuple[Terms, ...] = ()
    game: int = 0  # which of tonight's
    played: int = 0  # rounds
    last_round: bool = False  # it has been called, by the table or the clock
    called: bool = False  # the game was ended by its standings
    tied: tuple[str, ...] = ()  # they share the lead, and may yet play a deciding round
    deciders: tuple[str, ...] = ()  # they are playing it

    @property
    def phase(self) -> Phase:
        if not self.seats:
            return Phase.SETUP
        if self.over:
            return Phase.OVER
        return Phase.REVEAL if self.standing and self.standing.lift else Phase.CLAIM

    @property
    def position(self) -> Hashable:
        """All that the calls of a round can change, and that decides how it goes on."""
        return self.seats, None if self.over else self.turn, self.standing, self.direction

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(seat.name for seat in self.seats)

    @property
    def contenders(self) -> tuple[Seat, ...]:
        """Whoever can still win."""
        deciders = self.deciders
        return tuple(seat for seat in self.seats if not seat.out and (not deciders or seat.name in deciders))

    @property
    def playing(self) -> tuple[str, ...]:
        return tuple(seat.name for seat in self.contenders if not seat.away)

    @property
    def expected(self) -> tuple[str, ...]:
        """Who will join."""
        changes = (*self.waiting, *(each.change for each in self.put_off))
        return tuple(move.name for move in changes if isinstance(move, Join))

    @property
    def ends_with_this_round(self) -> bool:
        return self.last_round or bool(self.rules.rounds and self.played + 1 >= self.rules.rounds)

    @property
    def claim_is_secret(self) -> bool:
        """Whoever has missed it may not be told."""
        return bool(self.rules.say_once and self.standing and not self.standing.lift)

    @property
    def referee_rolls(self) -> bool:
        """For the person too. It would have to tell their dice aloud, so there must be no other."""
        return self.no_dice and len(self.seats) - len(self.computers) == 1

    @property
    def winners(self) -> tuple[str, ...]:
        """One entry for each game won tonight."""
        return (
            (*self.earlier_winners, self.winner)
            if self.winner and not self.practice
            else self.earlier_winners
        )

    @property
    def computers(self) -> tuple[str, ...]:
        return tuple(seat.name for seat in self.seats if seat.computer)

    @property
    def may_return(self) -> tuple[str, ...]:
        return tuple(seat.name for seat in self.departed if not is_erased(seat.name))

    @property
    def series(self) -> tuple[str, ...]:
        """The winners of the best-of so far."""
        return self.winners[self.before_series :] if self.best_of else ()

    @property
    def series_winner(self) -> str | None:
        return next((name for name in self.series if 2 * self.series.count(name) > self.best_of), None)

    def seat(self, name: str) -> Seat:
        if name not in self.names:
            raise Illegal("not_seated", name)
        return self.seats[self.names.index(name)]

    def terms_of(self, name: str) -> Terms:
        return next((each for each in self.terms if each.name == name), None) or Terms(name)

    def stakes_of(self, name: str) -> str:
        return "points" if self.rules.served and self.terms_of(name).driver else self.rules.stakes

    def playing_seat(self, name: str) -> Seat:
        seat = self.seat(name)
        if name not in self.playing:
            raise Illegal("is_out" if seat.out else "is_away", name)
        return seat

    def with_seat(self, changed: Seat) -> "State":
        return replace(self, seats=tuple(changed if s.name == changed.name else s for s in self.seats))

    def after(self, name: str, way: int = 1) -> str:
        """The next player who is still in; with `way` -1, the one before."""
        names, playing = self.names, self.playing
        start = names.index(name)
        ring = (names[(start + n * way * self.direction) % len(names)] for n in range(1, len(names) + 1))
        return next((other for other in ring if other in playing), name)


Outcome = tuple[State, list[Event]]
