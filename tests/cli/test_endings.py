"""However the program is stopped, or its output is lost, it leaves no traceback and doesn't hang."""

import signal
import sys

import pytest

from tests.support.program import COMMAND, Running, run
from tests.support.sound_card import VirtualCard

GAME = ("play", "--text", "--json", "--players", "Anna,Ben")


@pytest.mark.parametrize("module", ["click", "numpy", "voice_mia.table", "rapidfuzz"])
def test_ctrl_c_during_the_imports(module):
    start = f"""import signal, sys
sys.addaudithook(lambda event, what: event == "import" and what[0] == {module!r} and signal.raise_signal(2))
import voice_mia.__main__"""
    done = run(*GAME, command=[sys.executable, "-c", start])
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


@pytest.mark.linux
@pytest.mark.parametrize(
    ("redirection", "status", "cause"),
    [
        (">&-", 0, ""),
        ("<&-", 0, ""),
        ("2>&-", 0, ""),
        (">/dev/full", 1, "No space left on device"),
        ("| true", 0, ""),
    ],
)
def test_streams_that_are_closed_or_full(redirection, status, cause):
    done = run(*COMMAND, *GAME, typed="43\n", command=["sh", "-c", f'"$@" {redirection}', "sh"])
    assert (done.returncode, len(done.stderr.splitlines())) == (status, status)
    assert cause in done.stderr


@pytest.mark.linux
def test_ctrl_c_while_the_sound_server_is_frozen(vosk_models):
    flags = ("--json", "--engine", "vosk", "--model", vosk_models / "en")
    with VirtualCard() as card, Running("play", *flags, env=card.env) as program:
        program.next()
        with card.frozen():
            program.complains("lost the")
            program.process.send_signal(signal.SIGINT)
            assert program.wait() == 0
    assert "Traceback" not in "".join(program.errors)


def test_wildcards_are_expanded_where_the_shell_leaves_them(tmp_path):
    """As on Windows, for which click asks `os.name`."""
    start = """import click.core, os, types
click.core.os = types.SimpleNamespace(**vars(os) | {"name": "nt"})
import voice_mia.__main__"""
    (tmp_path / "first.wav").write_text("no sound")
    assert "first.wav" in run("hear", "*.wav", command=[sys.executable, "-c", start], cwd=tmp_path).stderr
