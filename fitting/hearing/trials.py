"""What the weights are fitted to: sounds as the ear would cut them, and what was meant by each."""

import pickle
from collections.abc import Hashable, Iterator
from concurrent.futures import Executor
from dataclasses import replace
from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fitting.hearing import script
from fitting.hearing.transcripts import STORY, calls, stories
from material import acoustics
from material.acoustics import below
from material.corpus import Clip, Corpus, trimmed
from material.disguise import disguised
from material.voices import Saying, Voices
from voice_mia.game.house_rules import HouseRules
from voice_mia.hearing.echo import Echo
from voice_mia.hearing.parts import Parts
from voice_mia.hearing.voice_detector import FRAME, Frame
from voice_mia.hearing.whisper.recogniser import WhisperRecogniser
from voice_mia.hearing.whisper.weighing import Evidence
from voice_mia.language.expectation import Expectation
from voice_mia.messages import intents
from voice_mia.messages.inputs import Hypothesis, Utterance
from voice_mia.models import whisper
from voice_mia.referee.conversation import Manner
from voice_mia.sound import RATE, Frames, Samples, brightness
from voice_mia.table import Table

CALLS_OF_A_SOURCE, TAKES = 150, 6  # at least, by repeating them
DROWNED = 300  # calls
KNOCKS = 70  # of dice, and of laughter
MURMURS = 250  # of the room alone, which the ear hands on whenever a far voice rises out of it
UNSPELT = 3  # every so many trials are also heard by Whisper as it comes, without the speller


class Trial(NamedTuple):
    source: str
    kind: str
    language: str
    setting: str
    said: str  # or "doubt", or nothing if it is talk whose words aren't known
    part: bool
    noise: float  # dB below the speech


class Heard(NamedTuple):
    trial: Trial
    spelt: bool  # the speller had its say
    evidence: Evidence


@cache
def expectation(language: str, setting: str, part: bool = False) -> Expectation:
    table = Table(Manner(language))
    table.open(() if setting in ("names", "rules") else script.PLAYERS, HouseRules())
    if setting == "rules":
        table.handle(Utterance.typed(", ".join(script.PLAYERS)))
        table.handle(Utterance.typed(script.YES[language]))
    elif setting != "names":
        table.handle(Utterance.typed("31"))
    if setting == "dice":
        table.handle(Utterance.typed(script.DOUBT[language]))
    if setting == "question":
        table.handle(Utterance((Hypothesis("54", 0.5),)))
    if setting == "who":
        table.handle(Utterance.typed(script.SOMEBODY_LEAVES[language]))
        return replace(table.expectation(), prompt=table.expectation().who_prompt)
    return table.expectation().for_a_part if part else table.expectation()


def meaning(trial: Trial) -> Hashable:
    if trial.said == "doubt":
        return intents.Doubt(), False
    return expectation(trial.language, trial.setting).sorter.fit(trial.said).meaning if trial.said else None


def _source(saying: Saying) -> str:
    """Piper's voices are in the corpus too, as "synthetic"."""
    return "synthetic" if saying.voice.startswith("piper") else saying.voice.split(":")[0]


class Studio:
    def __init__(self, folder: Path, voices: Voices, language: str, seed: int) -> None:
        self._corpus, self._voices, self._language = (
            Corpus(folder, language, held_out=False),
            voices,
            language,
        )
        self._random = np.random.default_rng(seed)
        # Single words are the talk that passes for a call, and any language's will do.
        self._words = [
            each
            for each in Corpus(folder, "en", held_out=False).clips("talk")
            if len(each.samples) < STORY * RATE
        ]
        self._calls, self._stories = calls(self._corpus, to_weigh=True), stories(self._corpus, to_weigh=True)

    def _any(self, clips: list[Clip]) -> Clip:
        return acoustics.one_of(clips, self._random)

    def _recorded(self, speech: Samples, noise: float, disguise: float, over_talk: bool = False) -> Samples:
        random = self._random
        room = acoustics.some_room(self._corpus, random)
        speech = disguised(speech, random) if random.random() < disguise else speech
        margins = round(random.uniform(0.18, 0.55) * RATE), round(random.uniform(0.07, 0.4) * RATE)
        dry = np.pad(trimmed(speech), margins)
        sound = acoustics.in_room(dry, room)[: len(dry)]
        if over_talk:
            talk = acoustics.talking([trimmed(self._any(self._stories).samples)], len(dry), random)
            sound += acoustics.in_room(talk, room)[: len(dry)] * below(random.uniform(7, 13))
        return np.asarray(0.04 * (sound + self._noise(len(dry), room) * below(noise)), np.float32)

    def _noise(self, length: int, room: Samples) -> Samples:
        random, kind = self._random, self._random.random()
        if kind < 0.6:
            return acoustics.stretch_of(self._any(self._corpus.noises).samples, length, random)
        if kind < 0.75:
            return acoustics.hum(length, random)
        voices = (trimmed(self._any(self._stories).samples) for _ in range(random.integers(4, 9)))
        return acoustics.in_room(
            np.sum([acoustics.talking([each], length, random) for each in voices], 0), room
        )[:length]

    def _take(
        self, source: str, kind: str, said: str, speech: Samples, setting: str = "game"
    ) -> tuple[Trial, Samples]:
        random, short = self._random, kind in ("call", "near_miss", "number", "word")
        part = short and random.random() < 0.25
        over_talk = part and random.random() < 0.6
        noise = (
            random.uniform(4, 12)
            if random.random() < (0.4 if short else 0.15) and not over_talk
            else random.uniform(12, 32)
        )
        if setting == "game" and not part and random.random() < (0.6 if kind == "other" else 0.08):
            setting = "question"
        trial = Trial(source, kind, self._language, setting, said, part, noise)
        return trial, self._recorded(speech, noise, 0.45, over_talk)

    def calls(self) -> Iterator[tuple[Trial, Samples]]:
        for source in sorted({clip.source for clip in self._calls}):
            own = [clip for clip in self._calls if clip.source == source]
            for clip in own * max(TAKES, CALLS_OF_A_SOURCE // len(own)):
                yield self._take(source, "call", clip.expect, clip.samples)

    def drowned(self) -> Iterator[tuple[Trial, Samples]]:
        """The tuning has met these rooms and noises. Only in worse ones does it fail as it will in others."""
        random = self._random
        for clip in (self._any(self._calls) for _ in range(DROWNED)):
            noise = random.uniform(0, 8) if random.random() < 0.7 else random.uniform(8, 30)
            far = acoustics.in_room(clip.samples, acoustics.made_up_room(random))[
                : len(clip.samples) + RATE // 8
            ]
            trial = Trial(clip.source, "call", self._language, "game", clip.expect, False, noise)
            yield trial, self._recorded(far, noise, 0.3)

    def synthetic(self) -> Iterator[tuple[Trial, Samples]]:
        for kind, saying in script.weighing(self._language):
            for _ in range(1 if kind in ("talk", "remark", "request", "names", "rules") else 2):
                setting = kind if kind in ("names", "rules", "dice") else "game"
                yield self._take(_source(saying), kind, saying.text, self._voices.say(saying), setting)

    def numbers(self) -> Iterator[tuple[Trial, Samples]]:
        for saying in [*script.other_numbers(self._language)] * 2:
            yield self._take(_source(saying), "number", saying.text, self._voices.say(saying))

    def who(self) -> Iterator[tuple[Trial, Samples]]:
        for saying in script.answers_to_who(self._language):
            yield self._take("synthetic", "who", saying.text, self._voices.say(saying), "who")

    def talk(self) -> Iterator[tuple[Trial, Samples]]:
        for clip in self._words:
            yield self._take(clip.source, "word", "", clip.samples)
        for group in ("dice", "laughter"):
            clips = self._corpus.clips(group)
            for clip in (self._any(clips) for _ in range(KNOCKS)):
                knock, length = (
                    acoustics.another(trimmed(clip.samples), self._random),
                    self._random.uniform(0.25, 2),
                )
                yield self._take(
                    clip.source, "word", "", acoustics.stretch_of(knock, round(length * RATE), self._random)
                )
        for n in range(MURMURS):
            murmur = self._noise(
                round(self._random.uniform(0.8, 1.8) * RATE), acoustics.some_room(self._corpus, self._random)
            )
            yield Trial("noise", "word", self._language, "game", "", n % 2 == 0, 0.0), 0.004 * murmur
        yield from self._pieces_of_stories(170)

    def stories(self) -> Iterator[tuple[Trial, Samples]]:
        """Whisper makes little of people's sentences in a room, and no phrase may pass for the lack."""
        people = [clip for clip in self._stories if clip.source != "synthetic"]
        for _ in range(70):
            clip, length = self._any(people), round(self._random.uniform(1.5, 4) * RATE)
            yield self._take(clip.source, "story", "", trimmed(clip.samples)[:length])

    def _pieces_of_stories(self, count: int) -> Iterator[tuple[Trial, Samples]]:
        while count > 0:
            clip, noise, parts = self._any(self._stories), self._random.uniform(10, 28), Parts()
            sound = self._recorded(clip.samples, noise, 0.2)
            frames = (
                Frame(each, brightness(each), 1.0, True, Echo.NONE) for each in Frames(FRAME).cut(sound)
            )
            found = [part for frame in frames for part in parts.add(frame)]
            # A synthetic story may hold a call's very words.
            for n in self._random.permutation(len(found))[: 4 * (clip.source != "synthetic")]:
                count -= 1
                yield (
                    Trial(clip.source, "word", self._language, "game", "", count % 2 == 0, noise),
                    found[n].samples,
                )


KINDS = (
    Studio.synthetic,
    Studio.calls,
    Studio.talk,
    Studio.stories,
    Studio.who,
    Studio.drowned,
    Studio.numbers,
)


def heard(pool: Executor, folder: Path, model: Path, kept: Path) -> list[Heard]:
    paths = pool.map(partial(_session, folder, model, kept), product(range(len(KINDS)), script.TEACHERS))
    return [each for path in paths for each in pickle.loads(path.read_bytes())]


def _session(folder: Path, model: Path, kept: Path, which: tuple[int, str]) -> Path:
    kind, language = which
    path = kept / f"trials-{KINDS[kind].__name__}-{language}.pickle"
    if not path.exists():
        tuned, stock = (
            WhisperRecogniser(model, encoder, threads=1)
            for encoder in (whisper.tuned(model, language, print), None)
        )
        found = [
            each
            for n, trial in enumerate(KINDS[kind](Studio(folder, Voices(kept), language, kind)))
            for recogniser in ((tuned,) if n % UNSPELT else (tuned, stock))
            for each in _hear(*trial, recogniser)
        ]
        path.write_bytes(pickle.dumps(found))
    return path


def _hear(trial: Trial, samples: Samples, recogniser: WhisperRecogniser) -> Iterator[Heard]:
    expected = expectation(trial.language, trial.setting, trial.part)
    encoded = recogniser.encode(samples, expected)
    if recogniser.worth_a_search(encoded, expected):
        evidence = recogniser.at_a_glance(encoded, expected) or recogniser.searched(encoded, expected)
        yield Heard(trial, encoded.spelling is not None, evidence)
