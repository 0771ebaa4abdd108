"""What passes between a recogniser and the interpreter."""

from dataclasses import dataclass
from typing import NamedTuple

from voice_mia.language import templates
from voice_mia.language.grammar import Grammar, Phrase, holds
from voice_mia.referee.intents import Listening


class Hypothesis(NamedTuple):
    """The probabilities of one utterance add up to at most 1. The rest is "something else"."""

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
    wake: tuple[str, ...]
    decoys: tuple[str, ...]
    exact: frozenset[str]  # numbers and negations, on which transcripts can't just roughly agree
    prompt: str
    ambiguous: tuple[Digits, ...]
    free_speech: bool  # names or rules may come, in any words and with pauses


def expect(grammar: Grammar, active: list[Phrase], listening: Listening) -> Expectation:
    values = [spelling.text for spelling in grammar.spellings if holds(spelling.rule, listening.rules)]
    names = [name.lower() for name in listening.names]
    numbers = [grammar.number_words(n)[0] for n in range(1, 7)]
    fillings = {
        "{name}": names,
        "{other}": names[1:] + names[:1],
        "{name's}": [grammar.words["names"]["possessive"].format(name=name) for name in names],
        "{number}": numbers[:3],
        "{language}": [ways[0].lower() for ways in grammar.replies["languages"].values()],
    }
    wake = grammar.wake[0]
    phrases = dict.fromkeys(grammar.wake[:1] if "paused" not in listening.scopes else ())
    for phrase in active:
        for n, wording in enumerate(templates.cover(phrase.template)):
            slots = [word for word in wording if word.startswith("{")]
            text = " ".join((wake, *wording) if phrase.addressed and not listening.addressed else wording)
            if wording == ("{value}",):
                phrases |= dict.fromkeys(values)
            elif slots == ["{value}"]:  # each lead-in with every value would be tens of thousands
                some = grammar.common_values if n < 3 else grammar.common_values[n % 21 :: 21]
                phrases |= dict.fromkeys(text.replace("{value}", value) for value in some)
            elif all(slot in fillings for slot in slots):
                for turn in range(max((len(fillings[slot]) for slot in slots), default=1)):
                    if all(fillings[slot] for slot in slots):
                        filled = (
                            fillings[w][turn % len(fillings[w])] if w in fillings else w for w in text.split()
                        )
                        phrases[" ".join(filled)] = None

    free_speech = bool(listening.scopes & {"setup", "dictation", "choice"}) or listening.addressed
    if listening.scopes & {"game", "setup"}:
        lead = "" if free_speech else f"{wake} "
        for rule in grammar.rules["rule"].values():
            phrases |= dict.fromkeys(lead + text for texts in rule["examples"].values() for text in texts)
    recognition = grammar.words["recognition"]
    ambiguous = tuple(
        Digits(
            f"{low}{high}",
            grammar.number_words(10 * low + high)[0],
            f"{numbers[low - 1]} {numbers[high - 1]}",
        )
        for high in range(2, 7)
        for low in range(1, high)
    )
    prompt = recognition["setup_prompt" if "setup" in listening.scopes else "prompt"]
    decoys = (*grammar.words["common"], *(grammar.number_words(n)[0] for n in range(7, 21)))
    exact = frozenset(grammar.words["exact"]) | {
        w for n in range(101) for w in grammar.number_words(n)[0].split()
    }
    return Expectation(
        grammar.code, tuple(phrases), tuple(grammar.wake), decoys, exact, prompt, ambiguous, free_speech
    )
