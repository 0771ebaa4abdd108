"""A stand-in for the sounddevice module, for hardware that the virtual card can't play.

Like PortAudio it lists devices only when it starts, and the stream of an unplugged one just falls silent.
The hardware is a JSON file of [name, sound system, inputs, outputs]. The first of a kind is the default.
Bare hardware adds the rate that it lists, the only one that it records at, and the only one that it plays at.
"""

import json
import os
import threading
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np

HOSTS = ["ALSA", "MME", "Windows WASAPI", "Core Audio"]
default, streams = SimpleNamespace(), []


class PortAudioError(Exception):
    pass


def _hardware():
    return json.loads(Path(os.environ["HARDWARE"]).read_text())


def _initialize():
    global _initialized, _listed
    _initialized, _listed = True, _hardware()
    default.device = {
        kind: next((n for n, device in enumerate(_listed) if device[column]), -1)
        for kind, column in (("input", 2), ("output", 3))
    }


def _terminate():
    assert not streams


def query_hostapis():
    return [{"name": name} for name in HOSTS]


def query_devices():
    keys = ("name", "hostapi", "max_input_channels", "max_output_channels", "default_samplerate")
    return [
        dict(zip(keys, (name, HOSTS.index(host), *rest, 48000), strict=False))
        for name, host, *rest in _listed
    ]


class InputStream:
    RATE_AT = 5

    def __init__(self, device, samplerate, blocksize, channels, latency, callback, **_):
        if _listed[device][self.RATE_AT :][:1] not in ([], [samplerate]):
            raise PortAudioError("Invalid sample rate")
        self.samplerate = samplerate
        self.device, self.latency, self._callback = _listed[device], latency, callback
        self._block = np.zeros((blocksize, channels), np.float32)

    def start(self):
        streams.append(self)
        threading.Thread(target=self._run, daemon=True).start()

    def _run(self):
        while self in streams and self.device in _hardware():
            self._callback(self._block, len(self._block), None, None)
            time.sleep(0.02)

    def abort(self, **_):
        streams.remove(self)

    def close(self, **_):
        pass


class OutputStream(InputStream):
    RATE_AT = 6


_initialize()
