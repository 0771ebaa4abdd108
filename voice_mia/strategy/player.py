"""The decisions of the seat on turn."""

from dataclasses import dataclass
from enum import StrEnum
from random import Random

import numpy as np

from voice_mia.game import moves
from voice_mia.game.dice import VALUES, is_covered, is_shown
from voice_mia.game.events import Event, Paid
from voice_mia.game.penalties import Bill, pay
from voice_mia.game.play import apply, legal_claims
from voice_mia.game.state import Phase, Standing, State
from voice_mia.strategy.duel import duel
from voice_mia.strategy.equilibrium import Play, solve
from voice_mia.strategy.habits import habits_under
from voice_mia.strategy.leaning import lean
from voice_mia.strategy.observations import Step, before_this_round, gather
from voice_mia.strategy.styles import beginner
from voice_mia.strategy.tree import CHANCES, OPENING, Tree, as_last_round, tree_of


class Skill(StrEnum):
    EASY = "easy"
    NORMAL = "normal"
    BEST = "best"


BOLDNESS = {Skill.NORMAL: 3, Skill.BEST: 25}  # among three or more
GREED = {Skill.NORMAL: 0.25, Skill.BEST: 1.0}  # in a game for two; more wins more, and gives up more
MEMORY = 900  # steps; older ones weigh little, and the referee must have room for the round on top
RECENT = 50  # steps in which to look for the standing claim
ACQUAINTANCE = 10  # of the neighbours' answers and lifted cups, after which half of the boldness is used


@dataclass(frozen=True)
class Knowledge:
    """What the seat on turn knows: the table now, and the night's recent steps, oldest first."""

    state: State
    seen: tuple[Step, ...]


@dataclass(frozen=True)
class Advice:
    doubt: bool
    give_up: bool
    bluff: int | None  # what to claim on too low a roll; None when opening, or if every claim is shown


def respond(knowledge: Knowledge, strength: Skill, random: Random) -> moves.Move | None:
    """The answer to the standing claim, or None to roll."""
    state = knowledge.state
    if state.standing is None:
        return None
    if random.random() < _doubt_chance(knowledge, state.standing, intended_play(knowledge, strength)):
        return moves.Doubt()
    return None if legal_claims(state) else moves.GiveUp()


def claim(knowledge: Knowledge, dice: int, strength: Skill, random: Random) -> moves.Move:
    state, roll = knowledge.state, VALUES.index(dice)
    tree = tree_of(state)
    faced = _faced(tree, state)
    handed_back = state.standing and state.standing.handed_back_by
    if handed_back and not tree.true[faced, roll]:
        return moves.ShowIt()  # the receiver believed a lie, and pays
    chances = intended_play(knowledge, strength).claims[:, faced, roll]
    options = _options(tree, state)
    fallback = 1e-6 * 0.1 ** np.arange(len(options))  # for when the planned move isn't open
    (value,) = random.choices([tree.values[c] for c in options], list(chances[options] + fallback))
    if value is None:
        return moves.ShowIt() if handed_back else moves.GiveUp()
    return moves.Claim(value)


def chance_to_beat(state: State) -> float:
    """The chance that one fresh roll makes a legal claim true."""
    return sum(round(36 * CHANCES[VALUES.index(value)]) for value in legal_claims(state)) / 36


def advice(knowledge: Knowledge) -> Advice:
    """What the strongest play would most likely do in the seat on turn."""
    state, standing = knowledge.state, knowledge.state.standing
    if standing is None or state.phase is not Phase.CLAIM:
        return Advice(doubt=False, give_up=False, bluff=None)
    tree, play = tree_of(state), intended_play(knowledge, Skill.BEST)
    doubt = not standing.handed_back_by and _doubt_chance(knowledge, standing, play) > 0.5
    claims = legal_claims(state)
    bluffs = play.claims[:, _faced(tree, state)] @ (CHANCES * ~np.isin(VALUES, claims))
    hidden = [c for c in _options(tree, state) if not tree.final[c]]
    bluff = tree.values[max(hidden, key=lambda c: bluffs[c])] if hidden else None
    return Advice(doubt, give_up=not doubt and not claims, bluff=bluff)


def intended_play(knowledge: Knowledge, strength: Skill) -> Play:
    """How the seat on turn means to play, at every position of the round."""
    state = knowledge.state
    tree = tree_of(state)
    if strength is Skill.EASY:
        return beginner(tree)
    if tree.players == 2 and _on_last_life(state):
        # Having to do without giving up is all the weakness that it can afford.
        return solve(as_last_round(tree))[0]
    habits = habits_under(tree)
    receiver, claimant = state.after(state.turn), state.after(state.turn, -1)
    if tree.players == 2:
        # One play for the whole round, because parts of two safe plays need not be safe together.
        observed = gather(before_this_round(knowledge.seen, state)[-MEMORY:])
        return duel(tree, habits.of(receiver, observed), GREED[strength])
    observed = gather(knowledge.seen[-MEMORY:])
    known = len(observed.answered[receiver]) + sum(turn.true is not None for turn in observed.made[claimant])
    before, after = habits.of(claimant, observed), habits.of(receiver, observed)
    return lean(tree, before, after, BOLDNESS[strength] * known / (known + ACQUAINTANCE))


def _faced(tree: Tree, state: State) -> int:
    return tree.position(state.standing.value, state.standing.row) if state.standing else OPENING


def _options(tree: Tree, state: State) -> list[int]:
    """Where the seat can move after rolling, with the lowest bluff first."""
    values: list[int | None] = [*legal_claims(state)]
    if state.standing and not _giving_up_puts_out(state):
        values.append(None)
    legal = tree.legal[:, _faced(tree, state)]
    options = [c for c, value in enumerate(tree.values) if legal[c] and value in values]
    return sorted(options, key=lambda c: bool(tree.final[c]))


def _doubt_chance(knowledge: Knowledge, standing: Standing, play: Play) -> float:
    state = knowledge.state
    cornered = all(is_shown(value, state.rules) for value in legal_claims(state))
    if cornered and is_covered(standing.value, state.rules) and _giving_up_puts_out(state):
        return 1  # higher stakes mean nothing on the last life
    tree, last = tree_of(state), gather(knowledge.seen[-RECENT:]).last
    faced = _faced(tree, state)
    before = [s for s in np.flatnonzero(tree.legal[faced]) if last and tree.values[s] == last.faced]
    # A claim that was passed on, or not seen being made, is taken for the lowest raise.
    return float(play.doubts[faced, before[0] if before else np.flatnonzero(tree.legal[faced, :faced])[-1]])


def _on_last_life(state: State) -> bool:
    _, events = pay(state, [Bill((state.turn,), 1, "gave_up")])
    return _puts_out(events, state.turn)


def _giving_up_puts_out(state: State) -> bool:
    if state.standing and state.standing.handed_back_by:
        return False
    _, events = apply(state, moves.GiveUp())
    return _puts_out(events, state.turn)


def _puts_out(events: list[Event], name: str) -> bool:
    return any(isinstance(event, Paid) and name in event.out for event in events)
