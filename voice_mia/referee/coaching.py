"""In a practice game, each thing is explained when it first comes up."""

from collections.abc import Iterator

from voice_mia.game import dice
from voice_mia.game.events import Claimed, Lifted, Paid
from voice_mia.game.history import History
from voice_mia.referee.plan import Plan


def coach(plan: Plan, before: History) -> Plan:
    history = plan.conversation.history
    if not plan.state.practice or history is before:
        return plan
    known = set(_topics(before)) if before.start is history.start else set()
    for topic in dict.fromkeys(_topics(history)):
        plan = plan if topic in known else plan.say(f"coach_{topic}")
    return plan


def _topics(history: History) -> Iterator[str]:
    yield "start"
    computers = history.state.computers
    for event in (event for step in reversed(list(history.this_game())) for event in step.events):
        match event:
            case Claimed(name, value, _, shown):
                if value in dice.DOUBLES or value == dice.MEIER:
                    yield "double" if value in dice.DOUBLES else "meier"
                if name in computers and not shown:
                    yield "answer"
            case Lifted(_, claimant) if claimant not in computers:
                yield "read_out"
            case Paid():
                yield "penalty"
