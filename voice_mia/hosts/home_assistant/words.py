"""The few words of starting and stopping, from assistant.toml."""

import tomllib
from functools import cache

from rapidfuzz import fuzz, process

from voice_mia import paths
from voice_mia.language import grammar
from voice_mia.language.reader import MAX_CHARACTERS
from voice_mia.language.templates import wordings
from voice_mia.language.words import keys

NEAR_ENOUGH = 90  # out of 100: a wrong letter or two in the whole phrase


def _keys(text: str) -> tuple[str, ...]:
    return keys(text[:MAX_CHARACTERS])


class Words:
    def __init__(self, language: str) -> None:
        data = tomllib.loads((paths.GRAMMARS / language / "assistant.toml").read_text(encoding="utf-8"))
        self._start, self._stop = (
            frozenset("".join(keys(text)) for text in wordings(data[name], game=data["game"]))
            for name in ("start", "stop")
        )
        self._padding = grammar.load(language).fillers.union(*map(keys, grammar.load(language).wake))
        self.favoured: str = data["favoured"]
        self.prompt: str = data["prompt"]
        self.resume: str = data["resume"]
        self.lines: dict[str, str] = data["lines"]

    def _is_one_of(self, phrases: frozenset[str], text: str) -> bool:
        """The whole utterance must be the phrase, since the game's names are calls too."""
        said = _keys(text)
        return not phrases.isdisjoint({"".join(said), "".join(k for k in said if k not in self._padding)})

    def starts(self, text: str) -> bool:
        return self._is_one_of(self._start, text)

    def stops(self, text: str) -> bool:
        return self._is_one_of(self._stop, text)

    def nearly_starts(self, text: str) -> bool:
        """For when no game is on. The phrase may follow other words, and be a little misheard."""
        said = _keys(text)
        parts = {"".join(said[start:end]) for end in range(len(said) + 1) for start in range(end)[-8:]}
        return any(
            process.extractOne(part, self._start, scorer=fuzz.ratio, score_cutoff=NEAR_ENOUGH)
            for part in parts
        )


@cache
def words(language: str) -> Words:
    return Words(language)
