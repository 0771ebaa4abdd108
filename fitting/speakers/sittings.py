"""Everybody is heard in each of many rooms, and a little differently each time."""

from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from material.corpus import Corpus
from material.people import by_telephone, recordings
from voice_mia.hearing.voiceprints.encoder import LONGEST, Encoder
from voice_mia.models import voiceprints
from voice_mia.sound import RATE, Samples, resample

PITCHES = (1.0, 1.0, 0.88, 1.12)  # each makes other people of them
NOISE = (12, 30)  # dB below the speech
SHORT, LONG = 0.2, 0.15  # the part of utterances that are a word alone, and two recordings joined
# The recordings are calm. At a table, a voice's pitch, brightness and level change from call to call.
PITCH, TILT, LEVEL = 0.015, 0.2, 3.0


class Said(NamedTuple):
    embedding: Samples
    spectrum: Samples
    seconds: float


Sitting = dict[str, list[Said]]


def sitting(people: Path, folder: Path, number: int) -> Sitting:
    corpus, encoder = Corpus(folder, seed=number), Encoder(voiceprints.model().target)
    random, room = corpus.random, corpus.rooms[number % len(corpus.rooms)]
    noise, below = random.choice(corpus.noises).samples, random.uniform(*NOISE)
    pitch, narrow = PITCHES[number % len(PITCHES)], number % 3 == 1

    def said(speech: Samples) -> Said:
        speech = resample(speech, RATE * pitch * random.gauss(1, PITCH), RATE)
        speech = speech[1:] - np.float32(random.gauss(0, TILT)) * speech[:-1]
        heard = corpus.across_the_table(by_telephone(speech) if narrow else speech, room)
        heard = np.pad(heard, (random.randrange(RATE // 15), 0))[: len(speech) + random.randrange(RATE // 4)]
        heard = corpus.with_noise(heard, below + random.uniform(-LEVEL, LEVEL), noise)[:LONGEST]
        return Said(*encoder.features(heard), len(heard) / RATE)

    return {
        name: [said(each) for each in _utterances(cuts, random)]
        for name, cuts in recordings(people, held_out=False).items()
    }


def _utterances(cuts: list[Samples], random: Random) -> Iterator[Samples]:
    cuts = random.sample(cuts, len(cuts))
    while cuts:
        speech, draw = cuts.pop(), random.random()
        if draw < LONG and cuts:
            speech = np.concatenate([speech, cuts.pop()])
        elif draw > 1 - SHORT:
            speech = speech[: round(random.uniform(0.25, 0.6) * RATE)]
        yield speech
