"""Sayings in other throats, rooms and noises, as the ear would cut them out."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from material import acoustics
from material.acoustics import below, one_of
from material.corpus import Corpus
from material.disguise import disguised
from material.voices import Saying, Voices
from voice_mia.sound import RATE, Samples, resample, silence

LONGEST_PAIR = 2.6  # seconds


class Said(NamedTuple):
    text: str
    samples: Samples


class Repertoire(NamedTuple):
    texts: Sequence[str]
    sounds: Sequence[Samples]
    shares: Sequence[float]

    @classmethod
    def of(cls, *groups: tuple[float, Sequence[Said]]) -> "Repertoire":
        """Each group is drawn as often as its weight says, however few sayings it has."""
        total = sum(weight for weight, _ in groups)
        rows = ((*said, weight / total / len(group)) for weight, group in groups for said in group)
        return cls(*zip(*rows, strict=True))


def synthetic(sayings: Iterable[Saying], voices: Voices) -> tuple[list[Said], list[Said]]:
    """Kokoro's, and the others."""
    groups: tuple[list[Said], list[Said]] = [], []
    for saying in sayings:
        groups[not saying.voice.startswith("kokoro")].append(Said(saying.text, voices.say(saying)))
    return groups


class Mixer:
    def __init__(
        self,
        said: Mapping[str, Repertoire],
        corpus: Corpus,
        sayings: Sequence[float],
        room: Callable[[acoustics.Random], Samples],
    ) -> None:
        """`sayings` is how often a mixture has none, one and two."""
        self._said, self._sayings, self._room = said, sayings, room
        self._noises, self._knocks = (
            [clip.samples for clip in each] for each in (corpus.noises, corpus.clips("dice", "laughter"))
        )

    def mixture(self, language: str, random: acoustics.Random) -> Said:
        texts, sounds, shares = self._said[language]
        chosen = random.choice(len(texts), random.choice([0, 1, 2], p=self._sayings), p=shares)
        chosen = chosen[: 1 if sum(len(sounds[n]) for n in chosen) > LONGEST_PAIR * RATE else 2]
        pieces = [silence(random.uniform(0.1, 0.55))]
        for n in chosen:
            pieces += [disguised(sounds[n], random), silence(random.uniform(0.03, 0.35))]
        dry, room = np.concatenate(pieces), self._room(random)
        length = len(dry) if len(chosen) else round(random.uniform(0.8, 1.6) * RATE)
        speech = acoustics.in_room(dry, room)[:length] if len(chosen) else np.zeros(length)
        samples = 0.04 * (speech + self._background(length, sounds, room, random, len(chosen) > 0))
        return Said(" ".join(texts[n] for n in chosen), np.asarray(samples, np.float32))

    def _background(
        self,
        length: int,
        sounds: Sequence[Samples],
        room: Samples,
        random: acoustics.Random,
        behind_speech: bool,
    ) -> Samples:
        kind = random.random()
        if kind < 0.38:
            noise = acoustics.stretch_of(one_of(self._noises, random), 2 * length, random)
            noise = resample(noise, RATE * random.uniform(0.8, 1.25), RATE)[:length]
        elif kind < 0.73:
            voices = random.integers(3, 9)
            babble = sum(acoustics.talking(sounds, length, random) for _ in range(voices))
            noise = acoustics.in_room(np.asarray(babble), room)[:length]
        elif kind < 0.88:
            noise = acoustics.clatter(length, random)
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
