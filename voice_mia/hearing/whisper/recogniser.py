"""Whisper behind the recognisers' interface."""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from voice_mia.hearing.recogniser import NO_WORDS
from voice_mia.hearing.voice_detector import FRAME
from voice_mia.hearing.whisper.digits import told_apart
from voice_mia.hearing.whisper.mending import mended
from voice_mia.hearing.whisper.network import THREADS, Network, Sound
from voice_mia.hearing.whisper.phrasebook import Phrasebook
from voice_mia.hearing.whisper.search import HASTY, THOROUGH, Beams, Search, Transcript, Unheard
from voice_mia.hearing.whisper.speller import PLAINLY_SPELT, LetterScores, Speller, frames_of
from voice_mia.hearing.whisper.tuning import SPELLER, WEIGHTS
from voice_mia.hearing.whisper.vocabulary import Guide, Vocabulary
from voice_mia.hearing.whisper.weighing import Candidate, Evidence, pooled, weigh
from voice_mia.language.expectation import Expectation
from voice_mia.language.sorting import Sort
from voice_mia.messages.inputs import Hypothesis
from voice_mia.sound import RATE, Frames, Samples, brightness

HISS = np.random.default_rng(0).normal(0, 0.1, RATE).astype(np.float32)
TOKENS_PER_SECOND = 7
CLEAR_ENOUGH = 0.9  # to need no second try
NO_SPEECH = 0.8  # a probability; lower drops more laughter, and then faint words too
LONGEST_WAKE_WORD = 1.0  # seconds
MOST_TEXTS, DEPTH = 16, 9.0  # of Whisper's, and how far behind its best
SPELT_LIKE_A_CALL = -12.0  # the speller's score; lower finds more calls in talk, and searches more of it


class Encoded(NamedTuple):
    sound: Sound
    seconds: float
    spelling: LetterScores | None
    clarity: float  # dB from the noise to the peak


class WhisperRecogniser:
    engine = "whisper"

    def __init__(
        self, folder: Path, tuned: Path | None = None, threads: int = THREADS, twin: Self | None = None
    ) -> None:
        """The speller can read only a `tuned` encoder. A `twin` from the same folder shares its memory."""
        self.folder, self.tuned = folder, tuned
        self.network: Network = Network(folder, tuned, threads=threads, twin=twin.network if twin else None)
        self.vocabulary: Vocabulary = twin.vocabulary if twin else Vocabulary(folder / "vocabulary.json")
        self._speller = Speller(tuned.with_name(SPELLER)) if tuned else None
        self._weights = json.loads((WEIGHTS / "clues.json").read_text(encoding="utf-8"))
        self._phrasebook = lru_cache(maxsize=1)(
            lambda language: Phrasebook(WEIGHTS / f"phrasebook-{language}.npz")
        )
        self._guide = lru_cache(maxsize=8)(lambda phrases: Guide(self.vocabulary, phrases))
        self._unheard = lru_cache(maxsize=4)(self._without_speech)
        self._hiss = self.network.encode(HISS)

    def prepare(self, expectation: Expectation) -> None:
        self._guide(expectation.phrases)
        self._unheard(expectation.language, expectation.prompt)
        if self._speller_of(expectation.language):
            self._phrasebook(expectation.language)

    def begin(self, expectation: Expectation) -> "WhisperDecoding":
        return WhisperDecoding(self, expectation)

    def glimpse(self, samples: Samples, expectation: Expectation) -> list[Hypothesis]:
        evidence = self.at_a_glance(self.encode(samples, expectation), expectation)
        return self._weighed(evidence, expectation) if evidence else []

    def hypotheses(self, samples: Samples, voiced: float, expectation: Expectation) -> list[Hypothesis]:
        """`voiced` is the seconds of speech."""
        encoded = self.encode(samples, expectation)
        if not self.worth_a_search(encoded, expectation):
            return []
        if self._wordless(encoded, expectation):
            return [NO_WORDS]
        evidence = self.at_a_glance(encoded, expectation) or self.searched(encoded, expectation)
        hypotheses = self._weighed(evidence, expectation)
        # Whisper needs to be told the names, but a prompt that holds them is a poor one for calls.
        if hypotheses and (prompt := _second_prompt(hypotheses[0], voiced, expectation)):
            expectation = replace(expectation, prompt=prompt)
            return self._weighed(self.searched(encoded, expectation), expectation)
        return hypotheses

    def encode(self, samples: Samples, expectation: Expectation) -> Encoded:
        sound, language = self.network.encode(samples), expectation.language
        speller = self._speller_of(language)
        spelling = speller.spell(frames_of(sound, len(samples)), language) if speller else None
        return Encoded(sound, len(samples) / RATE, spelling, clarity(samples))

    def worth_a_search(self, encoded: Encoded, expectation: Expectation) -> bool:
        return not (expectation.part and encoded.spelling) or bool(self._calls_spelt(encoded, expectation))

    def at_a_glance(self, encoded: Encoded, expectation: Expectation) -> Evidence | None:
        """For a plain call on which the speller and a narrow search agree, as no rival could matter."""
        if not (calls := self._calls_spelt(encoded, expectation, PLAINLY_SPELT)):
            return None
        search = self._search(encoded, expectation)
        transcripts = self._transcripts(search, encoded, expectation, HASTY)
        evidence = self._evidence(transcripts, search, encoded, expectation)
        agreed = evidence.candidates[0].fit.meaning == expectation.sorter.fit(calls[-1]).meaning
        return evidence._replace(hasty=True) if agreed else None

    def searched(self, encoded: Encoded, expectation: Expectation) -> Evidence:
        search = self._search(encoded, expectation)
        transcripts = self._transcripts(search, encoded, expectation, THOROUGH)
        if spelling := encoded.spelling:
            phrasebook = self._phrasebook(expectation.language)
            transcripts = _merged(
                transcripts, mended(transcripts[0], spelling, phrasebook, search, expectation)
            )
        return self._evidence(transcripts, search, encoded, expectation)

    def _speller_of(self, language: str) -> Speller | None:
        return self._speller if self._speller and self._speller.knows(language) else None

    def _wordless(self, encoded: Encoded, expectation: Expectation) -> bool:
        """Only the tuned encoder can tell."""
        unspelt = encoded.spelling is not None and not encoded.spelling.letters
        return unspelt and self._search(encoded, expectation).no_speech > np.log(NO_SPEECH)

    def _search(self, encoded: Encoded, expectation: Expectation) -> Search:
        in_hiss = self._unheard(expectation.language, expectation.prompt).search
        return Search(self.network, self.vocabulary, encoded.sound, in_hiss)

    def _phrases(self, expectation: Expectation) -> dict[str, str]:
        return self._guide(expectation.phrases).phrases

    def _calls_spelt(
        self, encoded: Encoded, expectation: Expectation, least: float = SPELT_LIKE_A_CALL
    ) -> list[str]:
        """The plain calls that the speller may have heard, the likeliest last."""
        nearest = encoded.spelling.nearest(self._phrases(expectation)) if encoded.spelling else ()
        likely = (text for text, score in nearest if score > least)
        return [text for text in likely if expectation.sorter.fit(text).sort is Sort.CALL]

    def _transcripts(
        self, search: Search, encoded: Encoded, expectation: Expectation, beams: Beams
    ) -> list[Transcript]:
        most_tokens = 5 + round(TOKENS_PER_SECOND * encoded.seconds)
        transcripts = search.transcripts(self._guide(expectation.phrases), most_tokens, beams)
        for digits in expectation.ambiguous:
            transcripts = told_apart(transcripts, digits, search)
        return _merged(transcripts)

    def _evidence(
        self, transcripts: Sequence[Transcript], search: Search, encoded: Encoded, expectation: Expectation
    ) -> Evidence:
        phrases, spelling = self._phrases(expectation), encoded.spelling
        found = {phrases.get(each.squashed, each.text): each for each in transcripts}
        for text in self._calls_spelt(encoded, expectation):
            found.setdefault(text, Transcript(text, text, transcripts[0].score - DEPTH, len(text.split())))
        fits = [expectation.sorter.fit(text) for text in found]
        plain = [each.written for each, fit in zip(found.values(), fits, strict=True) if fit.plain]
        unheard = self._unheard(expectation.language, expectation.prompt).scores(plain)
        spelt = spelling.scores([each for fit in fits for each in fit.spellings]) if spelling else {}
        candidates = [
            Candidate(
                text,
                fit,
                each,
                unheard.get(each.written, 0),
                max(spelt.get(s, 0) for s in fit.spellings),
                self._usual(text, expectation) if spelling else 0.0,
            )
            for (text, each), fit in zip(found.items(), fits, strict=True)
        ]
        letters, vagueness = (spelling.letters, spelling.vagueness) if spelling else (None, 0.0)
        return Evidence(pooled(candidates), encoded.clarity, search.no_speech, letters, vagueness)

    def _usual(self, text: str, expectation: Expectation) -> float:
        return self._phrasebook(expectation.language).score(
            expectation.sorter.in_words(text), expectation.names
        )

    def _weighed(self, evidence: Evidence, expectation: Expectation) -> list[Hypothesis]:
        return weigh(
            evidence, expectation, self._weights["without" if evidence.letters is None else "with speller"]
        )

    def _without_speech(self, language: str, prompt: str) -> Unheard:
        return Unheard(
            Search(self.network, self.vocabulary, self._hiss, self.vocabulary.opening(language, prompt))
        )


def clarity(samples: Samples) -> float:
    """The dB from the noise to the peak."""
    noise, peak = np.percentile([brightness(frame) for frame in Frames(FRAME).cut(samples)], (15, 97))
    return float(peak - noise)


def _merged(transcripts: Sequence[Transcript], mends: Sequence[Transcript] = ()) -> list[Transcript]:
    """The best spelling of each text, with the score of them all. Mends stay, however far behind."""
    ranked = sorted(transcripts, key=lambda transcript: -transcript.score)
    merged: dict[str, Transcript] = {}
    for transcript in (each for each in ranked if each.score > ranked[0].score - DEPTH):
        key = transcript.squashed or transcript.text
        twin = merged.get(key)
        merged[key] = twin._replace(score=np.logaddexp(twin.score, transcript.score)) if twin else transcript
    best = sorted(merged.values(), key=lambda transcript: -transcript.score)[:MOST_TEXTS]
    return best + [each for each in mends if each.squashed not in {kept.squashed for kept in best}]


def _second_prompt(best: Hypothesis, voiced: float, expectation: Expectation) -> str:
    fit = expectation.sorter.fit(best.text)
    if expectation.part or (fit.plain and best.probability > CLEAR_ENOUGH):
        return ""
    broken_off = best.text in expectation.wake and voiced > LONGEST_WAKE_WORD
    return expectation.request_prompt if fit.request or broken_off else expectation.who_prompt


class WhisperDecoding:
    engine = "whisper"

    def __init__(self, recogniser: WhisperRecogniser, expectation: Expectation) -> None:
        self._recogniser, self._expectation = recogniser, expectation
        self._fed: list[Samples] = []
        self._voiced = 0.0

    def feed(self, samples: Samples, voiced: bool = True) -> None:
        self._fed.append(samples)
        self._voiced += voiced * len(samples) / RATE

    def glimpse(self) -> list[Hypothesis]:
        return self._recogniser.glimpse(np.concatenate(self._fed), self._expectation)

    def hypotheses(self) -> list[Hypothesis]:
        return self._recogniser.hypotheses(np.concatenate(self._fed), self._voiced, self._expectation)
