"""The example sentences of a language, and what a table might make of each."""

import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from random import Random

from voice_mia import paths
from voice_mia.game import dice
from voice_mia.game.house_rules import HouseRules
from voice_mia.language import templates
from voice_mia.language.grammar import Grammar
from voice_mia.language.phrasing import Phrasing
from voice_mia.language.words import split
from voice_mia.messages.intents import Form
from voice_mia.messages.listening import Scope

ROLES = {"value": "value", "die1": "die", "die2": "die"} | {
    role: role for role in ("name", "other", "claimant", "guest", "number")
}
"""By placeholder. The others, such as {old} and {someone}, mark what is mentioned but not meant."""
_TAUGHT_AS = {
    "correct:said": "correct",
    "correct:was": "correct",
    "claim:again": "claim",
    "rematch:round": "rematch",
    "quit:night": "quit",
    "rename:playing": "rename",
    "roll_for_me:now": "roll_for_me",
}
FOLDS = 3
TUNELESS = 0.2  # of the questions; an assumption


def fold_of(text: str) -> int:
    """The clues are fitted on each fold of the examples and games with a reader that never met it."""
    return zlib.crc32(text.encode()) % FOLDS


@dataclass(frozen=True)
class Example:
    label: str
    context: str  # empty where any will do
    text: str


@dataclass(frozen=True)
class Filled:
    text: str
    roles: dict[int, str]  # by the place of each word


def written(language: str) -> Iterator[Example]:
    for path in sorted((paths.GRAMMARS / language / "examples").glob("*.txt")):
        label = context = ""
        for line in map(str.strip, path.read_text(encoding="utf-8").splitlines()):
            if heading := re.fullmatch(r"\[(\S+)(?: @ (\w+))?\]", line):
                label, context = heading[1], heading[2] or ""
            elif line and not line.startswith("#"):
                yield Example(label, context, line)


def from_the_grammar(grammar: Grammar, labels: set[str]) -> Iterator[Example]:
    """The plain phrases and the rules' wordings, which people also wrap in other words."""
    slots = {
        "{names}": "{name}",
        "{name's}": "{name}'s",
        "{claimant's}": "{claimant}'s",
        "{guests}": "{guest}",
        "{topic}": "{rule}",
        "{amount}": "{number}",
    }
    for phrase in grammar.phrases:
        label = _TAUGHT_AS.get(phrase.title, phrase.title)
        context = (
            ""
            if phrase.when
            & {
                Scope.GAME,
                Scope.CLAIM,
                Scope.REVEAL,
                Scope.OVER,
                Scope.PAUSED,
                Scope.ANSWER,
                Scope.PRACTICE,
                Scope.COMPUTERS,
                Scope.NO_DICE,
            }
            else "setup"
        )
        for wording in templates.cover(phrase.template) if label in labels and not phrase.rule else ():
            text = " ".join(slots.get(word, word) for word in wording if word != "{span}")
            if not re.search(r"\{(absent|letters|text)", text):
                yield Example(label, context, text)
    for rule in grammar.rules["rule"].values():
        yield from (Example("rules", "", text) for texts in rule["examples"].values() for text in texts * 2)


def unpunctuated(text: str) -> str:
    return re.sub(r"[,.!?;]", " ", text).lower()


def written_down(text: str, random: Random) -> str:
    """By a recogniser, which now and then misses the tune of a question."""
    return text.replace("?", ".") if random.random() < TUNELESS else text


@cache
def _spellings(grammar: Grammar, value: int) -> list[str]:
    return [
        s.text for s in grammar.spellings if s.value == value and not s.rule and s.form is not Form.BACKWARDS
    ]


class Filling:
    """Fills placeholders at random."""

    def __init__(self, grammar: Grammar, random: Random) -> None:
        self._grammar, self._random = grammar, random
        self._phrasing = Phrasing(grammar, HouseRules())
        self.first_names: list[str] = grammar.words["names"]["first"].split()
        self._rules = [
            rule["name"] for rule in grammar.rules["rule"].values() if len(rule["name"].split()) < 3
        ]

    def made_up(self) -> str:
        """A word that no list has."""
        one, other = self._random.sample(self.first_names, 2)
        return one[:3] + self._random.choice("aeiou") + other[-3:].lower()

    def spoken(self, value: int) -> str:
        draw = self._random.random()
        if draw < 0.5:
            return self._phrasing.value(value)
        return self._random.choice(_spellings(self._grammar, value)) if draw < 0.85 else str(value)

    def fill(self, template: str, value: int, standing: int | None, players: tuple[str, ...]) -> Filled:
        text, roles, unnamed = "", dict[int, str](), self._random.sample(players, len(players))
        pips = self._random.sample(divmod(value, 10), 2)
        for n, part in enumerate(re.split(r"\{(\w+)\}", template)):
            start = len(split(text))
            text += self._blank(part, value, standing, pips, unnamed, players) if n % 2 else part
            if n % 2 and part in ROLES:
                roles |= dict.fromkeys(range(start, len(split(text))), ROLES[part])
        return Filled(text, roles)

    def _blank(
        self,
        blank: str,
        value: int,
        standing: int | None,
        pips: list[int],
        unnamed: list[str],
        players: tuple[str, ...],
    ) -> str:
        random = self._random
        stranger = random.choice([name for name in random.sample(self.first_names, 8) if name not in players])
        match blank:
            case "value":
                return self.spoken(value)
            case "old":
                return self.spoken(standing or random.choice(dice.MIXED))
            case "slip":
                return self.spoken(random.choice([other for other in dice.VALUES if other != value]))
            case "die1" | "die2":
                return self._phrasing.number(pips[blank == "die2"])
            case "number":
                number = random.choice((1, 2, 2, 2, 3, 3, 4, 5, 6, 10))
                return self._phrasing.number(number) if random.random() < 0.8 else str(number)
            case "guest":
                return stranger if random.random() < 0.65 else self.made_up()
            case "unknown":
                return self.made_up()
            case "rule":
                return str(random.choice(self._rules))
            case "language":
                return str(
                    random.choice(
                        [name for names in self._grammar.replies["languages"].values() for name in names]
                    )
                )
        if unnamed and random.random() < 0.93:
            return unnamed.pop()
        return stranger if random.random() < 0.7 else self.made_up()
