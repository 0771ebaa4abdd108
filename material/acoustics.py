"""Puts voices in rooms and noise."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from scipy import signal

from material.corpus import Corpus
from voice_mia.sound import RATE, Samples, resample

Random = np.random.Generator
T = TypeVar("T")


def one_of(choices: Sequence[T], random: Random) -> T:
    return choices[int(random.integers(len(choices)))]


def at_unit_level(speech: Samples) -> Samples:
    """By the moments in which it sounds."""
    step = RATE // 50
    power = np.mean(np.square(speech[: len(speech) // step * step].reshape(-1, step)), axis=1)
    return np.asarray(speech / np.sqrt(power[power > power.max() / 1000].mean()), np.float32)


def made_up_room(random: Random) -> Samples:
    """An impulse response: the direct sound, early reflections, and a tail whose highs die first."""
    seconds = random.uniform(0.15, 0.8)
    time = np.arange(round(seconds * RATE)) / RATE
    hiss = random.normal(size=len(time)) * (random.random(len(time)) < 0.02 + time * 15)
    dull = signal.lfilter([0.4], [1, -0.6], hiss)
    tail = dull * 10 ** (-3 * time / seconds) + (hiss - dull) * 10 ** (-random.uniform(3, 6) * time / seconds)
    tail *= 10 ** (random.uniform(-6, 10) / 20) / np.linalg.norm(tail)
    tail[0] = 1
    return np.asarray(tail, np.float32)


def some_room(corpus: Corpus, random: Random) -> Samples:
    return one_of(corpus.rooms, random).samples if random.random() < 0.5 else made_up_room(random)


def in_room(speech: Samples, room: Samples) -> Samples:
    return at_unit_level(signal.fftconvolve(speech, room[:RATE])[: len(speech) + RATE // 2])


def stretch_of(noise: Samples, length: int, random: Random) -> Samples:
    taken = noise.take(np.arange(length) + random.integers(len(noise)), mode="wrap")
    return np.asarray(taken / noise.std(), np.float32)


def talking(sayings: Sequence[Samples], length: int, random: Random) -> Samples:
    """One voice after another, with hardly a pause."""
    pieces: list[Samples] = []
    while sum(map(len, pieces)) < length + RATE:
        pieces.append(at_unit_level(one_of(sayings, random)))
    return np.concatenate(pieces)[random.integers(RATE) :][:length]


def another(knock: Samples, random: Random) -> Samples:
    """Other dice in another cup, or somebody else's laugh."""
    return resample(knock, RATE * random.uniform(0.65, 1.45), RATE)


def hum(length: int, random: Random) -> Samples:
    """Noise of any colour."""
    noise = signal.lfilter([1], [1, -random.uniform(0, 0.98)], random.normal(size=length))
    return np.asarray(noise / noise.std(), np.float32)


def clatter(length: int, random: Random) -> Samples:
    """Glasses, plates and chairs, over a noise that comes and goes."""
    swell = np.interp(np.linspace(0, 1, length), np.linspace(0, 1, 12), random.uniform(0.1, 1, 12))
    noise, time = hum(length, random) * swell, np.arange(RATE // 2) / RATE
    for start in random.integers(length, size=1 + random.poisson(4 * length / RATE)):
        tones = np.sin(2 * np.pi * np.outer(time, np.geomspace(150, 7000, 200)[random.integers(200, size=6)]))
        ring = tones.mean(axis=1) * np.exp(-time / random.uniform(0.01, 0.15))
        knock = (ring + random.normal(size=len(time)) * np.exp(-time / 0.006))[: length - start]
        noise[start : start + len(knock)] += knock * random.uniform(1, 10)
    return np.asarray(noise / noise.std(), np.float32)


def below(decibels: float) -> float:
    return float(10 ** (-decibels / 20))
