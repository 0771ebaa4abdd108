"""What passes from the grammars to a recogniser."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from voice_mia.language import templates
from voice_mia.language.grammar import Grammar, Phrase, holds
from voice_mia.language.reader import Reader
from voice_mia.language.sorting import Sorter
from voice_mia.language.sounds import Sounds, sounds
from voice_mia.messages.listening import Listening, Scope


class Digits(NamedTuple):
    """Two digits that a recogniser writes both for a number and for two dice."""

    digits: str
    number: str
    dice: str


@dataclass(frozen=True, eq=False)
class Expectation:
    language: str
    phrases: tuple[str, ...]  # a recogniser favours these, but may return any text
    sorter: Sorter
    wake: tuple[str, ...]
    decoys: tuple[str, ...]
    exact: frozenset[str]  # numbers and negations, on which transcripts can't just roughly agree
    prompt: str
    ambiguous: tuple[Digits, ...]
    free_speech: bool  # names or rules may come, in any words and with pauses
    names: tuple[str, ...]
    sounds: Sounds
    request_prompt: str = ""  # for a second try at something that was said to the referee
    who_prompt: str = ""  # the same, while the referee is waiting for a player's name
    too_low: frozenset[int] = frozenset()  # to be claimed now
    part: bool = False  # it is cut out of other sound, and only a plain call is of use

    @cached_property
    def for_a_part(self) -> "Expectation":
        return replace(self, part=True)


def expect(reader: Reader, listening: Listening, too_low: frozenset[int] = frozenset()) -> Expectation:
    """The same phrases all through a phase, so that a recogniser can keep what it has prepared."""
    return replace(_expect(reader, replace(listening, playing=(), die=None)), too_low=too_low)


@lru_cache(maxsize=8)
def _expect(reader: Reader, listening: Listening) -> Expectation:
    grammar = reader.grammar
    recognition = grammar.words["recognition"]
    step = "names" if Scope.NAMES in listening.scopes else "rules" if Scope.SETUP in listening.scopes else ""
    die = {pips: grammar.number_words(pips)[0] for pips in range(1, 7)}

    def with_names(key: str, scope: Scope) -> str:
        prompt: str = recognition.get(key, "") if scope in listening.scopes else ""
        return prompt.format(names=", ".join(listening.names))

    return Expectation(
        language=grammar.code,
        phrases=tuple(dict.fromkeys(map(sys.intern, _phrases(reader, listening)))),  # most are in every one
        sorter=Sorter(reader, listening),
        wake=tuple(grammar.wake),
        decoys=(*grammar.words["common"], *(grammar.number_words(n)[0] for n in range(7, 21))),
        exact=frozenset(grammar.words["exact"]).union(
            *(grammar.number_words(n)[0].split() for n in range(101))
        ),
        prompt=recognition[f"{step}_prompt" if step else "prompt"],
        ambiguous=tuple(
            Digits(f"{low}{high}", grammar.number_words(10 * low + high)[0], f"{die[low]} {die[high]}")
            for high in range(2, 7)
            for low in range(1, high)
        ),
        free_speech=listening.free_speech,
        names=listening.names,
        sounds=sounds(grammar.code),
        request_prompt=with_names("request_prompt", Scope.GAME),
        who_prompt=with_names("who_prompt", Scope.WHO),
    )


def _phrases(reader: Reader, listening: Listening) -> Iterator[str]:
    grammar = reader.grammar
    wake = grammar.wake[0]
    if Scope.PAUSED not in listening.scopes:
        yield wake
    for phrase in reader.phrases.active(listening.scopes, listening.rules):
        lead = f"{wake} " if phrase.addressed and not listening.addressed else ""
        yield from (lead + text for text in _wordings(grammar, phrase, listening))
    if listening.scopes & {Scope.GAME, Scope.SETUP}:
        lead = "" if listening.free_speech else f"{wake} "
        for rule in grammar.rules["rule"].values():
            yield from (lead + text for texts in rule["examples"].values() for text in texts)
        yield from (lead + preset["name"].lower() for preset in grammar.rules["preset"].values())


def _wordings(grammar: Grammar, phrase: Phrase, listening: Listening) -> Iterator[str]:
    names = [name.lower() for name in listening.names]
    owners = [grammar.words["names"]["possessive"].format(name=name) for name in names]
    fillings = {
        "{name}": names,
        "{names}": names,
        "{claimant}": names,
        "{other}": names[1:] + names[:1],
        "{name's}": owners,
        "{claimant's}": owners,
        "{number}": [grammar.number_words(n)[0] for n in range(1, 4)],
        "{amount}": [grammar.number_words(n)[0] for n in range(1, 7)],
        "{meier}": [word.lower() for word in grammar.replies["meier"]],
        "{language}": [ways[0].lower() for ways in grammar.replies["languages"].values()],
    }
    for n, wording in enumerate(templates.cover(phrase.template)):
        slots = [word for word in wording if word.startswith("{")]
        if wording == ("{value}",):
            yield from (each.text for each in grammar.spellings if holds(each.rule, listening.rules))
        elif slots == ["{value}"]:  # each lead-in with every value would be tens of thousands
            some = grammar.common_values if n < 3 else grammar.common_values[n % 21 :: 21]
            yield from (" ".join(wording).replace("{value}", value) for value in some)
        elif all(fillings.get(slot) for slot in slots):
            for turn in range(max((len(fillings[slot]) for slot in slots), default=1)):
                yield " ".join(fillings[w][turn % len(fillings[w])] if w in slots else w for w in wording)
