"""The calls of play: claims, doubts, the dice, and the calls that house rules add."""

from dataclasses import dataclass, replace
from functools import singledispatch

from voice_mia.game import dice, moves
from voice_mia.game.play import MOST_ROLLS, legal_claims, may_doubt
from voice_mia.game.state import Phase, Standing
from voice_mia.messages import intents
from voice_mia.messages.intents import Form, Intent
from voice_mia.messages.lines import line
from voice_mia.referee import announcing, computers
from voice_mia.referee.conversation import NotTaken, TooLow
from voice_mia.referee.handlers import catching_up
from voice_mia.referee.plan import Plan, handle
from voice_mia.referee.questions import InTurn, Make, Question, ReadBack, Say, Who

AS_WE_WERE = intents.WhoseTurn()


@handle.register
def _move(intent: intents.Move, plan: Plan) -> Plan:
    if intent.name in plan.state.computers:
        return plan.refuse("speaks_for_itself", intent.name)
    if isinstance(intent, intents.Doubt) and intent.name and may_doubt(plan.state, intent.name):
        return catching_up.out_of_turn(replace(intent, name=None), plan) or _in_turn(intent, plan)
    return catching_up.out_of_turn(intent, plan) or _in_turn(replace(intent, name=None), plan)


_PLAIN: dict[type[Intent], moves.Move] = {
    intents.GiveUp: moves.GiveUp(),
    intents.PassOn: moves.PassOn(),
    intents.HandBack: moves.HandBack(),
    intents.ShowIt: moves.ShowIt(),
    intents.Riedo: moves.Riedo(),
}


@singledispatch
def _in_turn(intent: intents.Move, plan: Plan) -> Plan:
    return plan.play(_PLAIN[type(intent)])


@_in_turn.register
def _claim(intent: intents.Claim, plan: Plan) -> Plan:
    state, value, last_call = plan.state, intent.value, plan.conversation.last_call
    standing, rules = state.standing, state.rules
    assert value is not None
    plan = plan.change(last_call=NotTaken())
    if intent.variant == "unseen" and rules.pass_unseen == "off":
        return plan.refuse("must_roll")
    if standing and value == standing.value and not _clearly_anew(intent, plan, standing):
        return _repeated(intent, plan, standing)
    if intent.form is Form.NUMBER and dice.number_is_forbidden(value, rules):
        asked = line("ask_slip", name=state.turn, value=value)
        return plan.ask(Question(asked, Make((moves.Slip(),)), _say_again(plan)))
    if standing is None or value in legal_claims(state):
        return plan.play(*_blind_roll(intent, plan), moves.Claim(value, unseen=intent.variant == "unseen"))
    if dice.is_covered(standing.value, rules) and not standing.handed_back_by:
        if intent.variant == "believing":
            return plan.do(TakeMeier(value))
        asked = line("ask_taking_meier", name=state.turn, value=standing.value)
        return plan.ask(Question(asked, TakeMeier(value), AS_WE_WERE))
    if isinstance(last_call, TooLow) and last_call.value != value and not standing.handed_back_by:
        # The first may have been the dice after a doubt, and this one the next round's opening.
        caught_up = InTurn((Lift(intents.Reveal(value=last_call.value)), intents.Claim(value=value)))
        asked = line("ask_missed_doubt", name=state.turn)
        return plan.ask(Question(asked, caught_up, ClaimTooLow(value)))
    return plan.do(ClaimTooLow(value))


def _blind_roll(intent: intents.Claim, plan: Plan) -> list[moves.Move]:
    """Whoever has no dice, and claims without asking for a roll, gets one that they haven't seen."""
    state, standing = plan.state, plan.state.standing
    same_dice = standing and standing.virtual and (intent.variant == "unseen" or standing.handed_back_by)
    due = state.rolled < MOST_ROLLS if intent.variant == "again" else not (state.rolled or same_dice)
    return [computers.own_roll(plan.conversation)] if state.referee_rolls and due else []


def _say_again(plan: Plan) -> Intent:
    return Say(line("say_again", name=plan.state.turn))


def _clearly_anew(intent: intents.Claim, plan: Plan, standing: Standing) -> bool:
    countered = plan.state.rules.counter_meier and standing.value == dice.MEIER
    return intent.variant == "same" or (countered and not plan.state.rules.say_once)


def _repeated(intent: intents.Claim, plan: Plan, standing: Standing) -> Plan:
    """The standing claim was heard again: an echo, an equal claim, or a breach of `say-once`."""
    state, equal = plan.state, replace(intent, variant="same")
    if state.rules.say_once:
        by_claimant = SaidTwice(standing.claimant, equal)
        asked = line("ask_said_twice", name=standing.claimant)
        return plan.ask(Who(asked, by_claimant, AS_WE_WERE, request=by_claimant))
    if standing.value in legal_claims(state):
        asked = line("ask_equal", name=state.turn, value=standing.value)
        return plan.ask(Question(asked, equal, AS_WE_WERE, about=intent))
    return plan.do(ClaimTooLow(standing.value)).change(last_call=NotTaken())


@dataclass(frozen=True)
class SaidTwice(intents.AboutPlayer):
    equal: intents.Claim | None = None  # what it is instead, from a player on turn who may equal the claim


@handle.register
def _said_twice(intent: SaidTwice, plan: Plan) -> Plan:
    assert intent.name and intent.equal
    if intent.name == plan.state.turn and intent.equal.value in legal_claims(plan.state):
        return plan.do(intent.equal)
    return plan.play(moves.Charge(intent.name, "said_twice"))


@dataclass(frozen=True)
class ClaimTooLow(Intent):
    value: int


@handle.register
def _claim_too_low(intent: ClaimTooLow, plan: Plan) -> Plan:
    if plan.state.rules.low_claim == "retry":
        plan = plan.refuse("too_low")
    else:
        asked = line("ask_low_claim", name=plan.state.turn, value=intent.value)
        plan = plan.ask(Question(asked, Make((moves.LowClaim(),)), _say_again(plan)))
    return plan.change(last_call=TooLow(intent.value))


@dataclass(frozen=True)
class TakeMeier(Intent):
    """Believe a covered Meier, and open the next round with `value`."""

    value: int


@handle.register
def _take_meier(intent: TakeMeier, plan: Plan) -> Plan:
    after = plan.play(moves.GiveUp())
    still_in = not after.state.over and after.state.turn == plan.state.turn
    rolled = _blind_roll(intents.Claim(), after)
    return plan.play(moves.GiveUp(), *rolled, moves.Claim(intent.value)) if still_in else after


@_in_turn.register
def _relative_claim(intent: intents.OneHigher | intents.Same, plan: Plan) -> Plan:
    standing = plan.state.standing
    if standing is None:
        return plan.refuse("no_claim")
    if isinstance(intent, intents.Same):
        return plan.do(intents.Claim(value=standing.value, variant="same"))
    higher = dice.above(standing.value, plan.state.rules)
    return plan.do(intents.Claim(value=higher[0]) if higher else intents.ToBeat())


@_in_turn.register
def _believe(intent: intents.Believe, plan: Plan) -> Plan:
    standing = plan.state.standing
    if standing and dice.is_covered(standing.value, plan.state.rules):
        return plan.play(moves.GiveUp())
    return plan.do(intents.RollForMe("now") if plan.state.referee_rolls else intents.ToBeat())


@_in_turn.register
def _doubt(intent: intents.Doubt, plan: Plan) -> Plan:
    shown = _reveal_of(intent.value, intent.variant)
    if plan.state.phase is Phase.REVEAL:
        return plan.do(shown) if intent.variant else plan.say("need_dice")
    return plan.do(Lift(shown, intent.name)) if intent.variant else plan.play(moves.Doubt(intent.name))


def _reveal_of(value: int | None, variant: str) -> intents.Reveal:
    return intents.Reveal(value=value, variant="" if value else "true" if variant == "true" else "lie")


def _reveal_move(intent: intents.Reveal) -> moves.Move:
    return moves.Reveal(intent.value) if intent.value else moves.Verdict(intent.variant == "true")


@_in_turn.register
def _reveal(intent: intents.Reveal, plan: Plan) -> Plan:
    virtual = plan.state.standing and plan.state.standing.virtual
    return plan if virtual else plan.play(_reveal_move(intent))


@dataclass(frozen=True)
class Lift(Intent):
    """The cup has gone up, and this was under it."""

    shown: intents.Reveal
    doubter: str | None = None


@handle.register
def _lift(intent: Lift, plan: Plan) -> Plan:
    standing = plan.state.standing
    lift = moves.ShowIt() if standing and standing.handed_back_by else moves.Doubt(intent.doubter)
    both = plan.play(lift, _reveal_move(intent.shown))
    # A verdict is not always enough, and a computer's dice are not the table's to read out.
    if both.refused or (standing and standing.virtual):
        return plan.play(lift)
    return replace(both, lines=(*plan.lines, *both.lines[len(plan.lines) + 1 :]))  # no asking for the dice


@_in_turn.register
def _lifted(intent: intents.Lifted, plan: Plan) -> Plan:
    state, value = plan.state, intent.value
    as_claim = intents.Claim(value=value, form=intent.form)
    if value and plan.conversation.history.moves[-1] == moves.Reveal(value):
        # The table often repeats what was under the cup, and that opens no round.
        return plan.ask(Question(line("ask_new_claim", name=state.turn, value=value), as_claim, AS_WE_WERE))
    if value and (state.standing is None or (intent.variant != "only" and value in legal_claims(state))):
        return plan.do(as_claim)
    if state.standing is None:
        return plan  # somebody is still talking about the last round
    asked = Question(line("ask_lifted", name=state.turn), Lift(_reveal_of(value, intent.variant)), AS_WE_WERE)
    return plan.change(last_call=NotTaken()).ask(asked)


@handle.register
def _dropped_die(intent: intents.DroppedDie, plan: Plan) -> Plan:
    assert intent.name
    count = 2 if intent.variant == "both" else intent.number
    return (
        plan.say("only_two_dice") if count > 2 else plan.play(moves.Charge(intent.name, "dropped_die", count))
    )


@handle.register
def _breach(intent: intents.Breach, plan: Plan) -> Plan:
    assert intent.name
    return (
        plan.play(moves.Charge(intent.name, "breach")) if plan.state.table_rule else plan.say("no_table_rule")
    )


class TableRuleAgain(Intent): ...


@handle.register
def _table_rule(intent: intents.TableRule, plan: Plan) -> Plan:
    if intent.variant:  # it may be any talk, and a rule is saved
        asked, rule = line("ask_table_rule", text=intent.text), intents.TableRule(intent.text)
        return plan.ask(ReadBack(asked, rule, Say(line("rule_again")), about=intent))
    plan = plan.play(moves.MakeRule(intent.text))
    # No question is put, but a "no" straight after the read-back should work.
    unasked = Question(announcing.table_rule(plan.state), AS_WE_WERE, TableRuleAgain(), about=intent)
    return plan if plan.refused else plan.change(question=unasked)


@handle.register
def _table_rule_again(intent: TableRuleAgain, plan: Plan) -> Plan:
    return plan.change(history=plan.conversation.history.undo()).say("rule_again")
