"""Typed games in the manual's phrases go as they did in release 0.1.0.

released.txt holds random games that were recorded from that release. Never record them from newer code.
Where the release asked about its guess at a phrase for another moment, silence will do as well.
"""

import re
from itertools import takewhile
from pathlib import Path

import pytest

from tests.support.talking import Evening
from voice_mia.terminal.views import reply_fields

FIELDS = "phase turn claim claimant direction lives paid out away winner wins table_rule".split()
GAMES = Path(__file__).with_name("released.txt").read_text(encoding="utf-8").split("\n\n")[1:]
MISPLACED = "let's start|change Ben to Ken|new game|keiner hat gezweifelt"
GUESS = re.compile(rf"^({MISPLACED}) => \[(ignore|ask (doubt|that_was|go_on))\][^|]*$")
MISREAD = {"das gleiche => [act no]": "das gleiche => [ignore] Nur die Vornamen, bitte."}  # in set-up
# The release refused this of a player who had left. He now returns, and so the rest is another game.
RETURNS = "Referee, Ben is back => [act come_back] Nobody here is called Ben."
# Sips are now ordered and not counted, and a rule in set-up is called unknown. The games are the same.
REWORDED = re.compile(r"\bsips?\b|\bSchluck|^the new rule is no swearing => \[ignore\]")
SAID = re.compile(r"(?<=\]) [^|]*[^| ]")


def but_for_guesses(rows):
    return [GUESS.sub(r"\1 changes nothing", row) for row in rows]


def but_for_new_words(rows, released):
    return [
        SAID.sub("", row) if REWORDED.search(old) else row for row, old in zip(rows, released, strict=True)
    ]


def written(value):
    if isinstance(value, dict):
        return ",".join(f"{name}:{count}" for name, count in value.items()) or "none"
    return ",".join(value) or "none" if isinstance(value, list) else str(value or "none")


def transcript(heading, typed):
    """Each utterance with its intent, the reply, and all of the state that it changed."""
    _, language, players, rules = (part.strip() for part in heading.split("|"))
    evening = Evening(players, rules, language)
    yield heading
    for words in typed:
        before = evening.state
        evening.say(words)
        line, after = reply_fields(evening.last), evening.state
        changed = {field: after[field] for field in FIELDS if after[field] != before[field]}
        changed |= {key: value for key, value in after["rules"].items() if value != before["rules"][key]}
        meant = " ".join(str(line[part]) for part in ("verdict", "intent", "value") if line[part])
        state = " ".join(f"{field}={written(value)}" for field, value in changed.items())
        yield f"{words} => [{meant}] {line['said']}".rstrip() + (f" | {state}" if state else "")


@pytest.mark.parametrize("game", GAMES, ids=range(1, len(GAMES) + 1))
def test_released_game(game):
    heading, *rows = game.splitlines()
    rows = list(takewhile(lambda row: row != RETURNS, rows))
    _, *played = transcript(heading, (row.partition(" => ")[0] for row in rows))
    rows = [next((now for was, now in MISREAD.items() if row.startswith(was)), row) for row in rows]
    assert but_for_guesses(but_for_new_words(played, rows)) == but_for_guesses(but_for_new_words(rows, rows))


def test_no_game_has_gone():
    assert len(GAMES) == 144
