"""In a practice game, each thing is explained when it comes up, and only one in a reply."""

from collections.abc import Iterator

from voice_mia.game import dice
from voice_mia.game.events import Claimed, Paid
from voice_mia.game.history import History
from voice_mia.game.state import Phase
from voice_mia.referee.plan import Plan


def coach(plan: Plan, before: History) -> Plan:
    history, state = plan.conversation.history, plan.state
    if history is before or state.over or plan.conversation.question:
        return plan
    taught = plan.conversation.taught if before.start is history.start else frozenset()
    facing = state.phase is Phase.CLAIM and state.standing and not state.rolled
    paid = any(isinstance(event, Paid) for step in history.fork(before)[1] for event in step.events)
    if state.practice and facing and paid and "answer" not in taught:
        return plan.say("doubt_or_roll" if state.referee_rolls else "coach_answer_briefly")
    due = (topic for topic in _topics(history, paid) if topic not in taught) if state.practice else iter(())
    if topic := next(due, None):
        without_dice = state.referee_rolls and topic in ("start", "answer")
        return plan.change(taught=taught | {topic}).say(f"coach_{topic}" + "_without_dice" * without_dice)
    return plan.say("doubt_or_roll") if facing and state.referee_rolls else plan


def _topics(history: History, paid: bool) -> Iterator[str]:
    """The most urgent first. A penalty leaves room for few more words."""
    state, claim = history.state, history.state.standing
    events = [event for step in history.this_game() for event in step.events]
    claims = [event.value for event in events if isinstance(event, Claimed)]
    if not claims:
        yield "start"
    if paid:
        yield from ["penalty"] if not (claim or state.referee_rolls) else []
        return
    if claim and claim.lift:
        yield from ["double"] if claim.value in dice.DOUBLES else []  # the verdict would puzzle without it
        yield "read_out"
    elif claim and not state.rolled:
        yield "answer"
    if dice.MEIER in claims:
        yield "meier"
    if not set(dice.DOUBLES).isdisjoint(claims):
        yield "double"
    if claim and not claim.lift:
        yield from ["unseen"] if state.rules.pass_unseen != "off" and not state.rolled else []
        yield "ask"
