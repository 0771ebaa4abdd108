"""The `voice-mia` command, as a child."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

PATIENCE = 5  # seconds for the child to end in


def find(name: str) -> str | None:
    """A service's PATH often lacks the folder that pipx and uv install into."""
    folders = (*os.get_exec_path(), Path.home() / ".local/bin", Path(sys.executable).parent)
    return shutil.which(Path(name).expanduser(), path=os.pathsep.join(map(str, folders)))


def has_sound_card(command: str) -> bool:
    """Whether a default microphone and a default loudspeaker are listed."""
    try:
        listed = subprocess.run([command, "devices"], capture_output=True, timeout=30, check=False)
    except (OSError, subprocess.TimeoutExpired):
        return False
    return listed.stdout.count(b"\n *") == 2


class Referee:
    def __init__(self, command: str, language: str, typed: bool, options: str = "") -> None:
        """Unless it is `typed` to, it listens and speaks for itself. Its messages go to the core's log."""
        self.typed = typed
        flags = ["--json", "--lang", language, *["--text"] * typed, *shlex.split(options)]
        self._process = subprocess.Popen(
            [command, "play", *flags],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        # If the core dies, this pipe closes. A referee left behind would go on listening, and hold the game.
        self._guard = subprocess.Popen(
            ["sh", "-c", f"read -r _; kill {self._process.pid}"], stdin=subprocess.PIPE
        )

    def replies(self) -> Iterator[dict[str, Any]]:
        """Until it ends."""
        assert self._process.stdout
        return map(json.loads, self._process.stdout)

    def type(self, text: str) -> None:
        assert self._process.stdin
        with suppress(OSError, ValueError):  # it has ended, which `replies` will show
            self._process.stdin.write(" ".join(text.split()).encode(errors="replace") + b"\n")
            self._process.stdin.flush()

    def failed(self) -> bool:
        """For when `replies` has ended."""
        with suppress(subprocess.TimeoutExpired):
            return self._process.wait(PATIENCE) != 0
        return True

    def end(self) -> None:
        """Every move is saved already."""
        self._guard.kill()
        self._guard.wait()
        self._process.terminate()
        try:
            self._process.wait(PATIENCE)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
