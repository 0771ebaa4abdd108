"""Roughly how a text sounds, so that two spellings of one sound can be told from two sounds."""

import re
from functools import cache, lru_cache

from voice_mia.language import grammar
from voice_mia.language.words import keys


class Sounds:
    def __init__(self, language: str) -> None:
        rules = grammar.load(language).room["vosk"]["sounds"]
        self._rules = [(re.compile(pattern), sound) for pattern, sound in rules]
        self._word = lru_cache(maxsize=4096)(self._rewritten)

    def of(self, text: str) -> str:
        """Without gaps or double letters, as nobody hears those."""
        return re.sub(r"(.)\1+", r"\1", "".join(map(self._word, keys(text))))

    def _rewritten(self, word: str) -> str:
        for pattern, sound in self._rules:
            word = pattern.sub(sound, word)
        return word


@cache
def sounds(language: str) -> Sounds:
    return Sounds(language)
