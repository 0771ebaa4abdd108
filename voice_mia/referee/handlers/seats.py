"""People come and go."""

from dataclasses import replace

from voice_mia.game import moves
from voice_mia.game.events import Paid
from voice_mia.game.state import MAX_NAME_LENGTH
from voice_mia.messages import intents
from voice_mia.messages.lines import line
from voice_mia.referee.plan import Plan, handle
from voice_mia.referee.questions import Question, Say
from voice_mia.spelling import identity


@handle.register
def _join(intent: intents.Join, plan: Plan) -> Plan:
    state, after = plan.state, intent.name
    if not intent.guests:
        return plan.say("who_joins")
    if any(len(guest) > MAX_NAME_LENGTH for guest in intent.guests):
        return plan.say("name_too_long", most=MAX_NAME_LENGTH)
    if intent.alike:
        asked = line("ask_alike", name=intent.alike[0], other=intent.alike[1])
        return plan.ask(Question(asked, replace(intent, alike=None), Say(line("join_by_nickname"))))
    if after in state.names:
        previous = state.names[state.names.index(after) - 1]
        after = previous if intent.variant == "before" or previous == intent.other else after
    made: list[moves.Move] = []
    away, anew = [seat for seat in state.seats if seat.away], state.over or intent.until == "game"
    for guest in intent.guests:
        if any(seat.name == guest and not seat.out for seat in (*away, *(() if anew else state.departed))):
            made.append(moves.ComeBack(guest))
        else:
            made.append(moves.Join(guest, after))
            after = after and guest
    return plan.play_when(plan.until(intent), *made)


@handle.register
def _leave(intent: intents.Leave, plan: Plan) -> Plan:
    return plan.play_when(plan.until(intent), *map(moves.Leave, intent.names))


@handle.register
def _sit_out(intent: intents.SitOut, plan: Plan) -> Plan:
    return plan.play_when(plan.until(intent), *map(moves.SitOut, intent.names))


@handle.register
def _come_back(intent: intents.ComeBack, plan: Plan) -> Plan:
    away = [seat.name for seat in plan.state.seats if seat.away and seat.name in intent.names]
    if len(intent.names) == 1 and not intent.until and (points := _put_out_by(intent.names[0], plan)):
        asked = line("meant_refund", names=intent.names, number=points)
        return plan.ask(Question(asked, intents.Refund(intent.names, points), intents.WhoseTurn()))
    if (plan.state.over or intent.until == "game") and set(intent.names) <= set(plan.state.may_return):
        return plan.do(intents.Join(intent.names, until=intent.until))
    returning = away or intent.names  # of "everyone", only those who were away
    return plan.play_when(plan.until(intent), *map(moves.ComeBack, returning))


@handle.register
def _swap(intent: intents.Swap, plan: Plan) -> Plan:
    assert intent.name
    return plan.play_when(plan.until(intent), moves.Swap(intent.name, intent.other))


@handle.register
def _rename(intent: intents.Rename, plan: Plan) -> Plan:
    assert intent.name
    if len(intent.guests) != 1 or intent.guests == (intent.name,):
        return plan.say("rename_how", name=intent.name)
    (name,) = intent.guests
    if len(name) > MAX_NAME_LENGTH:
        return plan.say("name_too_long", most=MAX_NAME_LENGTH)
    if intent.alike and identity(name) != identity(intent.alike[1]):
        asked = line("ask_alike", name=intent.alike[0], other=intent.alike[1])
        return plan.ask(Question(asked, replace(intent, alike=None), Say(line("okay"))))
    # A name that the league knows is this player's own, and the old one was taken for it.
    known = identity(name) in map(identity, plan.conversation.saved_league.earlier.standings())
    return plan.play(moves.Rename(intent.name, name, keeps_row=not known))


def _put_out_by(name: str, plan: Plan) -> int | None:
    """The points of the last penalty, for a player who is out."""
    if not any(seat.out for seat in plan.state.seats if seat.name == name):
        return None
    events = (event for _, events in plan.conversation.history.told() for event in events)
    return next((event.points for event in events if isinstance(event, Paid) and name in event.out), None)
