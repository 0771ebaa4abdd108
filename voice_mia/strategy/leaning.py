"""The equilibrium, tilted towards what pays against the two neighbours at a table of three or more."""

import numpy as np

from voice_mia.strategy.equilibrium import Play, Prospects, open_moves, solve
from voice_mia.strategy.tree import CHANCES, Tree

LOOKAHEAD = 5  # claims; beyond them the equilibrium's worth stands in
OPENNESS = 4e-4  # for each unit of boldness, the weight of a move that the equilibrium never makes


def lean(tree: Tree, before: Play, after: Play, boldness: float) -> Play:
    """Weigh each move by exp(boldness * the points it gains), given the players `before` and `after` us.

    Moves that pay alike keep the equilibrium's mix, which a plain best response would give away.
    """
    sound, worth = solve(tree)
    if not boldness:
        return sound
    floor, allowed = OPENNESS * boldness, open_moves(tree)
    # Column k is now our own worth when we sit k seats after the player who rolls.
    rollers = [sound] * worth.shape[1]
    rollers[1], rollers[-1] = before, after
    claims = np.stack([play.claims for play in rollers])
    doubts = np.roll(np.stack([play.doubts for play in rollers]), 1, axis=0)
    reached = claims @ CHANCES
    for _ in range(LOOKAHEAD):
        prospects = Prospects.of(tree, worth)
        payoffs = np.where(allowed, prospects.of_claims(doubts[0]), -np.inf)
        weights = (sound.claims + floor) * np.exp(boldness * (payoffs - payoffs.max(0)))
        claims[0] = weights / weights.sum(0)
        reached[0] = claims[0] @ CHANCES

        lifting = (claims @ (prospects.of_lifting().transpose(2, 0, 1) * CHANCES)[..., None])[..., 0]
        tilt = np.exp(np.clip(boldness * lifting[1] / (reached[1] + 1e-12), -50, 50))
        odds = tilt * (sound.doubts + floor) / (1 - sound.doubts + floor)
        doubts[1] = np.where(tree.final[:, None], 1, odds / (1 + odds))
        worth = (reached * prospects.believed.T[:, :, None] + doubts * lifting).sum(1).T
    return Play(claims[0], doubts[1])
