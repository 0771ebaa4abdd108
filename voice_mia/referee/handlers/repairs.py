"""Putting right what was misheard or misspoken, and the table's word on the score."""

from dataclasses import dataclass, replace
from itertools import islice

from voice_mia.game import moves
from voice_mia.game.erasing import without_the_erased
from voice_mia.game.events import Lifted, Paid
from voice_mia.game.history import History
from voice_mia.game.house_rules import MAX_LIVES
from voice_mia.game.play import legal_claims
from voice_mia.game.state import Phase
from voice_mia.messages import intents
from voice_mia.messages.intents import Intent
from voice_mia.messages.lines import line
from voice_mia.referee import announcing
from voice_mia.referee.conversation import NotTaken, Playing, Taken
from voice_mia.referee.plan import Plan, handle
from voice_mia.referee.questions import Ask, Make, Question


@handle.register
def _undo(intent: intents.Undo, plan: Plan) -> Plan:
    before = plan.conversation.history
    last_call = plan.conversation.last_call
    former = last_call.instead_of if isinstance(last_call, Taken) else None
    history, count = (former, 1) if former else (before, 0)
    while count < intent.number and _can_be_undone(history.by_people):
        history, count = history.by_people.undo(), count + 1
    gone = [step for steps in history.fork(before) for step in steps]
    plan = plan.change(history=history, last_call=NotTaken(), mode=Playing())
    plan = plan.say("undone_several" if count > 1 else "undone" if gone else "nothing_to_undo", count=count)
    payers = {
        name for step in gone for event in step.events if isinstance(event, Paid) for name in event.names
    }
    payers |= {move.name for step in gone for move in step.moves if isinstance(move, moves.Refund)}
    plan = plan.tell(*announcing.mended_scores(payers, before.state, plan.state)).say_standing()
    return plan.wind_up() if plan.state.tied else plan


def _can_be_undone(step: History) -> bool:
    """No undo brings back a player who was erased."""
    return step.length > 1 and without_the_erased(step.earlier) is step.earlier


@dataclass(frozen=True)
class Instead(Intent):
    """Take back the last move alone, keeping any that came with it, and do this in its place."""

    call: Intent


@handle.register
def _instead(intent: Instead, plan: Plan) -> Plan:
    step = plan.conversation.history.by_people
    history = step.undo().play(*step.moves[:-1]) if step.moves[:-1] else step.undo()
    return plan.change(history=history, mode=Playing()).do(intent.call)


@handle.register
def _correct(intent: intents.Correct, plan: Plan) -> Plan:
    conversation, state, value = plan.conversation, plan.state, intent.value
    history = conversation.history.by_people
    last = history.moves[-1] if isinstance(conversation.last_call, Taken) else None
    claim = intents.Claim(value=value, form=intent.form)
    reveal = intents.Reveal(
        value=value, variant="" if value else "true" if intent.variant == "true" else "lie"
    )
    if intent.name and intent.name != (state.standing and state.standing.claimant):
        return plan.do(replace(claim, name=intent.name))
    if intent.variant == "doubt":
        return plan.do(Instead(intents.Doubt()) if isinstance(last, moves.Claim) else intents.Doubt())
    if last and intent.variant == "said" and conversation.floor.chatter and value in legal_claims(state):
        # What was taken for talk may have been this call, so the move before it must not just change.
        asked = line("ask_new_claim", name=state.turn, value=value)
        return plan.ask(Question(asked, claim, intents.Correct(value, intent.form)))
    if isinstance(last, moves.Reveal | moves.Verdict):
        return plan.say("corrected").do(Instead(reveal))
    if isinstance(last, moves.Claim) and history is not conversation.history and state.phase is Phase.REVEAL:
        # A computer has doubted since, so this may be about the dice as well.
        return (
            plan.ask(Question(line("ask_dice", value=value), reveal, Instead(claim)))
            if value
            else plan.do(reveal)
        )
    if isinstance(last, moves.Claim) and value:
        return plan.say_standing() if last.value == value else plan.do(Instead(claim))
    if isinstance(last, moves.Doubt) and value in legal_claims(history.earlier.state):
        as_dice = Question(line("ask_dice", value=value), reveal, intents.WhoseTurn())
        asked = line("ask_claim_not_doubt", name=state.turn, value=value)
        return plan.ask(Question(asked, Instead(claim), Ask(as_dice)))
    if state.phase is Phase.REVEAL:
        return plan.do(reveal)
    if state.over:
        return plan.refuse("game_over")
    return plan.change(last_call=NotTaken()).do(claim if value else intents.Lifted(variant=reveal.variant))


@handle.register
def _set_turn(intent: intents.SetTurn, plan: Plan) -> Plan:
    assert intent.name
    plan = plan.play(moves.SetTurn(intent.name))
    return plan if plan.refused else plan.say_standing()


@handle.register
def _nobody_doubted(intent: intents.NobodyDoubted, plan: Plan) -> Plan:
    """Back to before the doubt, even if the dice have been read out since."""
    history = plan.conversation.history.by_people
    latest = islice(history.steps(), 2 if isinstance(history.moves[-1], moves.Reveal | moves.Verdict) else 1)
    doubt = next((step for step in latest if _doubted_by_a_person(step)), None)
    plan = plan.change(history=doubt.earlier, mode=Playing()) if doubt else plan
    return (
        plan.change(last_call=NotTaken())
        .say("doubt_taken_back" if doubt else "no_doubt_stands")
        .say_standing()
    )


def _doubted_by_a_person(step: History) -> bool:
    return step.by_people is step and any(isinstance(event, Lifted) for event in step.events)


@handle.register
def _restart_round(intent: intents.RestartRound, plan: Plan) -> Plan:
    return (plan if plan.state.over else plan.say("round_again")).play(moves.RestartRound())


@handle.register
def _charge(intent: intents.Charge, plan: Plan) -> Plan:
    if len(intent.names) > 1:
        return plan.play(moves.ChargeTogether(intent.names, intent.number))
    return plan.play(moves.Charge(intent.names[0], "overruled", intent.number))


@handle.register
def _refund(intent: intents.Refund, plan: Plan) -> Plan:
    refunds = Make(tuple(moves.Refund(name, intent.number) for name in intent.names))
    lost = max((seat.paid for seat in plan.state.seats if seat.name in intent.names), default=intent.number)
    if intent.number <= max(lost, 2) or plan.state.rules.ending == "never":
        return plan.do(refunds)
    # "Ben gets five lives" gives nothing back, and may be about what he has.
    blanks = {"names": intent.names, "number": intent.number}
    more = Question(line("ask_more_lives", **blanks), refunds, intents.Score())
    in_all = intents.SetLives(intent.names, number=intent.number)
    return plan.ask(Question(line("meant_set_lives", **blanks), in_all, Ask(more)))


@handle.register
def _knock_out(intent: intents.KnockOut, plan: Plan) -> Plan:
    state = plan.state
    if state.rules.ending == "never":
        leaving = intents.Leave(intent.names)
        return plan.ask(Question(line("meant_leave", names=intent.names), leaving, intents.WhoseTurn()))
    if strangers := [name for name in intent.names if name not in state.names]:
        return plan.refuse("not_seated", strangers[0])
    owed = {name: state.seat(name).lives + state.rules.swimming for name in intent.names}
    return plan.play(*(moves.Charge(name, "overruled", points) for name, points in owed.items()))


@handle.register
def _set_lives(intent: intents.SetLives, plan: Plan) -> Plan:
    state, made = plan.state, list[moves.Move]()
    if intent.number > MAX_LIVES and state.rules.ending != "never":
        return plan.say("range_lives", most=MAX_LIVES)
    for name in intent.names:
        if name not in state.names:
            return plan.refuse("not_seated", name)
        seat = state.seat(name)
        # Where nobody goes out, the number that the table hears is what has been paid.
        owed = intent.number - seat.paid if state.rules.ending == "never" else seat.lives - intent.number
        owed -= seat.out and state.rules.swimming and intent.number > 0
        if owed:
            made.append(moves.Charge(name, "overruled", owed) if owed > 0 else moves.Refund(name, -owed))
    if made:
        return plan.play(*sorted(made, key=lambda move: isinstance(move, moves.Charge)))
    return plan.say("score", scores=[announcing.score_of(name, state) for name in intent.names])
