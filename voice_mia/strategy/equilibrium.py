"""Play that nobody can take advantage of, found by regret matching at every position at once.

Whoever believes a claim rolls afresh, so the rest of a round depends on that claim alone. Each position
is thus a small game of one claim and its answer, and is worth what the positions above it make it.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from voice_mia.game.dice import VALUES
from voice_mia.strategy.tree import CHANCES, OPENING, Floats, Tree

ITERATIONS = 300


@dataclass(frozen=True, eq=False)
class Play:
    claims: Floats  # [c, s, d], the chance of moving to c
    doubts: Floats  # [c, s], the chance of lifting a claim c that was made over s; 1 where c is final

    def towards(self, other: "Play", share: float) -> "Play":
        return Play(
            self.claims + share * (other.claims - self.claims),
            self.doubts + share * (other.doubts - self.doubts),
        )


@dataclass(frozen=True, eq=False)
class Prospects:
    """What each seat can expect from here on, later rounds included, once a move to c is answered."""

    lifted: Floats  # [c, d, k]
    believed: Floats  # [c, k]

    @classmethod
    def of(cls, tree: Tree, worth: Floats) -> "Prospects":
        """`worth` [s, k] is what seat k can expect when the first seat rolls against s."""
        opening = (worth[OPENING] - worth[OPENING].mean()) * tree.goes_on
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


class Learner:
    """One player's claims and doubts, as they are being learnt."""

    def __init__(self, tree: Tree, moves: NDArray[np.bool_]) -> None:
        self._claims = _Regrets(moves * np.ones(len(CHANCES)))
        may_lift = np.ones(tree.legal.shape)
        self._doubts = _Regrets(np.stack([may_lift, may_lift * ~tree.final[:, None]]))

    @property
    def play(self) -> Play:
        return Play(self._claims.choice, self._doubts.choice[0])

    def learn_claims(self, payoffs: Floats) -> None:
        self._claims.learn(payoffs)

    def learn_doubts(self, gains: Floats) -> None:
        """`gains` [c, s] are those of lifting, over believing."""
        self._doubts.learn(np.stack([gains, np.zeros_like(gains)]))


def open_moves(tree: Tree) -> NDArray[np.bool_]:
    """[c, s, d], the moves that the computer allows itself."""
    # Giving up is dull, but in a game for two, whoever never does it loses to a best response.
    moves = tree.legal if tree.players == 2 and tree.goes_on else tree.legal & ~tree.needless
    # Dice above the claim would be a gift to whoever passes the cup on unseen.
    rolls = np.array([tree.position(value) for value in VALUES])
    understated = (np.arange(len(tree.values))[:, None] < rolls) & ~tree.final[:, None]
    allowed: NDArray[np.bool_] = moves[:, :, None] & ~understated[:, None]
    return allowed


@lru_cache(maxsize=32)
def solve(tree: Tree) -> tuple[Play, Floats]:
    """The equilibrium, and the worth [s, k] of each position under it."""
    learner = Learner(tree, open_moves(tree))
    play = learner.play
    worth = np.zeros((len(tree.values), tree.players))
    for iteration in range(ITERATIONS):
        prospects = Prospects.of(tree, worth)
        lifting = prospects.of_lifting() * CHANCES[:, None]
        learner.learn_claims(prospects.of_claims(learner.play.doubts))
        learner.learn_doubts((learner.play.claims @ lifting[:, :, 1:2])[:, :, 0])
        # It is the average that converges, and late play counts most.
        play = play.towards(learner.play, 4 / (iteration + 4))
        lifts = play.doubts[:, :, None] * (play.claims @ lifting)
        played = (play.claims @ CHANCES).T @ prospects.believed + lifts.sum(0)
        worth = (worth + played) / 2  # half a step, or openers who take turns would make it swing
    return play, worth
