"""What the speller learns from: Whisper's frames for noisy sayings, and their letters."""

import pickle
from concurrent.futures import Executor
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fitting.hearing import script
from fitting.hearing.mixing import Mixer, Repertoire, synthetic
from material import acoustics
from material.corpus import Corpus
from material.voices import Voices
from voice_mia.hearing.whisper.network import Network
from voice_mia.hearing.whisper.speller import frames_of

BATCHES, BATCH = 32, 500  # files of the cache, and lessons in each
SAYINGS = (0.05, 0.45, 0.5)  # how often a lesson has none, one and two


class Lesson(NamedTuple):
    language: str
    text: str
    frames: np.ndarray


def lessons(pool: Executor, folder: Path, model: Path, kept: Path) -> list[Lesson]:
    paths = pool.map(partial(_batch, folder, model, kept), range(BATCHES))
    return [lesson for path in paths for lesson in pickle.loads(path.read_bytes())]


def _batch(folder: Path, model: Path, kept: Path, number: int) -> Path:
    path, random = kept / f"lessons-{number}.pickle", np.random.default_rng(number)
    if not path.exists():
        path.write_bytes(
            pickle.dumps([_lesson(*_teacher(folder, model, kept), random) for _ in range(BATCH)])
        )
    return path


def _lesson(mixer: Mixer, network: Network, random: acoustics.Random) -> Lesson:
    language = "en" if random.random() < 0.47 else "de"
    text, samples = mixer.mixture(language, random)
    return Lesson(language, text, frames_of(network.encode(samples), len(samples)).astype(np.float16))


@cache
def _teacher(folder: Path, model: Path, kept: Path) -> tuple[Mixer, Network]:
    # Kokoro's sayings are few, and the most like people's, so they make half of the lessons.
    said = {
        language: Repertoire.of(*((1, each) for each in synthetic(script.teaching(language), Voices(kept))))
        for language in script.TEACHERS
    }
    mixer = Mixer(said, Corpus(folder, held_out=False), SAYINGS, acoustics.made_up_room)
    return mixer, Network(model, threads=1)
