"""From what a recogniser may have heard to what the table may have meant. It gives no verdicts."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache

from rapidfuzz import fuzz

from voice_mia import paths
from voice_mia.language import grammar
from voice_mia.language.address import Address
from voice_mia.language.interpreter import MAX_CHARACTERS as MAX_CHARACTERS
from voice_mia.language.interpreter import Interpreter, too_long
from voice_mia.language.learned import heads
from voice_mia.language.learned.filling import LIKELY
from voice_mia.language.learned.heads import Heads
from voice_mia.language.learned.own_words import unless
from voice_mia.language.words import keys, split, squash
from voice_mia.messages import intents
from voice_mia.messages.inputs import Hypothesis, Utterance
from voice_mia.messages.listening import Listening, Scope
from voice_mia.messages.readings import Reading

LIKE_OUR_WORDS, MISSPELT = 85, 60  # percent
LONG_WORD = 7  # letters
MOSTLY = 0.5  # of an utterance
SCRAP = 3  # words; so short a text may be a garbled call


class Reader:
    def __init__(self, language: str, fitted: Heads) -> None:
        self.grammar, self.fitted = grammar.load(language), fitted
        self._interpreter = Interpreter(self.grammar, fitted)
        self.phrases = self._interpreter.phrases
        self.interpret = lru_cache(maxsize=1024)(self._interpreter.interpret)

    def read(self, utterance: Utterance, listening: Listening) -> list[Reading]:
        """Each way to take it once, talk among them, with all the hypotheses that can be taken so."""
        pools: dict[Hashable, list[Reading]] = defaultdict(list)
        for text, heard in self._respelt(utterance, listening):
            for reading in self.interpret(text, listening):
                pools[_meaning(reading), reading.plain, reading.loose].append(
                    replace(reading, heard=heard, by_ear=bool(utterance.engine))
                )
        readings = [*_seconded([*map(_pooled, pools.values())]), *self._lost(utterance, listening)]
        if utterance.overlap > MOSTLY and Scope.SETUP in listening.scopes:
            readings = [*map(_unless_unclear, readings)]
        if utterance.over:
            readings = [replace(each, ours=self._ours(each, utterance.over, listening)) for each in readings]
        echo = any(each.ours and each.intent and each.text == utterance.text for each in readings)
        return (
            readings if echo or Scope.PAUSED in listening.scopes else readings + _missed(utterance, readings)
        )

    def _respelt(self, utterance: Utterance, listening: Listening) -> Sequence[Hypothesis]:
        """A recogniser knows few rules by name. Beside "hamburger", its "Amberger" is a vote for that."""
        rule = self.meant(utterance.text, listening) if len(utterance.hypotheses) > 1 else None
        if not rule or rule.loose or not isinstance(rule.intent, intents.Rules):
            return utterance.hypotheses
        right = keys(utterance.text)

        def misspelt(rival: str) -> bool:
            other, heard = self.meant(rival, listening), keys(rival)
            alike = len(right) == len(heard) and all(map(_spelt_alike, right, heard))
            return alike and (not other or bool(other.loose))

        return [
            each._replace(text=utterance.text) if misspelt(each.text) else each
            for each in utterance.hypotheses
        ]

    def _lost(self, utterance: Utterance, listening: Listening) -> Iterator[Reading]:
        """What the hypotheses leave. It was for the referee if the likeliest of them was."""
        left = 1 - sum(each.probability for each in utterance.hypotheses)
        if left <= 0:
            return
        rest = self.interpret(utterance.text, listening)[-1].intent
        rest = too_long(listening.addressed, listening) if utterance.too_long else rest
        yield Reading(rest, text=utterance.text, heard=left, lost=True)

    def meant(self, text: str, listening: Listening) -> Reading | None:
        """What the words mean more likely than not, unless they are talk or beyond it."""
        *readings, _ = self.interpret(text, listening)
        return readings[0] if readings and readings[0].wording >= LIKELY else None

    def unfinished(self, text: str, listening: Listening) -> bool:
        """Whether the speaker has probably only paused, as in "sixty ... four"."""
        words, address = self._interpreter.wake.remove(split(text[:MAX_CHARACTERS]))
        if self.phrases.waits_for_more(words):
            return True
        meant = self.meant(text, listening)
        if meant and (meant.plain or not meant.loose) and not isinstance(meant.intent, intents.Attention):
            return False
        return address is Address.CALLED or self.phrases.begun(words, listening)

    def _ours(self, reading: Reading, ours: Sequence[str], listening: Listening) -> bool:
        """What gets past the echo canceller is a piece of what the referee has just said."""
        meant = [each.intent for text in ours if (each := self.meant(text, listening))]
        words, our_words = squash(reading.text), squash("".join(ours))
        if value := intents.value_of(reading.intent):
            return value in map(intents.value_of, meant) or words in our_words
        return reading.intent in meant or fuzz.partial_ratio(words, our_words) > LIKE_OUR_WORDS


def _spelt_alike(word: str, other: str) -> bool:
    """In a short word, or as a syllable more, a few letters turn the meaning."""
    comparable = len(word) >= LONG_WORD and abs(len(word) - len(other)) <= 1
    return word == other or (comparable and fuzz.ratio(word, other) > MISSPELT)


def _unless_unclear(reading: Reading) -> Reading:
    """In set-up all is for the referee, but what makes no sense under its own words is mostly their echo."""
    unclear = isinstance(reading.intent, intents.Unclear | intents.UnclearRule)
    return replace(reading, intent=None) if unclear else reading


def _missed(utterance: Utterance, readings: Sequence[Reading]) -> list[Reading]:
    """A call that the recogniser never found. Unless the sound was damaged, it is only a reason to ask."""
    damaged = utterance.damaged and utterance.call_sized
    talk = (each for each in readings if each.intent is None and not each.plain)
    heard = sum(each.heard for each in talk if each.lost or damaged or len(each.text.split()) <= SCRAP)
    missed = Reading(intents.Missed(), text=utterance.text, heard=heard, lost=True, loose=unless(damaged))
    return [missed] if heard else []


def _meaning(reading: Reading) -> Hashable:
    """No two hypotheses need spell a new name alike. Talk that names other values tells other things."""
    if reading.intent is None:
        return reading.mentions.values
    return reading.intent.kind() if reading.intent.own_words else reading.intent


def _pooled(readings: Sequence[Reading]) -> Reading:
    best = max(readings, key=lambda each: each.probability)
    heard = sum(each.heard for each in readings)
    if len(readings) == 1 or not heard:
        return best
    return replace(best, heard=heard, wording=sum(each.probability for each in readings) / heard)


def _seconded(readings: Sequence[Reading]) -> Iterator[Reading]:
    """A call and the sentence around it share the probability, and neither is faint for that."""
    for own in readings:
        others = (each for each in readings if each is not own and each.intent and each.intent == own.intent)
        yield replace(
            own, seconded=min(1 - own.heard, sum(each.heard for each in others if each.wording >= LIKELY))
        )


@cache
def reader(language: str) -> Reader:
    return Reader(language, Heads.load(paths.GRAMMARS / language / heads.FILE))
