"""Questions and requests in the players' own words, for what no fixed phrase covers.

A reading must account for every name, number and negation. Other words that it leaves over make the referee
ask first. Without the wake word only questions are read, and no word may be left over.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from voice_mia.language.cues import NUMBER, Cue, Sighting, sight
from voice_mia.language.grammar import Grammar
from voice_mia.language.request_words import GUEST, NAME, OTHER, RequestWords, Said
from voice_mia.language.words import Word
from voice_mia.referee.intents import HARMLESS, QUESTIONS, Intent, Listening

WAYS = ("say", "tell", "guess")
MOST_WORDS, MOST_STRANGE_WORDS = 20, 2


class Request(NamedTuple):
    kind: str
    variant: str
    when: frozenset[str]
    way: str
    cue: Cue


class Reading(NamedTuple):
    intent: Intent
    sure: bool
    strange: int  # words left over
    score: float


class Requests:
    def __init__(self, grammar: Grammar, words: RequestWords) -> None:
        self._words = words
        self.all = [
            Request(kind, variant, frozenset(entry["when"]), way, Cue.parse(cue))
            for entry in grammar.requests["request"]
            for kind, _, variant in [entry["intent"].partition(":")]
            for way in WAYS
            for cue in entry.get(way, ())
        ]

    def read(self, words: tuple[Word, ...], listening: Listening, addressed: bool) -> Reading | None:
        words = self._words.without_reason(words) if addressed else words
        if not 0 < len(words) <= MOST_WORDS or not (
            addressed or self._words.all_known(words, listening.names)
        ):
            return None
        said = self._words.look(words, listening.names)
        readings = [
            reading
            for request in self.all
            if request.when & listening.scopes and (addressed or request.way == "say")
            if request.kind in QUESTIONS or not said.question  # "Did Ben lose a life?" mustn't cost him one
            for reading in _readings(request, said)
            if reading.strange <= (MOST_STRANGE_WORDS if addressed else 0)
        ]
        if not readings:
            return None
        best = min(readings, key=lambda reading: (reading.strange, -reading.score))
        as_good = [
            other.intent for other in readings if (other.strange, other.score) == (best.strange, best.score)
        ]
        alone = len({(intent.kind, intent.variant, intent.guests) for intent in as_good}) == 1
        return best._replace(sure=(best.sure and alone) or best.intent.kind in HARMLESS)


def _readings(request: Request, said: Said) -> Iterator[Reading]:
    if not all(said.found.get(concept) for concept in request.cue.needed):
        return
    for sighting in sight(request.cue, said.found, [0] * said.length):
        used = sighting.own | sighting.extras
        if said.binding <= used and (fields := _fields(sighting, said)) is not None:
            strange = len(said.telling - used)
            sure = not (strange or request.way == "guess" or said.maybe_question)
            yield Reading(Intent(request.kind, request.variant, **fields), sure, strange, sighting.score)


def _fields(sighting: Sighting, said: Said) -> dict[str, Any] | None:
    """The names and the number of a reading, or None if it has more of them than it can use."""
    spans = sighting.spans
    named = [said.players[spans[slot]] for slot in (NAME, OTHER) if slot in spans]
    fields: dict[str, Any] = dict(zip((NAME, OTHER), named, strict=False))
    if GUEST in spans:
        fields["guests"] = (said.guests[spans[GUEST]],)
    for concept, field, meanings in ((NAME, NAME, said.players), (NUMBER, "number", said.numbers)):
        meant = [s for s in said.found[concept] if s.start in sighting.extras or s == spans.get(concept)]
        values = {meanings[span] for span in meant if meanings[span]}
        if len(values) > 1:
            return None
        if values:
            fields.setdefault(field, values.pop())
    return fields
