"""Whisper behind the recognisers' interface."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from voice_mia.hearing.recogniser import LONGEST_SECONDS
from voice_mia.hearing.voice_detector import FRAME
from voice_mia.hearing.whisper.network import Network, Sound
from voice_mia.hearing.whisper.search import Search, Transcript
from voice_mia.hearing.whisper.vocabulary import Guide, Vocabulary
from voice_mia.hearing.whisper.weighing import Shape, weigh
from voice_mia.language.expectation import Digits, Expectation
from voice_mia.messages.inputs import Hypothesis
from voice_mia.sound import RATE, Samples, silence

TOKENS_PER_SECOND = 7
CLEAR_ENOUGH = 0.9  # to need no second try
LONGEST_WAKE_WORD = 1.0  # seconds
LONGEST_OPENING = 64  # tokens, for the usual prompts
WORD_CLEARLY_BETTER = 1.0  # how much "forty-six" must beat "four six" by, for "46" to be the word


class WhisperRecogniser:
    engine = "whisper"

    def __init__(self, folder: Path) -> None:
        self.network = Network(folder)
        self.vocabulary = Vocabulary(folder / "vocabulary.json")
        self._guide = lru_cache(maxsize=8)(lambda phrases: Guide(self.vocabulary, phrases))
        self._unheard = lru_cache(maxsize=4)(self._without_speech)
        self._hiss = self.network.encode(np.random.default_rng(0).normal(0, 0.1, RATE).astype(np.float32))
        # The runtime keeps what its longest utterance needed. Taken now, memory stays level all night.
        longest = self.network.encode(silence(LONGEST_SECONDS))
        Search(self.network, self.vocabulary, longest, [self.vocabulary.end] * LONGEST_OPENING)

    def prepare(self, expectation: Expectation) -> None:
        self._guide(expectation.phrases)
        self._unheard(expectation.language, expectation.prompt)

    def begin(self, expectation: Expectation) -> "WhisperDecoding":
        return WhisperDecoding(self, expectation)

    def hypotheses(self, samples: Samples, shape: Shape, expectation: Expectation) -> list[Hypothesis]:
        sound, seconds = self.network.encode(samples), len(samples) / RATE
        hypotheses = self._weighed(sound, seconds, shape, expectation)
        # Whisper needs to be told the names, but a prompt that holds them is a poor one for calls.
        if prompt := _second_prompt(hypotheses[0], shape, expectation):
            return self._weighed(sound, seconds, shape, replace(expectation, prompt=prompt))
        return hypotheses

    def _weighed(
        self, sound: Sound, seconds: float, shape: Shape, expectation: Expectation
    ) -> list[Hypothesis]:
        transcripts = self.transcripts(sound, seconds, expectation)
        phrases = self._guide(expectation.phrases).phrases
        unheard = self._unheard(expectation.language, expectation.prompt)
        return weigh(transcripts, shape, expectation, phrases, unheard.beginning_with)

    def _without_speech(self, language: str, prompt: str) -> Search:
        """A search in plain hiss, which shows what Whisper expects before it has heard anything."""
        return Search(self.network, self.vocabulary, self._hiss, self.vocabulary.opening(language, prompt))

    def transcripts(self, sound: Sound, seconds: float, expectation: Expectation) -> list[Transcript]:
        guide = self._guide(expectation.phrases)
        opening = self.vocabulary.opening(expectation.language, expectation.prompt)
        search = Search(self.network, self.vocabulary, sound, opening)
        transcripts = search.transcripts(guide, 5 + round(TOKENS_PER_SECOND * seconds))
        for digits in expectation.ambiguous:
            transcripts = _told_apart(transcripts, digits, search)
        return transcripts


def _second_prompt(best: Hypothesis, shape: Shape, expectation: Expectation) -> str:
    fit = expectation.odds.fit(best.text)
    if fit.meant and best.probability > CLEAR_ENOUGH:
        return ""
    broken_off = best.text in expectation.wake and shape.span > LONGEST_WAKE_WORD
    return expectation.request_prompt if fit.request or broken_off else expectation.who_prompt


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
        rest += [Transcript(text, text.replace(" ", ""), t.score + share, t.tokens, t.text) for t in written]
    return rest


class WhisperDecoding:
    engine = "whisper"

    def __init__(self, recogniser: WhisperRecogniser, expectation: Expectation) -> None:
        self._recogniser, self._expectation = recogniser, expectation
        self._fed: list[Samples] = []
        self._voiced: list[bool] = []

    def feed(self, samples: Samples, voiced: bool = True) -> None:
        self._fed.append(samples)
        self._voiced += [voiced] * (len(samples) // FRAME)

    def hypotheses(self, judge: object = None) -> list[Hypothesis]:
        samples = np.concatenate(self._fed)
        return self._recogniser.hypotheses(samples, Shape.of(samples, self._voiced), self._expectation)
