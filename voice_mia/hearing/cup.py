"""Hears the dice, as a player who rolls is about to claim.

Each loud moment is described by a few numbers, which a small network judges. `script/fit cup` fits it.
"""

from collections import deque
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from voice_mia.hearing.echo import Echo
from voice_mia.hearing.voice_detector import FRAME, ROOM_MEMORY, ROOM_PERCENTILE, Frame, frames
from voice_mia.sound import RATE, Samples

WEIGHTS = Path(__file__).with_name("cup.npz")
AROUND = frames(0.32)  # each side of a loud moment
LOUD = 9.0  # dB above the room
VOICES = 20  # loud moments of speech, whose level tells this table from the next
RATTLE = 0.6  # a probability; lower takes more plates and glasses for dice
TICK = RATE // 500  # samples, in which a knock rises
BANDS = np.array([60, 300, 700, 1400, 2500, 4000, 5500, 7500]) * FRAME // RATE
PITCHES = slice(RATE // 500, RATE // 80)  # as lags


class Moments:
    """Finds the loud ones, a third of a second late."""

    def __init__(self) -> None:
        self._recent: deque[Frame] = deque(maxlen=2 * AROUND + 1)
        self._levels: deque[float] = deque(maxlen=ROOM_MEMORY)
        self._voices: deque[float] = deque(maxlen=VOICES)

    def add(self, frame: Frame) -> Samples | None:
        self._recent.append(frame)
        if frame.echo is not Echo.ONLY:
            self._levels.append(frame.level)
        if len(self._recent) <= 2 * AROUND:
            return None
        peak = self._recent[AROUND]
        # What the canceller leaves of the referee's voice is full of clicks.
        if peak.echo in (Echo.ONLY, Echo.CANCELLED) or any(each.level > peak.level for each in self._recent):
            return None
        above_the_room = peak.level - float(np.percentile(self._levels, ROOM_PERCENTILE))
        if above_the_room < LOUD:
            return None
        beside_voices = peak.level - float(np.percentile(self._voices or [peak.level], 75))
        if peak.voiced:
            self._voices.append(peak.level)
        levels = min(above_the_room, 30.0) / 10, float(np.clip(beside_voices, -20, 0)) / 10
        return np.array([*levels, *_described(self._recent)], np.float32)


def _described(sound: Sequence[Frame]) -> list[float]:
    """None of this depends on the level."""
    rows, voice = np.array([each.samples for each in sound]), np.array([each.voice for each in sound])
    levels = np.array([each.level for each in sound]) - sound[AROUND].level
    weights = 10 ** (levels / 20) / np.sum(10 ** (levels / 20))
    return [
        weights @ voice,
        voice[AROUND:].max(),
        voice[:AROUND].mean(),
        *(np.mean(side > -down) for side in (levels[:AROUND], levels[AROUND:]) for down in (8, 18)),
        *_colour(rows, weights),
        *_knocks(np.diff(rows.ravel(), prepend=rows[0, 0])),
    ]


def _colour(rows: Samples, weights: Samples) -> list[float]:
    """The spectrum, how much it moves, and how much of a pitch it has."""
    power = np.square(np.abs(np.fft.rfft(rows * np.hanning(FRAME)))) + 1e-12
    bands = np.log10(np.add.reduceat(power, BANDS, axis=1)[:, :-1] / power.sum(axis=1, keepdims=True))
    mean = weights @ bands
    middle = np.log(power[:, BANDS[2] : BANDS[5]])
    flatness = middle.mean(axis=1) - np.log(np.exp(middle).mean(axis=1))
    likeness = np.fft.irfft(np.sqrt(power[:, : BANDS[4]]), FRAME)
    pitch = likeness[:, PITCHES].max(axis=1) / likeness[:, 0]
    moves = np.sqrt(weights @ np.square(bands - mean)).mean()
    return [*mean.clip(-4), moves, weights @ flatness, flatness[AROUND], weights @ pitch, pitch[AROUND]]


def _knocks(bright: Samples) -> list[float]:
    """How often and how steeply the sound leaps above what came just before."""
    power = np.square(bright.reshape(-1, TICK)).mean(axis=1) + 1e-14
    levels = 10 * np.log10(power / power.max())
    before = np.lib.stride_tricks.sliding_window_view(levels, 7)[:-2].max(axis=1)
    leaps = (levels[8:] - before).clip(0) * (levels[8:] > -28)
    leaps *= (leaps >= np.roll(leaps, 1)) & (leaps > np.roll(leaps, -1))
    steepest = np.sort(leaps)[[-1, -2, -3, -5]].clip(0, 20) / 10
    crest = -np.log10(np.mean(np.sort(power)[-40:]) / power.max())
    return [*steepest, np.log1p(np.sum(leaps > 3)), np.log1p(np.sum(leaps > 6)), crest]


@cache
def _fitted() -> Mapping[str, Samples]:
    return dict(np.load(WEIGHTS))


def is_a_rattle(moment: Samples) -> bool:
    weights = _fitted()
    hidden = np.maximum(0, moment @ weights["hidden"] + weights["hidden bias"])
    return bool(hidden @ weights["out"] + weights["out bias"] > np.log(RATTLE / (1 - RATTLE)))


class Cup:
    def __init__(self) -> None:
        self._moments, self._rattles = Moments(), deque[int](maxlen=50)

    def add(self, frame: Frame, number: int) -> None:
        if (moment := self._moments.add(frame)) is not None and is_a_rattle(moment):
            self._rattles.append(number - AROUND)

    def shaken_before(self, frame: int) -> bool:
        """Each rattle is told once."""
        shaken = bool(self._rattles) and self._rattles[0] < frame
        while self._rattles and self._rattles[0] < frame:
            self._rattles.popleft()
        return shaken
