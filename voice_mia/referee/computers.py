"""The computer players' turns, which follow at once on whatever made them due."""

from dataclasses import replace
from itertools import islice
from random import Random

from voice_mia.game import dice, moves
from voice_mia.game.history import History
from voice_mia.game.state import Phase, State
from voice_mia.messages.lines import Line, line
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
        plan = _aloud(plan, made)
    if _only_computers_are_left(plan.state) and _due(plan.conversation):
        plan = _to_the_end(plan)
    if _opens_without_dice(plan.conversation):
        rolled = own_roll(plan.conversation)
        plan = replace(plan, refused=False).play(moves.Automatic(), rolled).tell(your_dice(rolled.dice))
    return plan.change(last_call=last_call)


def _opens_without_dice(conversation: Conversation) -> bool:
    state = conversation.state
    opens = state.phase is Phase.CLAIM and not (
        state.standing or state.rolled or state.turn in state.computers
    )
    return state.referee_rolls and opens and conversation.mode == Playing() and not conversation.question


def own_roll(conversation: Conversation) -> moves.Roll:
    """A person's. It has a cup of its own, or an undo would hand the dice that they saw to a computer."""
    return moves.Roll(roll(conversation.secret, conversation.state.rolls, "own roll"))


def your_dice(value: int) -> Line:
    return Line("your_dice", {"value": value, "high": value // 10, "low": value % 10}, vital=True)


def knowledge(history: History) -> Knowledge:
    """States and events are public. The dice are only in the moves, which are left out."""
    seen = [(step.earlier.state, step.events) for step in islice(history.steps(), REMEMBERED)]
    return Knowledge(history.state, tuple(reversed(seen)))


def _a_person_plays(state: State) -> bool:
    return not set(state.playing) <= set(state.computers)


def _only_computers_are_left(state: State) -> bool:
    ends = state.rules.ending != "never" or bool(state.deciders)
    return ends and all(seat.computer for seat in state.contenders)


def _due(conversation: Conversation, hurried: bool = False) -> tuple[moves.Move, ...]:
    history, state = conversation.history, conversation.state
    claim = state.standing
    if conversation.mode != Playing() or state.over or not state.seats:
        return ()
    if claim and claim.lift:
        return (moves.Reveal(last_roll(history)),) if claim.virtual else ()
    if state.turn not in state.computers:
        return ()
    # Chance follows from the secret and the point in the game, so an undo or a restart changes nothing.
    paid = sum(seat.paid for seat in state.seats)
    random = Random(f"{conversation.secret} {state.rolls} {paid} {claim and claim.value}")
    known, strength = (
        (Knowledge(state, ()), Skill.EASY) if hurried else (knowledge(history), Skill(state.strength))
    )
    if claim and claim.handed_back_by and claim.virtual:
        return (player.claim(known, last_roll(history), strength, random),)
    if claim and not claim.handed_back_by and (answer := player.respond(known, strength, random)):
        return (answer,)
    rolled = roll(conversation.secret, state.rolls)
    return moves.Roll(rolled), player.claim(known, rolled, strength, random)


def roll(secret: int, count: int, kind: str = "roll") -> int:
    """The dice of the night's roll with this number."""
    cup = Random(f"{secret} {kind} {count}")
    return dice.value_of(cup.randint(1, 6), cup.randint(1, 6))


def last_roll(history: History) -> int:
    return next(move.dice for step in history.steps() for move in step.moves if isinstance(move, moves.Roll))


def _aloud(plan: Plan, made: tuple[moves.Move, ...]) -> Plan:
    move, name, practice = made[-1], plan.state.turn, plan.state.practice
    if not isinstance(move, moves.Reveal):
        blanks = {"value": move.value} if isinstance(move, moves.Claim) else {}
        plan = _introduced(plan, name) if practice else plan
        plan = plan.tell(
            Line(f"computer_{_SAYS[type(move)]}", blanks, speaker=name, nth=0 if practice else None)
        )
    after = replace(plan, refused=False).play(moves.Automatic(), *made)  # a player's request may have been
    assert not after.refused, made
    # The computer has just said the value, so the referee only says who is next.
    passes = "passes_to" if practice else "claimed_secretly"
    told = (
        line(passes, other=name, **said.blanks) if said.key == "claimed" else said
        for said in after.lines[len(plan.lines) :]
        if not (practice and said.key == "doubted_virtual")
    )
    return replace(after, lines=(*plan.lines, *told))


def _introduced(plan: Plan, name: str) -> Plan:
    """A learner doesn't know the two voices apart yet. That the computer is next then goes without saying."""
    lines = list(plan.lines)
    if lines and lines[-1].blanks.get("name") == name and lines[-1].key in ("claimed", "starts"):
        last = lines.pop()
        lines += [line("revealed", value=last.blanks["value"])] if last.key == "claimed" else []
    return replace(plan, lines=(*lines, line("computer_says", name=name)))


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
