"""Play that nobody can take advantage of, found by regret matching at every position at once.

Whoever believes a claim rolls afresh, so the rest of a round depends on that claim alone. Each position
is thus a small game of one claim and its answer, and is worth what the positions above it make it.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from voice_mia.strategy.tree import CHANCES, OPENING, Floats, Tree

ITERATIONS = 300


@dataclass(frozen=True, eq=False)
class Play:
    claims: Floats  # [c, s, d], the chance of moving to c
    doubts: Floats  # [c, s], the chance of lifting a claim c that was made over s; 1 where c is final


@dataclass(frozen=True, eq=False)
class Prospects:
    """What each seat can expect from here on, later rounds included, once a move to c is answered."""

    lifted: Floats  # [c, d, k]
    believed: Floats  # [c, k]

    @classmethod
    def of(cls, tree: Tree, worth: Floats) -> "Prospects":
        """`worth` [s, k] is what seat k can expect when the first seat rolls against s."""
        opening = worth[OPENING] - worth[OPENING].mean()
        return cls(tree.gains + opening[tree.next_seats], np.roll(worth, 1, axis=1))

    def of_claims(self, doubts: Floats) -> Floats:
        """[c, s, d] for the claimant."""
        believed = self.believed[:, None, :1]
        return believed + doubts[:, :, None] * (self.lifted[:, None, :, 0] - believed)

    def of_lifting(self) -> Floats:
        """[c, d, k], over believing."""
        return self.lifted - self.believed[:, None]


class _Regrets:
    """Predictive regret matching plus, over the first axis."""

    def __init__(self, allowed: Floats) -> None:
        self._allowed = allowed
        self._regrets = np.zeros_like(allowed)
        self.choice: Floats = allowed / allowed.sum(0)

    def learn(self, payoffs: Floats) -> None:
        latest = (payoffs - (payoffs * self.choice).sum(0)) * self._allowed
        self._regrets = np.maximum(self._regrets + latest, 0)
        weights = np.maximum(self._regrets + latest, 1e-12 * self._allowed)
        self.choice = weights / weights.sum(0)


@lru_cache(maxsize=32)
def solve(tree: Tree) -> tuple[Play, Floats]:
    """The equilibrium, and the worth [s, k] of each position under it."""
    claimant = _Regrets(tree.legal[:, :, None] * np.ones(len(CHANCES)))
    may_lift = np.ones(tree.legal.shape)
    receiver = _Regrets(np.stack([may_lift, may_lift * ~tree.final[:, None]]))
    claims, doubts = claimant.choice, receiver.choice[0]
    worth = np.zeros((len(tree.values), tree.gains.shape[2]))
    for iteration in range(ITERATIONS):
        prospects = Prospects.of(tree, worth)
        lifting = prospects.of_lifting() * CHANCES[:, None]
        claimant.learn(prospects.of_claims(receiver.choice[0]))
        gain = (claimant.choice @ lifting[:, :, 1:2])[:, :, 0]
        receiver.learn(np.stack([gain, np.zeros_like(gain)]))
        share = 4 / (iteration + 4)  # it is the average that converges, and late play counts most
        claims = claims + share * (claimant.choice - claims)
        doubts = doubts + share * (receiver.choice[0] - doubts)
        played = (claims @ CHANCES).T @ prospects.believed + (doubts[:, :, None] * (claims @ lifting)).sum(0)
        worth = (worth + played) / 2  # half a step, or openers who take turns would make it swing
    return Play(claims, doubts), worth
