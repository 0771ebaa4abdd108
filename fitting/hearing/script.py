"""Who says what. No voice that teaches the speller is used to weigh it, or in a benchmark."""

import hashlib
import re
import tomllib
from collections.abc import Callable, Container, Iterator
from functools import cache
from pathlib import Path
from random import Random

from material import examples
from material.voices import Saying
from voice_mia.language import grammar

VALUES = [10 * high + low for high in range(1, 7) for low in range(1, high + 1)]
PLAYERS = ("Priya", "Jonas", "Kate")
YES = {"en": "yes", "de": "ja"}
SOMEBODY_LEAVES = {"en": "Referee, he is leaving", "de": "Schiri, er geht nach Hause"}
REQUESTS = ("undo", "set_turn", "set_lives", "charge", "refund", "join", "leave", "swap", "pause", "rules")
SHORT = 6  # words
QUERIES = ("score", "whose_turn", "to_beat")

_DATA = tomllib.loads(Path(__file__).with_name("sayings.toml").read_text(encoding="utf-8"))
KOKORO = _DATA["kokoro"]
TEACHERS = {
    "en": [
        *(f"espeak:mb-{name}" for name in ("en1", "us1", "us2", "us3", "de4-en", "de5-en")),
        *("pico:en-US", "pico:en-GB") * 2,
        *("espeak:en-us+m3", "espeak:en-gb-scotland+f2"),
    ],
    "de": [*(f"espeak:mb-de{n}" for n in (1, 2, 3, 4, 5, 6, 8)), "pico:de-DE", "pico:de-DE", "espeak:de+m3"],
}
STRANGERS = {
    "en": ["piper:en_US-ljspeech-medium", "piper:en_US-john-medium"],
    "de": ["espeak:mb-de7", "espeak:mb-de7", "piper:en_US-john-medium"],
}


@cache
def _examples(language: str, label: str) -> list[str]:
    """Those without names and digits, in an order that adding one hardly changes."""
    found = (each.text for each in examples.written(language) if (each.label, each.context) == (label, ""))
    spoken = (text for text in found if not re.search(r"[{\d]", text.replace("{value}", "")))
    return sorted(spoken, key=_shuffled)


def _shuffled(text: str) -> bytes:
    return hashlib.sha1(text.encode()).digest()


class Writer:
    """Thinks of things to say."""

    def __init__(self, language: str, seed: str) -> None:
        self.random, self._language = Random(seed), language
        self._sayings: dict[str, list[str]] = _DATA[language]
        self._number: Callable[[int], str] = lambda n: grammar.load(language).number_words(n)[0]
        self._used = dict.fromkeys(("claim", "doubt", "talk"), 0)

    def value(self, value: int = 0) -> str:
        value = value or self.random.choice(VALUES)
        high, low = divmod(value, 10)
        special = self._sayings["meier"] if value == 21 else self._sayings["doubles"] if high == low else []
        return self.random.choice(self._sayings["values"] + special).format(
            number=self._number(value),
            high=self._number(high),
            low=self._number(low),
            die=self._number(high),
            dice=self._sayings["dice"][high - 1],
        )

    def call(self) -> str:
        kind = self.random.choices(("", "doubts", "meier"), (82, 13, 5))[0]
        return self.random.choice(self._sayings[kind]) if kind else self.value()

    def other(self) -> str:
        """An answer, a request or a rarer call."""
        return self.random.choice(self._sayings["others"])

    def near_miss(self) -> str:
        pick = self.random.randrange
        number = pick(100)
        while max(divmod(number, 10)) <= 6 and min(divmod(number, 10)) >= 1:
            number = pick(100)
        digits = [self._number(pick(1, 7)), self._number(self.random.choice((0, 7, 8, 9)))]
        word = self.random.choice(self._sayings["near_misses"])
        return self.random.choice(
            (self._number(number), self._number(pick(11)), " ".join(digits[:: pick(2) * 2 - 1]), word, word)
        )

    def sentence(self, section: str) -> str:
        self._used[section] += 1
        texts = _examples(self._language, section)
        return re.sub("{value}", lambda _: self.value(), texts[self._used[section] % len(texts)])

    def _filled(self, labels: Container[str]) -> str:
        words = grammar.load(self._language)
        written = (
            *examples.written(self._language),
            *examples.from_the_grammar(words, {*REQUESTS, *QUERIES}),
        )
        salt = str(self.random.random())
        short = (each.text for each in written if each.label in labels and len(each.text.split()) < 8)
        text = min(short, key=lambda each: _shuffled(salt + each))
        return examples.Filling(words, Random(salt)).fill(text, 54, 31, PLAYERS).text

    def request(self) -> str:
        return f"{grammar.load(self._language).wake[0]}, {self._filled(REQUESTS + QUERIES)}"

    def names(self) -> str:
        return self._filled(("names",))

    def rules(self) -> str:
        return self._filled(("rules", "go_on", "go_on:plain"))

    def banter(self) -> str:
        return self.sentence(self.random.choice(("claim", "claim", "doubt")))

    def short_banter(self) -> str:
        return next(text for text in iter(self.banter, None) if len(text.split()) <= SHORT)

    def talk(self) -> str:
        return self.sentence("talk")

    def few_words(self) -> str:
        words = self.sentence(self.random.choice(("claim", "doubt", "talk", "talk"))).split()
        start = self.random.randrange(max(1, len(words) - 2))
        return " ".join(words[start : start + self.random.randint(2, 5)]).strip(",?")


def teaching(language: str) -> Iterator[Saying]:
    """For the speller. Kokoro takes fifty times as long as the others, and speaks German with an accent."""
    writer = Writer(language, "teaching")
    random, everybody = writer.random, KOKORO["teachers"] + KOKORO["accents"]
    kinds = writer.call, writer.other, writer.near_miss, writer.short_banter, writer.few_words
    for take in range(2200):
        voice = random.choice(TEACHERS[language])
        yield Saying(voice, language, random.choices(kinds, (33, 7, 15, 15, 30))[0](), take)
    for take in range(800):
        blend = {random.choice(KOKORO["teachers"]), random.choice(everybody)}
        voice = random.choice(everybody) if take % 3 == 0 else "+".join(sorted(blend))
        yield Saying(f"kokoro:{voice}", language, random.choices(kinds, (50, 10, 11, 19, 10))[0](), take)


def weighing(language: str) -> Iterator[tuple[str, Saying]]:
    """For the weights, each with its kind."""
    writer = Writer(language, "weighing")
    kinds = {
        "call": 20,
        "other": 13,
        "near_miss": 13,
        "banter": 25,
        "talk": 15,
        "request": 7,
        "names": 4,
        "rules": 3,
    }
    for take in range(400):
        kind = writer.random.choices(list(kinds), list(kinds.values()))[0]
        voice = (
            f"kokoro:{writer.random.choice(KOKORO['strangers'])}"
            if take % 2
            else writer.random.choice(STRANGERS[language])
        )
        yield kind, Saying(voice, language, getattr(writer, kind)(), take)


def answers_to_who(language: str) -> Iterator[Saying]:
    """The speller knows no names, so the weights must learn not to hold that against them."""
    writer = Writer(language, "who")
    for take in range(90):
        text = writer.random.choice(PLAYERS) if take % 3 else writer.near_miss()
        yield Saying(writer.random.choice(STRANGERS[language]), language, text, take)


def everything() -> Iterator[Saying]:
    for language in TEACHERS:
        yield from teaching(language)
        yield from answers_to_who(language)
        yield from (saying for _, saying in weighing(language))
