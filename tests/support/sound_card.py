"""A virtual sound card: a private PulseAudio server with its loudspeaker looped into its microphone."""

import os
import signal
import subprocess
import tempfile
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from tests.support.program import eventually

RAW = ["--raw", "--format=float32le", "--rate=16000", "--channels=1", "--latency-msec=20"]


class VirtualCard:
    def __init__(self, echo=True):
        self._folder = tempfile.TemporaryDirectory(prefix="card")  # a socket's path must be short
        folder, self._echo = self._folder.name, echo
        Path(folder, "asound.conf").write_text("pcm.!default { type pulse }\nctl.!default { type pulse }\n")
        self.env = {"PULSE_SERVER": f"unix:{folder}/socket", "PULSE_COOKIE": f"{folder}/cookie"}
        self.env["ALSA_CONFIG_PATH"] = f"{folder}/asound.conf"
        self._env = (
            os.environ | self.env | dict.fromkeys(("HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"), folder)
        )
        # For the loudspeaker and the room: when each audible 10 ms arrived.
        self.sounded = {"speaker": [], "room": []}
        self.start()

    def _open(self, *command, **options):
        """Ahead of other work, where that is allowed: a real card and room don't stall on a busy machine."""
        ahead = ("nice", "-n", "-20", *command)
        return subprocess.Popen(ahead, env=self._env, stderr=subprocess.DEVNULL, **options)

    def _spawn(self, *command, **options):
        self._processes.append(self._open(*command, **options))
        return self._processes[-1]

    def _control(self, *command):
        return subprocess.run(["pactl", *command], env=self._env, capture_output=True).returncode == 0

    def start(self):
        sink = "format=s16le rate=48000 channels=1 norewinds=1"
        modules = [
            f"module-native-protocol-unix socket={self._folder.name}/socket auth-anonymous=1",
            f"module-null-sink sink_name=speaker {sink}",
            f"module-null-sink sink_name=room {sink}",
            "module-remap-source source_name=microphone master=room.monitor",
        ]
        modules += [
            "module-loopback source=speaker.monitor sink=room latency_msec=60 adjust_time=0"
        ] * self._echo
        flags = "-n --daemonize=no --exit-idle-time=-1 --use-pid-file=no --disable-shm=yes --realtime=no"
        self._processes = []
        self._spawn("pulseaudio", *flags.split(), *(f"--load={module}" for module in modules))
        eventually(lambda: self._control("set-default-source", "microphone"))
        assert self._control("set-default-sink", "speaker")
        for name, times in self.sounded.items():
            recorder = self._spawn("parec", "-d", f"{name}.monitor", *RAW, stdout=subprocess.PIPE)
            threading.Thread(target=self._watch, args=(recorder.stdout, times), daemon=True).start()

    @staticmethod
    def _watch(stream, times):
        while len(data := stream.read(640)) == 640:
            if np.abs(np.frombuffer(data, np.float32)).max() > 0.01:
                times.append(time.monotonic())

    def say(self, samples):
        """Play into the room, and return when that is done."""
        # From a pipe, the player spins through the last second, and starves the referee.
        with tempfile.NamedTemporaryFile(buffering=0) as sound:
            sound.write(np.concatenate([samples, np.zeros(800)]).astype(np.float32).tobytes())
            # With a short buffer, a busy machine tears gaps into the words.
            assert self._open("paplay", "-d", "room", *RAW, "--latency-msec=2000", sound.name).wait() == 0

    def referee_starts(self, since):
        return eventually(lambda: next((when for when in self.sounded["speaker"] if when > since), None))

    def referee_finishes(self, since, quiet=0.5):
        self.referee_starts(since)
        eventually(lambda: time.monotonic() - self.sounded["speaker"][-1] > quiet)

    @contextmanager
    def frozen(self):
        self._processes[0].send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self._processes[0].send_signal(signal.SIGCONT)

    def stop(self):
        for process in reversed(self._processes):
            process.terminate()
            process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
        self._folder.cleanup()
