"""A person's play, estimated as the blend of styles that best explains what they were seen to do."""

from functools import lru_cache

import numpy as np

from voice_mia.game import dice
from voice_mia.strategy import styles
from voice_mia.strategy.equilibrium import Play, solve
from voice_mia.strategy.observations import Observations, Turn
from voice_mia.strategy.tree import CHANCES, Floats, Tree

PRIOR = 1.0  # turns; as if a stranger had been seen for so many, spread evenly over the styles
FITTING_STEPS = 20

_SIGHTS = {sight: place for place, sight in enumerate((*dice.VALUES, True, False, None))}


class Habits:
    def __init__(self, tree: Tree) -> None:
        self._played = lru_cache(maxsize=4)(self._play)  # the same object, so that its answer can be cached
        sound, _ = solve(tree)
        self._claims = np.stack([sound.claims, *styles.claiming(tree)], axis=-1)  # [c, s, d, style]
        self._doubts = np.stack([sound.doubts, *styles.doubting(tree)], axis=-1)  # [c, s, style]
        self._answers = np.stack([1 - self._doubts, self._doubts], axis=2)
        rolled = self._claims * CHANCES[:, None]
        true = (rolled * tree.true[:, None, :, None]).sum(2, keepdims=True)
        unseen = rolled.sum(2, keepdims=True)
        self._sights = np.concatenate([rolled, true, unseen - true, unseen], axis=2)
        # Turns under earlier rules count only where they would be legal now.
        first = {None: 0} | {value: c for (value, row), c in tree.claims.items() if row == 1}
        places = {(faced, value): (c, s) for faced, s in first.items() for value, c in first.items()}
        places |= {(faced, None): (tree.give_up[s], s) for faced, s in first.items() if s in tree.give_up}
        self._places = {turn: place for turn, place in places.items() if tree.legal[place]}

    def of(self, name: str, observed: Observations) -> Play:
        made, answered = observed.made[name], observed.answered[name]
        sights = [_SIGHTS[turn.dice or turn.true] for turn in made]
        answers = [int(bool(turn.doubted)) for turn in answered]
        claiming = self._blend(self._sights, made, sights)
        doubting = self._blend(self._answers, answered, answers)
        return self._played(tuple(claiming), tuple(doubting))

    def _play(self, claiming: tuple[float, ...], doubting: tuple[float, ...]) -> Play:
        return Play(self._claims @ np.array(claiming), self._doubts @ np.array(doubting))

    def _blend(self, chances: Floats, turns: list[Turn], outcomes: list[int]) -> Floats:
        """Each style's share, by expectation-maximisation. `chances` is [c, s, outcome, style]."""
        counts: dict[tuple[int, int, int], float] = {}
        for turn, outcome in zip(turns, outcomes, strict=True):
            if place := self._places.get((turn.faced, turn.value)):
                cell = (*place, outcome)
                counts[cell] = counts.get(cell, 0) + turn.weight
        fits = chances[tuple(np.array(list(counts), int).reshape(-1, 3).T)] + 1e-9
        weights = np.array(list(counts.values()))
        prior = np.full(chances.shape[-1], PRIOR / chances.shape[-1])
        shares: Floats = prior
        for _ in range(FITTING_STEPS):
            shares = prior + shares * ((weights / (fits @ shares)) @ fits)
        return shares / float(shares.sum())


habits_under = lru_cache(maxsize=8)(Habits)
