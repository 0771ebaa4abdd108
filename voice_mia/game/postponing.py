"""Changes that the table has put off until the round is over, or until the next game."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from voice_mia.game import moves, seating
from voice_mia.game.events import Event, Happened
from voice_mia.game.state import Illegal, Outcome, State

ROUND, GAME = "round", "game"


def put_off(state: State, move: moves.PutOff) -> Outcome:
    _make(coming(state, move.until), move.change)  # refuse now what couldn't work then
    return replace(state, put_off=(*state.put_off, move)), []


def coming(state: State, until: str) -> State:
    """The table as it will be by then, if nobody pays."""
    state = seating.next_round(state)
    if not state.put_off and until == ROUND:
        return state
    due = [each for each in state.put_off if each.until == ROUND or until == GAME]
    return _make_all(replace(state, standing=None, over=state.over or until == GAME), due)[0]


def after_the_round(state: State) -> Outcome:
    return _make_all(state, [each for each in state.put_off if each.until == ROUND])


def is_going(state: State, name: str) -> bool:
    return any(each.change in (moves.Leave(name), moves.SitOut(name)) for each in state.put_off)


def stay(state: State, name: str) -> Outcome:
    kept = (each for each in state.put_off if each.change not in (moves.Leave(name), moves.SitOut(name)))
    return replace(state, put_off=tuple(kept)), [Happened("stays", name)]


def _make_all(state: State, due: Iterable[moves.PutOff]) -> Outcome:
    events: list[Event] = []
    for each in due:
        state = replace(state, put_off=tuple(other for other in state.put_off if other != each))
        with suppress(Illegal):  # the player has left since
            state, happened = _make(state, each.change)
            events += happened
    return state, events


def _make(state: State, move: moves.Move) -> Outcome:
    match move:
        case moves.Leave(name):
            return seating.leave(state, name)
        case moves.SitOut(name) if state.over:  # everybody is in again by then
            return seating.sit_out(
                replace(state, seats=tuple(replace(s, out=False) for s in state.seats)), name
            )
        case moves.SitOut(name):
            return seating.sit_out(state, name)
        case moves.SetTurn(name):
            return replace(state, turn=state.seat(name).name), []
        case moves.LastRound():
            return replace(state, last_round=True), []
    return seating.rearrange(state, move)
