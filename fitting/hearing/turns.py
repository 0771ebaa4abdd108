"""Fits the weights of `hearing/turns.py`, to talk in which it is known who speaks when."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from fitting.hearing import script
from material import acoustics
from material.acoustics import below, one_of
from material.corpus import CALL_GROUPS, Corpus, trimmed
from material.voices import Voices
from voice_mia.hearing.parts import OWN_END, Part, Parts
from voice_mia.hearing.segmenter import Tape
from voice_mia.hearing.silero import Silero, load_silero
from voice_mia.hearing.turns import OTHERS_BESIDE, Clues, Seam, Turns, Voiceprinting, model_of, of_the_sound
from voice_mia.hearing.voice_detector import FRAME, VoiceDetector, frames
from voice_mia.sound import RATE, Frames, Samples, decibels, resample

SCENES, SECONDS = 700, 7.0
GAP, BREATH = (-0.1, 0.35), (0.08, 0.3)  # seconds between two speakers, and two sentences of one
GOES_ON = 0.4  # how often a synthetic voice says a second sentence
OVER_TALK, IN_A_PUB = 0.2, 0.2  # of the scenes
NEXT_TO, A_SYLLABLE = frames(0.3), frames(0.13)
WORDS = 15.0  # dB below the peak of a turn
NOBODY = -1

Speaker = Sequence[Samples]
"""What one person has said."""


class Example(NamedTuple):
    model: str
    clues: Clues
    changed: bool


class Scene(NamedTuple):
    sound: Samples
    turns: Sequence[int]  # the nearest voice in each frame
    words: Sequence[int]  # the same, without its breaths and soft ends


def speakers(corpora: Sequence[Corpus], voices: Voices) -> tuple[list[Speaker], list[Speaker]]:
    """People, of whom each recording is one turn, and synthetic voices. Meetings have many in one."""
    clips = (clip for corpus in corpora for clip in corpus.clips("talk", *CALL_GROUPS))
    people: list[Speaker] = [[trimmed(clip.samples)] for clip in clips if clip.source not in ("dice", "ami")]
    said = defaultdict(list)
    for saying in (saying for language in script.STRANGERS for _, saying in script.weighing(language)):
        said[saying.voice].append(voices.say(saying))
    return people, list(said.values())


def _turn(speaker: Speaker, random: acoustics.Random) -> Samples:
    def sentence() -> Samples:
        speech = resample(one_of(speaker, random)[: 4 * RATE], RATE * random.normal(1, 0.015), RATE)
        return acoustics.at_unit_level(speech) * below(random.uniform(-2, 2))

    if len(speaker) > 1 and random.random() < GOES_ON:
        return np.concatenate(
            [sentence(), np.zeros(round(random.uniform(*BREATH) * RATE), np.float32), sentence()]
        )
    return sentence()


def _scene(kinds: tuple[list[Speaker], list[Speaker]], corpus: Corpus, random: acoustics.Random) -> Scene:
    everybody, length = kinds[random.random() < 0.4], round(SECONDS * RATE)
    dry, turns, at = np.zeros(length, np.float32), np.full(length, NOBODY), RATE
    over_talk, words = random.random() < OVER_TALK, np.full(length // FRAME, NOBODY)
    for turn, who in enumerate(random.permutation(len(everybody))):
        speech = _turn(everybody[who], random)[: max(0, length - at)] * below(random.uniform(-4, 4))
        dry[at:][: len(speech)] += speech
        turns[at:][: len(speech)] = turn
        levels = np.array([decibels(each) for each in Frames(FRAME).cut(speech)])
        words[at // FRAME + np.flatnonzero(levels > levels.max() - WORDS)] = turn
        at += len(speech) + round(random.uniform(*((0.8, 1.5) if over_talk else GAP)) * RATE)
        if at > length - RATE // 2:
            break
    if over_talk:
        dry += acoustics.talking([each[0] for each in kinds[0]], length, random) * below(
            random.uniform(6, 13)
        )
    noise = acoustics.stretch_of(one_of(corpus.noises, random).samples, length, random)
    noise *= below(random.uniform(4, 10) if random.random() < IN_A_PUB else random.uniform(12, 30))
    sound = acoustics.in_room(dry, acoustics.some_room(corpus, random))[:length] + noise
    return Scene(np.asarray(0.04 * sound, np.float32), turns[::FRAME].tolist(), words.tolist())


def _examples(scene: Scene, voiceprinter: Voiceprinting, silero: Silero) -> Iterator[Example]:
    tape, detector, finder, parts = Tape(), VoiceDetector(silero), Parts(), list[Part]()
    for samples in Frames(FRAME).cut(scene.sound):
        tape.add(frame := detector.frame(samples))
        parts += finder.add(frame)
    turns = Turns(tape, voiceprinter)

    def whose(start: int, end: int) -> int:
        heard = [each for each in scene.turns[max(0, start) : end] if each != NOBODY]
        return max(heard, key=heard.count, default=NOBODY)

    def examples(seam: Seam, changed: bool) -> Iterator[Example]:
        for voices in (turns.of_the_voices(seam), {})[: 1 + (seam.kind == "part")]:
            if voices or seam.kind == "part":
                yield Example(model_of(seam, voices), of_the_sound(seam) | voices, changed)

    for pause in turns.dips(0, tape.end):
        before, after = whose(pause.start - NEXT_TO, pause.start), whose(pause.stop, pause.stop + NEXT_TO)
        # Those that would have ended the utterance anyway are kept short, as they teach the same.
        if len(pause) < 2 * NEXT_TO and (before, after) != (NOBODY, NOBODY):
            yield from examples(turns.at(0, pause, tape.end), before != after)
    for part in parts:
        own = whose(part.start, part.end)
        for later, beyond in (
            (False, scene.words[: max(0, part.start - OWN_END)]),
            (True, scene.words[part.end + OWN_END :]),
        ):
            if own != NOBODY and (seam := turns.beside(part, 0, tape.end, later)):
                yield from examples(seam, beyond.count(own) < A_SYLLABLE)


def examples(corpora: Sequence[Corpus], voices: Voices, voiceprinter: Voiceprinting) -> list[Example]:
    random, silero, kinds = np.random.default_rng(0), load_silero(), speakers(corpora, voices)
    scenes = (_scene(kinds, corpora[0], random) for _ in range(SCENES))
    return [each for scene in scenes for each in _examples(scene, voiceprinter, silero)]


def fitted(found: Sequence[Example]) -> dict[str, dict[str, float]]:
    weights = {}
    for model in sorted({each.model for each in found}):
        own = [each for each in found if each.model == model]
        changed = np.array([each.changed for each in own])
        share = OTHERS_BESIDE if model.startswith("part") else changed.mean()
        regression = LogisticRegression(C=10, fit_intercept=False, max_iter=1000).fit(
            [list(each.clues.values()) for each in own],
            changed,
            np.where(changed, share / changed.mean(), (1 - share) / (1 - changed.mean())),
        )
        weights[model] = dict(zip(own[0].clues, regression.coef_[0].round(3).tolist(), strict=True))
    return weights
