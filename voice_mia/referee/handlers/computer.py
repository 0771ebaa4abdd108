"""Asking for computer players, and what goes with them."""

from dataclasses import replace

from voice_mia.game import moves, seating
from voice_mia.game.play import MOST_ROLLS
from voice_mia.game.state import MAX_PLAYERS, Phase
from voice_mia.messages import intents
from voice_mia.messages.lines import line
from voice_mia.referee import announcing, computers
from voice_mia.referee.conversation import Offer, Setup
from voice_mia.referee.handlers import setup
from voice_mia.referee.plan import Plan, handle, handle_in_offer, handle_in_setup
from voice_mia.strategy import player


def free_names(plan: Plan, taken: tuple[str, ...], count: int) -> tuple[str, ...]:
    lowered = set(map(str.lower, taken))
    return tuple(name for name in plan.conversation.computer_names if name.lower() not in lowered)[:count]


@handle.register
def _play_with_us(intent: intents.PlayWithUs, plan: Plan) -> Plan:
    seated = seating.next_round(plan.state).names
    if len(seated) + intent.number > MAX_PLAYERS:
        return plan.refuse("table_full")
    names = free_names(plan, (*seated, *plan.state.expected), intent.number)
    return plan.play_when(plan.until(intent), *(moves.Join(name, computer=True) for name in names))


@handle_in_setup.register
def _play_with_us_in_setup(intent: intents.PlayWithUs, plan: Plan, unfinished: Setup) -> Plan:
    players = tuple(dict.fromkeys((*unfinished.players, *intent.guests)))
    wanted = 0 if intent.variant == "alone" and unfinished.computers else intent.number
    names = free_names(plan, players, wanted)
    if names and len(players) + len(names) <= MAX_PLAYERS:
        plan = plan.say("computers_sit_in", names=names)
    return setup.seat(plan, replace(unfinished, computers=unfinished.computers + names), players + names)


@handle_in_offer.register
def _instead_of_resuming(intent: intents.PlayWithUs | intents.Teach, plan: Plan, offer: Offer) -> Plan:
    return plan.change(mode=offer.afresh).do(intent)


@handle.register
def _strength(intent: intents.Strength, plan: Plan) -> Plan:
    if not seating.next_round(plan.state).computers:
        return plan.say("no_computer")
    return plan.play(moves.SetStrength(intent.variant))


@handle_in_setup.register
def _strength_in_setup(intent: intents.Strength, plan: Plan, unfinished: Setup) -> Plan:
    return setup.prompt(plan.say(f"strength_{intent.variant}"), replace(unfinished, strength=intent.variant))


@handle.register
def _did_it_cheat(intent: intents.DidItCheat, plan: Plan) -> Plan:
    return plan.say("no_cheating")


@handle.register
def _odds(intent: intents.Odds, plan: Plan) -> Plan:
    state = plan.state
    if state.phase is not Phase.CLAIM or not state.standing or state.rules.say_once:
        return plan.tell(announcing.to_beat(state))
    return plan.say("odds", value=state.standing.value, percent=round(100 * player.chance_to_beat(state)))


@handle.register
def _roll_for_me(intent: intents.RollForMe, plan: Plan) -> Plan:
    state = plan.state
    if intent.variant == "not":
        return plan.play(moves.NoDice(on=False))
    if len(state.seats) - len(state.computers) != 1:
        return plan.say("rolls_only_for_one")
    switched = [] if state.no_dice else [moves.NoDice()]
    claim = state.standing
    if (
        state.phase is not Phase.CLAIM
        or state.turn in state.computers
        or (switched and not (claim and intent.variant))
    ):
        return plan.play(*switched) if switched else plan.say_standing()  # an opener's roll follows by itself
    if state.rolled and intent.variant != "again":
        seen = state.rolled < MOST_ROLLS
        return plan.tell(
            computers.your_dice(computers.last_roll(plan.conversation.history))
            if seen
            else line("rolled_blind")
        )
    rolled = computers.own_roll(plan.conversation)
    after = plan.play(*switched, rolled)
    if after.refused:
        return after
    after = after.tell(line("rolled_blind") if state.rolled else computers.your_dice(rolled.dice))
    return after.tell(announcing.to_beat(after.state)) if claim else after


@handle_in_setup.register
def _roll_for_me_in_setup(intent: intents.RollForMe, plan: Plan, unfinished: Setup) -> Plan:
    wanted = intent.variant != "not"
    if wanted and len(unfinished.people) > 1:
        return plan.say("rolls_only_for_one")
    unfinished = replace(unfinished, no_dice=wanted)
    plan = plan.change(mode=unfinished).say("no_dice" if wanted else "own_dice")
    if wanted and not (unfinished.computers or unfinished.practice):
        return plan.do(intents.PlayWithUs(variant="alone"))
    return setup.prompt(plan, unfinished)
