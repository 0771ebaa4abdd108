"""The service behind Home Assistant's own pipeline."""

import json
import subprocess
from contextlib import contextmanager

from tests.hosts.real.hosts import HERE, free_port, python_of
from tests.hosts.satellite import serving
from tests.support import flite
from voice_mia.sound import pcm16


@contextmanager
def home_assistant(folder, port):
    """Gives a function for one turn, which returns the reply and whether the satellite listens again."""
    folder.mkdir()
    command = [python_of("home-assistant"), "-P", HERE / "home_assistant_core.py", folder, free_port(), port]

    def turn(*spoken, text=None, satellite="kitchen", language="en"):
        order = {"satellite": f"assist_satellite.{satellite}", "language": language, "text": text}
        if spoken:
            order["sound"] = str(folder / "sound")
            (folder / "sound").write_bytes(pcm16(flite.recording(*spoken, voice="rms")))
        print(json.dumps(order), file=core.stdin, flush=True)
        answer = json.loads(core.stdout.readline())
        print(spoken or text, answer)
        return answer

    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with subprocess.Popen(list(map(str, command)), text=True, **pipes) as core:
        try:
            yield turn
        finally:
            core.kill()


def test_a_round_with_a_restart_of_each_side(tmp_path):
    port = free_port()
    with serving(port=port), home_assistant(tmp_path / "first", port) as turn:
        assert turn("let's play Mia") == ["Who's playing?", True]
        assert "Anna, Peter and David" in turn("Anna, Peter, and David")[0]
        assert turn("yes") == ["Any house rules?", True]
        assert turn(text="no") == ["Anna starts.", True]
        # Any other recogniser would be cut off at the first pause, or after fifteen seconds.
        assert turn("pass me the crisps please", 16.0, "sixty five") == ["Sixty-five. Peter.", True]
        assert turn("let's play Mia", satellite="hall")[0].startswith("The table is taken")
    with serving(port=port), home_assistant(tmp_path / "second", port) as turn:
        assert turn("I don't believe you")[0].startswith("Peter doubts")
        assert "Anna lied" in turn("it's a five and a three")[0]
        assert turn("referee, quit") == ["Really quit?", True]
        said, listens = turn("yes")
        assert (said.endswith("Good night!"), listens) == (True, False)
        said, listens = turn(text="Lass uns Mäxchen spielen", satellite="hall", language="de")
        assert (said.endswith("fortsetzen?"), listens) == (True, True)
