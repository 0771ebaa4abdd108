"""What the referee decides by lot: who starts, and who sits where."""

from dataclasses import replace
from random import Random

from voice_mia.game import moves, postponing, seating
from voice_mia.game.state import MIN_PLAYERS
from voice_mia.messages import intents
from voice_mia.referee.conversation import Setup
from voice_mia.referee.handlers import setup
from voice_mia.referee.plan import Plan, handle, handle_in_setup


def _hat(plan: Plan) -> Random:
    conversation = plan.conversation
    return Random(f"{conversation.secret} lot {sum(conversation.times_said.values())}")


def _shuffled(plan: Plan, names: tuple[str, ...]) -> tuple[str, ...]:
    """Into another circle, where there is one."""
    hat, same = _hat(plan), {names[n:] + names[:n] for n in range(len(names) if len(names) > 2 else 1)}
    while (order := tuple(hat.sample(names, len(names)))) in same:
        pass
    return order


@handle.register
def _shuffle(intent: intents.Shuffle, plan: Plan) -> Plan:
    state, until = seating.next_round(plan.state), plan.until(intent)
    if len(state.seats) < MIN_PLAYERS:
        return plan.refuse("too_few")
    order = _shuffled(plan, state.names)
    if until or state.played or state.over or plan.state.standing:
        return plan.play_when(until, moves.Reseat(order))
    first = next(name for name in order if name in state.playing)
    return plan.play(moves.Reseat(order), moves.SetTurn(first)).say_standing()


@handle.register
def _pick_opener(intent: intents.PickOpener, plan: Plan) -> Plan:
    state = plan.state
    if state.over or intent.until == "game":
        name = _hat(plan).choice(postponing.coming(state, postponing.GAME).names)
        return plan.play_when(postponing.GAME, moves.SetTurn(name))
    picked = moves.SetTurn(_hat(plan).choice(state.playing))
    if state.standing or intent.until == "round":
        return plan.play_when(postponing.ROUND, picked)
    return plan.say("picked", name=picked.name).play(picked)


@handle_in_setup.register
def _in_setup(intent: intents.Shuffle | intents.PickOpener, plan: Plan, unfinished: Setup) -> Plan:
    if len(unfinished.players) < MIN_PLAYERS:
        return setup.prompt(plan.say("names_first"), unfinished)
    if isinstance(intent, intents.Shuffle):
        order = _shuffled(plan, unfinished.players)
        return setup.go_on(plan.say("reseated", names=order), replace(unfinished, players=order))
    name = _hat(plan).choice(unfinished.players)
    return setup.go_on(plan.say("picked", name=name), replace(unfinished, opener=name))
