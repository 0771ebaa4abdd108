"""Typed games in the manual's phrases do what they did in release 0.1.0.

released.jsonl was recorded from that release: its rule keys, then random games. A game stops where a later
release deliberately does something else. Never record it again from newer code.
"""

import json
import zlib
from pathlib import Path

from tests.support.talking import Evening
from voice_mia.terminal.views import reply_fields

FIELDS = "phase turn claim claimant direction lives paid out away winner wins table_rule".split()


def as_released(line, rule_keys):
    """The intent, its value, and a checksum of the fields and rules that the release had."""
    state = [*(line["state"][field] for field in FIELDS), *(line["state"]["rules"][key] for key in rule_keys)]
    return [line["intent"], line["value"], zlib.crc32(json.dumps(state).encode())]


def test_released_games():
    rule_keys, *games = map(json.loads, Path(__file__).with_name("released.jsonl").read_bytes().splitlines())
    assert len(games) > 100
    for game in games:
        evening = Evening(game["players"], game["rules"], game["language"])
        for typed, intent, value, state in game["lines"]:
            evening.say(typed)
            found = as_released(reply_fields(evening.last), rule_keys)
            # What the release took for talk may now get an answer, but must leave the game as it is.
            assert found[2] == state, [reply.understood for reply in evening.replies]
            assert intent is None or found[:2] == [intent, value], typed
