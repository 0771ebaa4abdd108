"""Roughly how a text sounds, so that two spellings of one sound can be told from two sounds."""

import re
from collections.abc import Callable
from functools import cache, lru_cache

import cologne_phonetics
import jellyfish

from voice_mia.language import grammar
from voice_mia.language.words import fold, keys

_LETTERS = str.maketrans("12345678", "PTFKLNRS")  # or the Cologne code of "l" would be the number 5
CODES: dict[str, Callable[[str], str]] = {
    "metaphone": jellyfish.metaphone,
    "cologne": lambda letters: cologne_phonetics.encode(letters)[0][1].translate(_LETTERS),
}


class Sounds:
    """A phonetic code drops vowels, and would make Ben and Bonnie one name. So it gets only consonants."""

    def __init__(self, language: str) -> None:
        data = grammar.load(language).words["sounds"]
        self._code = CODES[data["code"]]
        self._consonants = re.compile(f"((?:(?![aeiouy]|{data['uncoded']})[a-z])+)(?=([aeiouy]?))")
        self._vowels: dict[str, str] = data["vowels"]
        self._same = {fold(word): fold(first) for first, *others in data["same"] for word in others}
        self._word = lru_cache(maxsize=4096)(self._of_word)

    def of(self, text: str) -> str:
        """Without gaps or double letters, as nobody hears those."""
        return re.sub(r"(.)\1+", r"\1", "".join(map(self._word, keys(text))))

    def _of_word(self, word: str) -> str:
        coded = self._consonants.sub(self._of_consonants, self._same.get(word, word))
        return re.sub("[aeiouy]+", lambda vowel: self._vowels.get(vowel[0], vowel[0]), coded)

    def _of_consonants(self, found: re.Match[str]) -> str:
        # The codes have rules for the start of a word, and for the vowel that follows.
        before = "a" if found.start() else ""
        return self._code(before + found[1] + found[2]).removeprefix(self._code("a"))


@cache
def sounds(language: str) -> Sounds:
    return Sounds(language)
