"""Turns Whisper's scores into probabilities that can be compared with a threshold.

A score mixes how well a text fits the sound with how usual a sentence it is. At this table "one higher" is
as usual as "thank you", so a text that means something gets back part of what it lost for being unusual.
The weights are a logistic fit to calls, commands and talk in rooms; docs/performance.md has the method.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from voice_mia.hearing.voice_detector import FRAME, FRAME_SECONDS
from voice_mia.hearing.whisper.search import Transcript
from voice_mia.language.expectation import Expectation
from voice_mia.language.odds import Fit, Odds
from voice_mia.messages.inputs import Hypothesis
from voice_mia.sound import Frames, Samples, brightness

USUAL, MOST_UNUSUAL, GIVEN_BACK = -8.0, -30.0, 0.47  # scores for a sound without speech
LETTERS_PER_SECOND, SLOW_SPEECH, WRONG_LENGTH = 16, 0.2, 3.0
LENGTH_HIDDEN = 32.0  # dB; noise covers the soft syllables, so the length tells less
# "Something else" is whatever was said but never found. It grows with the sound's length and clarity.
USUAL_CALL, USUAL_LETTERS = 0.6, 10  # seconds, and the letters that fill them
NOISIEST, CLEAR, PER_DECIBEL = 10.0, 26.0, 0.4
SHORT_PHRASE, PER_TOKEN = 5, 1.0
MOST_TEXTS, DEPTH = 16, 9.0
NEAR_A_VOICE, LONGEST_GAP = 4, 6  # frames; sounds further off are dice, and longer gaps are pauses


class Shape(NamedTuple):
    clarity: float  # dB from the noise to the peak
    loud: float  # seconds
    span: float  # seconds from the first loud moment to the last, without pauses

    @property
    def noise(self) -> float:
        """The dB by which it falls short of being clear."""
        return CLEAR - min(CLEAR, max(NOISIEST, self.clarity))

    @classmethod
    def of(cls, samples: Samples, voiced: Sequence[bool]) -> "Shape":
        """`voiced` is the voice detector's word on each frame."""
        levels = np.array([brightness(frame) for frame in Frames(FRAME).cut(samples)])
        noise = np.percentile(levels, 15)
        near = np.convolve(voiced, np.ones(2 * NEAR_A_VOICE + 1))[NEAR_A_VOICE:][: len(levels)] > 0
        levels = np.where(near, levels, noise)
        clarity = max(0.0, float(levels.max() - noise))
        loud = np.flatnonzero(levels >= levels.max() - min(18.0, 0.55 * clarity))
        span = 1 + int(np.minimum(np.diff(loud), LONGEST_GAP).sum())
        return cls(clarity, len(loud) * FRAME_SECONDS, span * FRAME_SECONDS)


def _merged(transcripts: Sequence[Transcript]) -> list[Transcript]:
    """The best spelling of each text, with the score of them all."""
    ranked = sorted(transcripts, key=lambda transcript: -transcript.score)
    merged: dict[str, Transcript] = {}
    for transcript in (each for each in ranked if each.score > ranked[0].score - DEPTH):
        key = transcript.squashed or transcript.text
        twin = merged.get(key)
        merged[key] = twin._replace(score=np.logaddexp(twin.score, transcript.score)) if twin else transcript
    return list(merged.values())[:MOST_TEXTS]


def _broken_off(transcript: Transcript, others: Sequence[Transcript]) -> bool:
    """As "give Ben a life" is, beside a better "give Ben a life back"."""
    return any(
        other.score > transcript.score and other.squashed.startswith(transcript.squashed) for other in others
    )


def _something_else(shape: Shape, best: Transcript, fit: Fit, odds: Odds, for_us: bool) -> float:
    more_tokens = PER_TOKEN * max(0, best.tokens - SHORT_PHRASE)
    if for_us:
        return odds.mumble - more_tokens
    explained = max(1.0, fit.letters / USUAL_LETTERS) if fit.meant else 1.0
    longer = odds.longer * math.log(shape.span / USUAL_CALL / explained)
    return odds.something_else + longer - PER_DECIBEL * shape.noise - more_tokens


def weigh(
    transcripts: Sequence[Transcript],
    shape: Shape,
    expectation: Expectation,
    phrases: dict[str, str],
    unheard: Callable[[list[str]], list[float]],
) -> list[Hypothesis]:
    """`phrases` are the expected ones by their squashed text. `unheard` scores texts without any speech."""
    odds, candidates = expectation.odds, _merged(transcripts)
    texts = [phrases.get(each.squashed, each.text) for each in candidates]
    fits = [odds.fit(text) for text in texts]
    for_us = expectation.free_speech or any(fit.request for fit in fits[:2])
    fixed = [each.written for each, fit in zip(candidates, fits, strict=True) if fit.fixed_words]
    usual = dict(zip(fixed, unheard(fixed), strict=True))

    def logit(candidate: Transcript, fit: Fit) -> float:
        # Whisper completes a short sound to a longer phrase, and breaks off a long one.
        length = math.log((fit.letters + 3) / LETTERS_PER_SECOND / (shape.loud + 0.1))
        misfit = max(0.0, length) * fit.meant + max(0.0, -length - SLOW_SPEECH) * for_us
        misfit *= 1 - shape.noise / LENGTH_HIDDEN
        whole = fit.fixed_words and not (for_us and _broken_off(candidate, candidates))
        given_back = USUAL - max(usual[candidate.written], MOST_UNUSUAL) if whole else 0.0
        return odds.sharpness * candidate.score + fit.odds + GIVEN_BACK * given_back - WRONG_LENGTH * misfit

    logits = list(map(logit, candidates, fits))
    total = np.logaddexp.reduce([*logits, _something_else(shape, candidates[0], fits[0], odds, for_us)])
    likeliest = sorted(zip(logits, texts, strict=True), reverse=True)
    return [Hypothesis(text, math.exp(logit - total)) for logit, text in likeliest]
