"""Sentences to samples, by way of the child process."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
from collections import OrderedDict
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import soundfile

from voice_mia.errors import Trouble, WrongUse
from voice_mia.language import grammar
from voice_mia.language.words import printable
from voice_mia.sound import Samples, resample
from voice_mia.speaking import child

RATE = 22_050
WORDS_PER_MINUTE = 180
TIMEOUT = 8.0
CACHED_SAMPLES = 90 * RATE
# Only espeak is known to survive a second request.
ONE_SENTENCE_PER_PROCESS = sys.platform in ("win32", "darwin")

_INSTALL = {
    "win32": "Add one under Settings, Time & language, Speech",
    "darwin": "Add one under System Settings, Accessibility, Spoken Content",
}.get(sys.platform, "Install espeak-ng (sudo apt install espeak-ng)")


class Voice(NamedTuple):
    id: str
    name: str
    languages: list[str]


def plain(text: str) -> str:
    """Without anything that a synthesiser could take for a command."""
    return printable(re.sub(r"[<>\[\]{}\\&]", " ", text))


class Synthesiser:
    def __init__(self) -> None:
        self._process: subprocess.Popen[str] | None = None
        self._lock = threading.Lock()
        self._closed = False
        self._cache: OrderedDict[tuple[str, str, int], Samples] = OrderedDict()
        self._voices: list[Voice] = []

    def voices(self) -> list[Voice]:
        if not self._voices:
            self._voices = [Voice(**voice) for voice in self._request({})["voices"]]
        return self._voices

    def voice_for(self, language: str, wanted: str | None = None) -> str:
        voices = self.voices()
        if wanted:
            base, plus, variant = wanted.lower().partition("+")  # espeak's variants, as in en-us+f3
            exact = [
                v for v in voices if base in (v.id.lower(), v.name.lower(), *map(str.lower, v.languages))
            ]
            for voice in exact or [v for v in voices if base in v.name.lower() or base in v.id.lower()]:
                return voice.id + plus + variant
            raise WrongUse(f"There is no voice called {wanted!r}. `voice-mia voices` lists them.")
        data = grammar.load(language)
        for code in data.words["recognition"]["voices"]:
            pattern = re.compile(rf"(?<![a-z]){re.escape(code)}(?![a-z])")
            for voice in voices:
                # Windows gives the language only in a voice's name or identifier.
                described = " ".join(voice.languages) or f"{voice.name} {voice.id}"
                if pattern.search(described.lower().replace("_", "-")):
                    return voice.id
        name = grammar.load("en").replies["languages"].get(language, [language])[0]
        raise Trouble(f"No {name} voice is installed. {_INSTALL}, or pick another with --voice.")

    def cached(self, text: str, voice: str, speed: int = 0) -> Samples | None:
        return self._cache.get((text, voice, speed))

    def render(self, text: str, voice: str, speed: int = 0) -> Samples:
        """At RATE, trimmed, and peaking at 1."""
        key = text, voice, speed
        if key not in self._cache:
            self._cache[key] = self._rendered(plain(text), voice, round(WORDS_PER_MINUTE * 1.13**speed))
            while len(self._cache) > 1 and sum(map(len, self._cache.values())) > CACHED_SAMPLES:
                self._cache.popitem(last=False)
        self._cache.move_to_end(key)
        return self._cache[key]

    def _rendered(self, text: str, voice: str, rate: int) -> Samples:
        if not any(char.isalnum() for char in text):
            return np.zeros(0, np.float32)
        folder = None
        try:
            folder = Path(tempfile.mkdtemp(prefix="voice-mia-", dir=_memory_folder()))
            path = folder / ("line.aiff" if sys.platform == "darwin" else "line.wav")
            self._request({"text": text, "voice": voice, "rate": rate, "path": str(path)})
            sound, its_rate = soundfile.read(path, dtype="float32", always_2d=True)
        except (OSError, soundfile.LibsndfileError) as error:
            raise Trouble(
                "Speech synthesis wrote no sound. Check that the temporary folder has room."
            ) from error
        finally:
            if folder:
                shutil.rmtree(folder, ignore_errors=True)
        samples = resample(sound.mean(axis=1), its_rate, RATE)
        audible = np.flatnonzero(np.abs(samples) > 0.003)
        if not len(audible):
            return samples[:0]
        return np.asarray(samples[audible[0] : audible[-1] + 1] / np.abs(samples).max(), np.float32)

    def _request(self, request: dict[str, Any]) -> dict[str, Any]:
        with self._lock:
            if self._closed:
                raise Trouble("Speech synthesis has been shut down.")
            if self._process is None or self._process.poll() is not None:
                # Run as a plain script, so that it starts without importing the package.
                command, pipe = [sys.executable, "-P", child.__file__], subprocess.PIPE
                self._process = subprocess.Popen(
                    command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True
                )
            process, line = self._process, ""
            assert process.stdin and process.stdout
            watchdog = threading.Timer(TIMEOUT, process.kill)
            watchdog.daemon = True
            watchdog.start()
            with suppress(OSError, ValueError):
                print(json.dumps(request), file=process.stdin, flush=True)
                line = process.stdout.readline()
            watchdog.cancel()
            answer: dict[str, Any] = (
                json.loads(line) if line.endswith("\n") else {"error": "it stopped answering"}
            )
            if "error" in answer or ONE_SENTENCE_PER_PROCESS:
                self._stop()
        if "error" in answer:
            cause = answer["error"].splitlines()[0].rstrip(".!")
            remedy = _INSTALL if sys.platform == "linux" else "Check the system's speech settings"
            raise Trouble(f"Speech synthesis doesn't work ({cause}). {remedy}, or play with --text.")
        return answer

    def _stop(self) -> None:
        process, self._process = self._process, None
        if process:
            process.kill()
            with suppress(OSError, ValueError):
                process.communicate()
            process.wait()

    def close(self) -> None:
        self._closed = True
        if process := self._process:
            process.kill()  # frees the lock at once if a request hangs
        with self._lock:
            self._stop()


def _memory_folder() -> str | None:
    """Where there is one, a folder in memory: the referee should be able to say that the disk is full."""
    folder = "/dev/shm"
    return folder if os.access(folder, os.W_OK) and shutil.disk_usage(folder).free > 2**22 else None
