"""The end of a round, and a game that is ended by its standings before anybody has won it."""

from dataclasses import replace

from voice_mia.game import postponing, seating
from voice_mia.game.events import Event, Happened
from voice_mia.game.state import Illegal, Outcome, Seat, State

_OPENINGS = ("starts", "last_round")


def finish(state: State, starter: str) -> Outcome:
    """A round has been played out. A change of rules that waits for this may yet add rounds."""
    limit = seating.next_round(state).rules.rounds
    state = replace(state, played=state.played + 1)
    last = state.last_round or bool(limit and state.played >= limit)
    state, ending = call_the_game(state) if last and not state.over else (state, [])
    state, events = seating.new_round(state, starter)
    if state.put_off and not state.over:
        state, changed = postponing.after_the_round(state)
        state, started = seating.new_round(state, state.turn)
        events = [event for event in (*events, *changed) if not _opens(event)] + started
    return state, ending + events


def _opens(event: Event) -> bool:
    return isinstance(event, Happened) and event.kind in _OPENINGS


def merit(state: State, seat: Seat) -> int:
    """More is better."""
    return -seat.paid if state.rules.ending == "never" else -1 if seat.out else seat.lives


def call_the_game(state: State) -> Outcome:
    best = max(merit(state, seat) for seat in state.contenders)
    leaders = tuple(seat.name for seat in state.contenders if merit(state, seat) == best)
    state = replace(state, over=True, called=True, standing=None, rolled=0, deciders=(), tied=(), winner=None)
    if len(leaders) > 1:
        return replace(state, tied=leaders), [Happened("tied")]
    return replace(state, winner=leaders[0]), [Happened("won", leaders[0])]


def stop(state: State) -> Outcome:
    state, ending = call_the_game(state)
    state, events = seating.new_round(state, state.turn)
    return state, ending + events


def play_off(state: State) -> Outcome:
    if not state.tied:
        raise Illegal("no_tie")
    seats = tuple(replace(seat, away=False) if seat.name in state.tied else seat for seat in state.seats)
    state = replace(
        state, seats=seats, over=False, called=False, last_round=True, deciders=state.tied, tied=()
    )
    state, events = seating.new_round(state, state.turn if state.turn in state.names else state.deciders[0])
    return state, [Happened("deciding_round"), *events]


def draw(state: State) -> Outcome:
    if not state.tied:
        raise Illegal("no_tie")
    return replace(state, tied=()), [Happened("drawn")]
