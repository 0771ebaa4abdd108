"""The night's games, round by round, in the names that the players have now."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from voice_mia.game import moves
from voice_mia.game.events import Claimed, Event, Happened, Paid, Revealed
from voice_mia.game.history import History
from voice_mia.game.naming import after_renaming
from voice_mia.game.state import Seat, State

_ENDS_A_ROUND = frozenset({"starts", "won", "tied", "lost", "ended"})


@dataclass(frozen=True, slots=True)
class Round:
    claims: tuple[Claimed, ...] = ()
    lift: Revealed | None = None
    payments: tuple[Paid, ...] = ()
    seats: tuple[Seat, ...] = ()  # afterwards

    def with_(self, event: Event) -> "Round":
        match event:
            case Claimed():
                return replace(self, claims=(*self.claims, event))
            case Revealed():
                return replace(self, lift=event)
            case Paid():
                return replace(self, payments=(*self.payments, event))
        return self


@dataclass(frozen=True, slots=True)
class Game:
    state: State  # at its end, or now
    seats: tuple[Seat, ...]  # before its first claim
    rounds: tuple[Round, ...] = ()  # that were played out
    running: Round = Round()

    def after(self, step: History) -> "Game":
        rounds, running = self.rounds, self.running
        for event in step.events:
            running = running.with_(event)
            if isinstance(event, Happened) and event.kind in _ENDS_A_ROUND:
                # A round that is started again leaves nothing to tell.
                rounds += (
                    (replace(running, seats=step.state.seats),) if running.lift or running.payments else ()
                )
                running = Round()
        begun = rounds or running != Round()
        return Game(step.state, self.seats if begun else step.state.seats, rounds, running)


def games(steps: Iterable[History]) -> list[Game]:
    """From steps that are latest first, and go back to the start of a game."""
    found: list[Game] = []
    for step in reversed(list(steps)):
        for move in step.moves:
            if isinstance(move, moves.Start):
                found.append(Game(step.state, step.state.seats))
            elif isinstance(move, moves.Rename):
                found = [after_renaming(game, move) for game in found]
        found[-1] = found[-1].after(step)
    return found
