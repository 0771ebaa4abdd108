"""What sort of thing the ear has heard, as far as the words alone can tell. It knows nothing of the round."""

from collections.abc import Hashable, Sequence
from enum import StrEnum, auto
from functools import lru_cache
from typing import NamedTuple

from voice_mia.game import dice
from voice_mia.language.learned.filling import LIKELY
from voice_mia.language.reader import Reader
from voice_mia.language.words import keys, squash
from voice_mia.messages import intents
from voice_mia.messages.inputs import Hypothesis, Utterance
from voice_mia.messages.intents import Intent
from voice_mia.messages.listening import Listening
from voice_mia.messages.readings import Reading

CLEAR_WORDING = 0.85
CLOSE = 0.5  # of the likeliest text's probability; a drawn-out "fifty" may pass for "five two"


class Sort(StrEnum):
    CALL = auto()  # these four are plain phrases
    ANSWER = auto()
    ATTENTION = auto()  # "Referee" alone, which is also how every request begins
    PHRASE = auto()
    WORDED = auto()  # any of them in the player's own words
    NEW_WORDS = auto()  # a new name or table rule, which could be any words at all
    TALK = auto()


class Fit(NamedTuple):
    sort: Sort
    meaning: Hashable  # equal for texts that the referee would treat alike, and None for talk
    spellings: tuple[str, ...]  # its letters as spoken; "64" may be a number or two dice
    request: bool = False  # "Referee", and something more
    padded: bool = False  # with fillers, which fit anywhere
    values: frozenset[int] = frozenset()  # that it mentions
    clear: bool = False  # the words leave no doubt

    @property
    def plain(self) -> bool:
        return self.sort not in (Sort.WORDED, Sort.NEW_WORDS, Sort.TALK)


class Gist(NamedTuple):
    """What the hypotheses of one utterance most likely amount to."""

    meaning: Intent | None = None
    probability: float = 0.0
    exact: bool = False  # nothing about it needs a question
    call: bool = False  # a claim, a doubt or the dice, in a plain phrase
    lifts: bool = False  # it has to do with a cup that goes up
    unfinished: bool = False  # the words are only the beginning of a phrase
    open_ended: bool = False  # free words, in which people pause to think


class Sorter:
    def __init__(self, reader: Reader, listening: Listening) -> None:
        self._reader, self._listening = reader, listening
        self.fit = lru_cache(maxsize=512)(self._fit)

    def gist(self, hypotheses: Sequence[Hypothesis]) -> Gist:
        said, listening = Utterance(tuple(hypotheses)), self._listening
        meant = (each for each in self._reader.read(said, listening) if each.intent)
        readings = [each for each in meant if not isinstance(each.intent, intents.Missed)]
        best = max(readings, key=lambda each: each.probability, default=None)
        close = (each for each in hypotheses if each.probability >= CLOSE * hypotheses[0].probability)
        unfinished = any(self._reader.unfinished(each.text, listening) for each in close)
        if best is None or best.intent is None:
            return Gist(unfinished=unfinished, open_ended=listening.free_speech)
        intent, value = best.intent, intents.value_of(best.intent)
        any_words = intent.own_words or isinstance(intent, intents.Unclear)  # no recogniser is sure of those
        probability = 1.0 if any_words else best.probability
        return Gist(
            intent,
            probability,
            exact=not best.loose and not _backwards(intent),
            call=best.plain and isinstance(intent, intents.Call),
            lifts=not (value and isinstance(intent, intents.Claim)) or dice.is_shown(value, listening.rules),
            unfinished=self._reader.unfinished(best.text, listening)
            or (unfinished and probability <= LIKELY),
            open_ended=(any_words or isinstance(intent, intents.Rules) or probability <= LIKELY)
            and (listening.free_speech or best.addressed),
        )

    def _fit(self, text: str) -> Fit:
        best, first = (
            self._reader.meant(text, self._listening),
            self._reader.interpret(text, self._listening)[0],
        )
        spellings, values = self.spellings(text), first.mentions.values
        request = bool(first.intent and first.addressed and not isinstance(first.intent, intents.Attention))
        if not best or not best.intent or isinstance(best.intent, intents.Unclear | intents.UnclearRule):
            return Fit(Sort.TALK, None, spellings, request, values=values)
        intent = best.intent
        meaning = intent.kind() if intent.own_words else (intent, _backwards(intent))
        return Fit(_sort(best), meaning, spellings, request, best.padded, values, _clear(best))

    def meaning(self, text: str) -> Intent | None:
        """If the words leave no doubt."""
        meant = self._reader.meant(text, self._listening)
        return meant.intent if meant and _clear(meant) else None

    def is_a_number(self, text: str) -> bool:
        return keys(text) in self._reader.grammar.numbers

    def spellings(self, text: str) -> tuple[str, ...]:
        return tuple({squash(self.in_words(text, digits)): None for digits in (2, 1)})

    def in_words(self, text: str, digits: int = 2) -> str:
        return self._reader.grammar.in_words(text, digits)


def _clear(reading: Reading) -> bool:
    return reading.wording >= CLEAR_WORDING and not reading.loose


def _backwards(intent: Intent) -> bool:
    return getattr(intent, "form", None) is intents.Form.BACKWARDS


def _sort(reading: Reading) -> Sort:
    intent = reading.intent
    if intent and intent.own_words:
        return Sort.NEW_WORDS
    if isinstance(intent, intents.Attention):
        return Sort.ATTENTION
    if not reading.plain:
        return Sort.WORDED
    if isinstance(intent, intents.Call):
        return Sort.CALL
    casual = isinstance(intent, intents.Hush) or (
        isinstance(intent, intents.Yes) and intent.variant == "casual"
    )
    return Sort.ANSWER if isinstance(intent, intents.Answer) and not casual else Sort.PHRASE
