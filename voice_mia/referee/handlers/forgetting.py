"""Erasing a player, and starting the league afresh."""

from dataclasses import dataclass, replace

from voice_mia.game import moves
from voice_mia.game.erasing import Eraser, without_the_erased
from voice_mia.messages import effects, intents
from voice_mia.messages.intents import Intent
from voice_mia.messages.lines import line
from voice_mia.messages.listening import Scope
from voice_mia.referee.conversation import NotTaken, Offer, Paused, Setup
from voice_mia.referee.handlers import setup
from voice_mia.referee.handlers.evening import OKAY, SayWhereWeAre
from voice_mia.referee.plan import Plan, handle
from voice_mia.referee.questions import InTurn, Make, Question
from voice_mia.spelling import identity


@dataclass(frozen=True)
class Erase(Intent):
    name: str


@dataclass(frozen=True)
class Erased(Intent):
    """From the files. What is left is to forget them here."""

    eraser: Eraser


@handle.register
def _forget(intent: intents.Forget, plan: Plan) -> Plan:
    conversation = plan.conversation
    if intent.variant == "all":
        if not conversation.in_play:
            return plan.say("forget_later")
        return plan.ask(Question(line("ask_reset_league"), Make((moves.Forget(""),)), OKAY))
    wanted = intent.name or intent.guests[0]
    seated = conversation.shown_state.names
    known = {identity(name): name for name in (*conversation.league.standings(), *seated)}
    name = known.get(identity(wanted), wanted)
    asked = line("ask_forget_seated" if conversation.in_play and name in seated else "ask_forget", name=name)
    return plan.ask(
        Question(asked, Erase(name), OKAY if conversation.in_play else InTurn((OKAY, SayWhereWeAre())))
    )


@handle.register
def _erase(intent: Erase, plan: Plan) -> Plan:
    return plan.cause(effects.Erase(intent.name))


@handle.register
def _erased(intent: Erased, plan: Plan) -> Plan:
    eraser, conversation = intent.eraser, plan.conversation
    history, mode = eraser.history(conversation.history), conversation.mode
    plan = plan.change(history=history, accounts=(), last_call=NotTaken(), last_said=())
    if isinstance(mode, Offer):
        saved, afresh = (
            replace(mode.saved, history=eraser.history(mode.saved.history)),
            _without(eraser, mode.afresh),
        )
        if without_the_erased(saved.history):
            return plan.change(mode=replace(mode, saved=saved, afresh=afresh)).do(SayWhereWeAre())
        return setup.prompt(plan, afresh)
    if unfinished := conversation.setup:
        return setup.prompt(plan, _without(eraser, unfinished))
    if (rest := without_the_erased(history)) is None:
        state = conversation.state
        others = Setup(state.rules, state.names, computers=state.computers, strength=state.strength)
        return setup.prompt(plan.say("game_called_off"), _without(eraser, others))
    plan = plan.change(history=rest)
    return plan if rest.state.over or isinstance(mode, Paused) else plan.say_standing()


def _without(eraser: Eraser, unfinished: Setup) -> Setup:
    players, computers = (
        tuple(name for name in names if not eraser.means(name))
        for names in (unfinished.players, unfinished.computers)
    )
    earlier = unfinished.earlier and eraser.history(unfinished.earlier)
    kept = replace(unfinished, players=players, computers=computers, earlier=earlier)
    return kept if players == unfinished.players else replace(kept, step=Scope.NAMES, mending=None)
