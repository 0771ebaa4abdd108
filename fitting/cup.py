"""Fits the network of `hearing/cup.py`, to scenes in which it is known when the dice sound."""

from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler

from material import acoustics, dice_sounds
from material.acoustics import Random, below, one_of
from material.corpus import CALL_GROUPS, Corpus, trimmed
from voice_mia.hearing.cup import AROUND, WEIGHTS, Moments
from voice_mia.hearing.silero import Silero, load_silero
from voice_mia.hearing.voice_detector import FRAME, VoiceDetector
from voice_mia.sound import RATE, Frames, Samples, resample

BATCHES, SCENES, SECONDS = 4, 120, 20
SHARES = {"speech": 0.5, "laughter": 0.08, "knock": 0.06, "dice": 0.18, "shake": 0.11, "throw": 0.07}
RATTLES = ("dice", "shake", "throw")
IN_A_PUB, BY_TELEPHONE = 0.25, 0.08  # of the scenes
HIDDEN, RIDGE = 24, 0.3


class Stage:
    def __init__(self, folder: Path, random: Random) -> None:
        self._corpus, self._random = Corpus(folder, held_out=False), random
        spoken = (
            *self._corpus.clips("talk", *CALL_GROUPS),
            *Corpus(folder, "de", held_out=False).clips("talk"),
        )
        self._clips = {"speech": [trimmed(clip.samples) for clip in spoken if clip.source != "dice"]} | {
            group: [trimmed(clip.samples) for clip in self._corpus.clips(group)]
            for group in ("dice", "laughter")
        }

    def _sound(self, kind: str) -> Samples:
        random = self._random
        if kind not in self._clips:
            return np.asarray(getattr(dice_sounds, kind)(random))
        clip = one_of(self._clips[kind], random)[: 3 * RATE]
        if kind == "speech":
            clip = resample(clip, RATE * random.uniform(0.85, 1.25), RATE)
        else:
            clip = acoustics.another(clip, random)
        return acoustics.at_unit_level(clip[1:] - random.uniform(-0.8, 0.8) * clip[:-1])

    def _noise(self, length: int, room: Samples) -> Samples:
        random, kind = self._random, self._random.random()
        if kind < 0.45:
            return acoustics.stretch_of(one_of(self._corpus.noises, random).samples, length, random)
        made_up = acoustics.clatter if kind < 0.85 else acoustics.hum
        return acoustics.in_room(made_up(length, random), room)[:length]

    def scene(self) -> tuple[Samples, Samples]:
        """The sound, and the dice in it."""
        random, length, at = self._random, SECONDS * RATE, RATE
        room, (others, dice) = acoustics.some_room(self._corpus, random), np.zeros((2, 2 * length))
        while at < length:
            kind = str(random.choice(list(SHARES), p=list(SHARES.values())))
            dry = self._sound(kind)
            sound = acoustics.in_room(dry, room) * below(random.uniform(-4, 7 if kind == "speech" else 11))
            (dice if kind in RATTLES else others)[at:][: len(sound)] += sound
            at += max(RATE // 5, len(dry) + round(random.uniform(-0.2, 1) * RATE))
        down = random.uniform(6, 14) if random.random() < IN_A_PUB else random.uniform(14, 35)
        sound = others[:length] + dice[:length] + self._noise(length, room) * below(down)
        if random.random() < BY_TELEPHONE:
            sound = resample(resample(sound, RATE, RATE / 2), RATE / 2, RATE)
        gain = 0.1 * below(random.uniform(0, 20))
        return np.asarray(gain * sound, np.float32), np.asarray(gain * dice[:length], np.float32)


def _examples(sound: Samples, dice: Samples, silero: Silero) -> Iterator[tuple[Samples, bool]]:
    detector, moments = VoiceDetector(silero), Moments()
    heard, rattling = Frames(FRAME).cut(sound), Frames(FRAME).cut(dice)
    for n, samples in enumerate(heard):
        if (moment := moments.add(detector.frame(samples))) is not None:
            yield moment, bool(np.diff(rattling[n - AROUND]).var() > np.diff(heard[n - AROUND]).var() / 3)


def _batch(folder: Path, seed: int) -> list[tuple[Samples, bool]]:
    stage, silero = Stage(folder, np.random.default_rng(seed)), load_silero()
    return [each for _ in range(SCENES) for each in _examples(*stage.scene(), silero)]


def fit(folder: Path, report: Callable[[str], object]) -> None:
    with ProcessPoolExecutor() as pool:
        found = [each for batch in pool.map(partial(_batch, folder), range(BATCHES)) for each in batch]
    moments, rattles = map(np.array, zip(*found, strict=True))
    scaler, network = StandardScaler(), MLPClassifier((HIDDEN,), alpha=RIDGE, max_iter=400, random_state=0)
    network.fit(scaled := scaler.fit_transform(moments), rattles)
    report(f"{len(found)} loud moments, {network.score(scaled, rattles):.1%} of them judged rightly")
    hidden = network.coefs_[0] / scaler.scale_[:, None]
    weights = {
        "hidden": hidden,
        "hidden bias": network.intercepts_[0] - scaler.mean_ @ hidden,
        "out": network.coefs_[1][:, 0],
        "out bias": network.intercepts_[1][0],
    }
    np.savez(WEIGHTS, allow_pickle=False, **{name: np.float32(each) for name, each in weights.items()})
