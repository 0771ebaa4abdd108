"""Speech on stand-ins for macOS and Windows."""

import sys
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from tests.support.program import eventually
from voice_mia.speaking import synthesiser, worker
from voice_mia.speaking.mouth import Mouth, Sentence

STAND_IN = Path(__file__).parents[1] / "support/other_systems.py"


@pytest.fixture
def system(monkeypatch, tmp_path):
    @contextmanager
    def start(platform, default):
        log = tmp_path / "log"
        monkeypatch.setattr(worker, "COMMAND", [sys.executable, "-P", STAND_IN, platform, default, log])
        monkeypatch.setattr(worker, "TIMEOUT", 100)
        monkeypatch.setattr(worker, "LOADING_TIMEOUT", 100)
        monkeypatch.setattr(synthesiser, "ONE_SENTENCE_PER_PROCESS", True)
        with closing(synthesiser.Synthesiser()) as synth:
            yield synth, lambda: log.read_text().splitlines()

    return start


@pytest.mark.parametrize(
    ("platform", "default", "english", "german"),
    [
        ("darwin", "Karen", "Karen", "Anna"),
        ("darwin", "Anna", "Samantha", "Anna"),
        ("darwin", "Siri, which is not listed", "Samantha", "Anna"),
        ("win32", "Zira", "Zira", "Katja"),
        ("win32", "Nameless", "Vendor", "Katja"),
    ],
)
def test_the_voice_that_speaks(system, platform, default, english, german):
    with system(platform, default) as (synth, log):
        assert synth.render("Hello", synth.voice_for("en")).any()
        assert synth.render("Hallo", synth.voice_for("de")).any()
    assert [line for line in log() if line != "started"] == [f"{english}: Hello", f"{german}: Hallo"]


def test_a_process_stands_by_for_the_next_reply(system):
    with system("win32", "Zira") as (synth, log):
        synth.render("One", "Zira")
        eventually(lambda: log() == ["started", "Zira: One", "started"])
        synth.render("Two", "Zira")
        assert log()[3] == "Zira: Two"


def test_a_reply_does_not_wait_for_a_sentence_that_is_rendered_ahead(system):
    with system("darwin", "Karen") as (synth, log), closing(Mouth(synth, pytest.fail)) as mouth:
        synth.voices()
        mouth.render_ahead([Sentence("An endless one", "Karen")])
        eventually(lambda: "Karen: An endless one" in log())
        mouth.say([Sentence("Ben lied.", "Karen")])
        eventually(lambda: mouth.pull(2000).any())


def test_the_first_start_may_be_slow_but_a_later_sentence_may_not(monkeypatch):
    slow = "import sys, time\nfor _ in sys.stdin: time.sleep(1); print('{}', flush=True)"
    monkeypatch.setattr(worker, "COMMAND", [sys.executable, "-c", slow])
    monkeypatch.setattr(worker, "TIMEOUT", 0.1)
    with closing(worker.Worker()) as child:
        assert [child.ask({}), child.ask({})] == [{}, {"error": "it stopped answering"}]
