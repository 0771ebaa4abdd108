"""Sentences to samples, by way of the child process."""

import os
import re
import shutil
import sys
import tempfile
import threading
from collections import OrderedDict
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt
import soundfile

from voice_mia.errors import Notice, Trouble, WrongUse
from voice_mia.language import grammar
from voice_mia.language.words import printable
from voice_mia.messages.lines import line
from voice_mia.sound import Samples, resample
from voice_mia.speaking import natural
from voice_mia.speaking.worker import Worker

RATE = 22_050
WORDS_PER_MINUTE = 180
STEP = 1.13  # of speed, and of pitch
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
    default: bool = False  # the user chose it in the system's settings


def _speaks(voice: Voice, code: str) -> bool:
    # Windows may give the language only in a voice's name or identifier.
    described = " ".join(voice.languages) or f"{voice.name} {voice.id}"
    return bool(re.search(rf"(?<![a-z]){re.escape(code)}(?![a-z])", described.lower().replace("_", "-")))


def plain(text: str) -> str:
    """Without anything that a synthesiser could take for a command."""
    return printable(re.sub(r"[<>\[\]{}\\&]", " ", text))


class Synthesiser:
    def __init__(self, notify: Callable[[str], object] = str) -> None:
        self._urgent = Worker(ONE_SENTENCE_PER_PROCESS)
        # Rendering ahead must not use up the process that is standing by for a reply.
        self._ahead = Worker(single_use=True) if ONE_SENTENCE_PER_PROCESS else self._urgent
        self._piper = Worker(piper=True)
        self._natural: dict[str, str] = {}  # the language of each Piper voice in use
        self._stand_ins: dict[str, str] = {}  # the system's voice for each of them that has failed
        self._notify = notify
        self._lock = threading.Lock()
        self._cache: OrderedDict[tuple[str, str, int], npt.NDArray[np.float16]] = OrderedDict()
        self._voices: list[Voice] = []

    def voices(self) -> list[Voice]:
        if not self._voices:
            self._voices = [Voice(**voice) for voice in _request(self._urgent, {})["voices"]]
        return self._voices

    def voices_of(self, language: str) -> list[Voice]:
        codes = grammar.load(language).room["voices"]["codes"]
        return list({v.id: v for code in codes for v in self.voices() if _speaks(v, code)}.values())

    def referees_voice(self, language: str, wanted: str | None = None) -> str:
        """Piper's, if one is installed or asked for."""
        if model := natural.choose(language, wanted, self._notify):
            self._natural[str(model)] = language
            return str(model)
        return self.voice_for(language, wanted)

    def voice_for(self, language: str, wanted: str | None = None) -> str:
        """One of the system's."""
        voices = self.voices()
        if wanted:
            base, plus, variant = wanted.lower().partition("+")  # espeak's variants, as in en-us+f3
            exact = [
                v for v in voices if base in (v.id.lower(), v.name.lower(), *map(str.lower, v.languages))
            ]
            for voice in exact or [v for v in voices if base in v.name.lower() or base in v.id.lower()]:
                return voice.id + plus + variant
            raise WrongUse(f"There is no voice called {wanted!r}. `voice-mia voices` lists them.")
        data, fitting = grammar.load(language).room["voices"], self.voices_of(language)
        chosen = [voice for voice in fitting if voice.default]
        # macOS lists its joke voices first.
        good = [voice for name in data["good"] for voice in fitting if voice.name.startswith(name)]
        for voice in chosen or good or fitting:
            return voice.id
        name = grammar.load("en").replies["languages"].get(language, [language])[0]
        raise Trouble(f"No {name} voice is installed. {_INSTALL}, or pick another with --voice.")

    def has_ready(self, text: str, voice: str, speed: int = 0) -> bool:
        return (text, voice, speed) in self._cache

    def render(self, text: str, voice: str, speed: int = 0, ahead: bool = False) -> Samples:
        """At RATE, trimmed, and peaking at 1. One thread may render ahead while another renders a reply."""
        samples = self._cache.get((text, voice, speed))
        if samples is None:
            rate = round(WORDS_PER_MINUTE * STEP**speed)
            samples = self._spoken(plain(text), voice, rate, ahead).astype(np.float16)
        with self._lock:
            self._cache[text, voice, speed] = samples
            self._cache.move_to_end((text, voice, speed))
            while len(self._cache) > 1 and sum(map(len, self._cache.values())) > CACHED_SAMPLES:
                self._cache.popitem(last=False)
        return samples.astype(np.float32)

    def _spoken(self, text: str, voice: str, rate: int, ahead: bool) -> Samples:
        if voice in self._natural and voice not in self._stand_ins:
            try:
                return _rendered(self._piper, text, voice, rate)
            except Trouble:
                if self._piper.closed:
                    raise
                self._stand_ins[voice] = self.voice_for(self._natural[voice])
                cause = f"The voice {voice} doesn't work, so the system's takes over. Download it again."
                self._notify(Notice(cause, line("voice_replaced")))
        return _rendered(
            self._ahead if ahead else self._urgent, text, self._stand_ins.get(voice, voice), rate
        )

    def close(self) -> None:
        self._urgent.close()
        self._ahead.close()
        self._piper.close()


def _rendered(worker: Worker, text: str, voice: str, rate: int) -> Samples:
    if not any(char.isalnum() for char in text):
        return np.zeros(0, np.float32)
    folder = None
    try:
        folder = Path(tempfile.mkdtemp(prefix="voice-mia-", dir=_memory_folder()))
        path = folder / ("line.aiff" if sys.platform == "darwin" else "line.wav")
        _request(worker, {"text": text, "voice": voice, "rate": rate, "path": str(path)})
        sound, its_rate = soundfile.read(path, dtype="float32", always_2d=True)
    except (OSError, soundfile.LibsndfileError) as error:
        raise Trouble("Speech synthesis wrote no sound. Check that the temporary folder has room.") from error
    finally:
        if folder:
            shutil.rmtree(folder, ignore_errors=True)
    samples = resample(sound.mean(axis=1), its_rate, RATE)
    audible = np.flatnonzero(np.abs(samples) > 0.003)
    if not len(audible):
        return samples[:0]
    return np.asarray(samples[audible[0] : audible[-1] + 1] / np.abs(samples).max(), np.float32)


def _request(worker: Worker, request: dict[str, Any]) -> dict[str, Any]:
    answer = worker.ask(request)
    if "error" in answer:
        cause = answer["error"].splitlines()[0].rstrip(".!")
        remedy = _INSTALL if sys.platform == "linux" else "Check the system's speech settings"
        raise Trouble(f"Speech synthesis doesn't work ({cause}). {remedy}, or play with --text.")
    return answer


def _memory_folder() -> str | None:
    """Where there is one, a folder in memory: the referee should be able to say that the disk is full."""
    folder = "/dev/shm"
    return folder if os.access(folder, os.W_OK) and shutil.disk_usage(folder).free > 2**22 else None
