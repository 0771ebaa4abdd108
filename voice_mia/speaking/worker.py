"""Starts, asks and ends the process of child.py."""

import json
import subprocess
import sys
import threading
from contextlib import suppress
from typing import Any

from voice_mia.speaking import child

TIMEOUT = 8.0
# Piper loads its voice. The first time, PyObjC is read from a cold disk, and comtypes generates its modules.
LOADING_TIMEOUT = 30.0
# Run as a plain script, so that it starts without importing the package.
COMMAND = [sys.executable, "-P", child.__file__]


class Worker:
    def __init__(self, single_use: bool = False, piper: bool = False) -> None:
        self._single_use, self._piper = single_use, piper
        self._process: subprocess.Popen[str] | None = None
        self._lock = threading.Lock()
        self.closed = self._warm = False

    def ask(self, request: dict[str, Any]) -> dict[str, Any]:
        """The answer has an `error` if it failed."""
        with self._lock:
            if self.closed:
                return {"error": "it has been shut down"}
            process, line = self._started(), ""
            assert process.stdin and process.stdout
            watchdog = threading.Timer(TIMEOUT if self._warm else LOADING_TIMEOUT, process.kill)
            watchdog.daemon, self._warm = True, not self._piper
            watchdog.start()
            with suppress(OSError, ValueError):
                print(json.dumps(request), file=process.stdin, flush=True)
                line = process.stdout.readline()
            watchdog.cancel()
            answer: dict[str, Any] = (
                json.loads(line) if line.endswith("\n") else {"error": "it stopped answering"}
            )
            if "error" in answer:
                self._stop()
            elif self._single_use:
                self._stop()
                self._started()  # starting takes ten times as long as a sentence, so nobody waits for it
            return answer

    def _started(self) -> subprocess.Popen[str]:
        if self._process is None or self._process.poll() is not None:
            pipe = subprocess.PIPE
            self._process = subprocess.Popen(
                COMMAND + ["piper"] * self._piper,
                stdin=pipe,
                stdout=pipe,
                stderr=subprocess.DEVNULL,
                text=True,
            )
        return self._process

    def _stop(self) -> None:
        process, self._process = self._process, None
        if process:
            process.kill()
            with suppress(OSError, ValueError):
                process.communicate()
            process.wait()

    def close(self) -> None:
        self.closed = True
        if process := self._process:
            process.kill()  # frees the lock at once if a request hangs
        with self._lock:
            self._stop()
