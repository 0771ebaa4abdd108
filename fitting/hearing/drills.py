"""What the encoder is tuned on. No mixture comes twice."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fitting.hearing import script
from fitting.hearing.mixing import Mixer, Repertoire, synthetic
from fitting.hearing.transcripts import transcribed
from material import acoustics
from material.corpus import Corpus
from material.voices import Voices
from voice_mia.hearing.whisper.features import log_mel
from voice_mia.hearing.whisper.network import positions_for
from voice_mia.sound import RATE

SETS, DRILLS, DRILL = 92, 12, 14  # sets, drills of each language in a set, and mixtures in a drill
SAYINGS = (0.07, 0.7, 0.23)  # how often a mixture has none, one and two
# Kokoro, other voices, people's talk, and their calls, which are too few in German to spare any.
SHARES: Mapping[str, Sequence[float]] = {"en": (37, 35, 22, 6), "de": (48, 41, 11, 0)}
LONGEST = 5.0  # seconds
SHAPES = 4  # positions come in multiples, as PyTorch prepares a kernel for each shape


class Drill(NamedTuple):
    """Mixtures of about one length."""

    language: str
    texts: Sequence[str]
    lengths: Sequence[int]  # in samples
    mel: np.ndarray


class Material(NamedTuple):
    people: Path
    corpus: Path
    kept: Path


def drills(pool: Executor, material: Material) -> Iterator[Drill]:
    """They are made while the earlier ones are used."""
    for made in pool.map(partial(_set, material), range(SETS)):
        yield from made


def _set(material: Material, number: int) -> list[Drill]:
    mixer, random, made = _mixer(material), np.random.default_rng([1, number]), []
    for language in script.TEACHERS:
        mixtures = iter(partial(mixer.mixture, language, random), None)
        short = (each for each in mixtures if len(each.samples) <= LONGEST * RATE)
        by_length = sorted((next(short) for _ in range(DRILLS * DRILL)), key=lambda each: len(each.samples))
        for first in range(0, len(by_length), DRILL):
            texts, sounds = zip(*by_length[first : first + DRILL], strict=True)
            positions = -(-positions_for(len(sounds[-1])) // SHAPES) * SHAPES
            mel = np.concatenate([log_mel(each, 2 * positions) for each in sounds])
            made.append(Drill(language, texts, [*map(len, sounds)], mel.astype(np.float16)))
    return [made[n] for n in random.permutation(len(made))]


@cache
def _mixer(material: Material) -> Mixer:
    said, corpus = {}, Corpus(material.corpus, held_out=False)
    for language in script.TEACHERS:
        voices = synthetic((*script.teaching(language), *script.tuning(language)), Voices(material.kept))
        groups = (*voices, *transcribed(*material, language))
        said[language] = Repertoire.of(*zip(SHARES[language], groups, strict=True))
    return Mixer(said, corpus, SAYINGS, partial(acoustics.some_room, corpus))
