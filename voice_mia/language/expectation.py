"""What passes between a recogniser and the interpreter."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from voice_mia.language import templates
from voice_mia.language.grammar import Grammar, Phrase, holds
from voice_mia.language.matcher import Matcher
from voice_mia.language.odds import Odds
from voice_mia.referee.intents import Listening


class Hypothesis(NamedTuple):
    """What the probabilities of one utterance leave of 1 is "something else". Vosk's are only stand-ins."""

    text: str
    probability: float = 1.0


class Digits(NamedTuple):
    """Two digits that a recogniser writes both for a number and for two dice."""

    digits: str
    number: str
    dice: str


@dataclass(frozen=True, eq=False)
class Expectation:
    language: str
    phrases: tuple[str, ...]  # a recogniser favours these, but may return any text
    odds: Odds
    wake: tuple[str, ...]
    decoys: tuple[str, ...]
    exact: frozenset[str]  # numbers and negations, on which transcripts can't just roughly agree
    prompt: str
    ambiguous: tuple[Digits, ...]
    free_speech: bool  # names or rules may come, in any words and with pauses
    request_prompt: str = ""  # for a second try at something that was said to the referee
    who_prompt: str = ""  # the same, while the referee is waiting for a player's name


def expect(matcher: Matcher, listening: Listening) -> Expectation:
    grammar = matcher.grammar
    recognition = grammar.words["recognition"]
    free_speech = bool(listening.scopes & {"setup", "dictation", "choice"}) or listening.addressed
    step = "names" if "names" in listening.scopes else "rules" if "setup" in listening.scopes else ""
    die = {pips: grammar.number_words(pips)[0] for pips in range(1, 7)}

    def with_names(key: str, scope: str) -> str:
        prompt: str = recognition.get(key, "") if scope in listening.scopes else ""
        return prompt.format(names=", ".join(listening.names))

    return Expectation(
        language=grammar.code,
        phrases=tuple(dict.fromkeys(_phrases(matcher, listening, free_speech))),
        odds=Odds(matcher, listening, free_speech),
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
        free_speech=free_speech,
        request_prompt=with_names("request_prompt", "game"),
        who_prompt=with_names("who_prompt", "who"),
    )


def _phrases(matcher: Matcher, listening: Listening, free_speech: bool) -> Iterator[str]:
    grammar = matcher.grammar
    wake = grammar.wake[0]
    if "paused" not in listening.scopes:
        yield wake
    for phrase in matcher.active(listening.scopes, listening.rules):
        lead = f"{wake} " if phrase.addressed and not listening.addressed else ""
        yield from (lead + text for text in _wordings(grammar, phrase, listening))
    if listening.scopes & {"game", "setup"}:
        lead = "" if free_speech else f"{wake} "
        for rule in grammar.rules["rule"].values():
            yield from (lead + text for texts in rule["examples"].values() for text in texts)
        yield from (lead + preset["name"].lower() for preset in grammar.rules["preset"].values())


def _wordings(grammar: Grammar, phrase: Phrase, listening: Listening) -> Iterator[str]:
    names = [name.lower() for name in listening.names]
    fillings = {
        "{name}": names,
        "{other}": names[1:] + names[:1],
        "{name's}": [grammar.words["names"]["possessive"].format(name=name) for name in names],
        "{number}": [grammar.number_words(n)[0] for n in range(1, 4)],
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
