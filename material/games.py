"""The written games of a language: who said what at a table, and what each utterance did to the game."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from voice_mia import paths
from voice_mia.game import house_rules, moves
from voice_mia.game.history import History

TALK = "-"
HELD_OUT = 4  # every so many games are kept from every fit, for the benchmark

_WITHOUT_A_VALUE = {
    "true": moves.Verdict(True),
    "lie": moves.Verdict(False),
    "give up": moves.GiveUp(),
    "pass on": moves.PassOn(),
    "hand back": moves.HandBack(),
    "show": moves.ShowIt(),
}


class Row(NamedTuple):
    speaker: str
    kind: str  # its label, without the value and whom it is for
    value: int | None
    words: str
    before: History
    after: History

    @property
    def moves_the_game(self) -> bool:
        return self.after is not self.before


@dataclass(frozen=True)
class Game:
    language: str
    name: str
    start: moves.Start
    computers: tuple[str, ...]  # their moves are written out, so they sit like people
    rows: tuple[Row, ...]

    @property
    def held_out(self) -> bool:
        return int(self.name[1:]) % HELD_OUT == 0

    def with_a_player_called(self, name: str) -> "Game":
        if name in self.start.players:
            return self
        former = rf"\b{re.escape(self.start.players[0])}\b"
        return _parsed(self.language, self.name, re.sub(former, name, _text(self.language, self.name)))


@cache
def written(language: str) -> tuple[Game, ...]:
    names = sorted(path.stem for path in _folder(language).glob("*.txt"))
    return tuple(_parsed(language, name, _text(language, name)) for name in names)


def to_fit_on(language: str) -> tuple[Game, ...]:
    return tuple(game for game in written(language) if not game.held_out)


def held_out(language: str) -> tuple[Game, ...]:
    return tuple(game for game in written(language) if game.held_out)


def _folder(language: str) -> Path:
    return paths.GRAMMARS / language / "games"


def _text(language: str, name: str) -> str:
    return (_folder(language) / f"{name}.txt").read_text(encoding="utf-8")


def _parsed(language: str, name: str, text: str) -> Game:
    lines = [line for line in text.splitlines() if line.strip()]
    heading = dict(line.removeprefix("# ").split(": ", 1) for line in lines if line.startswith("#"))
    settings = dict(setting.split("=") for setting in heading["rules"].split())
    start = moves.Start(_listed(heading["players"]), house_rules.change(house_rules.HouseRules(), settings))
    rows = _rows(History().play(start), (line for line in lines if not line.startswith("#")))
    return Game(language, name, start, _listed(heading.get("computers", "")), tuple(rows))


def _listed(names: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in names.split(",") if name.strip())


def _rows(history: History, lines: Iterator[str]) -> Iterator[Row]:
    for line in lines:
        speaker, label, words = line.split(" | ")
        label, _, player = label.partition(" for ")
        kind = label.rstrip(" 0123456789")
        value = int(label.removeprefix(kind)) if kind != label else None
        row = Row(speaker, kind, value, words, history, _played(history, kind, value or 0, player or speaker))
        history = row.after
        yield row


def _played(history: History, kind: str, value: int, player: str) -> History:
    doubt = moves.Doubt(None if player == history.state.turn else player)
    match kind:
        case "-" | "die" | "low":
            return history
        case "claim":
            return history.play(moves.Claim(value))
        case "correct":
            return history.undo().play(moves.Claim(value))
        case "doubt":
            return history.play(doubt)
        case "dice":
            return history.play(moves.Reveal(value))
    if kind.startswith("doubt, "):
        return _played(history.play(doubt), kind.removeprefix("doubt, "), value, player)
    return history.play(_WITHOUT_A_VALUE[kind])
