"""The limit on what one opponent can gain by knowing our play."""

import numpy as np

from voice_mia.strategy.equilibrium import Play, solve
from voice_mia.strategy.tree import CHANCES, OPENING, Floats, Tree

LIMIT = 0.026  # points a round: 51.3% of the base game's rounds, which leaves room for the last life
AIM = 0.025  # a little less, so that the first try mostly fits
TRIES = 4
TOLERANCE = 2e-5
MOST_SWEEPS = 200


def made_safe(tree: Tree, play: Play) -> Play:
    """As much of `play` as keeps to the limit, mixed with the equilibrium."""
    sound, _ = solve(tree)
    for _ in range(TRIES):
        if (risked := exposure(tree, play)) <= LIMIT:
            return play
        play = sound.towards(play, AIM / risked)
    return sound


def lifted(tree: Tree, opening: float) -> Floats:
    """[c, d] for the claimant, if the round ends here and `opening` is the worth of opening the next."""
    return tree.gains[:, :, 0] + np.where(tree.next_seats[:, :, 0] == 0, opening, -opening)


def exposure(tree: Tree, play: Play) -> float:
    """The points a round that a best response gains, in the long run."""
    rolled = play.claims * CHANCES
    reached = rolled.sum(2)
    closed = np.where(tree.legal, 0, -np.inf)
    # What each player can expect when they roll against s.
    theirs = ours = solve(tree)[1][:, 0]
    for _ in range(MOST_SWEEPS):
        ends = lifted(tree, (theirs[OPENING] + ours[OPENING]) / 2)
        doubted = (rolled @ ends[:, :, None])[:, :, 0]
        answered = np.where(tree.final[:, None], doubted, np.minimum(doubted, -reached * theirs[:, None]))
        earlier = np.stack([ours, theirs])
        ours = answered.sum(0)
        believed = closed - (1 - play.doubts) * ours[:, None]
        theirs = (believed[:, :, None] + play.doubts[:, :, None] * ends[:, None]).max(0) @ CHANCES
        if np.abs(earlier - (ours, theirs))[:, ~tree.final].max() < TOLERANCE:
            return float(theirs[OPENING] - ours[OPENING]) / 2
    return np.inf
