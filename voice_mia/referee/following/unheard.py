"""The calls that may have gone unheard before the one that was heard."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from voice_mia.game import dice, moves
from voice_mia.game.history import History
from voice_mia.game.play import legal_claims
from voice_mia.game.state import Illegal, Phase
from voice_mia.messages import intents
from voice_mia.messages.intents import Intent
from voice_mia.referee.conversation import Account

GUESSES = 6  # at the value of a claim that nobody heard, from the lowest up


class Gap(NamedTuple):
    history: History  # with the unheard call
    call: str = ""  # which it was, if any
    then: type[Intent] = Intent  # what can follow it
    guessed: bool = False  # its value stands in for one that is not known
    steps: int = 0  # by which that value is above the lowest


def gaps(account: Account) -> Iterator[Gap]:
    """The first is no gap at all. A computer player never goes unheard, and nobody calls for it."""
    history = account.history
    state, standing = history.state, history.state.standing
    if (standing and standing.lift and standing.virtual) or (
        state.phase is Phase.CLAIM and state.turn in state.computers
    ):
        return
    yield Gap(history, guessed=account.guessed)
    if state.phase is Phase.REVEAL and account.guessed:
        before = history.earlier
        for steps, value in list(enumerate(_covered_claims(before)))[1:GUESSES]:
            yield Gap(before.play(moves.Claim(value), moves.Doubt()), "value", intents.Reveal, steps=steps)
    elif state.phase is Phase.REVEAL:
        for true in (True, False):
            with suppress(Illegal):
                if (after := history.play(moves.Verdict(true))).state.turn not in state.computers:
                    yield Gap(after, "dice", intents.Claim)
    elif state.phase is Phase.CLAIM and not (standing and standing.handed_back_by):
        if standing and not (standing.virtual or state.rolled):
            yield Gap(history.play(moves.Doubt()), "doubt", intents.Reveal)
        following = state.after(state.turn)
        if following not in state.computers and (claims := _covered_claims(history)):
            # A claim that the next one replaces needs no value.
            yield Gap(history.play(moves.SetTurn(following)), "claim", intents.Claim)
            yield Gap(history.play(moves.Claim(claims[0])), "claim", intents.Doubt, guessed=True)


def _covered_claims(history: History) -> list[int]:
    state = history.state
    equal = state.standing and state.standing.value
    return [
        value for value in legal_claims(state) if value != equal and not dice.is_shown(value, state.rules)
    ]
