"""Ending a game before anybody has won it, and ending the night."""

from dataclasses import dataclass, replace

from voice_mia.game import moves, postponing
from voice_mia.messages import effects, intents
from voice_mia.messages.intents import Intent
from voice_mia.messages.lines import line
from voice_mia.messages.listening import Scope
from voice_mia.referee import recap, timekeeping
from voice_mia.referee.conversation import Ended, Paused, Playing
from voice_mia.referee.handlers.evening import SayWhereWeAre
from voice_mia.referee.plan import Draw, Plan, handle
from voice_mia.referee.questions import Question


@handle.register
def _last_round(intent: intents.LastRound, plan: Plan) -> Plan:
    state = plan.state
    if intent.variant:
        # A limit that has been reached would call it again at once.
        reached = {"time-limit": plan.conversation.seconds_left == 0}
        reached["rounds"] = replace(state, last_round=False).ends_with_this_round
        keys = tuple(key for key in reached if reached[key])
        lifted = [moves.ChangeRules(state.rules.having(dict.fromkeys(keys, "off")), keys)] if keys else []
        return plan.play(*lifted, moves.LastRound(called=False))
    if intent.until == "game":
        return plan.say("cannot_later")
    later = intent.until == "next_round" and state.standing
    return plan.play_when(postponing.ROUND if later else "", moves.LastRound())


class StopNow(Intent): ...


def _stay(plan: Plan) -> Intent:
    return SayWhereWeAre() if isinstance(plan.conversation.mode, Paused) else intents.CarryOn()


@handle.register
def _end_game(intent: intents.EndGame, plan: Plan) -> Plan:
    if plan.state.over:
        return plan.say_standing().do(intents.Quit())
    return plan.ask(Question(line("ask_stop"), StopNow(), _stay(plan), Scope.QUIT))


@handle.register
def _stop_now(intent: StopNow, plan: Plan) -> Plan:
    stopped = plan.change(mode=Playing()).play(moves.Stop())
    if stopped.refused or stopped.state.tied:
        return stopped
    # Whoever has to stop wants no rematch, and has had their one question.
    return replace(stopped, lines=stopped.lines[:-1]).change(question=None).say("stopped")


@handle.register
def _deciding_round(intent: intents.DecidingRound, plan: Plan) -> Plan:
    return plan.play(moves.PlayOff())


@handle.register
def _draw(intent: Draw, plan: Plan) -> Plan:
    drawn = plan.play(moves.Draw())
    return drawn if drawn.refused else drawn.wind_up()


@handle.register
def _time_left(intent: intents.TimeLeft, plan: Plan) -> Plan:
    state, rules = plan.state, plan.state.rules
    if state.over:
        return plan.say_standing()
    if state.ends_with_this_round:
        return plan.say("last_round")
    if rules.time_limit:
        plan = plan.tell(timekeeping.minutes_left(plan.conversation))
    if rules.rounds:
        plan = plan.say("rounds_left", count=rules.rounds - state.played)
    return plan if rules.time_limit or rules.rounds else plan.say("no_limit")


@handle.register
def _recap(intent: intents.Recap, plan: Plan) -> Plan:
    return plan.tell(*(recap.farewell(plan.conversation.history) or [line("nothing_lost")]))


@dataclass(frozen=True)
class SayGoodbye(Intent):
    for_good: bool = False


@handle.register
def _quit(intent: intents.Quit, plan: Plan) -> Plan:
    goodbye = SayGoodbye(for_good=intent.variant == "night")
    if goodbye.for_good and plan.state.over and not plan.conversation.setup:
        return plan.do(goodbye)  # nothing is thrown away
    again = intent if goodbye.for_good else None
    return plan.ask(Question(line("ask_quit"), goodbye, _stay(plan), Scope.QUIT, about=again))


@handle.register
def _say_goodbye(intent: SayGoodbye, plan: Plan) -> Plan:
    state = plan.state
    # Where nobody can go out, a game has no end of its own, and so isn't resumed.
    endless = state.rules.ending == "never" and not (plan.conversation.setup or state.over)
    if intent.for_good and (state.tied or (endless and any(seat.paid for seat in state.seats))):
        history = plan.conversation.history
        history = history if state.tied else history.play(moves.Stop())
        history = history.play(moves.Draw()) if history.state.tied else history
        plan = plan.change(history=history).tell(*recap.result(history))
    plan = plan.change(mode=Ended()) if endless or state.over else plan
    return plan.tell(*recap.farewell(plan.conversation.history)).say("goodbye").cause(effects.Exit())
