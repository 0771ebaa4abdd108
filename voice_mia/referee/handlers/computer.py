"""Asking for computer players, and what goes with them."""

from dataclasses import dataclass, replace

from voice_mia.game import moves, seating
from voice_mia.game.house_rules import HouseRules
from voice_mia.game.state import MAX_PLAYERS, Phase
from voice_mia.messages import intents
from voice_mia.messages.intents import Intent
from voice_mia.messages.lines import line
from voice_mia.messages.listening import Scope
from voice_mia.referee import announcing, computers
from voice_mia.referee.conversation import Offer, Setup
from voice_mia.referee.handlers import setup
from voice_mia.referee.plan import Plan, handle, handle_in_offer, handle_in_setup
from voice_mia.referee.questions import Question
from voice_mia.strategy import player

PRACTICE_RULES = HouseRules(lives=2)  # two or three rounds, which take about three minutes


def _free_names(plan: Plan, taken: tuple[str, ...], count: int) -> tuple[str, ...]:
    lowered = set(map(str.lower, taken))
    return tuple(name for name in plan.conversation.computer_names if name.lower() not in lowered)[:count]


@handle.register
def _play_with_us(intent: intents.PlayWithUs, plan: Plan) -> Plan:
    seated = seating.next_round(plan.state).names
    if len(seated) + intent.number > MAX_PLAYERS:
        return plan.refuse("table_full")
    return plan.play(*(moves.Join(name, computer=True) for name in _free_names(plan, seated, intent.number)))


@handle_in_setup.register
def _play_with_us_in_setup(intent: intents.PlayWithUs, plan: Plan, unfinished: Setup) -> Plan:
    players = tuple(dict.fromkeys((*unfinished.players, *intent.guests)))
    wanted = 0 if intent.variant == "alone" and unfinished.computers else intent.number
    names = _free_names(plan, players, wanted)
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


@dataclass(frozen=True)
class Practise(Intent):
    people: tuple[str, ...]


@handle.register
def _teach(intent: intents.Teach, plan: Plan) -> Plan:
    people = tuple(name for name in plan.state.names if name not in plan.state.computers)
    if not people or (plan.state.practice and not plan.state.over):
        return plan.do(intents.HowToPlay())
    return plan.ask(Question(line("ask_practice"), Practise(people[: MAX_PLAYERS - 1]), intents.HowToPlay()))


@handle.register
def _practise(intent: Practise, plan: Plan) -> Plan:
    coach = _free_names(plan, intent.people, 1)
    return plan.say("practice").start(
        moves.Start(intent.people + coach, PRACTICE_RULES, coach, "easy", practice=True)
    )


@handle_in_setup.register
def _teach_in_setup(intent: intents.Teach, plan: Plan, unfinished: Setup) -> Plan:
    if unfinished.people:
        return handle(Practise(unfinished.people[: MAX_PLAYERS - 1]), plan)
    return (
        plan.change(mode=replace(unfinished, practice=True, step=Scope.NAMES))
        .say("gladly_teach")
        .say("your_name")
    )


@handle.register
def _did_it_cheat(intent: intents.DidItCheat, plan: Plan) -> Plan:
    return plan.say("no_cheating")


@handle.register
def _odds(intent: intents.Odds, plan: Plan) -> Plan:
    state = plan.state
    if state.phase is not Phase.CLAIM or not state.standing or state.rules.say_once:
        return plan.tell(announcing.to_beat(state))
    return plan.say("odds", value=state.standing.value, percent=round(100 * player.chance_to_beat(state)))


def advise(plan: Plan) -> Plan:
    claim = plan.state.standing
    if claim is None:
        return plan.say("advice_open")
    advice = player.advice(computers.knowledge(plan.conversation.history))
    if advice.doubt or advice.give_up:
        return plan.say("advice_doubt" if advice.doubt else "advice_give_up", value=claim.value)
    return plan.say("advice_bluff" if advice.bluff else "advice_roll", value=advice.bluff)
