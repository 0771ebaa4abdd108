"""Whether a sentence asks, orders or takes itself back. Rules decide that, as no question may act."""

from enum import Enum, auto

from voice_mia.language.grammar import Grammar
from voice_mia.language.words import Word, places


class Mood(Enum):
    TELLING = auto()
    WONDERING = auto()  # it may be an order, or a question
    ASKING = auto()
    RETRACTED = auto()  # it ends in "never mind"


class Moods:
    def __init__(self, grammar: Grammar) -> None:
        self._fillers = grammar.fillers
        self._asking, self._anywhere = grammar.listed("asking"), grammar.listed("asking_anywhere")
        self._fronting, self._because = grammar.listed("fronting"), grammar.listed("because")
        self._subordinate, self._no_reason = grammar.listed("subordinate"), grammar.listed("no_reason")
        self._polite, self._retracting = grammar.listed("polite"), grammar.listed("retracting")

    def of(self, words: tuple[Word, ...], question_mark: bool, names: frozenset[str] = frozenset()) -> Mood:
        """`names` are the keys of the players, one of whom may be called Will."""
        said = [word.key for word in words]
        for place in places(said, self._retracting):
            if place.start and all(key in self._fillers for key in said[place.stop :]):
                return Mood.RETRACTED
        polite = {at for place in places(said, self._polite) for at in place}
        openings = {place.start for place in places(said, self._asking) if said[place.start] not in names}
        asking = (openings & self._clause_starts(words)) | {
            place.start for place in places(said, self._anywhere)
        }
        if asking := asking - polite:
            fronted = all(
                at > 0 and (said[at - 1],) in self._fronting and not words[at].after_break for at in asking
            )
            return Mood.WONDERING if fronted and not question_mark else Mood.ASKING
        return Mood.WONDERING if question_mark and not polite else Mood.TELLING

    def without_reason(self, words: tuple[Word, ...]) -> tuple[Word, ...]:
        said = [word.key for word in words]
        others = {place.start for place in places(said, self._no_reason)}
        reasons = (place.start for place in places(said, self._because) if place.start not in others)
        return words[: next((start for start in reasons if start > 1), len(words))]

    def _clause_starts(self, words: tuple[Word, ...]) -> set[int]:
        starts = {0}
        if words and (words[0].key,) in self._subordinate:
            return starts
        for at, word in enumerate(words[1:], 1):
            if word.after_break or (at - 1 in starts and words[at - 1].key in self._fillers):
                if (word.key,) in self._subordinate:
                    break
                starts.add(at)
        return starts
