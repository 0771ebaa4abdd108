"""The page's words in the table's language. They are plain text, which the templates escape."""

import re
from collections.abc import Iterable, Iterator
from datetime import date
from functools import cache
from itertools import groupby
from typing import Any

from voice_mia.game.events import Paid
from voice_mia.game.house_rules import HouseRules
from voice_mia.game.state import BLANK, State
from voice_mia.language import grammar
from voice_mia.language.phrasing import Phrasing
from voice_mia.messages.lines import Line, line
from voice_mia.page.scene import Scene
from voice_mia.table import Phrased

HIDDEN = "…"
_OVERHEARD = ("ask_said", "ask_table_rule")  # these read back words that may be only talk


@cache
def _read(language: str) -> dict[str, Any]:
    return grammar.read(language, "page")


class Wording:
    def __init__(self, scene: Scene) -> None:
        conversation, self.texts = scene.conversation, _read(scene.language)
        self._state = conversation.shown_state if conversation else State(HouseRules())
        self._grammar, self._meier = (
            grammar.load(scene.language),
            conversation.manner.meier if conversation else "",
        )
        self._phrasing = self._under(self._state.rules)

    def _under(self, rules: HouseRules) -> Phrasing:
        return Phrasing(self._grammar, rules, meier=self._meier)

    def __call__(self, key: str, **blanks: object) -> str:
        return self.plain(self._phrasing.format(self.texts["labels"][key], **blanks))

    def plain(self, text: str) -> str:
        """An erased player is somebody."""
        return BLANK.sub(self._phrasing.say(line("somebody")), text)

    def line(self, said: Line) -> str:
        return self.plain(self._phrasing.say(said))

    def fill(self, template: str, **blanks: object) -> str:
        return self._phrasing.format(template, **blanks)

    def name_of(self, value: int) -> str:
        """Nothing for a value that is only called by its number."""
        name = self._phrasing.value(value)
        return "" if name == self._phrasing.number(value) else name

    def day(self, evening: date) -> str:
        month = self.texts["months"][evening.month - 1]
        return self("date", day=evening.day, month=month, year=evening.year)

    def payments(self, payments: Iterable[Paid], state: State) -> Iterator[str]:
        for paid in payments:
            for stakes, some in groupby(paid.names, state.stakes_of):
                phrasing = self._under(state.rules.having({"stakes": stakes}))
                way = self.texts["labels"]["drinks" if stakes == "sips" else "pays"]
                yield self.plain(phrasing.format(way, names=list(some), points=paid.points))
            if paid.out:
                yield self("went_out", names=paid.out)

    def caption(self, sentences: Iterable[Phrased]) -> str:
        parts = []
        for speaker, spoken in groupby(sentences, lambda sentence: sentence.speaker):
            by_line = groupby(spoken, lambda sentence: sentence.line)
            text = " ".join(self._fit_to_show(said, [each.text for each in some]) for said, some in by_line)
            parts.append(self("quoted", name=speaker, text=text) if speaker else text)
        return " ".join(parts)

    def _fit_to_show(self, said: Line | None, sentences: list[str]) -> str:
        """What was said once is gone, but a caption stays."""
        text, hidden = " ".join(sentences), list[str]()
        if said and said.key in _OVERHEARD:
            hidden.append(str(said.blanks["text"]))
        elif said and self._may_tell_a_secret(said, text):
            values = (said.blanks.get(key) for key in ("value", "other"))
            hidden += (self._phrasing.value(value) for value in values if isinstance(value, int))
        for words in hidden:
            text = re.sub(re.escape(words), HIDDEN, text, flags=re.IGNORECASE)
        return text

    def _may_tell_a_secret(self, said: Line, text: str) -> bool:
        state = self._state
        claim_in_question = (
            state.rules.say_once and "?" in text and not (state.standing and state.standing.lift)
        )
        return (state.claim_is_secret or claim_in_question) and not said.key.startswith(
            ("revealed", "your_dice")
        )
