"""What the speller learns from: Whisper's frames for noisy sayings, and their letters."""

import pickle
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fitting.hearing import script
from material import acoustics
from material.acoustics import below, one_of
from material.voices import Voices
from voice_mia.hearing.whisper.network import Network
from voice_mia.hearing.whisper.speller import frames_of
from voice_mia.sound import RATE, Samples, resample, silence

BATCH = 500  # lessons in one file of the cache


class Lesson(NamedTuple):
    language: str
    text: str
    frames: np.ndarray


class Teacher:
    def __init__(
        self, voices: Voices, network: Network, noises: Sequence[Samples], knocks: Sequence[Samples]
    ) -> None:
        """`knocks` are dice and laughter."""
        self._network, self._noises, self._knocks = network, noises, knocks
        self._said = {}
        for language in script.TEACHERS:
            sayings = list(script.teaching(language))
            # Kokoro's voices are few, and the most like people.
            shares = np.array([5.0 if each.voice.startswith("kokoro") else 1.0 for each in sayings])
            self._said[language] = (
                [each.text for each in sayings],
                list(map(voices.say, sayings)),
                shares / shares.sum(),
            )

    def lesson(self, random: acoustics.Random) -> Lesson:
        language = "en" if random.random() < 0.58 else "de"
        texts, sounds, shares = self._said[language]
        # The encoder's shortest window has room for two sayings.
        chosen = random.choice(len(texts), random.choice([0, 1, 2], p=[0.03, 0.52, 0.45]), p=shares)
        pieces = [silence(random.uniform(0.1, 0.55))]
        for n in chosen:
            pieces += [
                acoustics.disguised(sounds[n], random),
                silence(random.uniform(0.05, 0.3)),
            ]
        dry, room = np.concatenate(pieces), acoustics.made_up_room(random)
        length = len(dry) if len(chosen) else round(random.uniform(0.8, 1.6) * RATE)
        speech = acoustics.in_room(dry, room)[:length] if len(chosen) else np.zeros(length)
        samples = np.asarray(
            0.04 * (speech + self._background(length, sounds, room, random, len(chosen) > 0)), np.float32
        )
        frames = frames_of(self._network.encode(samples), len(samples)).astype(np.float16)
        return Lesson(language, " ".join(texts[n] for n in chosen), frames)

    def _background(
        self,
        length: int,
        sounds: Sequence[Samples],
        room: Samples,
        random: acoustics.Random,
        behind_speech: bool,
    ) -> Samples:
        kind = random.random()
        if kind < 0.55:
            noise = acoustics.stretch_of(one_of(self._noises, random), 2 * length, random)
            noise = resample(noise, RATE * random.uniform(0.8, 1.25), RATE)[:length]
        elif kind < 0.85:
            voices = random.integers(3, 9)
            babble = sum(acoustics.talking(sounds, length, random) for _ in range(voices))
            noise = acoustics.in_room(np.asarray(babble), room)[:length]
        else:
            noise = acoustics.hum(length, random)
        other = random.random()
        noise = noise * below(random.uniform(2, 14) if other > 0.45 else random.uniform(14, 35))
        if other < 0.17 and behind_speech:
            talk = acoustics.in_room(acoustics.talking(sounds, length, random), room)[:length]
            return noise + talk * below(random.uniform(6, 14))
        if other < 0.23 or not behind_speech:
            knock = acoustics.stretch_of(one_of(self._knocks, random), length, random)
            return noise + acoustics.in_room(knock, room)[:length] * below(random.uniform(4, 14))
        return noise


def lessons(teacher: Callable[[], Teacher], count: int, cache: Path) -> Iterator[Lesson]:
    for batch in range(count // BATCH):
        path = cache / f"lessons-{batch}.pickle"
        if not path.exists():
            random = np.random.default_rng(batch)
            path.write_bytes(pickle.dumps([teacher().lesson(random) for _ in range(BATCH)]))
        yield from pickle.loads(path.read_bytes())
