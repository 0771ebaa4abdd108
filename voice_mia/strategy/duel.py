"""Play against one opponent: it takes advantage of their habits and seldom gives up, as far as is safe.

We learn by regret matching against two opponents at once, without knowing which we face. One has the habits
that we have seen, and the other, the foe, learns to beat us. So risks are taken where they are cheapest.
"""

from functools import lru_cache

import numpy as np

from voice_mia.strategy.equilibrium import Learner, Play, open_moves, solve
from voice_mia.strategy.safety import AIM, lifted, made_safe
from voice_mia.strategy.tree import CHANCES, OPENING, Floats, Tree

STEPS = 100  # more would take longer and gain little
FIRST_DARING, MOST_DARING = 0.4, 3.0  # what the habits weigh, where the foe weighs 1
STEERING = 0.1  # the most by which one step changes that, as a share
RARELY = 1e-4  # the weight of a position that neither opponent leads us to


@lru_cache(maxsize=8)
def duel(tree: Tree, habits: Play, greed: float) -> Play:
    """`greed` is how many more times we would give up to win one more point from the habits."""
    we, foe = Learner(tree, open_moves(tree)), Learner(tree, tree.legal[:, :, None])
    against_foe, against_habits = _Outlook(tree, points=1, pride=0), _Outlook(tree, points=greed, pride=1)
    average, daring = we.play, FIRST_DARING
    for step in range(STEPS):
        safe, paying = against_foe.step(we.play, foe.play), against_habits.step(we.play, habits)
        # Steering drops the dearest risks first, where mixing afterwards would thin out all alike.
        room = max(-1, min(1 - against_foe.loss / AIM, 1))
        daring = min(daring * (1 + STEERING) ** room, MOST_DARING)
        we.learn_claims(safe[0] + daring * paying[0])
        we.learn_doubts(safe[1] + daring * paying[1])
        claiming, doubting = against_foe.for_them(we.play)
        foe.learn_claims(claiming)
        foe.learn_doubts(doubting)
        average = average.towards(we.play, 3 / (step + 3))  # it is the average that converges
    return made_safe(tree, average)


class _Outlook:
    """How rounds go against one opponent, brought up to date by one claim at each step."""

    def __init__(self, tree: Tree, points: float, pride: float) -> None:
        self._tree, self._points, self._shame = tree, points, pride * tree.gives_up[:, None]
        # [s] each: what we and they can expect when rolling against s, and how often that happens.
        self._ours = self._theirs = points * solve(tree)[1][:, 0]
        self._we_face = self._they_face = np.zeros(len(tree.values))

    @property
    def loss(self) -> float:
        """Our points a round, in the long run."""
        return float(self._theirs[OPENING] - self._ours[OPENING]) / 2

    def step(self, we: Play, they: Play) -> tuple[Floats, Floats]:
        """What our claims [c, s, d] gain, and our doubts [c, s], by how often we get to choose."""
        opening = (self._ours[OPENING] + self._theirs[OPENING]) / 2
        ends = self._points * lifted(self._tree, opening / self._points)
        # [c, d] each: what being doubted gains the claimant.
        ours, theirs = ends + self._theirs[:, None], ends + self._ours[:, None]
        we_claim, they_claim = we.claims @ CHANCES, they.claims @ CHANCES
        believed = -self._theirs[:, None] - self._shame
        doubting = -_over_dice(they.claims, theirs)

        we_face = (they_claim * (1 - we.doubts)) @ self._they_face
        self._they_face = (we_claim * (1 - they.doubts)) @ self._we_face
        self._we_face = we_face
        self._we_face[OPENING] = self._they_face[OPENING] = 0.5
        we_get = (we_claim * believed + they.doubts * _over_dice(we.claims, ours)).sum(0)
        they_get = -(they_claim * self._ours[:, None] + we.doubts * doubting).sum(0)
        self._ours, self._theirs = (self._ours + we_get) / 2, (self._theirs + they_get) / 2

        often = self._we_face + RARELY
        claiming = (they.doubts * often)[:, :, None] * ours[:, None] + (believed * often)[:, :, None]
        return claiming, doubting * (self._they_face + RARELY)

    def for_them(self, we: Play) -> tuple[Floats, Floats]:
        """The same for the opponent, who minds only the points."""
        ends = lifted(self._tree, (self._ours[OPENING] + self._theirs[OPENING]) / 2)
        claiming = we.doubts[:, :, None] * (ends + self._ours[:, None])[:, None] - self._ours[:, None, None]
        return claiming, -_over_dice(we.claims, ends + self._theirs[:, None])


def _over_dice(claims: Floats, payoffs: Floats) -> Floats:
    """[c, s], from [c, s, d] and [c, d]."""
    return (claims @ (payoffs * CHANCES)[:, :, None])[:, :, 0]
