"""From the referee's lines to sentences."""

import re
from collections.abc import Iterable, Mapping, Sequence
from string import Formatter
from typing import Any

from voice_mia.game.house_rules import PRESETS, HouseRules
from voice_mia.language.grammar import Grammar, holds
from voice_mia.messages.lines import Line

HINTS = 3  # how often a line is said with its hint
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")


def sentences(text: str) -> list[str]:
    return [part for part in _SENTENCE_END.split(text) if part]


class Phrasing(Formatter):
    """Fills the blanks of the replies. What goes into a blank is never read as a template."""

    def __init__(self, grammar: Grammar, rules: HouseRules, style: str = "normal") -> None:
        self._grammar, self._rules, self._style = grammar, rules, style
        self._replies = grammar.replies

    def say(self, line: Line) -> str:
        return " ".join(part[0].upper() + part[1:] for part in sentences(self._fill(line)))

    def _fill(self, line: Line) -> str:
        if line.otherwise and line.key not in self._replies["lines"]:
            return self._fill(line.otherwise)
        nth = line.nth or 0
        tables = [self._replies.get(self._style, {}), self._replies["lines"]]
        if nth >= HINTS and self._style != "chatty":
            tables.insert(1, self._replies["seasoned"])
        ways = next(table[line.key] for table in tables if line.key in table)
        return self.vformat(ways if isinstance(ways, str) else ways[nth % len(ways)], (), line.blanks)

    def format_field(self, value: Any, format_spec: str) -> str:
        rules = self._grammar.rules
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
        # Any other name is a table of forms for the stakes, so that a language can have one for each case.
        table, stakes = (format_spec, self._rules.stakes) if format_spec != "lives" else ("stakes", "lives")
        return str(self._replies[table][stakes][value != 1]).format(n=self.number(value))

    def value(self, value: int) -> str:
        name = self.number(value)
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
            said.append(says[value] if value in says else self.format(says["#"], n=int(value)))
        return self._listed(said, comma=",")

    def _listed(self, items: Iterable[str], join: str = "and", comma: str = "") -> str:
        listed: Sequence[str] = list(items)
        if len(listed) < 2:
            return "".join(listed)
        return f"{', '.join(listed[:-1])}{comma} {self._replies['grammar'][join]} {listed[-1]}"
