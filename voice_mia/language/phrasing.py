"""From the referee's lines to sentences."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from string import Formatter
from typing import Any, NamedTuple

from voice_mia.game.dice import MEIER
from voice_mia.game.house_rules import LONGEST, PRESETS, VALUES, HouseRules
from voice_mia.language.grammar import Grammar, holds
from voice_mia.messages.intents import MORE
from voice_mia.messages.lines import Line

HINTS = 3  # how often a line is said with its hint
_STYLES = {"no_echo": ("no_echo", "brief")}  # the tables of a style that builds on another
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")


def sentences(text: str) -> list[str]:
    return [part for part in _SENTENCE_END.split(text) if part]


def _capitalised(text: str) -> str:
    return " ".join(part[0].upper() + part[1:] for part in sentences(text))


class Noun(NamedTuple):
    word: str
    gender: int


class Phrasing(Formatter):
    """Fills the blanks of the replies. What goes into a blank is never read as a template."""

    def __init__(self, grammar: Grammar, rules: HouseRules, style: str = "normal", meier: str = "") -> None:
        self._grammar, self._rules, self._style = grammar, rules, style
        self._replies = grammar.replies
        self._meier = meier if meier in self._replies["meier"] else next(iter(self._replies["meier"]))

    def say(self, line: Line) -> str:
        return _capitalised(self._fill(line))

    def again(self, line: Line) -> Iterator[str]:
        """Other ways to put a line that asks something."""
        if line.otherwise and line.key not in self._replies["lines"]:
            yield from self.again(line.otherwise)
            return
        others = self._replies["again"]
        yield from (_capitalised(self.vformat(way, (), line.blanks)) for way in others.get(line.key, ()))
        for way in others["any"]:
            said = sentences(self.say(line))
            yield " ".join(self.format(way, question=each) if each.endswith("?") else each for each in said)

    def get_value(self, key: int | str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
        if key == "meier":
            return Noun(self._meier, self._replies["grammar"]["genders"].get(self._meier, 0))
        return super().get_value(key, args, kwargs)

    def _fill(self, line: Line) -> str:
        if line.otherwise and line.key not in self._replies["lines"]:
            return self._fill(line.otherwise)
        nth = line.nth or 0
        styles = _STYLES.get(self._style, (self._style,))
        tables = [*(self._replies.get(style, {}) for style in styles), self._replies["lines"]]
        if nth >= HINTS and self._style != "chatty":
            tables.insert(-1, self._replies["seasoned"])
        ways = next(table[line.key] for table in tables if line.key in table)
        return self.vformat(ways if isinstance(ways, str) else ways[nth % len(ways)], (), line.blanks)

    def format_field(self, value: Any, format_spec: str) -> str:
        rules = self._grammar.rules
        if isinstance(value, Noun):
            return f"{format_spec.split('|')[value.gender]} {value.word}" if format_spec else value.word
        if "|" in format_spec:
            count = value if isinstance(value, int) else len(value)
            return format_spec.split("|")[count != 1]
        match format_spec:
            case "value":
                return self.value(value)
            case "values":
                return self._listed(map(self.value, value), "or")
            case "number":
                return self.number(value)
            case "list":
                return self._listed(self.format_field(item, "") for item in value)
            case "commas":
                return ", ".join(self.format_field(item, "") for item in value)
            case "settings":
                return self._settings(value)
            case "rules":
                return self._listed(rules["rule"][key]["name"] for key in value)
            case "meaning":
                return str(rules["rule"][value]["means"])
            case "preset":
                return str(rules["preset"][value]["name"])
            case "contents":
                return self._settings(PRESETS[value].differences() or {"lives": "3", "meier": "shown"})
            case "":
                return self._fill(value) if isinstance(value, Line) else str(value)
            case "lives" | "points":
                return self._amount(value, "stakes", format_spec)
            case counted if counted in self._replies["counts"]:
                return self._amount(value, "counts", counted)
        # Any other name is a table of forms for the stakes, so that a language can have one for each case.
        return self._amount(value, format_spec, self._rules.stakes)

    def _amount(self, count: int, table: str, stakes: str) -> str:
        forms, word = self._replies[table], stakes
        if stakes not in forms or stakes == "own":
            stakes = "own"
            for pattern, ending in self._grammar.words["stakes"]["singular"] if count == 1 else ():
                if re.search(pattern, word):
                    word = re.sub(pattern, ending, word)
                    break
        return str(forms[stakes][count != 1]).format(n=self.number(count), word=word)

    def value(self, value: int) -> str:
        name = self._meier if value == MEIER else self.number(value)
        for title, called in self._replies["values"].items():
            number, _, condition = title.partition(" ")
            if int(number) == value and holds(condition, self._rules):
                name = called
        return name

    def number(self, number: int) -> str:
        names = self._grammar.number_names
        return names[number] if number in range(len(names)) else str(number)

    def _settings(self, settings: Mapping[str, str]) -> str:
        said = []
        for key, value in settings.items():
            says = self._grammar.rules["rule"][key]["says"]
            if key in LONGEST:
                own = value not in VALUES[key]
                said.append(self.format(says["text" if own else value], text=value))
            elif value in says:
                said.append(self.format(says[value]))
            else:  # a number may be out of range here, in a question
                way = (
                    says[MORE]
                    if value.startswith(MORE)
                    else says.get("#", self._grammar.rules["rule"][key]["name"])
                )
                said.append(self.format(way, n=int(value)))
        return self._listed(said, comma=",")

    def _listed(self, items: Iterable[str], join: str = "and", comma: str = "") -> str:
        listed: Sequence[str] = list(items)
        if len(listed) < 2:
            return "".join(listed)
        return f"{', '.join(listed[:-1])}{comma} {self._replies['grammar'][join]} {listed[-1]}"
