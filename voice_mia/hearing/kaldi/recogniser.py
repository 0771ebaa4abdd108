"""Vosk, streaming. Its grammar forces any talk into game words, so a second, open recogniser must agree."""

import json
import unicodedata
from functools import lru_cache
from pathlib import Path
from typing import Any

import vosk
from rapidfuzz import fuzz

from voice_mia.language.expectation import Expectation
from voice_mia.language.words import split, squash
from voice_mia.messages.inputs import Hypothesis
from voice_mia.sound import RATE, Samples, pcm16

UNKNOWN = "[unk]"
AGREE, ROUGHLY_AGREE = 82, 66  # similarity of the two transcripts, out of 100
# Vosk has no usable confidence. These stand for it, placed around the interpreter's thresholds.
SAME, ALIKE, PLAUSIBLE, DOUBTFUL = 0.97, 0.87, 0.82, 0.4


class VoskRecogniser:
    engine = "vosk"

    def __init__(self, folder: Path) -> None:
        vosk.SetLogLevel(-2)
        self._model = vosk.Model(str(folder))
        self._knows = lru_cache(maxsize=8192)(lambda word: self._model.vosk_model_find_word(word) >= 0)
        self.grammar = lru_cache(maxsize=8)(self._grammar)
        self._ready: tuple[Expectation, list[Any]] | None = None

    def _grammar(self, expectation: Expectation) -> str:
        """A JSON list that is never empty, of lower-case composed words that the model knows."""
        phrases = [UNKNOWN]
        for phrase in (*expectation.phrases, *expectation.decoys):
            words = [unicodedata.normalize("NFC", word.raw).lower() for word in split(phrase)]
            # Vosk would drop only the unknown word, and so turn "I don't believe you" into its opposite.
            if words and all(map(self._knows, words)):
                phrases.append(" ".join(words))
        return json.dumps(list(dict.fromkeys(phrases)), ensure_ascii=False)

    def prepare(self, expectation: Expectation) -> None:
        # New recognisers for each utterance: SetGrammar aborts or leaks, and Reset keeps old sound.
        if self._ready is None or self._ready[0] is not expectation:
            guided = vosk.KaldiRecognizer(self._model, RATE, self.grammar(expectation))
            self._ready = expectation, [guided, vosk.KaldiRecognizer(self._model, RATE)]

    def take(self, expectation: Expectation) -> list[Any]:
        self.prepare(expectation)
        assert self._ready
        pair, self._ready = self._ready[1], None
        return pair

    def begin(self, expectation: Expectation) -> "VoskDecoding":
        return VoskDecoding(self, expectation)


class VoskDecoding:
    def __init__(self, recogniser: VoskRecogniser, expectation: Expectation) -> None:
        self._recogniser, self._expectation = recogniser, expectation
        self._pair = recogniser.take(expectation)
        self._fed = bytearray()
        self._texts: tuple[list[str], list[str]] = [], []

    def feed(self, samples: Samples, voiced: bool = True) -> None:
        data = pcm16(samples)
        self._fed += data
        self._accept(data)

    def _accept(self, data: bytes) -> None:
        for recogniser, texts in zip(self._pair, self._texts, strict=False):
            if recogniser.AcceptWaveform(data):
                texts.append(_text(recogniser.Result()))

    def hypotheses(self) -> list[Hypothesis]:
        if not self._pair:  # the speaker went on after a pause, and a final result can't be continued
            self._pair, self._texts = self._recogniser.take(self._expectation), ([], [])
            self._accept(bytes(self._fed))
        guided, free = (
            " ".join(" ".join([*texts, _text(recogniser.FinalResult())]).split())
            for recogniser, texts in zip(self._pair, self._texts, strict=True)
        )
        self._pair = []
        return weigh(guided, free, self._expectation)


def _text(result: str) -> str:
    # Only plain results are asked for: those with numbers are invalid JSON where decimals have a comma.
    return str(json.loads(result).get("text", ""))


def weigh(guided: str, free: str, expectation: Expectation) -> list[Hypothesis]:
    if guided == free:
        return [Hypothesis(guided, SAME)] if guided else []
    known, free = guided.replace(UNKNOWN, " ").strip(), free.replace(UNKNOWN, "unk")
    similarity = fuzz.ratio(squash(known), squash(free))
    only_free = set(free.split()) - set(known.split())
    contradicted = not only_free.isdisjoint(expectation.exact.union(expectation.decoys))
    if known == free or (similarity >= AGREE and not contradicted and UNKNOWN not in guided):
        return [Hypothesis(known, ALIKE)]
    in_own_words = expectation.free_speech or free.startswith(expectation.wake)
    found = [Hypothesis(free, PLAUSIBLE if in_own_words else DOUBTFUL * 0.9)]
    # One word more is the mark of a sentence that only holds a call: "what about it", "sixty-four dollars".
    no_longer = len(free.split()) <= len(known.split()) or in_own_words
    if similarity >= (ROUGHLY_AGREE if no_longer else AGREE):
        found.append(Hypothesis(known, DOUBTFUL))
    return found
