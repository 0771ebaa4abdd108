"""What people say at a game of Mia: the words, and how likely each is after the two before it.

All values count as one word, and so do all other numbers and all names, so that none is favoured.
`script/fit hearing` counts the rest from the example sentences and games.
"""

import math
from bisect import bisect_left
from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from voice_mia.language.words import keys

EDGE, UNKNOWN, VALUE, NUMBER, NAME = KINDS = range(1, 6)  # the tokens that are no one word
BITS = 16  # of a token, where several are packed into one integer
LONGEST_ENTRY = 5  # words
ONE_UNKNOWN = -7.0  # its log share of all the words that the phrasebook lacks

History = tuple[int, int]
START: History = (0, EDGE)


class Entry(NamedTuple):
    text: str
    token: int
    share: float = 0.0  # of its token, as a logarithm


def packed(tokens: Sequence[int]) -> int:
    return sum(token << (BITS * n) for n, token in enumerate(reversed(tokens)))


def letters_of(text: str) -> str:
    return "".join(keys(text))


def entries_in(text: str, entries: Mapping[str, Entry]) -> Iterator[Entry]:
    """Only a value or a number may be several words."""
    words, start = keys(text), 0
    while start < len(words):
        ends = range(min(len(words), start + LONGEST_ENTRY), start + 1, -1)
        joined = ((end, entries.get("".join(words[start:end]))) for end in ends)
        alone = start + 1, entries.get(words[start], Entry(words[start], UNKNOWN, ONE_UNKNOWN))
        start, entry = next(((end, each) for end, each in joined if each and " " in each.text), alone)
        yield entry


class Phrasebook:
    def __init__(self, path: Path) -> None:
        with np.load(path) as stored:
            self._grams, self._scores, self._backoffs = (
                stored[name].astype(kind).data
                for name, kind in (("grams", np.int64), ("scores", np.float32), ("backoffs", np.float32))
            )
            rows = zip(
                *(stored[name].tolist() for name in ("letters", "texts", "tokens", "shares")), strict=True
            )
            self.entries = {letters: Entry(*entry) for letters, *entry in rows}
        self.values = " ".join(letters for letters, each in self.entries.items() if each.token == VALUE)
        self.after = lru_cache(maxsize=4096)(self._after)
        likely = {
            letters: self._after((0, 0), each.token) + each.share for letters, each in self.entries.items()
        }
        self.beginnings = {
            letters[: n + 1]: likely[letters]
            for letters in sorted(likely, key=likely.__getitem__)
            for n in range(len(letters))
        }
        """How likely the commonest entry is that begins so."""

    def with_names(self, names: Sequence[str]) -> ChainMap[str, Entry]:
        return ChainMap(
            {letters_of(name): Entry(name, NAME, -math.log(len(names))) for name in names}, self.entries
        )

    def _place(self, gram: int) -> int | None:
        place = bisect_left(self._grams, gram)
        return place if place < len(self._grams) and self._grams[place] == gram else None

    def _after(self, history: History, token: int) -> float:
        """The log-probability of the token."""
        earlier, score = history[0] << BITS | history[1], 0.0
        while (place := self._place(earlier << BITS | token)) is None:
            score += 0.0 if (known := self._place(earlier)) is None else self._backoffs[known]
            earlier = history[1] if earlier >> BITS else 0
        return score + float(self._scores[place])

    def score(self, text: str, names: Sequence[str]) -> float:
        history, score = START, 0.0
        for entry in (*entries_in(text, self.with_names(names)), Entry("", EDGE)):
            score += self.after(history, entry.token) + entry.share
            history = history[1], entry.token
        return score
