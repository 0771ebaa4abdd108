"""The game's words as far as a model knows them, as a grammar for its guided decoder."""

import json
import unicodedata
from collections.abc import Callable

from voice_mia.hearing.kaldi.agreement import UNKNOWN
from voice_mia.language import grammar
from voice_mia.language.expectation import Expectation
from voice_mia.language.words import split

# Vosk weighs a grammar's words by their count. More lets less talk pass for a call, and loses more calls.
UNKNOWN_SHARE = 0.25


class Vocabulary:
    def __init__(self, knows: Callable[[str], bool]) -> None:
        self._knows = knows

    def spelled(self, phrase: str) -> str:
        """In lower-case composed words, or empty if the model lacks one of them."""
        words = [unicodedata.normalize("NFC", word.raw).lower() for word in split(phrase)]
        # Vosk would drop only the unknown word, and so turn "I don't believe you" into its opposite.
        return " ".join(words) if all(map(self._knows, words)) else ""

    def grammar(self, expectation: Expectation) -> str:
        """A JSON list that is never empty."""
        wake, *_ = wakes = grammar.load(expectation.language).room["vosk"]["wake"]
        said = [
            other + phrase.removeprefix(wake) if other else phrase
            for phrase in (*expectation.phrases, *expectation.decoys)
            for other in (wakes if phrase.partition(" ")[0] == wake else [""])
        ]
        phrases = list(dict.fromkeys(filter(None, map(self.spelled, said))))
        return json.dumps(phrases + [UNKNOWN] * (1 + round(UNKNOWN_SHARE * len(phrases))), ensure_ascii=False)
