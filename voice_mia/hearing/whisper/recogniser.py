"""Whisper behind the recognisers' interface."""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from voice_mia.hearing.recogniser import LONGEST_SECONDS
from voice_mia.hearing.voice_detector import FRAME
from voice_mia.hearing.whisper.network import Network, Sound
from voice_mia.hearing.whisper.search import Search, Transcript, Unheard
from voice_mia.hearing.whisper.speller import LetterScores, Speller, frames_of
from voice_mia.hearing.whisper.vocabulary import Guide, Vocabulary
from voice_mia.hearing.whisper.weighing import Candidate, Evidence, pooled, weigh
from voice_mia.language.expectation import Digits, Expectation
from voice_mia.language.sorting import Sort
from voice_mia.messages.inputs import Hypothesis
from voice_mia.sound import RATE, Frames, Samples, brightness, silence

WEIGHTS = Path(__file__).with_name("weights")
TOKENS_PER_SECOND = 7
CLEAR_ENOUGH = 0.9  # to need no second try
LONGEST_WAKE_WORD = 1.0  # seconds
LONGEST_OPENING = 64  # tokens, for the usual prompts
WORD_CLEARLY_BETTER = 1.0  # how much "forty-six" must beat "four six" by, for "46" to be the word
MOST_TEXTS, DEPTH = 16, 9.0  # of Whisper's, and how far behind its best
SPELT_LIKE_A_CALL = -12.0  # the speller's score; lower finds more calls in talk, and searches more of it


class WhisperRecogniser:
    engine = "whisper"

    def __init__(self, folder: Path) -> None:
        self.network = Network(folder)
        self.vocabulary = Vocabulary(folder / "vocabulary.json")
        self._speller = Speller(WEIGHTS / "speller.npz", folder)
        self._weights = json.loads((WEIGHTS / "clues.json").read_text(encoding="utf-8"))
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

    def hypotheses(self, samples: Samples, voiced: float, expectation: Expectation) -> list[Hypothesis]:
        """`voiced` is the seconds of speech."""
        sound = self.network.encode(samples)
        spelling = self.spell(frames_of(sound, len(samples)), expectation)
        if expectation.part and spelling and not self.calls_spelt(spelling, expectation):
            return []

        def weighed(expected: Expectation) -> list[Hypothesis]:
            transcripts = self.transcripts(sound, len(samples) / RATE, expected)
            evidence = self.evidence(transcripts, spelling, clarity(samples), expected)
            return weigh(evidence, expected, self._weights["with speller" if spelling else "without"])

        hypotheses = weighed(expectation)
        # Whisper needs to be told the names, but a prompt that holds them is a poor one for calls.
        prompt = _second_prompt(hypotheses[0], voiced, expectation)
        return weighed(replace(expectation, prompt=prompt)) if prompt else hypotheses

    def spell(self, frames: Samples, expectation: Expectation) -> LetterScores | None:
        language = expectation.language
        return self._speller.spell(frames, language) if self._speller.knows(language) else None

    def calls_spelt(self, spelling: LetterScores, expectation: Expectation) -> list[str]:
        """The plain calls that the speller may have heard."""
        nearest = spelling.nearest(self._guide(expectation.phrases).phrases)
        likely = (text for text, score in nearest if score > SPELT_LIKE_A_CALL)
        return [text for text in likely if expectation.sorter.fit(text).sort is Sort.CALL]

    def transcripts(self, sound: Sound, seconds: float, expectation: Expectation) -> list[Transcript]:
        guide = self._guide(expectation.phrases)
        opening = self.vocabulary.opening(expectation.language, expectation.prompt)
        search = Search(self.network, self.vocabulary, sound, opening)
        transcripts = search.transcripts(guide, 5 + round(TOKENS_PER_SECOND * seconds))
        for digits in expectation.ambiguous:
            transcripts = _told_apart(transcripts, digits, search)
        return _merged(transcripts)

    def evidence(
        self,
        transcripts: Sequence[Transcript],
        spelling: LetterScores | None,
        clarity: float,
        expectation: Expectation,
    ) -> Evidence:
        phrases = self._guide(expectation.phrases).phrases
        found = {phrases.get(each.squashed, each.text): each for each in transcripts}
        for text in self.calls_spelt(spelling, expectation) if spelling else ():
            found.setdefault(text, Transcript(text, text, transcripts[0].score - DEPTH, len(text.split())))
        fits = [expectation.sorter.fit(text) for text in found]
        plain = [each.written for each, fit in zip(found.values(), fits, strict=True) if fit.plain]
        unheard = self._unheard(expectation.language, expectation.prompt).scores(plain)
        spelt = spelling.scores([each for fit in fits for each in fit.spellings]) if spelling else {}
        candidates = [
            Candidate(
                text, fit, each, unheard.get(each.written, 0), max(spelt.get(s, 0) for s in fit.spellings)
            )
            for (text, each), fit in zip(found.items(), fits, strict=True)
        ]
        return Evidence(pooled(candidates), clarity)

    def _without_speech(self, language: str, prompt: str) -> Unheard:
        return Unheard(
            Search(self.network, self.vocabulary, self._hiss, self.vocabulary.opening(language, prompt))
        )


def clarity(samples: Samples) -> float:
    """The dB from the noise to the peak."""
    noise, peak = np.percentile([brightness(frame) for frame in Frames(FRAME).cut(samples)], (15, 97))
    return float(peak - noise)


def _merged(transcripts: Sequence[Transcript]) -> list[Transcript]:
    """The best spelling of each text, with the score of them all."""
    ranked = sorted(transcripts, key=lambda transcript: -transcript.score)
    merged: dict[str, Transcript] = {}
    for transcript in (each for each in ranked if each.score > ranked[0].score - DEPTH):
        key = transcript.squashed or transcript.text
        twin = merged.get(key)
        merged[key] = twin._replace(score=np.logaddexp(twin.score, transcript.score)) if twin else transcript
    return sorted(merged.values(), key=lambda transcript: -transcript.score)[:MOST_TEXTS]


def _second_prompt(best: Hypothesis, voiced: float, expectation: Expectation) -> str:
    fit = expectation.sorter.fit(best.text)
    if expectation.part or (fit.plain and best.probability > CLEAR_ENOUGH):
        return ""
    broken_off = best.text in expectation.wake and voiced > LONGEST_WAKE_WORD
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
        self._voiced = 0.0

    def feed(self, samples: Samples, voiced: bool = True) -> None:
        self._fed.append(samples)
        self._voiced += voiced * len(samples) / RATE

    def hypotheses(self) -> list[Hypothesis]:
        return self._recogniser.hypotheses(np.concatenate(self._fed), self._voiced, self._expectation)
