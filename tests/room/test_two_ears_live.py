"""The default engine on the virtual sound card, with both models and with each one missing."""

import pytest

from tests.room.test_live import GAME, LIVE, Room
from tests.support.program import Running
from tests.support.sound_card import VirtualCard


@pytest.mark.parametrize("engines", [["vosk", "whisper"], ["vosk"], ["whisper"]], ids=" and ".join)
def test_a_whole_game(install, engines):
    install(*engines)
    calls = ["forty three", "sixty five", "I don't believe you", "five and three"]
    calls += ["fifty four", "I don't believe you", "sixty two"]
    with (
        VirtualCard() as card,
        Running(*LIVE, *GAME, "--rule", "lives=1", env=card.env) as program,
    ):
        table = Room(card, program)
        replies = [table.say(call) for call in calls]
    assert (replies[-1]["state"]["winner"], table.repeats) == ("Cleo", [])
    by_intent = {(reply["intent"], reply["engine"]) for reply in replies}
    assert by_intent == {("claim", engines[0]), ("doubt", engines[-1]), ("reveal", engines[-1])}
    assert sum("voice-mia models download" in line for line in program.errors) == 2 - len(engines)
