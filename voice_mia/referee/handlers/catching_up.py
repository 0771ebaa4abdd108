"""Getting back in step with a table that has played on, by editing the list of moves and replaying it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

from voice_mia.game import moves
from voice_mia.game.events import Event, Happened, Paid
from voice_mia.game.history import History
from voice_mia.game.state import Illegal, Phase
from voice_mia.messages import intents
from voice_mia.messages.intents import Intent
from voice_mia.messages.lines import line
from voice_mia.referee import announcing
from voice_mia.referee.conversation import ChangedMind, Playing, Taken, TooLow
from voice_mia.referee.plan import Plan, handle
from voice_mia.referee.questions import Question, WhatClaim
from voice_mia.referee.risk import payers

LOOK_BACK = 12  # steps; nobody remembers who said what before that


def out_of_turn(move: intents.Move, plan: Plan) -> Plan | None:
    """None if the move names only the players whom the referee expects, or it is nobody's turn."""
    state = plan.state
    claimant = state.standing.claimant if state.standing else None
    if state.over or (move.name in (None, state.turn) and move.claimant in (None, claimant)):
        return None
    for name in filter(None, (move.name, move.claimant)):
        try:
            state.playing_seat(name)
        except Illegal as illegal:
            return plan.refuse(illegal.reason, name)
    if state.standing is None and isinstance(move, intents.Lifted) and not move.value:
        return plan  # somebody is still talking about the last round
    if state.standing and move == intents.Claim(claimant, value=state.standing.value):
        return plan.say_standing()  # one player tells another what was claimed
    key = "ask_behind_lifted" if state.phase is Phase.REVEAL else "ask_behind"
    asked = Question(line(key, name=state.turn, other=claimant), CatchUp(move), intents.WhoseTurn())
    return replace(plan, refused=True).ask(asked)


@dataclass(frozen=True)
class ChangeMind(Intent):
    """Another account of the game has become the likelier one."""

    history: History


@handle.register
def _change_mind(intent: ChangeMind, plan: Plan) -> Plan:
    former, state = plan.conversation.history, intent.history.state
    if state.seats != former.state.seats:
        plan = _mended(plan, intent.history)
    else:
        plan = plan.change(history=intent.history).say("changed_mind", now=announcing.now(state))
        plan = (
            plan.say("dice_please")
            if (claim := state.standing) and claim.lift and not claim.virtual
            else plan
        )
    return plan.change(last_call=ChangedMind(former))


@dataclass(frozen=True)
class CatchUp(Intent):
    """Calls went unheard before this move."""

    move: intents.Move


@handle.register
def _catch_up(intent: CatchUp, plan: Plan) -> Plan:
    state, move = plan.state, intent.move
    player = move.name or state.after(move.claimant or state.turn)
    claimant = move.claimant or state.after(player, -1)
    unnamed = replace(move, name=None, claimant=None)
    if state.phase is Phase.REVEAL:
        steps = _back_to_claim(plan.conversation.history)
        history = _replayed(steps, moves.SetTurn(claimant))
        return plan.change(history=history).do(unnamed) if history else plan.refuse("cannot_mend")
    if isinstance(move, intents.Claim) or (isinstance(move, intents.GiveUp) and state.standing):
        turned = plan.change(history=plan.conversation.history.play(moves.SetTurn(player)))
        after = turned.do(unnamed)
        if after.refused and player in state.computers:
            return after.change(history=plan.conversation.history)
        return after.change(history=after.conversation.history.in_one_step_since(plan.conversation.history))
    return plan.ask(what_claim(claimant, unnamed))


@dataclass(frozen=True)
class UnheardClaim(intents.MissedCall):
    """A claim that came after all that the referee has heard."""


def what_claim(name: str, *then: Intent) -> Question:
    return WhatClaim(
        line("ask_what_claim", name=name), no=intents.WhoseTurn(), missed=UnheardClaim(name), then=then
    )


@handle.register
def _unheard_claim(intent: UnheardClaim, plan: Plan) -> Plan:
    assert intent.name and intent.value
    turn = () if intent.name == plan.state.turn else (moves.SetTurn(intent.name),)
    return plan.play(*turn, moves.Claim(intent.value))


@handle.register
def _missed_call(intent: intents.MissedCall, plan: Plan) -> Plan:
    """What was booked to that player was really the next one's, and so on from there."""
    name, history = intent.name, plan.conversation.history
    assert name
    if name not in plan.state.names:
        return plan.refuse("not_seated", name)
    steps = _back_to_call_by(name, history)
    if not steps or (plan.state.phase is Phase.CLAIM and plan.state.turn == name):
        return plan.do(UnheardClaim(name, intent.value)) if intent.value else plan.ask(what_claim(name))
    if intent.value:
        return _mended(plan, _replayed(steps, moves.SetTurn(name), moves.Claim(intent.value)))
    if any(isinstance(move, moves.Claim) for move in steps[0].moves):
        return _mended(plan, _replayed(steps, moves.SetTurn(steps[0].earlier.state.after(name))))
    return plan.ask(WhatClaim(line("ask_what_claim", name=name), no=intents.WhoseTurn(), missed=intent))


@handle.register
def _missed_doubt(intent: intents.MissedDoubt, plan: Plan) -> Plan:
    last_call, claim = plan.conversation.last_call, plan.state.standing
    if isinstance(last_call, TooLow) and not (claim and claim.virtual):  # those were the dice
        return plan.do(intents.Doubt(value=last_call.value, variant="dice"))
    return plan.do(intents.Doubt())


@handle.register
def _that_was(intent: intents.ThatWas, plan: Plan) -> Plan:
    """Give the last claim or doubt to someone else, since a turn went by unheard."""
    assert intent.name
    step = plan.conversation.history
    if _payers(step):
        request = intents.MovePenalty(intent.name)
        return plan.ask(Question(line("meant_move_penalty", name=intent.name), request, intents.WhoseTurn()))
    if not isinstance(step.moves[-1], moves.Claim | moves.Doubt):
        return plan.say("nothing_to_give")
    with_it = [move for move in step.moves[:-1] if not isinstance(move, moves.SetTurn)]
    given = plan.change(history=step.undo()).say("that_was", name=intent.name)
    given = given.play(*with_it, moves.SetTurn(intent.name), step.moves[-1])
    return replace(plan, refused=True).tell(given.lines[-1]) if given.refused else given


@handle.register
def _move_penalty(intent: intents.MovePenalty, plan: Plan) -> Plan:
    name = intent.name
    assert name
    if name not in plan.state.names:
        return plan.refuse("not_seated", name)
    recent = list(islice(plan.conversation.history.this_game(), LOOK_BACK))
    depth = next((n for n, step in enumerate(recent) if _payers(step)), None)
    if depth is None:
        return plan.say("nothing_lost")
    paying, later = recent[depth], recent[:depth][::-1]
    if _payers(paying) == [name]:
        return plan.do(intents.Why(name))
    for history in _other_tellings(paying, name):
        if _payers(history) == [name]:
            with suppress(Illegal):
                return _mended(plan, history.edited(step.moves for step in later))
    return plan.refuse("cannot_mend")


def _other_tellings(paying: History, name: str) -> Iterator[History]:
    """The same step, had other players made its moves."""
    last = paying.moves[-1]
    if isinstance(last, moves.Charge):
        with suppress(Illegal):
            yield paying.earlier.play(replace(last, name=name))
        return
    steps = _back_to_claim(paying) if isinstance(last, moves.Reveal | moves.Verdict) else [paying]
    for first in steps[0].earlier.state.playing:
        if history := _replayed(steps, moves.SetTurn(first)):
            yield history


def _payers(step: History) -> list[str]:
    return [name for event in step.events if isinstance(event, Paid) for name in event.names]


def _back_to_claim(history: History) -> list[History]:
    """The steps from the last claim on, in order."""
    steps = []
    for step in history.this_game():
        steps.append(step)
        if any(isinstance(move, moves.Claim | moves.PassOn) for move in step.moves):
            break
    return steps[::-1]


def _back_to_call_by(name: str, history: History) -> list[History]:
    """The steps from the last call that was booked to this player on, in order."""
    steps = []
    for step in islice(history.this_game(), LOOK_BACK):
        steps.append(step)
        if (
            isinstance(step.moves[0], moves.Claim | moves.Doubt | moves.GiveUp)
            and step.earlier.state.turn == name
        ):
            return steps[::-1]
    return []


def _replayed(steps: Sequence[History], *inserted: moves.Move) -> History | None:
    """The steps again, after the inserted moves. None if the rules don't allow that."""
    first = [move for move in steps[0].moves if not isinstance(move, moves.SetTurn)]
    try:
        return steps[0].earlier.edited([(*inserted, *first), *(step.moves for step in steps[1:])])
    except Illegal:
        return None


def _mended(plan: Plan, history: History | None) -> Plan:
    """Announce the penalties as they are now, the score of whoever no longer pays, and whose turn it is."""
    if history is None:
        return plan.refuse("cannot_mend")
    before = plan.state
    new = history.fork(plan.conversation.history)[1]
    plan = plan.change(history=history, last_call=Taken(), mode=Playing()).say("corrected")
    paying = set(payers(before, plan.state))  # a sip that has been drunk is not called for again
    for step in new:
        news = (e for e in step.events if (isinstance(e, Paid) and paying & set(e.names)) or _of_the_table(e))
        plan = plan.tell(*announcing.announce(news, step.state))
    plan = plan.tell(*announcing.mended_scores(payers(plan.state, before), before, plan.state))
    return plan.say_standing().wind_up() if plan.state.over else plan.say_standing()


def _of_the_table(event: Event) -> bool:
    """Anything but who starts and who has won, which the standing tells."""
    return isinstance(event, Happened) and event.kind not in ("starts", "won", "tied", "ended")
