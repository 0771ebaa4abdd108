"""How likely the table is to say a text, in log-odds against an ordinary call."""

import re
from functools import lru_cache
from typing import NamedTuple

from voice_mia.language.reader import Reader
from voice_mia.language.words import keys, squash
from voice_mia.messages import intents
from voice_mia.messages.intents import Intent
from voice_mia.messages.listening import Listening

SKIPPED_WORDS = -1.5  # fillers fit anywhere, so they are no evidence
CLEAR_WORDING = 0.85


class Fit(NamedTuple):
    odds: float
    letters: int  # as spoken, with digits spelled out
    request: bool  # "Referee", and something more
    meant: bool = False  # no talk
    fixed_words: bool = False  # nor a new name or table rule, which could be any words at all


class Odds:
    def __init__(self, reader: Reader, listening: Listening, free_speech: bool) -> None:
        self._reader, self._listening, self._free_speech = reader, listening, free_speech
        numbers = self._numbers = reader.grammar.words["recognition"]["odds"]
        self.sharpness: float = numbers["sharpness"]
        self.something_else: float = numbers["something_else"]
        self.longer: float = numbers["longer"]
        self.mumble: float = numbers["mumble"]
        self.fit = lru_cache(maxsize=256)(self._fit)

    def _fit(self, text: str) -> Fit:
        spelled = re.sub(r"\d\d?", lambda digits: self._reader.grammar.number_words(int(digits[0]))[0], text)
        best, letters = next(iter(self._reader.interpret(text, self._listening)), None), len(squash(spelled))
        request = bool(best and best.addressed and not isinstance(best.intent, intents.Attention))
        clear = best and best.wording >= CLEAR_WORDING and (best.plain or request or self._free_speech)
        if not best or not clear or isinstance(best.intent, intents.Unclear | intents.UnclearRule):
            return Fit(self._numbers["own_words" if self._free_speech else "talk"], letters, request)
        intent, odds = best.intent, SKIPPED_WORDS if best.padded else 0.0
        if not self._free_speech:
            said = f" {' '.join(keys(text))} "
            odds += self._by_kind(intent)
            # These set the prompt's leanings right against talk. After the wake word there is none.
            leanings = {} if request else self._numbers["words"]
            odds += sum(extra for words, extra in leanings.items() if f" {words} " in said)
        return Fit(odds, letters, request, meant=True, fixed_words=not intent.own_words)

    def _by_kind(self, intent: Intent) -> float:
        if isinstance(intent, intents.Call):
            return 0.0
        casual = isinstance(intent, intents.Yes) and intent.variant == "casual"
        answer = isinstance(intent, intents.Answer) and not casual and not isinstance(intent, intents.Hush)
        attention = isinstance(intent, intents.Attention)
        return float(self._numbers["answer" if answer else "attention" if attention else "other"])
