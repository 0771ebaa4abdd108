"""Vosk, streaming. Its grammar forces any talk into game words, so a second, open decoder must agree."""

import json
from collections import OrderedDict
from functools import lru_cache
from pathlib import Path
from typing import Any

import vosk

from voice_mia.hearing.kaldi import probe
from voice_mia.hearing.kaldi.agreement import weigh, weigh_alone
from voice_mia.hearing.kaldi.vocabulary import Vocabulary
from voice_mia.language.expectation import Expectation
from voice_mia.messages.inputs import Hypothesis
from voice_mia.sound import RATE, Samples, pcm16

GRAMMARS = 6  # decoders that are kept; a round goes through about four
RENEW_AFTER = 200  # utterances; a decoder keeps every part of the graph that it has visited


class VoskRecogniser:
    """A new decoder takes tens of milliseconds on an official model, and `SetGrammar` aborts or leaks."""

    engine = "vosk"

    def __init__(self, folder: Path) -> None:
        self._model = probe.load(folder)
        self._guidable = probe.takes_a_grammar(folder)
        self.vocabulary = Vocabulary(
            lru_cache(maxsize=8192)(lambda word: self._model.vosk_model_find_word(word) >= 0)
        )
        self._open = vosk.KaldiRecognizer(self._model, RATE)
        self._guided: OrderedDict[tuple[str, ...], Any] = OrderedDict()
        self._utterances = 0
        self.busy_with: VoskDecoding | None = None

    def prepare(self, expectation: Expectation) -> None:
        if self._utterances > RENEW_AFTER:
            self._open, self._utterances = vosk.KaldiRecognizer(self._model, RATE), 0
            self._guided.clear()
        self.decoders(expectation)

    def decoders(self, expectation: Expectation) -> list[Any]:
        if not self._guidable:  # a second decoder would only repeat the first
            return [self._open]
        key = expectation.phrases
        guided = self._guided.pop(key, None)
        self._guided[key] = guided or vosk.KaldiRecognizer(
            self._model, RATE, self.vocabulary.grammar(expectation)
        )
        if len(self._guided) > GRAMMARS:
            self._guided.popitem(last=False)
        return [self._guided[key], self._open]

    def knows(self, phrase: str) -> bool:
        return bool(self.vocabulary.spelled(phrase))

    def begin(self, expectation: Expectation) -> "VoskDecoding":
        self._utterances += 1
        return VoskDecoding(self, expectation)


class VoskDecoding:
    engine = "vosk"

    def __init__(self, recogniser: VoskRecogniser, expectation: Expectation) -> None:
        self._recogniser, self._expectation = recogniser, expectation
        self._decoders: list[Any] = []
        self._fed = bytearray()
        self._texts: list[list[str]] = []

    def feed(self, samples: Samples, voiced: bool = True) -> None:
        self._fed += (data := pcm16(samples))
        if self._decoders:
            self._accept(data)
        elif voiced:  # the pause after a result is not worth decoding everything again
            self._start()

    def glimpse(self) -> list[Hypothesis]:
        return self.hypotheses()

    def hypotheses(self) -> list[Hypothesis]:
        if not self._decoders:
            self._start()
        *guided, free = self._finish()
        return weigh(guided[0], free, self._expectation) if guided else weigh_alone(free, self._expectation)

    def _start(self) -> None:
        """From the beginning, as a final result can't be continued."""
        if other := self._recogniser.busy_with:
            other._finish()  # `Reset` would keep some of its sound
        self._decoders = self._recogniser.decoders(self._expectation)
        self._recogniser.busy_with, self._texts = self, [[] for _ in self._decoders]
        self._accept(bytes(self._fed))

    def _accept(self, data: bytes) -> None:
        for decoder, texts in zip(self._decoders, self._texts, strict=True):
            if decoder.AcceptWaveform(data):
                texts.append(_text(decoder.Result()))

    def _finish(self) -> list[str]:
        decoders, self._decoders, self._recogniser.busy_with = self._decoders, [], None
        return [
            " ".join(" ".join([*texts, _text(decoder.FinalResult())]).split())
            for decoder, texts in zip(decoders, self._texts, strict=True)
        ]


def _text(result: str) -> str:
    # Only plain results are asked for: those with numbers are invalid JSON where decimals have a comma.
    return str(json.loads(result).get("text", ""))
