"""How likely a voiceprint is in each player's voice, given the earlier ones and whose calls they were.

A name is only evidence of a voice. So each earlier print gathers those that sound like it, whatever their
names, and a player is the mixture of the voices that have made their calls. Where one person calls for all,
or two sound alike, the mixtures come out the same, and the voice tells nothing between them.
"""

import json
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import numpy.typing as npt

from voice_mia.messages.inputs import GUEST, Voiceprint

Floats = npt.NDArray[np.float64]
Mask = npt.NDArray[np.bool_]

CALIBRATION = Path(__file__).with_name("calibration.json")
# That two prints are of one voice, before they are compared. Higher notices sooner that players sound alike,
# and tells similar ones apart less well.
SAME_NAME, OTHER_NAME, NO_NAME = 0.92, 0.07, 0.05
GATHERINGS = 4
FADING = 0.8  # of a call with each later one by that player; lower recovers sooner from wrong names
# That a player's voice is not that of their calls so far, counted in calls: it is a new one, or another's.
UNHEARD, MISTAKEN = 0.05, 0.05
FIRST_LAPS = 2.0  # after so many it is half as sure as in the end; an early mistake would feed itself
NEW_GUEST = 4.0  # counted in remarks by the guests so far
STEADIEST = 0.7  # as in telephone band; lower takes the same words in one voice for a voice of their own
USUAL_ROOM, USUAL_TABLE = 2, 6  # calls that it takes to outweigh the fitted blur, and OTHER_NAME
USUAL_DRIFT = 1.0  # squared; a direction in which the calls have drifted so far counts half


class Calibration(NamedTuple):
    same_voice: Sequence[float]  # the weights of `clues`
    sureness: float = 1.0


@cache
def calibration() -> Calibration:
    return Calibration(**json.loads(CALIBRATION.read_text(encoding="utf-8")))


def clues(distance: Floats, blur: Floats) -> list[Floats]:
    """Of a squared distance between two voices, and what their blur alone would make it."""
    excess, vagueness = np.log(distance / blur + 0.25), np.log(blur)
    return [np.ones_like(excess), excess, vagueness, excess * vagueness]


class Company:
    """The earlier prints, gathered into voices. This takes far longer than comparing a new one with them."""

    def __init__(
        self, earlier: Sequence[tuple[Voiceprint, str | None]], players: Sequence[str], fitted: Calibration
    ) -> None:
        """`earlier` is in order, and talk has no name."""
        points = np.array([each.point for each, _ in earlier], float)
        blurs = np.array([each.blur for each, _ in earlier])
        called = np.array([[name == player for _, name in earlier] for player in players], float)
        self.players, self._same_voice = players, fitted.same_voice
        self._spread, self._steadiness = _spread(points, blurs, called), _steadiness(points, blurs, called)
        self._sureness = fitted.sureness * called.sum() / (called.sum() + FIRST_LAPS * len(players))
        named, (alike, self._sharing) = called.any(axis=0), _gathered(points, blurs, called, self._log_odds)
        self._blurs = 1 / (alike @ (1 / blurs))
        self._centres = (alike / blurs) @ points * self._blurs[:, None]
        self._strangers = ~named * np.prod(1 - alike * named, axis=1)
        self._calls = called * FADING ** (called[:, ::-1].cumsum(axis=1)[:, ::-1] - 1)

    def whose(self, new: Voiceprint) -> dict[str, float]:
        """The share of each player and of the guests."""
        apart, calls = self._centres - new.point, self._calls
        distances = (apart @ self._steadiness * apart).sum(1)
        distances *= np.square(apart).sum() / max(distances.sum(), 1e-9)  # or a guest would seem nearer too
        odds = np.exp(self._sureness * self._log_odds(distances, new.blur + self._blurs))
        guest = (self._strangers @ odds + NEW_GUEST) / (self._strangers.sum() + NEW_GUEST)
        anybody = calls.sum(axis=0) @ odds / max(1.0, calls.sum())
        known = (calls @ odds + UNHEARD * guest + MISTAKEN * anybody) / (
            calls.sum(axis=1) + UNHEARD + MISTAKEN
        )
        unknown = (1 - self._sharing) * guest + self._sharing * anybody
        shares = np.append(np.where(calls.any(axis=1), known, unknown), guest)
        return dict(zip((*self.players, GUEST), map(float, shares / shares.sum()), strict=True))

    def _log_odds(self, distance: Floats, blur: Floats, rivals: Mask | bool = False) -> Floats:
        """Steady calls set two players further apart. They make no guest of one who talks, as talk varies."""
        scale = np.where(rivals, self._spread, max(1.0, self._spread))
        return np.asarray(np.tensordot(self._same_voice, clues(distance / scale, blur), 1))


def _gathered(
    points: Floats, blurs: Floats, called: Floats, log_odds: Callable[[Floats, Floats, Mask], Floats]
) -> tuple[Floats, float]:
    """How likely each two prints are of one voice, and any two players. Each must fit the other's group."""
    same, named = called.T @ called > 0, called.any(axis=0)
    other, sharing, alike = np.outer(named, named) & ~same, OTHER_NAME, np.eye(len(points))
    for _ in range(GATHERINGS):
        before = np.select([same, other], [SAME_NAME, sharing], NO_NAME)
        fits = log_odds(*_from_the_others(points, blurs, alike), other)
        odds = before * np.exp(np.minimum(fits, fits.T))
        alike = odds / (odds + 1 - before)
        np.fill_diagonal(alike, 1)
        if other.any():  # the more players have shared a voice, the likelier it is that the rest do
            sharing = np.average([alike[other].mean(), OTHER_NAME], weights=[named.sum(), USUAL_TABLE])
    return alike, sharing


def _from_the_others(points: Floats, blurs: Floats, members: Floats) -> tuple[Floats, Floats]:
    """For each group and print: its squared distance from the group's centre without it, and their blur."""
    weights = members / blurs
    total = weights.sum(axis=1, keepdims=True)
    centres, rest = weights @ points / total, np.maximum(total - weights, 1e-6)
    distances = np.square(centres).sum(1)[:, None] + np.square(points).sum(1) - 2 * centres @ points.T
    return distances.clip(0) * (total / rest) ** 2, blurs + np.minimum(1 / rest, blurs.max())


def _steadiness(points: Floats, blurs: Floats, called: Floats) -> Floats:
    """A metric that discounts whatever changes between one player's calls, in this room and its noise."""
    weights = called[called.any(axis=1)] / blurs
    centres = weights @ points / weights.sum(axis=1, keepdims=True)
    drift = (points - (weights > 0).T @ centres)[called.any(axis=0)]
    return np.asarray(np.linalg.inv(np.eye(points.shape[1]) + drift.T @ drift / USUAL_DRIFT), float)


def _spread(points: Floats, blurs: Floats, called: Floats) -> float:
    """How far each player's calls lie apart at this table, against the fitted blur."""
    called = called[called.sum(axis=1) > 1]
    ratios = np.divide(*_from_the_others(points, blurs, called))[called > 0]
    usual = max(STEADIEST, float(np.median(ratios))) if len(ratios) else 1.0
    return float(usual ** (len(ratios) / (len(ratios) + USUAL_ROOM)))
