"""Loads one language from grammars/."""

import re
import textwrap
import tomllib
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import product
from typing import Any, NamedTuple

from unicode_rbnf import RbnfEngine

from voice_mia import paths
from voice_mia.game import dice
from voice_mia.game.house_rules import HouseRules
from voice_mia.language import templates
from voice_mia.language.templates import wordings
from voice_mia.language.words import Word, fold, keys, squash
from voice_mia.messages.intents import Form
from voice_mia.messages.listening import Scope

MOST_DIGITS = 9  # any more are out of range all the same


def holds(condition: str, rules: HouseRules) -> bool:
    """Whether settings written as "key=value key=value" are all in force."""
    return all(rules.value(key) == value for key, value in (part.split("=") for part in condition.split()))


@dataclass(frozen=True, slots=True)
class Phrase:
    title: str  # an intent's kind, or "kind:variant"
    when: frozenset[Scope]
    rule: str
    addressed: bool
    template: templates.Template
    sure: bool


class Spelling(NamedTuple):
    """One way to say a value."""

    text: str
    value: int
    form: Form
    variant: str = ""
    rule: str = ""


def languages() -> list[str]:
    return sorted(folder.name for folder in paths.GRAMMARS.iterdir() if (folder / "words.toml").is_file())


def read(code: str, name: str) -> dict[str, Any]:
    return tomllib.loads((paths.GRAMMARS / code / f"{name}.toml").read_text(encoding="utf-8"))


class Grammar:
    def __init__(self, code: str) -> None:
        self.code = code
        self.words, self._phrases, self.rules, self.replies = (
            read(code, name) for name in ("words", "phrases", "rules", "replies")
        )
        self.words |= read(code, "hearing")
        self.room = read(code, "room")
        self.replies["lines"] |= self.room["lines"]
        self.fillers = frozenset(map(fold, self.words["fillers"]))
        self.wake = wordings(self.words["wake"])
        self._standard = lru_cache(maxsize=4096)(self._respelled)

    def in_standard_spelling(self, words: tuple[Word, ...], names: tuple[str, ...]) -> tuple[Word, ...]:
        """Regional words for the values, as the grammar has them. A player's name stays as it is."""
        theirs = {key for name in names for key in keys(name)}
        return tuple(
            word if word.key in theirs else word._replace(key=self._standard(word.key)) for word in words
        )

    def _respelled(self, key: str) -> str:
        standard = key
        for pattern, replacement in self.words["values"]["regional"] if key not in self.vocabulary else ():
            standard = re.sub(pattern, replacement, standard)
        return standard if standard in self.vocabulary else key

    def listed(self, name: str) -> frozenset[tuple[str, ...]]:
        """The wordings of a list under [reading] in words.toml."""
        return frozenset(map(keys, wordings(self.words["reading"][name])))

    @cached_property
    def phrases(self) -> list[Phrase]:
        parts, found = self._phrases["parts"], []
        for title, entry in self._phrases.items():
            for way in ("say", "tell", "guess") if title != "parts" else ():
                for text in entry.get(way, ()):
                    when, template = frozenset(map(Scope, entry["when"])), templates.parse(text, parts)
                    found.append(
                        Phrase(title, when, entry.get("rule", ""), way != "say", template, way != "guess")
                    )
        return found

    @cached_property
    def number_names(self) -> list[str]:
        """What the referee calls the numbers up to 100."""
        engine, instead = RbnfEngine.for_language(self.code), self.words["numbers"]["instead"]
        return [
            instead.get(str(n)) or engine.format_number(n, ruleset_names=["spellout-numbering"]).text
            for n in range(101)
        ]

    def number_words(self, number: int) -> list[str]:
        """The ways to say a number up to 100, in words and in the half-digits that recognisers write."""
        ways = [
            self.number_names[number].replace("-", " "),
            *self.words["numbers"]["also"].get(str(number), ()),
        ]
        if number > 20 and (unit := number % 10):
            values, tens = self.words["values"], number - unit
            units = _either(values.get("units", {}).get(str(unit)) or self.number_words(unit), str(unit))
            ways += wordings(values["number"], tens=_either(self.number_words(tens), str(tens)), unit=units)
        return list(dict.fromkeys(ways))

    def in_words(self, text: str, digits: int = 2) -> str:
        """With its numbers spelt out, so many digits at a time."""

        def spelt(number: re.Match[str]) -> str:
            return " ".join(self._plainest[int(each)] for each in textwrap.wrap(number[0], digits))

        return re.sub(r"\d+", spelt, text)

    @cached_property
    def _plainest(self) -> list[str]:
        return [self.number_words(n)[0] for n in range(100)]

    @cached_property
    def numbers(self) -> dict[tuple[str, ...], int]:
        return {keys(text): n for n in range(101) for text in (str(n), *self.number_words(n))}

    def number(self, said: tuple[str, ...]) -> int | None:
        """Of any size, as a limit may be large, and so may what is over it."""
        if len(said) == 1 and said[0].isdecimal():
            return int(said[0][:MOST_DIGITS])
        return self.numbers.get(said, self._large.get("".join(said)))

    @cached_property
    def _large(self) -> dict[str, int]:
        engine, found = RbnfEngine.for_language(self.code), dict[str, int]()
        for n in range(100, 1001):
            ways = {squash(engine.format_number(n, ruleset_names=["spellout-numbering"]).text)}
            for pattern, replacement in self.words["numbers"]["large"]:
                ways |= {re.sub(pattern, replacement, way) for way in ways}
            found |= dict.fromkeys(ways, n)
        return found

    @cached_property
    def meier_words(self) -> dict[str, str]:
        """By each spelling, what the referee would call it. Nothing stands for its own word."""
        words = enumerate(self.replies["meier"].items())
        return {fold(each): word if n else "" for n, (word, others) in words for each in (word, *others)}

    @cached_property
    def spellings(self) -> list[Spelling]:
        """Every way to say a value under any rules. Where two coincide, the later one counts."""
        values, found = self.words["values"], []
        for one in range(1, 7):
            for other in range(1, 7):
                value, number = dice.value_of(one, other), 10 * one + other
                pair = wordings(values["dice"], one=self._die(one), other=self._die(other))
                found += [Spelling(text, value, Form.NUMBER) for text in (str(number), *pair)]
                if number == value or number > 20:  # "sixteen" is talk, but "forty-six" may be a slip
                    form = Form.NUMBER if number == value else Form.BACKWARDS
                    found += [Spelling(text, value, form) for text in self.number_words(number)]
            double = wordings(values["double"], die=self._die(one), dice=_either(values["plural"][str(one)]))
            found += [Spelling(text, 11 * one, Form.NAME) for text in (*double, f"{one}00")]
        for name in values["names"]:
            more = name.get("variant", ""), name.get("rule", "")
            found += [Spelling(text, name["value"], Form.NAME, *more) for text in wordings(name["say"])]
        return found

    @cached_property
    def worded_spellings(self) -> list[Spelling]:
        """Those that are as often something else. They are no plain phrases, so the reader judges them."""
        worded, found = self.words["values"]["worded"], []
        faces = {pips: _either(worded["faces"][str(pips)]) for pips in range(1, 7)}
        for one, other in product(faces, faces):
            pair = wordings(worded["dice"], one=faces[one], other=faces[other])
            found += [Spelling(text, dice.value_of(one, other), Form.NUMBER) for text in pair]
        for pips, face in faces.items():
            double = wordings(worded["double"], die=self.number_names[pips], dice=face)
            found += [Spelling(text, 11 * pips, Form.NAME) for text in double]
        names = ((int(value), text) for value, texts in worded["names"].items() for text in wordings(texts))
        return [*found, *(Spelling(text, value, Form.NAME) for value, text in names)]

    @cached_property
    def common_values(self) -> list[str]:
        """Each value in words, then each in digits."""
        return [*(self.number_words(value)[0] for value in dice.VALUES), *map(str, dice.VALUES)]

    def _die(self, pips: int) -> str:
        misheard = self.words["values"].get("misheard", {}).get(str(pips), ())
        return _either(self.number_words(pips), str(pips), *misheard)

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        """Every word of the phrases and values."""
        texts = {word for phrase in self.phrases for word in templates.words(phrase.template)}
        texts |= {word for spelling in self.spellings for word in spelling.text.split()}
        texts |= {*self.wake, *self.words["fillers"]}
        return frozenset(key for text in texts if not text.startswith("{") for key in keys(text))

    @cached_property
    def exact(self) -> frozenset[str]:
        """Words that a near miss must never become, or be made of."""
        plurals = [text for texts in self.words["values"]["plural"].values() for text in texts]
        listed = {key for text in (*self.words["exact"], *plurals) for key in keys(text)}
        return frozenset(listed | {key for number in self.numbers for key in number})


def _either(options: list[str], *more: str) -> str:
    return f"({'|'.join((*options, *more))})"


@cache
def load(code: str) -> Grammar:
    return Grammar(code)
