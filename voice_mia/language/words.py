"""Text as words, whatever its case, accents and punctuation."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from voice_mia.spelling import fold as fold

# Currency and percent signs are words, so that "$64" is not a bare number. So is the colon of a time,
# but "6:4" is two dice.
_WORD = re.compile(r"\d+(?![^\W\d]|'s|\d)|[^\W_]+(?:'[^\W_]+)*|[$€£%]|(?<=\d):(?=\d\d)|(?<=\d\d):(?=\d)")
_BREAK = re.compile(r"[,;.!?&…—–]")


class Word(NamedTuple):
    key: str  # what is compared
    raw: str  # as it was written
    gap: str  # what stood before it

    @property
    def after_break(self) -> bool:
        return bool(_BREAK.search(self.gap))

    @property
    def after_stop(self) -> bool:
        return "." in self.gap or "!" in self.gap


def printable(text: str) -> str:
    """Without control characters, which terminals and synthesisers take as commands."""
    return " ".join(
        "".join(" " if unicodedata.category(c) in ("Cc", "Cf", "Cs") else c for c in text).split()
    )


def split(text: str) -> tuple[Word, ...]:
    text = unicodedata.normalize("NFKC", text.replace("´", "'")).replace("’", "'")
    words, end = [], 0
    for found in _WORD.finditer(text):
        words.append(Word(fold(found[0]), found[0], text[end : found.start()]))
        end = found.end()
    return tuple(words)


@lru_cache(maxsize=1024)
def keys(text: str) -> tuple[str, ...]:
    return tuple(word.key for word in split(text))


def places(said: Sequence[str], wordings: Collection[tuple[str, ...]]) -> Iterator[range]:
    """Wherever the keys hold one of the wordings, the longest first at each start."""
    longest = max(map(len, wordings), default=0)
    for start in range(len(said)):
        for end in range(min(len(said), start + longest), start, -1):
            if tuple(said[start:end]) in wordings:
                yield range(start, end)


def written(words: tuple[Word, ...]) -> str:
    return printable("".join(word.gap + word.raw for word in words)[len(words[0].gap) :]) if words else ""


def squash(text: str) -> str:
    """One string for all the ways to write a phrase: "Sixty-four." and "sixty four" come out the same."""
    return re.sub(r"[ ,.!?\-/]", "", fold(text))
