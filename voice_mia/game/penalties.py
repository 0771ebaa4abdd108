"""Paying, going out and the end of the game."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from voice_mia.game.events import Event, Happened, Paid
from voice_mia.game.state import MIN_PLAYERS, Outcome, State


class Bill(NamedTuple):
    names: tuple[str, ...]
    points: int
    reason: str


def pay(state: State, bills: Sequence[Bill]) -> Outcome:
    """Charge the bills as one penalty, which never puts out everyone who is left."""
    rules, bills = state.rules, [part for bill in bills for part in _on_their_terms(state, bill)]
    owed = Counter[str]()
    for bill in bills:
        owed.update(dict.fromkeys(bill.names, bill.points))
    last_life = 0 if rules.swimming else 1
    counted = rules.ending != "never"
    spared = counted and all(s.lives - owed[s.name] < last_life for s in state.contenders)

    events: list[Event] = []
    anyone_out = False
    for bill in bills:
        seats = []
        for seat in map(state.seat, bill.names):
            if seat.out:
                state = state.with_seat(replace(seat, paid=seat.paid + bill.points))
                continue
            left = seat.lives - bill.points if counted else seat.lives
            left = max(left, last_life) if spared else left
            seats.append(
                replace(seat, lives=max(left, 0), paid=seat.paid + bill.points, out=left < last_life)
            )
            state = state.with_seat(seats[-1])
        if seats:
            out = tuple(seat.name for seat in seats if seat.out)
            names, lives, totals = zip(*((seat.name, seat.lives, seat.paid) for seat in seats), strict=True)
            events.append(Paid(names, bill.points, bill.reason, lives, totals, out))
            anyone_out |= bool(out)
    if spared:
        events.append(Happened("spared"))
    if anyone_out and rules.ending == "first-out" and not state.deciders:
        return replace(state, over=True, standing=None), [*events, Happened("lost")]
    state, ending = end_if_alone(state)
    return state, events + ending


def _on_their_terms(state: State, bill: Bill) -> Iterator[Bill]:
    """What the table itself charges is meant as it is said."""
    times = {name: 1 if bill.reason == "overruled" else state.terms_of(name).times for name in bill.names}
    for factor in sorted(set(times.values())):
        names = tuple(name for name in bill.names if times[name] == factor)
        yield Bill(names, factor * bill.points, bill.reason)


def end_if_alone(state: State) -> Outcome:
    """End the game if one player is left. Nobody wins against a player who only sits out."""
    left = state.contenders
    if len(left) < MIN_PLAYERS:
        winner = left[0].name if left and (state.deciders or state.rules.ending == "last-standing") else None
        ended = replace(state, over=True, standing=None, winner=winner, deciders=())
        return ended, [Happened("won", winner) if winner else Happened("ended")]
    if len(state.playing) >= MIN_PLAYERS:
        return state, []
    called: list[Event] = [Happened("needed_back", seat.name) for seat in left if seat.away]
    return replace(state, seats=tuple(replace(seat, away=False) for seat in state.seats)), called
