"""The sentences that fit the speller's letters, in the phrasebook's words and in those that Whisper wrote."""

import math
from collections.abc import Iterator, Mapping, Sequence
from heapq import nlargest
from itertools import pairwise
from typing import NamedTuple

from voice_mia.hearing.whisper.phrasebook import (
    EDGE,
    START,
    VALUE,
    Entry,
    History,
    Phrasebook,
    entries_in,
    letters_of,
)
from voice_mia.hearing.whisper.speller import BLANK, LetterScores

WIDTH, DEPTH = 32, 14.0  # of the beam; more finds little, and delays the reply
WORDS, A_WORD = 1.1, 1.5  # the phrasebook's weight against the speller's, and a bonus that offsets its cost
# How likely a word of Whisper's is where Whisper has it, and anywhere else.
IN_PLACE, ELSEWHERE = math.log(0.5), math.log(0.01)


class Sentence(NamedTuple):
    """As far as it has got."""

    score: float  # without the word that is being spelt
    words: tuple[str, ...]  # by their letters


class Place(NamedTuple):
    """Of two sentences at one place, the worse can't catch up. With other values it is still of use."""

    history: History
    values: tuple[str, ...]
    begun: str
    sounding: bool  # its last letter, which may go on


class Dictation:
    def __init__(self, phrasebook: Phrasebook, names: Sequence[str], written: str) -> None:
        self._phrasebook = phrasebook
        known = phrasebook.with_names(names)
        heard = [(letters_of(each.text), each) for each in entries_in(written, known)]
        self._heard = dict(heard)
        self._pairs = set(pairwise(["", *(letters for letters, _ in heard), ""]))
        self._own = {**self._heard, **known.maps[0]}
        self._own_beginnings = {letters[: n + 1] for letters in self._own for n in range(len(letters))}

    def _entry(self, letters: str) -> Entry | None:
        return self._own.get(letters) or self._phrasebook.entries.get(letters)

    def sentences(self, spelling: LetterScores, most: int) -> list[list[str]]:
        """The words of each, the likeliest first."""
        beam = {Place(START, (), "", False): Sentence(0.0, ())}
        for moment in spelling.moments():
            beam = self._step(beam, moment)
        ended: dict[tuple[str, ...], float] = {}
        for place, sentence in beam.items():
            for after, (score, words) in self._next_word(place, sentence):
                score += self._likelihood(words, after.history, "", Entry("", EDGE))
                ended[words] = max(score, ended.get(words, -math.inf))
        best = nlargest(most, ended, key=ended.__getitem__)
        return [[entry.text for entry in map(self._entry, words) if entry] for words in best if words]

    def _step(self, beam: Mapping[Place, Sentence], moment: Mapping[str, float]) -> dict[Place, Sentence]:
        found: dict[Place, Sentence] = {}
        promise: dict[Place, float] = {}

        def add(place: Place, sentence: Sentence, score: float) -> None:
            hope = self._phrasebook.beginnings.get(place.begun, -math.inf) if place.begun else 0.0
            if hope < ELSEWHERE and place.begun in self._own_beginnings:
                hope = ELSEWHERE
            score += sentence.score
            if hope > -math.inf and (place not in found or found[place].score < score):
                found[place], promise[place] = Sentence(score, sentence.words), score + WORDS * hope

        for place, sentence in beam.items():
            history, values, begun, sounding = place
            ended = list(self._next_word(place, sentence)) if begun and len(moment) > 1 else ()
            for letter, score in moment.items():
                if letter == BLANK or (sounding and letter == begun[-1]):
                    add(Place(history, values, begun, letter != BLANK), sentence, score)
                else:
                    add(Place(history, values, begun + letter, True), sentence, score)
                for after, longer in ended if letter != BLANK else ():
                    add(Place(after.history, after.values, letter, True), longer, score)
        floor = max(promise.values()) - DEPTH
        return {
            each: found[each]
            for each in nlargest(WIDTH, promise, promise.__getitem__)
            if promise[each] > floor
        }

    def _next_word(self, place: Place, sentence: Sentence) -> Iterator[tuple[Place, Sentence]]:
        """If the letters so far are a word."""
        history, values, begun, _ = place
        if entry := self._entry(begun):
            score = sentence.score + self._likelihood(sentence.words, history, begun, entry) + A_WORD
            values += (begun,) * (entry.token == VALUE)
            yield (
                Place((history[1], entry.token), values, "", False),
                Sentence(score, (*sentence.words, begun)),
            )

    def _likelihood(self, words: tuple[str, ...], history: History, letters: str, entry: Entry) -> float:
        in_place = (words[-1] if words else "", letters) in self._pairs
        by_whisper = IN_PLACE if in_place else ELSEWHERE if letters in self._heard else -math.inf
        return WORDS * max(by_whisper, self._phrasebook.after(history, entry.token) + entry.share)
