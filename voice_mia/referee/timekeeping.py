"""The time limit: the minutes of play, the warning, and the last round."""

from dataclasses import replace

from voice_mia.game import moves
from voice_mia.messages.lines import Line
from voice_mia.messages.listening import Scope
from voice_mia.referee.conversation import Conversation, Playing
from voice_mia.referee.plan import Plan

WARNING = 5  # minutes before the limit


def _running(conversation: Conversation) -> bool:
    return conversation.mode == Playing() and bool(conversation.state.seats) and not conversation.state.over


def advance(conversation: Conversation, now: float) -> Conversation:
    """Call this before each input, as the time since the last one belongs to what was going on then."""
    clock, game = conversation.clock, conversation.state.game
    passed = max(0.0, now - clock.read_at) if clock.read_at is not None and _running(conversation) else 0.0
    played = {n: seconds for n, seconds in clock.played.items() if n == game - 1}  # an undo may go back there
    played[game] = conversation.seconds_played + passed
    return replace(conversation, clock=replace(clock, read_at=now, played=played))


def minutes_left(conversation: Conversation) -> Line:
    return Line("minutes_left", {"count": max(1, round((conversation.seconds_left or 0) / 60))}, vital=True)


def call_time(plan: Plan) -> Plan:
    """It waits for an open question to be answered, unless that is only "still playing?"."""
    conversation, state = plan.conversation, plan.state
    asking = conversation.question and conversation.question.scope is not Scope.REMINDER
    left, limit = conversation.seconds_left, state.rules.time_limit
    if left is None or not limit or not _running(conversation) or asking or state.last_round:
        return plan
    if not left:
        called = replace(plan, refused=False).tell(Line("time_is_up", vital=True))
        return called.play(moves.Automatic(), moves.LastRound()).change(last_call=conversation.last_call)
    if left > 60 * WARNING or limit <= WARNING or conversation.clock.warned == (state.game, limit):
        return plan
    plan = plan.change(clock=replace(conversation.clock, warned=(state.game, limit)))
    return (
        plan
        if any(said.key == "minutes_left" for said in plan.lines)
        else plan.tell(minutes_left(conversation))
    )
