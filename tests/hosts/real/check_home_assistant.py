"""The service behind Home Assistant's own satellites and pipelines."""

import json
import subprocess
from contextlib import contextmanager

import pytest

from tests.hosts.real.hosts import HERE, free_port, python_of
from tests.hosts.satellite import serving
from tests.support import flite, program
from voice_mia.sound import pcm16

TALK = "pass me the crisps please"
NOT_LISTENING = [None, False]


class House:
    def __init__(self, core, folder):
        self._core, self._sound = core, folder / "sound"

    def order(self, *order):
        print(json.dumps(order), file=self._core.stdin, flush=True)
        answer = json.loads(self._core.stdout.readline())
        print(order, answer)
        return answer

    def say(self, *spoken, room="kitchen", wake_word=None):
        """Gives the reply, and whether the satellite listens on. It has the wake words 1 and 2."""
        self._sound.write_bytes(pcm16(flite.recording(*spoken, voice="rms")))
        return self.order("say", room, str(self._sound), spoken[-1], wake_word)


@contextmanager
def home_assistant(folder, port):
    folder.mkdir()
    command = [python_of("home-assistant"), HERE / "home_assistant_core.py", folder, free_port(), port]
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with subprocess.Popen(list(map(str, command)), text=True, **pipes) as core:
        try:
            yield House(core, folder)
        finally:
            core.kill()


@pytest.fixture
def house(tmp_path):
    """With a saved game, in which Ben is to answer forty-three."""
    program.run("play", "--text", "--players", "Anna,Ben,Cleo", typed="forty three")
    with serving() as service, home_assistant(tmp_path / "core", service.port) as house:
        yield house


def test_a_round_in_the_manuals_set_up_with_a_restart_of_each_side(tmp_path):
    port = free_port()
    with serving(port=port), home_assistant(tmp_path / "first", port) as house:
        for room in ("kitchen", "hall"):
            house.order("satellite", room, ["Mia", "Mia"])
        assert house.say("let's play Mia", wake_word=2) == ["Who's playing?", True]
        assert "Anna, Peter and David" in house.say("Anna, Peter, and David")[0]
        assert house.say("yes") == ["Any house rules?", True]
        assert house.say("no") == ["Anna starts.", True]
        # Any other recogniser would be cut off at the first pause, or after fifteen seconds.
        assert house.say(TALK, 16.0, "sixty five") == ["Sixty-five. Peter.", True]
        assert house.say("let's play Mia", room="hall", wake_word=1)[0].startswith("The table is taken")
        assert house.order("streams_to_the_cloud") == 0
    with serving(port=port), home_assistant(tmp_path / "second", port) as house:
        house.order("satellite", "kitchen", ["Mia", "Mia"])
        assert house.say("I don't believe you", wake_word=1)[0].startswith("Peter doubts")
        assert "Anna lied" in house.say("it's a five and a three")[0]
        assert house.say("referee, quit") == ["Really quit?", True]
        said, listens = house.say("yes")
        assert (said.endswith("Good night!"), listens) == (True, False)
        said, listens = house.order("type", "Lass uns Mäxchen spielen", "de")
        assert (said.endswith("fortsetzen?"), listens) == (True, False)
        assert house.order("streams_to_the_cloud") == 0


def test_behind_another_assistant_it_stops_asking_the_satellite_to_listen(house):
    house.order("satellite", "kitchen", ["Cloud", "Mia"])
    assert house.say("let's play Mia", wake_word=2)[1]
    said, listens = house.say("yes")
    assert (said.startswith("Another speech recogniser"), "forty-three" in said, listens) == (
        True,
        True,
        False,
    )
    assert house.say(TALK) == NOT_LISTENING
    assert house.say("sixty five", wake_word=2) == ["Sixty-five. Cleo.", False]
    assert house.say("let's play Mia", wake_word=2)[1] is False
    assert house.say(TALK) == NOT_LISTENING
    assert house.order("streams_to_the_cloud") == 1


def test_with_another_recogniser_it_never_asks_the_satellite_to_listen(house):
    house.order("satellite", "kitchen", ["Mia by cloud"])
    assert house.say("let's play Mia", wake_word=1)[1] is False
    assert house.say(TALK) == NOT_LISTENING
    assert "forty-three" in house.say("yes", wake_word=1)[0]
    assert house.say("sixty five", wake_word=1) == ["Sixty-five. Cleo.", False]
    assert house.order("streams_to_the_cloud") == 3


def test_a_wyoming_satellite_plays_with_its_wake_word_before_each_call(house):
    house.order("satellite", "kitchen", ["Mia"], "wyoming")
    assert house.say("let's play Mia", wake_word=1)[0].endswith("Resume it?")
    assert house.say("yes") == NOT_LISTENING
    assert "forty-three" in house.say("yes", wake_word=1)[0]
    assert house.say("sixty five", wake_word=1) == ["Sixty-five. Cleo.", False]


def test_next_generation_voice_cuts_the_stream_at_a_pause_and_the_game_goes_on(house):
    house.order("next_generation_voice")
    house.order("satellite", "kitchen", ["Mia", "Mia"])
    house.say("let's play Mia", wake_word=1)
    assert "forty-three" in house.say("yes")[0]
    assert house.say(TALK) == ["I'm listening.", True]
    assert house.say("sixty five") == ["Sixty-five. Cleo.", True]
