"""What the computer can expect against a simple player. It is exact, as luck would hide a few points."""

from itertools import islice
from typing import NamedTuple

import numpy as np

from benchmarks.best_response import BASE
from benchmarks.opponents import Computer, Night, Simple
from voice_mia.game.house_rules import HouseRules
from voice_mia.strategy.equilibrium import Play
from voice_mia.strategy.player import Skill
from voice_mia.strategy.tree import CHANCES, OPENING, Floats, Tree, tree_of


class Expected(NamedTuple):
    """For the computer, in an average round."""

    lost: float
    points: float  # what the other pays, less what it pays
    gave_up: float
    faced: float  # claims that it has to answer


def expected(strength: Skill, simple: Simple, rounds: int, seed: int, rules: HouseRules = BASE) -> Expected:
    """The mean over its plays in a night's first rounds, from knowing nothing on."""
    computer = Computer(strength)
    night = Night([computer, simple], seed, rules)
    state = night.after(0).state
    tree, theirs = tree_of(state), simple.play(state)
    plays = map(computer.plan, islice(night.rounds(), rounds))
    return Expected(*np.mean([_in_the_long_run(tree, ours, theirs) for ours in plays], axis=0))


def _in_the_long_run(tree: Tree, ours: Play, theirs: Play) -> Floats:
    (opened, stays), (answered, returns) = (_round(tree, (ours, theirs), opener) for opener in (0, 1))
    we_open = returns / (1 - stays + returns)
    return we_open * opened + (1 - we_open) * answered


def _round(tree: Tree, plays: tuple[Play, Play], opener: int) -> tuple[Floats, float]:
    """The figures of `Expected`, and the chance that we open the next round."""
    figures, we_open = np.zeros(len(Expected._fields)), 0.0
    seat, reached = opener, np.eye(len(tree.values))[OPENING]
    while reached.sum() > 1e-9:
        moved = plays[seat].claims * reached[:, None] * CHANCES
        doubts = np.where(tree.final[:, None], 1, plays[1 - seat].doubts)[:, :, None]
        ended, gains = (moved * doubts).sum(1), tree.gains[:, :, seat]
        gave_up = 0 if seat else moved[tree.gives_up].sum()
        faced = moved[~tree.final].sum() if seat else 0
        figures += (ended[gains < 0].sum(), (ended * gains).sum(), gave_up, faced)
        we_open += ended[tree.next_seats[:, :, seat] == 0].sum()
        seat, reached = 1 - seat, (moved * (1 - doubts)).sum((1, 2))
    return figures, we_open
