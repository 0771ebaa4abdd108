"""Made-up dice: shaken in a cup, or thrown on a table. Real recordings of them are few."""

import numpy as np
from scipy import signal

from material.acoustics import Random, at_unit_level
from voice_mia.sound import RATE, Samples


def shake(random: Random) -> Samples:
    """The dice hit the cup a few times at each end of a swing."""
    swings = np.cumsum(random.normal(1, 0.08, random.integers(2, 20))) * random.uniform(0.08, 0.2)
    times = [at + each for at in swings for each in random.exponential(0.025, random.integers(2, 8))]
    return _knocks(np.array(times) - min(times), random.lognormal(0, 0.6, len(times)), random)


def throw(random: Random) -> Samples:
    """Two dice bounce, each time sooner and softer."""
    bounces = [np.arange(random.integers(4, 12)) for _ in range(2)]
    gaps = (random.uniform(0.04, 0.16) * 0.78**each * random.lognormal(0, 0.3, len(each)) for each in bounces)
    times, fading = np.concatenate([*map(np.cumsum, gaps)]), np.concatenate(bounces)
    return _knocks(times - times.min(), 0.8**fading * random.lognormal(0, 0.4, len(times)), random)


def knock(random: Random) -> Samples:
    """A glass is put down. It is no rattle."""
    return _knocks(np.zeros(1), np.ones(1), random)


def _knocks(times: np.ndarray, strengths: np.ndarray, random: Random) -> Samples:
    """On one body, which may be anything from a leather cup to the other die."""
    time, tones = np.arange(RATE // 10) / RATE, np.exp(random.uniform(np.log(250), np.log(6500), 10))
    ringing, sound = random.uniform(0.002, 0.015), np.zeros(round(times.max() * RATE) + 2 * len(time))
    for at, strength in zip(times, strengths, strict=True):
        ring = np.sin(2 * np.pi * np.outer(time, tones)) @ random.normal(0, 0.3, len(tones))
        click = random.normal(size=len(time)) * np.exp(-time / ringing * 2)
        sound[round(at * RATE) :][: len(time)] += strength * (ring * np.exp(-time / ringing) + click)
    lowest = np.exp(random.uniform(np.log(100), np.log(5000)))
    band = lowest, random.uniform(max(1500, 1.3 * lowest), 7900)
    return at_unit_level(signal.sosfilt(signal.butter(2, band, "bandpass", fs=RATE, output="sos"), sound))
