"""How much harm a plan does if nobody asked for it, read from what it changes."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from voice_mia.game.events import Claimed, Event, Happened, Lifted, Paid
from voice_mia.game.moves import Stop
from voice_mia.game.state import State
from voice_mia.messages.effects import Erase, Exit, StopTalking
from voice_mia.messages.readings import Risk
from voice_mia.referee.conversation import Conversation, Offer, Setup
from voice_mia.referee.plan import Plan
from voice_mia.referee.questions import WhichPlayer, Who


def risk_of(plan: Plan, before: Conversation) -> Risk:
    return max(
        (*_to_the_game(before, plan.conversation), *_to_the_evening(before, plan)), default=Risk.NOTHING
    )


def risk_between(one: State, other: State) -> Risk | None:
    """The most that two accounts of a round differ in, if they do."""
    if one is other:
        return None
    if one.seats != other.seats:
        return Risk.PENALTY
    return (
        Risk.LIFT if one.phase is not other.phase else Risk.CLAIM if one.position != other.position else None
    )


def payers(before: State, after: State) -> tuple[str, ...]:
    paid = {seat.name: seat.paid for seat in before.seats}
    return tuple(seat.name for seat in after.seats if seat.paid > paid.get(seat.name, seat.paid))


def _to_the_game(before: Conversation, after: Conversation) -> Iterator[Risk]:
    if isinstance(before.mode, Offer):
        if not isinstance(after.mode, Offer):
            yield Risk.DISCARD if after.history.fork(before.mode.saved.history)[0] else Risk.CLAIM
        return
    gone, new = after.history.fork(before.history)
    for step in (*gone, *new):
        yield from (Risk.CLAIM, *map(_of_event, step.events))
    if not before.history.length:
        return
    left_behind = after.history.start is not before.history.start or (after.setup and not before.setup)
    stopped = any(isinstance(move, Stop) for step in new for move in step.moves)
    if stopped or (left_behind and not before.state.over):
        yield Risk.DISCARD
    if (
        _table(before.state) != _table(after.state)
        or after.history.tally.forgotten != before.history.tally.forgotten
    ):
        yield Risk.TABLE


def _of_event(event: Event) -> Risk:
    match event:
        case Paid() | Happened("refunded"):
            return Risk.PENALTY
        case Lifted() | Claimed(shown=True):
            return Risk.LIFT
    return Risk.CLAIM


def _table(state: State) -> object:
    agreed = state.rules, state.best_of, state.waiting, state.put_off, state.terms, state.last_round
    return agreed, [(seat.name, seat.away) for seat in state.seats]


def _draft(setup: Setup) -> dict[str, Any]:
    return {name: getattr(setup, name) for name in ("players", "step", "mending", "failures")}


def _to_the_evening(before: Conversation, plan: Plan) -> Iterator[Risk]:
    after = plan.conversation
    if isinstance(before.mode, Setup) and isinstance(after.mode, Setup):
        if any(
            getattr(after.mode, key) != getattr(before.mode, key) for key in ("rules", "best_of", "terms")
        ):
            yield Risk.TABLE
        elif after.mode.step != before.mode.step and after.mode.players == before.mode.players:
            yield Risk.CLAIM
        elif after.mode != before.mode:
            yield Risk.DRAFT if replace(after.mode, **_draft(before.mode)) == before.mode else Risk.CLAIM
    elif after.mode != before.mode:
        yield Risk.CLAIM
    if plan.refused:
        yield Risk.REFUSAL
    # "Who?" doesn't say what it is for.
    asks_who = isinstance(after.question, Who | WhichPlayer) and after.question is not before.question
    if asks_who or (after.manner, after.memory) != (before.manner, before.memory):
        yield Risk.CLAIM
    for effect in plan.effects:
        if not isinstance(effect, StopTalking):
            yield Risk.DISCARD if isinstance(effect, Exit | Erase) else Risk.CLAIM
