"""Whether the referee is being spoken to, and the words without its name."""

from collections.abc import Callable
from enum import IntEnum

from voice_mia.language.grammar import Grammar
from voice_mia.language.words import Word, keys, places


class Address(IntEnum):
    NONE = 0
    IN_PASSING = 1  # the wake word stands inside the sentence, so it may be about some other referee
    CALLED = 2


class WakeWord:
    def __init__(self, grammar: Grammar, nearest: Callable[[str], str]) -> None:
        self._wake = frozenset(map(keys, grammar.wake))
        self._pointers = grammar.listed("pointers")
        self._fillers, self._articles, self._nearest = grammar.fillers, grammar.listed("articles"), nearest

    def remove(self, words: tuple[Word, ...]) -> tuple[tuple[Word, ...], Address]:
        said = [self._nearest(word.key) for word in words]
        for place in places(said, self._wake):
            before, after = words[: place.start], words[place.stop :]
            if all(word.key in self._fillers for word in before):
                return self.remove(after)[0], Address.CALLED
            pointed_at = tuple(said[: place.start]) in self._pointers
            set_off = words[place.start].after_break
            article = any((key,) in self._articles for key in said[max(0, place.start - 2) : place.start])
            if not set_off and (article or pointed_at):
                continue  # a referee who is spoken of
            called = (set_off and (not after or after[0].after_break)) or (len(before) == 1 and not after)
            rest = (*before, *(word._replace(gap=", ") for word in after[:1]), *after[1:])
            return rest, Address.CALLED if called else Address.IN_PASSING
        return words, Address.NONE
