"""The practice game, and advice for a learner."""

from dataclasses import dataclass, replace

from voice_mia.game import dice, moves
from voice_mia.game.house_rules import HouseRules
from voice_mia.game.play import MOST_ROLLS, legal_claims
from voice_mia.game.state import MAX_PLAYERS, Phase
from voice_mia.messages import intents
from voice_mia.messages.intents import Intent
from voice_mia.messages.lines import line
from voice_mia.messages.listening import Scope
from voice_mia.referee import computers
from voice_mia.referee.conversation import Setup
from voice_mia.referee.handlers.computer import free_names
from voice_mia.referee.plan import Plan, handle, handle_in_setup
from voice_mia.referee.questions import Question
from voice_mia.strategy import player

PRACTICE_RULES = HouseRules(lives=2)  # two or three rounds, which take about three minutes
GOOD, POOR = 10, 20  # of the 36 rolls, so few or so many beat it


@dataclass(frozen=True)
class Practise(Intent):
    people: tuple[str, ...]
    no_dice: bool


@handle.register
def _teach(intent: intents.Teach, plan: Plan) -> Plan:
    people = tuple(name for name in plan.state.names if name not in plan.state.computers)
    if not people or (plan.state.practice and not plan.state.over):
        return plan.do(intents.HowToPlay())
    return plan.ask(
        Question(
            line("ask_practice"), Practise(people[: MAX_PLAYERS - 1], plan.state.no_dice), intents.HowToPlay()
        )
    )


@handle.register
def _practise(intent: Practise, plan: Plan) -> Plan:
    coach = free_names(plan, intent.people, 1)
    start = moves.Start(intent.people + coach, PRACTICE_RULES, coach, "easy", practice=True)
    return plan.say("practice", names=coach).start(
        replace(start, terms=plan.state.terms, no_dice=intent.no_dice)
    )


@handle_in_setup.register
def _teach_in_setup(intent: intents.Teach, plan: Plan, unfinished: Setup) -> Plan:
    if unfinished.people:
        return handle(Practise(unfinished.people[: MAX_PLAYERS - 1], unfinished.no_dice), plan)
    return (
        plan.change(mode=replace(unfinished, practice=True, step=Scope.NAMES))
        .say("gladly_teach")
        .say("your_name")
    )


def advise(plan: Plan) -> Plan:
    """What to do, where the learner hasn't told their dice."""
    claim = plan.state.standing
    if roll := _known_roll(plan):
        return plan.do(intents.Advise(roll))
    if claim is None:
        return plan.say("advice_open")
    advice = player.advice(computers.knowledge(plan.conversation.history))
    if advice.give_up:
        return plan.say("advice_give_up")
    if advice.doubt and not plan.state.rolled:
        return plan.say("advice_doubt", value=claim.value, count=_beaten_by(claim.value, plan))
    return plan.say("advice_bluff" if advice.bluff else "advice_roll", value=advice.bluff)


def _known_roll(plan: Plan) -> int | None:
    conversation, state = plan.conversation, plan.state
    if state.referee_rolls and state.rolled:
        return computers.last_roll(conversation.history) if state.rolled < MOST_ROLLS else None
    when, roll = conversation.told_roll or (None, None)
    return roll if when is conversation.history else None


def _beaten_by(value: int, plan: Plan) -> int:
    """So many of the 36 rolls."""
    return sum(1 if each in dice.DOUBLES else 2 for each in dice.above(value, plan.state.rules))


@handle.register
def _advise(intent: intents.Advise, plan: Plan) -> Plan:
    state, roll, claim = plan.state, intent.value, plan.state.standing
    if state.phase is not Phase.CLAIM:
        return plan.say("advice_read_out") if state.phase is Phase.REVEAL else plan.say_standing()
    plan = plan.change(told_roll=(plan.conversation.history, roll))
    if roll in legal_claims(state):
        shown = dice.is_shown(roll, state.rules)
        return plan.say("advice_show" if shown else "advice_truth" if claim else "advice_opening", value=roll)
    hidden = [each for each in legal_claims(state) if not dice.is_shown(each, state.rules)]
    if not hidden:
        return plan.say("advice_cornered", value=roll)
    return plan.say("advice_lie", value=roll, bluff=hidden[0])


@handle.register
def _is_it_good(intent: intents.IsItGood, plan: Plan) -> Plan:
    state, roll = plan.state, _known_roll(plan)
    claim = None if state.rules.say_once else state.standing
    if not (value := roll or (claim and claim.value)):
        return plan.say("which_roll")
    count = _beaten_by(value, plan)
    grade = "best" if not count else "good" if count <= GOOD else "poor" if count >= POOR else "middling"
    plan = plan.say(f"roll_{grade}", value=value, count=count)
    if roll and state.standing and state.phase is Phase.CLAIM:
        return plan.say("roll_will_do" if roll in legal_claims(state) else "roll_will_not_do")
    return plan


@handle.register
def _why_lie(intent: intents.WhyLie, plan: Plan) -> Plan:
    return plan.say("why_lie")
