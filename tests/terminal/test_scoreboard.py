"""The scoreboard in a pseudo-terminal."""

import os
import re
import select
import subprocess
import sys
from contextlib import contextmanager

import pytest

from tests.support.program import COMMAND, PATIENCE

pytestmark = pytest.mark.linux

TYPED = [*COMMAND, "play", "--text", "--players", "Anna,Ben,Cleo"]
LISTENING = """
from tests.support.talking import Evening
from voice_mia.terminal.scoreboard import Scoreboard
evening, view = Evening(), Scoreboard(typing=False)
view.show(evening.last)
while True:
    evening.say(input())
    view.show(evening.last)
"""


@contextmanager
def terminal(command):
    import termios

    ours, theirs = os.openpty()
    termios.tcsetwinsize(ours, (24, 80))
    env = {name: value for name, value in os.environ.items() if name not in ("COLUMNS", "LINES")}
    process = subprocess.Popen(command, stdin=theirs, stdout=theirs, env=env | {"TERM": "xterm"})

    def screen(ending, size=None, typed=""):
        """The rows of the next drawing that ends like this."""
        if size:
            termios.tcsetwinsize(ours, size)
        os.write(ours, typed.encode())
        written = b""
        while True:
            assert select.select([ours], [], [], PATIENCE)[0], written
            written += os.read(ours, 2**16)
            drawing = re.sub(r"\x1b\[[\d;?]*\w", "", written.decode(errors="ignore").split("\x1b[H")[-1])
            if re.search(ending, drawing):
                return drawing.split("\r\n")

    try:
        yield screen
    finally:
        process.kill()
        process.wait()
        os.close(ours)
        os.close(theirs)


@pytest.mark.parametrize(
    ("command", "end"),
    [(TYPED, r".*\r\n"), ([sys.executable, "-c", LISTENING], r"[^░]*░{5}")],
    ids=["typed", "listening"],
)
def test_it_follows_the_size_while_nobody_speaks(command, end):
    with terminal(command) as screen:
        assert len(screen(f"Heard:{end}")) == 24
        assert len(screen(rf"Heard: nice weather \(ignored\){end}", typed="nice weather\n")) == 24
        assert len(screen(rf"Heard from Ben: hello \(ignored\){end}", typed="Ben: hello\n")) == 24
        for height, width in ((12, 40), (60, 200)):
            rows = screen(f"Heard from Ben:{end}", (height, width))
            assert (len(rows), max(map(len, rows))) == (height, width)


def test_the_pages_code_stands_beside_it_until_the_first_claim():
    with terminal([*TYPED, "--share", "--page-port", "0"]) as screen:
        rows = screen(r"Heard:.*\r\nhttp://\S+/\r\n")
        assert (len(rows), max(map(len, rows)), sum(" ▄▄▄▄▄ " in row for row in rows)) == (24, 80, 2)
        rows = screen(r"Heard: 43.*\r\nhttp://\S+/\r\n", typed="43\n")
        assert not any(" ▄▄▄▄▄ █" in row for row in rows)
