"""Whisper's transcripts as hypotheses whose probabilities can be compared with a threshold."""

import math
from collections import defaultdict
from functools import lru_cache
from pathlib import Path

import numpy as np

from voice_mia.hearing.whisper.network import Network, Sound
from voice_mia.hearing.whisper.search import Search, Transcript
from voice_mia.hearing.whisper.vocabulary import Guide, Vocabulary
from voice_mia.language.expectation import Digits, Expectation, Hypothesis
from voice_mia.sound import RATE, Samples

# Whisper expects any sentence at all, and a table in mid-game mostly says the game's phrases.
TALK_WEIGHT = 0.3
# The score of "something that the beams never found". Higher ignores more mumbling, and more calls in noise.
SOMETHING_ELSE = -6.0
SHORT_PHRASE, PER_TOKEN = 4, -1.0  # longer texts score lower however well they fit
TOKENS_PER_SECOND = 7
WORD_CLEARLY_BETTER = 1.0  # how much "forty-six" must beat "four six" by, for "46" to be the word
MOST_HYPOTHESES = 12


class WhisperRecogniser:
    engine = "whisper"

    def __init__(self, folder: Path) -> None:
        self.network = Network(folder)
        self.vocabulary = Vocabulary(folder / "vocabulary.json")
        self._guide = lru_cache(maxsize=8)(lambda phrases: Guide(self.vocabulary, phrases))

    def prepare(self, expectation: Expectation) -> None:
        self._guide(expectation.phrases)

    def begin(self, expectation: Expectation) -> "WhisperDecoding":
        return WhisperDecoding(self, expectation)

    def hypotheses(self, sound: Sound, seconds: float, expectation: Expectation) -> list[Hypothesis]:
        guide = self._guide(expectation.phrases)
        opening = self.vocabulary.opening(expectation.language, expectation.prompt)
        search = Search(self.network, self.vocabulary, sound, opening)
        transcripts = search.transcripts(guide, 5 + round(TOKENS_PER_SECOND * seconds))
        for digits in expectation.ambiguous:
            transcripts = _told_apart(transcripts, digits, search)
        return weigh(transcripts, guide.phrases, expectation.free_speech)


def _told_apart(transcripts: list[Transcript], digits: Digits, search: Search) -> list[Transcript]:
    """Whisper writes "46" for both "forty-six" and "four six". Scoring the words tells which was said."""
    best = max(transcript.score for transcript in transcripts)
    written = [t for t in transcripts if t.squashed == digits.digits and digits.digits in t.text]
    if all(transcript.score < best - 4 for transcript in written):
        return transcripts
    as_number, as_dice = (
        sorted(
            {
                spelling
                for joint in joints
                for t in [text.replace(" ", joint)]
                for spelling in (t, t.capitalize())
            }
        )
        for text, joints in ((digits.number, (" ", "-")), (digits.dice, (" ", "-", ", ")))
    )
    scores = search.beginning_with(as_number + as_dice)
    lead = np.logaddexp.reduce(scores[: len(as_number)]) - np.logaddexp.reduce(scores[len(as_number) :])
    word = float(lead) - WORD_CLEARLY_BETTER
    rest = [transcript for transcript in transcripts if transcript not in written]
    for text, odds in ((digits.number, word), (digits.dice, -word)):
        share = -float(np.logaddexp(0, -odds))
        rest += [Transcript(text, text.replace(" ", ""), t.score + share, t.tokens) for t in written]
    return rest


def weigh(transcripts: list[Transcript], phrases: dict[str, str], free_speech: bool) -> list[Hypothesis]:
    best = max(transcripts, key=lambda transcript: transcript.score)
    weights: dict[str, float] = defaultdict(float)
    texts: dict[str, str] = {}
    for transcript in sorted(transcripts, key=lambda transcript: -transcript.score):
        key = transcript.squashed or transcript.text
        texts.setdefault(key, phrases.get(key, transcript.text))
        weights[key] += math.exp(transcript.score - best.score) * (
            1 if key in phrases or free_speech else TALK_WEIGHT
        )
    something_else = SOMETHING_ELSE + PER_TOKEN * max(0, best.tokens - SHORT_PHRASE)
    total = sum(weights.values()) + math.exp(min(50.0, something_else - best.score))
    likeliest = sorted(weights, key=lambda key: -weights[key])[:MOST_HYPOTHESES]
    return [
        Hypothesis(texts[key], weights[key] / total)
        for key in likeliest
        if weights[key] > weights[likeliest[0]] / 200
    ]


class WhisperDecoding:
    def __init__(self, recogniser: WhisperRecogniser, expectation: Expectation) -> None:
        self._recogniser, self._expectation = recogniser, expectation
        self._fed: list[Samples] = []

    def feed(self, samples: Samples) -> None:
        self._fed.append(samples)

    def hypotheses(self) -> list[Hypothesis]:
        samples = np.concatenate(self._fed)
        sound = self._recogniser.network.encode(samples)
        return self._recogniser.hypotheses(sound, len(samples) / RATE, self._expectation)
