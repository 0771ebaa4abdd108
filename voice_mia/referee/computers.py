"""The computer players' turns, which follow at once on whatever made them due."""

from dataclasses import replace
from itertools import islice
from random import Random

from voice_mia.game import dice, moves
from voice_mia.game.history import History
from voice_mia.game.state import State
from voice_mia.messages.lines import Line, line
from voice_mia.referee.coaching import coach
from voice_mia.referee.conversation import Conversation, Playing
from voice_mia.referee.plan import Plan
from voice_mia.strategy import player
from voice_mia.strategy.player import Knowledge, Skill

REMEMBERED = 1000  # steps, from which people's habits are learned
MOST_AT_ONCE = 200  # steps; computers can hand the cup to and fro


def play_on(plan: Plan) -> Plan:
    last_call = plan.conversation.last_call
    for _ in range(MOST_AT_ONCE):
        if not _a_person_plays(plan.state) or not (made := _due(plan.conversation)):
            break
        plan = coach(_aloud(plan, made), plan.conversation.history)
    if _only_computers_are_left(plan.state) and _due(plan.conversation):
        plan = _to_the_end(plan)
    return plan.change(last_call=last_call)


def knowledge(history: History) -> Knowledge:
    """States and events are public. The dice are only in the moves, which are left out."""
    seen = [(step.earlier.state, step.events) for step in islice(history.steps(), REMEMBERED)]
    return Knowledge(history.state, tuple(reversed(seen)))


def _a_person_plays(state: State) -> bool:
    return not set(state.playing) <= set(state.computers)


def _only_computers_are_left(state: State) -> bool:
    return state.rules.ending != "never" and all(seat.out or seat.computer for seat in state.seats)


def _due(conversation: Conversation, hurried: bool = False) -> tuple[moves.Move, ...]:
    history, state = conversation.history, conversation.state
    claim = state.standing
    if conversation.mode != Playing() or state.over or not state.seats:
        return ()
    if claim and claim.lift:
        return (moves.Reveal(_last_roll(history)),) if claim.virtual else ()
    if state.turn not in state.computers:
        return ()
    # Chance follows from the secret and the point in the game, so an undo or a restart changes nothing.
    paid = sum(seat.paid for seat in state.seats)
    random = Random(f"{conversation.secret} {state.rolls} {paid} {claim and claim.value}")
    known, strength = (
        (Knowledge(state, ()), Skill.EASY) if hurried else (knowledge(history), Skill(state.strength))
    )
    if claim and claim.handed_back_by and claim.virtual:
        return (player.claim(known, _last_roll(history), strength, random),)
    if claim and not claim.handed_back_by and (answer := player.respond(known, strength, random)):
        return (answer,)
    rolled = roll(conversation.secret, state.rolls)
    return moves.Roll(rolled), player.claim(known, rolled, strength, random)


def roll(secret: int, count: int) -> int:
    """The dice of the night's roll with this number."""
    cup = Random(f"{secret} roll {count}")
    return dice.value_of(cup.randint(1, 6), cup.randint(1, 6))


def _last_roll(history: History) -> int:
    return next(move.dice for step in history.steps() for move in step.moves if isinstance(move, moves.Roll))


def _aloud(plan: Plan, made: tuple[moves.Move, ...]) -> Plan:
    move = made[-1]
    if not isinstance(move, moves.Reveal):
        blanks = {"value": move.value} if isinstance(move, moves.Claim) else {}
        plan = plan.tell(Line(f"computer_{_SAYS[type(move)]}", blanks, speaker=plan.state.turn))
    after = replace(plan, refused=False).play(moves.Automatic(), *made)  # a player's request may have been
    assert not after.refused, made
    # The computer has just said the value, so the referee only says who is next.
    told = (
        line("claimed_secretly", **said.blanks) if said.key == "claimed" else said
        for said in after.lines[len(plan.lines) :]
    )
    return replace(after, lines=(*plan.lines, *told))


_SAYS: dict[type[moves.Move], str] = {
    moves.Claim: "claims",
    moves.Doubt: "doubts",
    moves.GiveUp: "gives_up",
    moves.ShowIt: "shows",
}


def _to_the_end(plan: Plan) -> Plan:
    """Nobody wants to listen to computers playing each other."""
    conversation = plan.conversation
    while made := _due(conversation, hurried=True):
        conversation = replace(conversation, history=conversation.history.play(moves.Automatic(), *made))
    plan = replace(plan, conversation=conversation).say("computers_finish").say_standing()
    return plan.wind_up() if plan.state.over else plan
