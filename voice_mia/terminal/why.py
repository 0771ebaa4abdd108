"""`--why`: the leading accounts after each utterance, their clues, and the cost of each course."""

import sys
from collections.abc import Iterator

from voice_mia.game.state import State
from voice_mia.language.words import printable
from voice_mia.messages.intents import Intent, value_of
from voice_mia.referee.following.belief import Option, merged
from voice_mia.referee.following.choice import Choice
from voice_mia.referee.following.clues import Weights
from voice_mia.referee.handlers.catching_up import ChangeMind
from voice_mia.referee.referee import Transition
from voice_mia.table import Reply, fitted_weights
from voice_mia.terminal.views import View

ACCOUNTS, READINGS, CLUES, CHOICES = 4, 2, 5, 3
WORTH_SHOWING = 0.005


class Explaining(View):
    """It adds to another view, on standard error."""

    def __init__(self, view: View) -> None:
        self._view = view

    def show(self, reply: Reply) -> None:
        for row in explained(reply, fitted_weights()):
            print(" " * (len(row) - len(row.lstrip())) + printable(row), file=sys.stderr, flush=True)
        self._view.show(reply)

    def invite(self, link: str, shared: bool) -> None:
        self._view.invite(link, shared)


def explained(reply: Reply, weights: Weights) -> Iterator[str]:
    transition = reply.transition
    if not (reply.understood and transition):
        return
    speaker = reply.understood.speaker
    yield f'why: "{reply.understood.text}"' + (f" from {speaker}" if speaker else "")
    yield from _accounts(transition, weights)
    yield "  costs: " + "; ".join(f"{_course(each)} {each.cost:.2f}" for each in transition.choices[:CHOICES])


def _accounts(transition: Transition, weights: Weights) -> Iterator[str]:
    announced = transition.plan.state.position
    groups = [(sum(each.probability for each in ways), ways) for ways in merged(transition.options).values()]
    for probability, ways in sorted(groups, key=lambda group: -group[0])[:ACCOUNTS]:
        state = ways[0].account.history.state
        if probability > WORTH_SHOWING:
            yield f"{'*' if state.position == announced else ' '} {probability:4.0%} {_position(state)}"
            shown = (each for each in ways[:READINGS] if each.probability > WORTH_SHOWING / 2)
            yield from (f"       {_option(each, weights)}" for each in shown)


def _position(state: State) -> str:
    claim, paid = state.standing, ", ".join(f"{seat.name} {seat.paid}" for seat in state.seats if seat.paid)
    where = (
        f"{claim.claimant}'s {claim.value}, {'lifted for' if claim.lift else 'to'} {state.turn}"
        if claim
        else ""
    )
    return (where or (f"{state.turn} opens" if state.turn and not state.over else state.phase)) + (
        paid and f"; paid: {paid}"
    )


def _option(option: Option, weights: Weights) -> str:
    reading = option.reading
    shifts = {name: weights.get(name, 0.0) * amount for name, amount in option.clues.items()}
    largest = sorted(filter(shifts.get, shifts), key=lambda name: -abs(shifts[name]))[:CLUES]
    start = f"{option.probability:.0%} as {_meaning(reading.intent)}"
    start += f" (heard {reading.heard:.2f}, worded {reading.wording:.2f})"
    return ", ".join((start, *(f"[{name}] {shifts[name]:+.1f}" for name in largest)))


def _meaning(intent: Intent | None) -> str:
    return f"{intent.kind()} {value_of(intent) or ''}".strip() if intent else "talk"


def _course(choice: Choice) -> str:
    if choice.course.deed is None:
        return "wait"
    correcting = isinstance(choice.course.deed, ChangeMind)
    return f"{choice.decision} {'to correct' if correcting else 'on'} {_meaning(choice.course.intent)}"
