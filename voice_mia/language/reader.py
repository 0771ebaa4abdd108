"""From what a recogniser may have heard to what the table may have meant. It gives no verdicts."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache

from rapidfuzz import fuzz

from voice_mia.language import grammar
from voice_mia.language.address import Address
from voice_mia.language.interpreter import MAX_CHARACTERS as MAX_CHARACTERS
from voice_mia.language.interpreter import Interpreter, too_long
from voice_mia.language.learned.own_words import UNSURE
from voice_mia.language.words import split, squash
from voice_mia.messages import intents
from voice_mia.messages.inputs import Utterance
from voice_mia.messages.listening import Listening, Scope
from voice_mia.messages.readings import Reading

LIKE_OUR_WORDS = 85


class Reader:
    def __init__(self, language: str) -> None:
        self.grammar = grammar.load(language)
        self._interpreter = Interpreter(self.grammar)
        self.phrases = self._interpreter.phrases
        self.interpret = lru_cache(maxsize=256)(self._interpreter.interpret)

    def read(self, utterance: Utterance, listening: Listening) -> list[Reading]:
        """Each meaning once, with the probability of all the hypotheses that have it."""
        pools: dict[object, list[Reading]] = defaultdict(list)
        unclear = []
        for n, (text, heard) in enumerate(sorted(utterance.hypotheses, key=lambda each: -each.probability)):
            for reading in self.interpret(text, listening):
                intent, weighed = reading.intent, replace(reading, probability=heard * reading.wording)
                if not isinstance(intent, intents.Unclear):
                    pools[type(intent) if intent.own_words else intent].append(weighed)
                elif n == 0:
                    unclear.append(weighed)
        if utterance.too_long:
            unclear += too_long(listening.addressed, listening)
        if utterance.damaged and utterance.call_sized and Scope.PAUSED not in listening.scopes:
            unclear.append(Reading(intents.Missed(), 1.0, text=utterance.text))
        readings = [*map(_pooled, pools.values()), *unclear]
        return [replace(each, ours=self._ours(each, utterance.over, listening)) for each in readings]

    def unfinished(self, text: str, listening: Listening) -> bool:
        """Whether the speaker has probably only paused, as in "sixty ... four"."""
        words, address = self._interpreter.wake.remove(split(text[:MAX_CHARACTERS]))
        if self.phrases.waits_for_more(words):
            return True
        readings = (each for each in self.interpret(text, listening) if each.wording > UNSURE or each.plain)
        if any(not isinstance(each.intent, intents.Unknown | intents.Attention) for each in readings):
            return False
        return address is Address.CALLED or self.phrases.begun(words, listening)

    def _ours(self, reading: Reading, ours: Sequence[str], listening: Listening) -> bool:
        """What gets past the echo canceller is a piece of what the referee has just said."""
        if not ours:
            return False
        meant = [each.intent for text in ours for each in self.interpret(text, listening)]
        words, our_words = squash(reading.text), squash("".join(ours))
        if value := intents.value_of(reading.intent):
            return value in map(intents.value_of, meant) or words in our_words
        return reading.intent in meant or fuzz.partial_ratio(words, our_words) > LIKE_OUR_WORDS


def _pooled(readings: Sequence[Reading]) -> Reading:
    best = max(readings, key=lambda each: each.probability)
    total = sum(each.probability for each in readings)
    heard = sum(each.probability / each.wording for each in readings if each.wording)
    return replace(best, probability=total, wording=total / heard if heard else 0.0)


@cache
def reader(language: str) -> Reader:
    return Reader(language)
