"""The most that can be won against the computer in the base game for two, by a model of its own."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache
from random import Random
from typing import Any

import numpy as np

from voice_mia.game import dice, moves
from voice_mia.game.house_rules import HouseRules
from voice_mia.game.play import apply
from voice_mia.game.state import State
from voice_mia.strategy import player
from voice_mia.strategy.equilibrium import Play
from voice_mia.strategy.observations import Step
from voice_mia.strategy.player import Knowledge, Skill
from voice_mia.strategy.tree import CHANCES

BASE = HouseRules()
# The base game's positions: the opening, each claim, and giving up.
POSITIONS = (None, *dice.VALUES, None)
SHOWN, GIVEN_UP = len(POSITIONS) - 2, len(POSITIONS) - 1


class BestResponse:
    """To `play`, in one round of the base game for two. It may also pass the cup on unseen.

    Each of `won` and `lost` is the worth of that end if the computer opens next, and if we do.
    """

    def __init__(self, play: Play, won: Sequence[float], lost: Sequence[float]) -> None:
        true = np.tri(len(POSITIONS), len(CHANCES), -2) == 0  # [c, d]
        doubted, doubting = np.where(true, won[0], lost[0]), np.where(true, lost[1], won[1])
        rolled = play.claims * CHANCES
        self.claims = np.full(rolled.shape, -np.inf)  # the worth of each move, by what we face and roll
        self.claims[GIVEN_UP, 1:] = lost[1]
        self.doubts = np.zeros(play.doubts.shape, bool)
        # Sums over the computer's claims, for each position that it faces.
        it_rolls = won[0] * rolled[GIVEN_UP].sum(1) + rolled[SHOWN] @ doubting[SHOWN]
        for c in reversed(range(SHOWN)):
            above = slice(c + 1, GIVEN_UP)
            doubts = play.doubts[above, c, None]
            raises = self.claims[above, c] = doubts * doubted[above] + (1 - doubts) * it_rolls[above, None]
            we_roll = self.claims[:, c].max(0) @ CHANCES
            lift, believe = rolled[c, :c] @ doubting[c], rolled[c, :c].sum(1) * we_roll
            self.doubts[c, :c] = lift > believe
            it_rolls[:c] += np.max([lift, believe, (rolled[c, :c] @ raises.T).max(1)], axis=0)
        self.opening, self.answering = float(we_roll), float(it_rolls[0])


@lru_cache(maxsize=4)
def endless(play: Play) -> BestResponse:
    """Its `answering` is the share of rounds won, as the bonus settles at what opening is worth."""
    bonus = 0.25
    while True:
        best = BestResponse(play, (1, 1 + bonus), (0, bonus))
        if abs(error := best.opening - best.answering - bonus) < 1e-5:
            return best
        bonus += 0.7 * error


def in_games(play: Play, last_life: Play) -> float:
    """The greatest share of rounds that can be won in games of three lives, opened in turn."""

    def surplus(share: float) -> float:
        @cache
        def worth(ours: int, its: int) -> tuple[float, float]:
            if not ours or not its:
                return 0, 0
            won = [later + 1 - share for later in worth(ours, its - 1)]
            lost = [later - share for later in worth(ours - 1, its)]
            best = BestResponse(last_life if its == 1 else play, won, lost)
            return best.answering, best.opening

        return sum(worth(BASE.lives, BASE.lives))

    low, high = 0.0, 1.0
    for _ in range(14):
        share = (low + high) / 2
        low, high = (share, high) if surplus(share) > 0 else (low, share)
    return high


class _Probe(Random):
    """Stands in for chance, and notes the odds that it is asked to draw by."""

    def random(self) -> Any:
        return self

    def __lt__(self, chance: float) -> bool:
        self.chance = chance
        return False

    def choices(self, population: Any, weights: Any = None, **_: Any) -> Any:
        self.odds = dict(zip(population, np.array(weights) / sum(weights), strict=True))
        return population[:1]


def real_play(strength: Skill, seen: Sequence[Step] = (), last_life: bool = False) -> Play:
    """What `respond` and `claim` do in the first seat, asked at each position of the round after `seen`."""
    rules = replace(BASE, lives=1) if last_life else BASE
    table, _ = apply(State(rules), moves.Start(("0", "1"), rules))

    def after(*positions: int) -> Knowledge:
        claims = [moves.Claim(dice.VALUES[c - 1]) for c in positions if c]
        state, steps = apply(table, moves.SetTurn(str(len(claims) % 2)))[0], list(seen)
        for claim in claims:
            earlier, (state, events) = state, apply(state, claim)
            steps.append((earlier, tuple(events)))
        return Knowledge(state, tuple(steps))

    probe, size = _Probe(), len(POSITIONS)
    play = Play(np.zeros((size, size, len(CHANCES))), np.ones((size, size)))
    for s in range(SHOWN):
        for d, roll in enumerate(dice.VALUES):
            player.claim(after(s), roll, strength, probe)
            play.claims[1:, s, d] = [probe.odds.get(value, 0) for value in POSITIONS[1:]]
        for c in range(s + 1, SHOWN):
            assert player.respond(after(s, c), strength, probe) is None
            play.doubts[c, s] = probe.chance
    return play
