"""What sort of thing a text would be at this table. How likely each sort is, a recogniser's weights say."""

import re
from collections.abc import Hashable
from enum import StrEnum, auto
from functools import lru_cache
from typing import NamedTuple

from voice_mia.language.reader import Reader
from voice_mia.language.words import squash
from voice_mia.messages import intents
from voice_mia.messages.listening import Listening
from voice_mia.messages.readings import Reading

MEANT = 0.5  # the reader's probability


class Sort(StrEnum):
    CALL = auto()  # these four are plain phrases
    ANSWER = auto()
    ATTENTION = auto()  # "Referee" alone, which is also how every request begins
    PHRASE = auto()
    WORDED = auto()  # any of them in the player's own words
    NEW_WORDS = auto()  # a new name or table rule, which could be any words at all
    TALK = auto()


class Fit(NamedTuple):
    sort: Sort
    meaning: Hashable  # equal for texts that the referee would treat alike, and None for talk
    spellings: tuple[str, ...]  # its letters as spoken; "64" may be a number or two dice
    request: bool = False  # "Referee", and something more
    padded: bool = False  # with fillers, which fit anywhere

    @property
    def plain(self) -> bool:
        return self.sort not in (Sort.WORDED, Sort.NEW_WORDS, Sort.TALK)


class Sorter:
    def __init__(self, reader: Reader, listening: Listening) -> None:
        self._reader, self._listening = reader, listening
        self.fit = lru_cache(maxsize=512)(self._fit)

    def _fit(self, text: str) -> Fit:
        best = next(iter(self._reader.interpret(text, self._listening)), None)
        spellings = tuple(
            {squash(re.sub(digits, self._in_words, text)): None for digits in (r"\d\d?", r"\d")}
        )
        request = bool(best and best.addressed and not isinstance(best.intent, intents.Attention))
        if not best or best.wording < MEANT or isinstance(best.intent, intents.Unclear | intents.UnclearRule):
            return Fit(Sort.TALK, None, spellings, request)
        intent = best.intent
        backwards = getattr(intent, "form", None) is intents.Form.BACKWARDS
        meaning = intent.kind() if intent.own_words else (intent, backwards)
        return Fit(_sort(best), meaning, spellings, request, best.padded)

    def _in_words(self, digits: re.Match[str]) -> str:
        return self._reader.grammar.number_words(int(digits[0]))[0]


def _sort(reading: Reading) -> Sort:
    intent = reading.intent
    if intent.own_words:
        return Sort.NEW_WORDS
    if isinstance(intent, intents.Attention):
        return Sort.ATTENTION
    if not reading.plain:
        return Sort.WORDED
    if isinstance(intent, intents.Call):
        return Sort.CALL
    casual = isinstance(intent, intents.Hush) or (
        isinstance(intent, intents.Yes) and intent.variant == "casual"
    )
    return Sort.ANSWER if isinstance(intent, intents.Answer) and not casual else Sort.PHRASE
