"""What passes between a recogniser and the interpreter."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from voice_mia.language import templates
from voice_mia.language.grammar import Grammar, Phrase, holds
from voice_mia.referee.intents import Listening

Role = Literal["call", "answer", "request", "aside"]
CALLS = frozenset({"claim", "doubt", "reveal"})


class Hypothesis(NamedTuple):
    """The probabilities of one utterance add up to at most 1. The rest is "something else"."""

    text: str
    probability: float = 1.0


class Digits(NamedTuple):
    """Two digits that a recogniser writes both for a number and for two dice."""

    digits: str
    number: str
    dice: str


class Odds(NamedTuple):
    """Log-odds against an ordinary call. A recogniser expects any sentence, and a table says few."""

    phrases: Mapping[str, float]
    talk: float  # any other text
    something_else: float  # the score of a text that was never found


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


def expect(grammar: Grammar, active: list[Phrase], listening: Listening) -> Expectation:
    recognition = grammar.words["recognition"]
    free_speech = bool(listening.scopes & {"setup", "dictation", "choice"}) or listening.addressed
    odds = _odds(grammar, _phrases(grammar, active, listening, free_speech), free_speech)
    die = {pips: grammar.number_words(pips)[0] for pips in range(1, 7)}
    return Expectation(
        language=grammar.code,
        phrases=tuple(odds.phrases),
        odds=odds,
        wake=tuple(grammar.wake),
        decoys=(*grammar.words["common"], *(grammar.number_words(n)[0] for n in range(7, 21))),
        exact=frozenset(grammar.words["exact"]).union(
            *(grammar.number_words(n)[0].split() for n in range(101))
        ),
        prompt=recognition["setup_prompt" if "setup" in listening.scopes else "prompt"],
        ambiguous=tuple(
            Digits(f"{low}{high}", grammar.number_words(10 * low + high)[0], f"{die[low]} {die[high]}")
            for high in range(2, 7)
            for low in range(1, high)
        ),
        free_speech=free_speech,
    )


def _phrases(
    grammar: Grammar, active: list[Phrase], listening: Listening, free_speech: bool
) -> Iterator[tuple[str, Role]]:
    wake = grammar.wake[0]
    if "paused" not in listening.scopes:
        yield wake, "aside"
    for phrase in active:
        role: Role = "call" if phrase.kind in CALLS else "answer" if "answer" in phrase.when else "aside"
        for text in _wordings(grammar, phrase, listening):
            if phrase.addressed and not listening.addressed:
                yield f"{wake} {text}", "request"
            else:
                yield text, role
    if listening.scopes & {"game", "setup"}:
        lead = "" if free_speech else f"{wake} "
        for rule in grammar.rules["rule"].values():
            yield from ((lead + text, "request") for texts in rule["examples"].values() for text in texts)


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


def _odds(grammar: Grammar, phrases: Iterable[tuple[str, Role]], free_speech: bool) -> Odds:
    numbers = grammar.words["recognition"]["odds"]
    if free_speech:  # the table is talking to us, and in words of its own
        return Odds(
            dict.fromkeys((text for text, _ in phrases), 0.0), numbers["own_words"], numbers["mumble"]
        )
    leanings: dict[str, float] = {}
    for text, role in phrases:
        extra = sum(odds for words, odds in numbers["words"].items() if f" {words} " in f" {text} ")
        leanings.setdefault(text, numbers.get(role, 0.0) + extra)
    return Odds(leanings, numbers["talk"], numbers["something_else"])
