"""What the speller learns from: Whisper's frames for noisy sayings, and their letters."""

import pickle
from collections.abc import Sequence
from concurrent.futures import Executor
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fitting.hearing import script
from material import acoustics
from material.acoustics import below, one_of
from material.corpus import Corpus
from material.voices import Voices
from voice_mia.hearing.whisper.network import Network
from voice_mia.hearing.whisper.speller import frames_of
from voice_mia.sound import RATE, Samples, resample, silence

BATCHES, BATCH = 32, 500  # files of the cache, and lessons in each
LONGEST_PAIR = 2.6  # seconds


class Lesson(NamedTuple):
    language: str
    text: str
    frames: np.ndarray


class Teacher:
    def __init__(self, voices: Voices, network: Network, corpus: Corpus) -> None:
        self._network = network
        self._noises, self._knocks = (
            [clip.samples for clip in each] for each in (corpus.noises, corpus.clips("dice", "laughter"))
        )
        self._said = {}
        for language in script.TEACHERS:
            sayings = list(script.teaching(language))
            # Kokoro's sayings are few, and the most like people's, so they make half of the lessons.
            kokoro = np.array([each.voice.startswith("kokoro") for each in sayings])
            shares = np.where(kokoro, 1 / kokoro.sum(), 1 / (~kokoro).sum())
            self._said[language] = (
                [each.text for each in sayings],
                list(map(voices.say, sayings)),
                shares / shares.sum(),
            )

    def lesson(self, random: acoustics.Random) -> Lesson:
        language = "en" if random.random() < 0.47 else "de"
        texts, sounds, shares = self._said[language]
        chosen = random.choice(len(texts), random.choice([0, 1, 2], p=[0.05, 0.45, 0.5]), p=shares)
        chosen = chosen[: 1 if sum(len(sounds[n]) for n in chosen) > LONGEST_PAIR * RATE else 2]
        pieces = [silence(random.uniform(0.1, 0.55))]
        for n in chosen:
            pieces += [
                acoustics.disguised(sounds[n], random),
                silence(random.uniform(0.03, 0.35)),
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
        if kind < 0.45:
            noise = acoustics.stretch_of(one_of(self._noises, random), 2 * length, random)
            noise = resample(noise, RATE * random.uniform(0.8, 1.25), RATE)[:length]
        elif kind < 0.8:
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
            knock = acoustics.stretch_of(
                acoustics.another(one_of(self._knocks, random), random), length, random
            )
            return noise + acoustics.in_room(knock, room)[:length] * below(random.uniform(4, 14))
        return noise


def lessons(pool: Executor, folder: Path, model: Path, kept: Path) -> list[Lesson]:
    paths = pool.map(partial(_batch, folder, model, kept), range(BATCHES))
    return [lesson for path in paths for lesson in pickle.loads(path.read_bytes())]


def _batch(folder: Path, model: Path, kept: Path, number: int) -> Path:
    path, random = kept / f"lessons-{number}.pickle", np.random.default_rng(number)
    if not path.exists():
        path.write_bytes(pickle.dumps([_teacher(folder, model, kept).lesson(random) for _ in range(BATCH)]))
    return path


@cache
def _teacher(folder: Path, model: Path, kept: Path) -> Teacher:
    return Teacher(Voices(kept), Network(model, threads=1), Corpus(folder, held_out=False))
