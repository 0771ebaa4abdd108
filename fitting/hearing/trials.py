"""What the weights are fitted to: sounds as the ear would cut them, and what was meant by each."""

import pickle
from collections.abc import Hashable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fitting.hearing import script
from material import acoustics
from material.acoustics import below
from material.corpus import CALL_GROUPS, Clip, Corpus, trimmed
from material.voices import Voices
from voice_mia.game.house_rules import HouseRules
from voice_mia.hearing.echo import Echo
from voice_mia.hearing.parts import Frame, Parts
from voice_mia.hearing.voice_detector import FRAME
from voice_mia.hearing.whisper.recogniser import WhisperRecogniser, clarity
from voice_mia.hearing.whisper.search import Transcript
from voice_mia.hearing.whisper.speller import frames_of
from voice_mia.language.expectation import Expectation
from voice_mia.messages import intents
from voice_mia.messages.inputs import Hypothesis, Utterance
from voice_mia.referee.conversation import Manner
from voice_mia.sound import RATE, Frames, Samples, brightness
from voice_mia.table import Table

SHORT = 1.6  # seconds; longer talk is a story
CALLS_OF_A_SOURCE = 150  # about, by repeating them


class Trial(NamedTuple):
    source: str
    kind: str
    language: str
    setting: str
    said: str  # or "doubt", or nothing if it is talk whose words aren't known
    part: bool
    noise: float  # dB below the speech


class Heard(NamedTuple):
    """All that takes long to work out, and needs none of our own weights."""

    trial: Trial
    frames: np.ndarray
    clarity: float
    transcripts: list[Transcript]


@cache
def expectation(language: str, setting: str, part: bool = False) -> Expectation:
    table = Table(Manner(language))
    table.open(() if setting in ("names", "rules") else script.PLAYERS, HouseRules())
    if setting == "rules":
        table.handle(Utterance.typed(", ".join(script.PLAYERS)))
        table.handle(Utterance.typed(script.YES[language]))
    elif setting != "names":
        table.handle(Utterance.typed("31"))
    if setting == "question":
        table.handle(Utterance((Hypothesis("54", 0.5),)))
    return table.expectation().for_a_part if part else table.expectation()


def meaning(trial: Trial) -> Hashable:
    if trial.said == "doubt":
        return intents.Doubt(), False
    return expectation(trial.language, trial.setting).sorter.fit(trial.said).meaning if trial.said else None


class Studio:
    def __init__(self, folder: Path, voices: Voices, language: str, seed: int) -> None:
        self._corpus, self._voices, self._language = Corpus(folder, language), voices, language
        self._random = np.random.default_rng(seed)
        # Single words are the talk that passes for a call, and any language's will do.
        self._words = [
            each for each in Corpus(folder, "en").clips("talk") if len(each.samples) < SHORT * RATE
        ]
        self._stories = [each for each in self._corpus.clips("talk") if len(each.samples) >= SHORT * RATE]
        self._knocks = self._corpus.clips("dice", "laughter")

    def _any(self, clips: list[Clip]) -> Clip:
        return acoustics.one_of(clips, self._random)

    def _recorded(self, speech: Samples, noise: float, disguise: float, over_talk: bool = False) -> Samples:
        random = self._random
        room = (
            self._any(self._corpus.rooms).samples if random.random() < 0.6 else acoustics.made_up_room(random)
        )
        speech = acoustics.disguised(speech, random) if random.random() < disguise else speech
        margins = round(random.uniform(0.18, 0.55) * RATE), round(random.uniform(0.15, 0.4) * RATE)
        dry = np.pad(trimmed(speech), margins)
        sound = acoustics.in_room(dry, room)[: len(dry)]
        if over_talk:
            talk = acoustics.talking([trimmed(self._any(self._stories).samples)], len(dry), random)
            sound += acoustics.in_room(talk, room)[: len(dry)] * below(random.uniform(7, 13))
        sound += acoustics.stretch_of(self._any(self._corpus.noises).samples, len(dry), random) * below(noise)
        return np.asarray(0.04 * sound, np.float32)

    def _take(
        self, source: str, kind: str, said: str, speech: Samples, setting: str = "game"
    ) -> tuple[Trial, Samples]:
        random, short = self._random, kind in ("call", "near_miss", "word")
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
        clips = self._corpus.clips(*CALL_GROUPS)
        for source in sorted({clip.source for clip in clips}):
            own = [clip for clip in clips if clip.source == source]
            for clip in own * max(3, CALLS_OF_A_SOURCE // len(own)):
                yield self._take(source, "call", clip.expect, clip.samples)

    def synthetic(self) -> Iterator[tuple[Trial, Samples]]:
        for kind, saying in script.weighing(self._language):
            # Piper's voices are in the corpus too, under this name.
            source = "synthetic" if saying.voice.startswith("piper") else saying.voice.split(":")[0]
            for _ in range(2 if kind in ("call", "near_miss", "other") else 1):
                setting = kind if kind in ("names", "rules") else "game"
                yield self._take(source, kind, saying.text, self._voices.say(saying), setting)

    def talk(self) -> Iterator[tuple[Trial, Samples]]:
        for clip in self._words:
            yield self._take(clip.source, "word", "", clip.samples)
        for clip in self._knocks:
            yield self._take(clip.source, "word", "", clip.samples[: round(SHORT * RATE)])
        for _ in range(20):
            noise = self._any(self._corpus.noises)
            yield self._take("noise", "word", "", acoustics.stretch_of(noise.samples, RATE, self._random))
        yield from self._pieces_of_stories(170)

    def stories(self) -> Iterator[tuple[Trial, Samples]]:
        """Whisper makes little of people's sentences in a room, and no phrase may pass for the lack."""
        people = [clip for clip in self._stories if clip.source != "synthetic"]
        for _ in range(40):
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


def heard(folder: Path, voices: Voices, recogniser: WhisperRecogniser, cache: Path) -> Iterator[Heard]:
    def hear(trial: Trial, samples: Samples) -> Heard:
        sound = recogniser.network.encode(samples)
        expected = expectation(trial.language, trial.setting)
        transcripts = recogniser.transcripts(sound, len(samples) / RATE, expected)
        return Heard(trial, frames_of(sound, len(samples)).astype(np.float16), clarity(samples), transcripts)

    for seed, kind in enumerate((Studio.calls, Studio.talk, Studio.synthetic, Studio.stories)):
        for language in script.TEACHERS:
            path = cache / f"trials-{kind.__name__}-{language}.pickle"
            if not path.exists():
                trials = kind(Studio(folder, voices, language, seed))
                path.write_bytes(pickle.dumps([hear(*each) for each in trials]))
            yield from pickle.loads(path.read_bytes())
