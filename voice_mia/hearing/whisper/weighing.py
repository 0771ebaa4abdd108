"""Turns Whisper's scores into probabilities that can be compared with a threshold."""

import math
from collections import defaultdict

import numpy as np

from voice_mia.hearing.whisper.search import Transcript
from voice_mia.language.expectation import Expectation, Hypothesis
from voice_mia.sound import RATE, Frames, Samples, brightness

SHORT_PHRASE, PER_TOKEN = 5, 1.0  # longer texts score lower however well they fit
NOISIEST, CLEAR, PER_DECIBEL = 11.0, 24.0, 0.16  # and so does everything in noise
USUAL_CALL, PER_SECOND = 1.8, 2.0  # a long sound with a short text was more than that text
SECONDS_PER_TOKEN = 0.25
MOST_HYPOTHESES = 12


def something_else(samples: Samples, tokens: int) -> float:
    """How the score of a text that the beams never found differs from that for a short, clear call."""
    levels = [brightness(frame) for frame in Frames(512).cut(samples)] or [0.0]
    clarity = float(np.clip(max(levels) - np.percentile(levels, 15), NOISIEST, CLEAR))
    more_tokens = max(0, tokens - SHORT_PHRASE)
    unexplained = max(0.0, len(samples) / RATE - USUAL_CALL - SECONDS_PER_TOKEN * more_tokens)
    return PER_DECIBEL * (clarity - CLEAR) + PER_SECOND * unexplained - PER_TOKEN * more_tokens


def weigh(
    transcripts: list[Transcript], samples: Samples, phrases: dict[str, str], expectation: Expectation
) -> list[Hypothesis]:
    """`phrases` are those of the expectation, by their squashed text."""
    odds = expectation.odds
    best = max(transcripts, key=lambda transcript: transcript.score)
    weights: dict[str, float] = defaultdict(float)
    texts: dict[str, str] = {}
    for transcript in sorted(transcripts, key=lambda transcript: -transcript.score):
        key = transcript.squashed or transcript.text
        text = texts.setdefault(key, phrases.get(key, transcript.text))
        leaning = odds.phrases[text] if key in phrases else odds.talk
        weights[key] += math.exp(transcript.score - best.score + leaning)
    rest = odds.something_else + something_else(samples, best.tokens)
    total = sum(weights.values()) + math.exp(min(50.0, rest - best.score))
    likeliest = sorted(weights, key=lambda key: -weights[key])[:MOST_HYPOTHESES]
    return [
        Hypothesis(texts[key], weights[key] / total)
        for key in likeliest
        if weights[key] > weights[likeliest[0]] / 200
    ]
